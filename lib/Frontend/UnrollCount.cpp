//===- UnrollCount.cpp - Reads a count as nvcc does -----------------------===//

#include "ConvergentUnroll/Frontend/UnrollCount.h"
#include "ConvergentUnroll/Frontend/IvdepMarker.h"
#include "clang/Basic/CharInfo.h"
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

/// Looks at the text, since the handlers of other pragmas need their lexer as
/// it is.
static bool isAtUnroll(const Preprocessor &PP) {
  // Lexer is the only kind of PreprocessorLexer.
  const auto *Source = static_cast<const Lexer *>(PP.getCurrentLexer());
  if (!Source)
    return false;
  StringRef Rest(Source->getBufferLocation(),
                 Source->getBuffer().end() - Source->getBufferLocation());
  return Rest.ltrim(" \t").take_while(
             [](char C) { return isAsciiIdentifierContinue(C); }) == "unroll";
}

namespace {

/// The handler of `#pragma unroll` is the parser's and cannot be replaced, so
/// this changes the tokens just before it gets them.
class CountRewriter final : public PPCallbacks {
public:
  explicit CountRewriter(Preprocessor &PP) : PP(PP) {}

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    if (!isAtUnroll(PP))
      return;
    TokenList Line(1);
    PP.LexUnexpandedToken(Line.front());
    while (Line.back().isNot(tok::eod))
      PP.Lex(Line.emplace_back());
    // A unary plus changes no count, and has clang read on to the line's end.
    if (outlastsParentheses(ArrayRef(Line).drop_front().drop_back())) {
      Token Plus = Line[1];
      Plus.setKind(tok::plus);
      Line.insert(Line.begin() + 1, Plus);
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
