//===- PragmaIvdep.cpp - #pragma ivdep [safelen(N)] [array(A)] ------------===//
//
// Reads the clauses, then looks past other pragmas and attributes for the loop,
// and hands everything back to the parser with a marker inside the loop.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Frontend/IvdepMarker.h"

using namespace clang;
using namespace convergent_unroll;

template <unsigned N>
static DiagnosticBuilder error(Preprocessor &PP, SourceLocation Location,
                               const char (&Format)[N]) {
  return PP.Diag(Location, PP.getDiagnostics().getCustomDiagID(
                               DiagnosticsEngine::Error, Format));
}

template <unsigned N>
static DiagnosticBuilder warn(Preprocessor &PP, SourceLocation Location,
                              const char (&Format)[N]) {
  return PP.Diag(Location, PP.getDiagnostics().getCustomDiagID(
                               DiagnosticsEngine::Warning, Format));
}

/// A variable or a member of one. Anything else could have side effects.
static bool isPartOfName(const Token &Tok) {
  return Tok.isOneOf(tok::identifier, tok::kw_this, tok::period, tok::arrow,
                     tok::coloncolon);
}

/// Reads the clause whose name ends \p Line.
static bool parseClause(Preprocessor &PP, TokenList &Line,
                        IvdepPragma &Pragma) {
  std::string Name = PP.getSpelling(Line.back());
  SourceLocation Location = Line.back().getLocation();
  // These are Intel's and Cray's, and promise less than the bare pragma.
  if (llvm::is_contained({"loop", "back", "cache", "lane"}, Name)) {
    warn(PP, Location,
         "'#pragma ivdep %0' is not supported, and promises nothing")
        << Name;
    return false;
  }
  if (Name != "safelen" && Name != "array") {
    error(PP, Location,
          "unknown clause '%0' in '#pragma ivdep'; expected 'safelen' or "
          "'array'")
        << Name;
    return false;
  }
  TokenList &Argument = Name == "array" ? Pragma.Array : Pragma.Safelen;
  if (!Argument.empty()) {
    error(PP, Location, "duplicate '%0' clause in '#pragma ivdep'") << Name;
    return false;
  }

  PP.Lex(Line.emplace_back());
  size_t Start = Line.size();
  bool Opened = Line.back().is(tok::l_paren);
  if (!Opened || !appendBracketed(PP, Line) ||
      Line.back().isNot(tok::r_paren)) {
    error(PP, Line.back().getLocation(),
          "expected '%select{(|)}0' in the '%1' clause of '#pragma ivdep'")
        << Opened << Name;
    return false;
  }
  Argument.assign(Line.begin() + Start, Line.end() - 1);
  if (Argument.empty() || !llvm::all_of(Pragma.Array, isPartOfName)) {
    error(PP, Line[Start].getLocation(),
          "expected %select{an iteration count|the name of an array}0 in the "
          "'%1' clause of '#pragma ivdep'")
        << (Name == "array") << Name;
    return false;
  }
  return true;
}

/// Reads the rest of the directive, with its macros expanded, into \p Line.
static bool parseClauses(Preprocessor &PP, TokenList &Line,
                         IvdepPragma &Pragma) {
  while (true) {
    PP.Lex(Line.emplace_back());
    if (Line.back().is(tok::eod)) {
      Line.pop_back();
      return true;
    }
    if (!parseClause(PP, Line, Pragma))
      return false;
  }
}

/// Appends pragmas, attributes and labels, and then the statement's first
/// token.
static void appendStatementPrefix(Preprocessor &PP, TokenList &Tokens) {
  while (true) {
    PP.Lex(Tokens.emplace_back());
    if (Tokens.back().is(tok::identifier)) {
      PP.Lex(Tokens.emplace_back());
      if (Tokens.back().is(tok::colon))
        continue;
      return;
    }
    if (Tokens.back().is(tok::kw___attribute))
      PP.Lex(Tokens.emplace_back());
    else if (Tokens.back().is(tok::annot_pragma_loop_hint))
      continue;
    else if (Tokens.back().isNot(tok::l_square))
      return;
    if (!Tokens.back().isOneOf(tok::l_paren, tok::l_square) ||
        !appendBracketed(PP, Tokens))
      return;
  }
}

