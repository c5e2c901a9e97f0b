//===- IvdepMarker.cpp - The tokens that stand for an ivdep ---------------===//
//
// A plugin cannot add a loop attribute, and the loop hints that clang has all
// mean something else. So the pragma becomes an expression, in a place that
// shows which loop it belongs to even if that loop never repeats:
//
//   for (int i = 0; MARKER, i < n; ++i) ...     first in the header block
//   do { MARKER; ... } while (...);
//   for (float &x : row) { MARKER; ... }        first after the header's test
//
// The marker is made of __builtin_annotation calls, which mean nothing to LLVM.
// Being ordinary code, it has its names looked up and its constants checked by
// clang, in each instance of a template too.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Frontend/IvdepMarker.h"
#include "ConvergentUnroll/Analysis/Memory/Annotations.h"

using namespace clang;
using namespace convergent_unroll;

void convergent_unroll::appendCode(Preprocessor &PP, TokenList &Tokens,
                                   StringRef Code, SourceLocation Location) {
  std::string Buffer = Code.str();
  Lexer Raw(SourceLocation(), PP.getLangOpts(), Buffer.data(), Buffer.data(),
            Buffer.data() + Buffer.size());
  Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(tok::eof);
       Raw.LexFromRawLexer(Tok)) {
    Tok.setLocation(Location);
    if (Tok.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Tok);
    else if (Tok.isLiteral())
      PP.CreateString({Tok.getLiteralData(), Tok.getLength()}, Tok, Location,
                      Location);
    Tokens.push_back(Tok);
  }
}

static int getNesting(const Token &Tok) {
  if (Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
    return 1;
  return Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? -1 : 0;
}

bool convergent_unroll::appendBracketed(Preprocessor &PP, TokenList &Tokens) {
  for (int Depth = 1; Depth != 0; Depth += getNesting(Tokens.back())) {
    PP.Lex(Tokens.emplace_back());
    if (Tokens.back().isOneOf(tok::eof, tok::eod))
      return false;
  }
  return true;
}

static TokenList makeMarker(Preprocessor &PP, ArrayRef<IvdepPragma> Pragmas) {
  TokenList Marker;
  SourceLocation Location = Pragmas.front().Location;
  auto Add = [&](const Twine &Code) {
    appendCode(PP, Marker, Code.str(), Location);
  };
  auto Enclose = [&](const Twine &Before, const TokenList &Clause,
                     const Twine &After) {
    Location = Clause.front().getLocation();
    Add(Before);
    Marker.append(Clause);
    Add(After);
  };

  // The user's warnings apply to this code too.
  auto CastTo = [&](StringRef Kind, StringRef Type) {
    return PP.getLangOpts().CPlusPlus ? Kind.str() + "<" + Type.str() + ">"
                                      : "(" + Type.str() + ")";
  };

  Add("(void)__extension__({");
  if (PP.getLangOpts().CPlusPlus)
    Add("if (!__builtin_is_constant_evaluated())");
  Add("{");
  for (const IvdepPragma &Pragma : Pragmas) {
    Location = Pragma.Location;
    Add("{");
    if (!Pragma.Safelen.empty())
      Enclose("enum { ivdep_safelen_ = (", Pragma.Safelen,
              ") }; _Static_assert(ivdep_safelen_ > 0 && ivdep_safelen_ <= "
              "0x7fffffff,"
              "\"safelen must be a constant from 1 to 2147483647\");");
    // Only an array or a pointer can be subscripted this way round.
    if (!Pragma.Array.empty())
      Enclose("(void)__builtin_annotation(" +
                  CastTo("reinterpret_cast", "__typeof__(sizeof 0)") +
                  "(__builtin_addressof(0[(",
              Pragma.Array, ")])), \"" + IvdepArrayName + "\");");
    Add(Twine("(void)__builtin_annotation(") +
        (Pragma.Safelen.empty()
             ? "0"
             : CastTo("static_cast", "int") + "(ivdep_safelen_)") +
        ", \"" + IvdepName + "\"); }");
  }
  // Constant evaluation wants a statement expression to end in an expression.
  Add("} (void)0; })");
  return Marker;
}

/// Finds where the condition starts in the parenthesised \p Head of a loop, if
/// it has one and that is an expression.
static std::optional<size_t> findCondition(ArrayRef<Token> Head, bool IsFor) {
  SmallVector<size_t, 4> Separators{0};
  bool Declares = false;
  int Depth = 0;
  for (auto [Index, Tok] : llvm::enumerate(Head)) {
    if (Depth == 1 && Tok.is(tok::semi))
      Separators.push_back(Index);
    if (Depth == 1 && Tok.isOneOf(tok::equal, tok::l_brace) &&
        Separators.size() == (IsFor ? 2 : 1))
      Declares = true;
    Depth += getNesting(Tok);
  }
  if (Declares || Separators.size() != (IsFor ? 3 : 1))
    return std::nullopt;
  size_t Start = Separators[IsFor ? 1 : 0] + 1;
  if (Head[Start].isOneOf(tok::semi, tok::r_paren))
    return std::nullopt;
  return Start;
}

void convergent_unroll::appendMarkedLoopHead(Preprocessor &PP,
                                             TokenList &Tokens,
                                             ArrayRef<IvdepPragma> Pragmas) {
  TokenList Marker = makeMarker(PP, Pragmas);
  SourceLocation Location = Pragmas.front().Location;

  if (Tokens.back().isNot(tok::kw_do)) {
    bool IsFor = Tokens.back().is(tok::kw_for);
    size_t Head = Tokens.size();
    PP.Lex(Tokens.emplace_back());
    if (Tokens.back().isNot(tok::l_paren) || !appendBracketed(PP, Tokens))
      return;
    if (std::optional<size_t> Condition =
            findCondition(ArrayRef(Tokens).drop_front(Head), IsFor)) {
      appendCode(PP, Marker, ",", Location);
      Tokens.insert(Tokens.begin() + Head + *Condition, Marker.begin(),
                    Marker.end());
      return;
    }
  }

  Token First;
  PP.Lex(First);
  if (First.is(tok::l_brace)) {
    Tokens.push_back(First);
    Tokens.append(Marker);
    appendCode(PP, Tokens, ";", Location);
    return;
  }
  // Only the parser knows where a body without braces ends.
  appendCode(PP, Tokens, "if (", Location);
  Tokens.append(Marker);
  appendCode(PP, Tokens, ", 0) {} else", First.getLocation());
  Tokens.push_back(First);
}

void convergent_unroll::enterTokens(Preprocessor &PP, ArrayRef<Token> Tokens,
                                    bool Expand) {
  auto Copy = std::make_unique<Token[]>(Tokens.size());
  llvm::copy(Tokens, Copy.get());
  PP.EnterTokenStream(std::move(Copy), Tokens.size(), !Expand,
                      /*IsReinject=*/false);
}
