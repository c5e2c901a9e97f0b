//===- UnrollCount.cpp - Reads a count as nvcc does -----------------------===//

#include "ConvergentUnroll/Frontend/UnrollCount.h"
#include "ConvergentUnroll/Frontend/IvdepMarker.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace convergent_unroll;

/// Whether \p Count starts with a parenthesis that closes before its end.
static bool outlastsParentheses(ArrayRef<Token> Count) {
  if (Count.empty() || Count.front().isNot(tok::l_paren))
    return false;
  int Depth = 0;
  return llvm::any_of(Count.drop_back(), [&](const Token &Tok) {
    Depth += int(Tok.is(tok::l_paren)) - int(Tok.is(tok::r_paren));
    return Depth == 0;
  });
}

/// 1 before `unroll`, 2 before `GCC unroll`, and else 0. This looks ahead with
/// a lexer of its own, since the handlers of other pragmas need theirs as it
/// is.
static unsigned countWordsOfUnroll(const Preprocessor &PP) {
  // Lexer is the only kind of PreprocessorLexer.
  const auto *Source = static_cast<const Lexer *>(PP.getCurrentLexer());
  if (!Source)
    return 0;
  // The locations of its tokens are not used.
  const SourceManager &Sources = PP.getSourceManager();
  Lexer Ahead(Sources.getLocForStartOfFile(Sources.getMainFileID()),
              PP.getLangOpts(), Source->getBuffer().begin(),
              Source->getBufferLocation(), Source->getBuffer().end());
  Ahead.setParsingPreprocessorDirective(true);
  auto ReadWord = [&] {
    Token Tok;
    Ahead.LexFromRawLexer(Tok);
    return Tok.is(tok::raw_identifier) ? Tok.getRawIdentifier() : "";
  };
  StringRef First = ReadWord();
  return First == "unroll"                          ? 1
         : First == "GCC" && ReadWord() == "unroll" ? 2
                                                    : 0;
}

namespace {

/// The handler of `#pragma unroll` is the parser's and cannot be replaced, so
/// this changes the tokens just before it gets them.
class CountRewriter final : public PPCallbacks {
public:
  explicit CountRewriter(Preprocessor &PP) : PP(PP) {}

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    unsigned Words = countWordsOfUnroll(PP);
    if (!Words)
      return;
    TokenList Line(Words);
    for (Token &Word : Line)
      PP.LexUnexpandedToken(Word);
    while (Line.back().isNot(tok::eod))
      PP.Lex(Line.emplace_back());
    // A unary plus changes no count, and has clang read on to the line's end.
    if (outlastsParentheses(ArrayRef(Line).drop_front(Words).drop_back())) {
      Token Plus = Line[Words];
      Plus.setKind(tok::plus);
      Line.insert(Line.begin() + Words, Plus);
    }
    enterTokens(PP, Line, /*Expand=*/false);
  }

private:
  Preprocessor &PP;
};

} // namespace

void convergent_unroll::readWholeUnrollCounts(Preprocessor &PP) {
  if (PP.getLangOpts().CUDA || PP.getLangOpts().OpenCL)
    PP.addPPCallbacks(std::make_unique<CountRewriter>(PP));
}