namespace {
class IvdepHandler final : public PragmaHandler {
public:
  IvdepHandler() : PragmaHandler("ivdep") {}
  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                    Token &Name) override;

private:
  void print(Preprocessor &PP, ArrayRef<Token> Line, SourceLocation Location);
  void markLoop(Preprocessor &PP);

  /// The pragmas whose loop has not been reached.
  SmallVector<IvdepPragma, 1> Pending;
  bool ResumeOnNextCall = false;
};
} // namespace

void IvdepHandler::HandlePragma(Preprocessor &PP, PragmaIntroducer,
                                Token &Name) {
  // OpenMP needs its loops as they were written, and may merge them.
  if (const LangOptions &Language = PP.getLangOpts();
      Language.OpenMP && !PP.isPreprocessedOutput()) {
    if (Language.OpenMPIsTargetDevice || Language.CUDAIsDevice)
      warn(PP, Name.getLocation(), "'#pragma ivdep' is ignored with -fopenmp");
    return;
  }
  if (std::exchange(ResumeOnNextCall, false)) {
    PP.DiscardUntilEndOfDirective();
    markLoop(PP);
    return;
  }

  TokenList Line;
  IvdepPragma Pragma{Name.getLocation(), {}, {}};
  if (!parseClauses(PP, Line, Pragma))
    return;
  if (PP.isPreprocessedOutput()) {
    print(PP, Line, Name.getLocation());
    return;
  }
  Pending.push_back(std::move(Pragma));
  if (Pending.size() > 1)
    return;
  // Looking ahead may end the file and free its lexer, which is our caller.
  // Incremental mode keeps that of the main file, where _Pragma may be off. In
  // a header, a _Pragma calls us again once the lexer has returned.
  if (PP.isInPrimaryFile()) {
    bool WasIncremental = PP.isIncrementalProcessingEnabled();
    PP.enableIncrementalProcessing();
    markLoop(PP);
    PP.enableIncrementalProcessing(WasIncremental);
    return;
  }
  TokenList Resume;
  appendCode(PP, Resume, "_Pragma(\"ivdep\")", Name.getLocation());
  ResumeOnNextCall = true;
  enterTokens(PP, Resume, /*Expand=*/true);
}

void IvdepHandler::markLoop(Preprocessor &PP) {
  TokenList Tokens;
  appendStatementPrefix(PP, Tokens);
  SmallVector<IvdepPragma, 1> Pragmas = std::exchange(Pending, {});
  if (Tokens.back().isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
    appendMarkedLoopHead(PP, Tokens, Pragmas);
  else
    error(PP, Pragmas.back().Location,
          "expected a for, while or do loop to follow '#pragma ivdep'");
  enterTokens(PP, Tokens, /*Expand=*/false);
}

/// -E prints the pragmas that have no handler, but without expanding macros.
void IvdepHandler::print(Preprocessor &PP, ArrayRef<Token> Line,
                         SourceLocation Location) {
  std::string Text = "ivdep";
  for (const Token &Tok : Line)
    Text += (Tok.hasLeadingSpace() ? " " : "") + PP.getSpelling(Tok);
  TokenList Tokens;
  appendCode(PP, Tokens, "_Pragma(\"" + Lexer::Stringify(Text) + "\");",
             Location);
  enterTokens(PP, Tokens, /*Expand=*/true);

  PP.RemovePragmaHandler(this);
  Token Tok;
  do
    PP.Lex(Tok);
  while (Tok.isNot(tok::semi));
  PP.AddPragmaHandler(this);
}

static PragmaHandlerRegistry::Add<IvdepHandler>
    Registration("ivdep", "iterations that are independent through memory");
