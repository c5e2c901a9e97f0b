//===- IvdepMarker.h - The tokens that stand for an ivdep -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_FRONTEND_IVDEPMARKER_H
#define CONVERGENTUNROLL_FRONTEND_IVDEPMARKER_H

#include "clang/Lex/Preprocessor.h"

namespace convergent_unroll {

using TokenList = llvm::SmallVector<clang::Token, 0>;

/// One `#pragma ivdep`. A clause that is absent has no tokens.
struct IvdepPragma {
  clang::SourceLocation Location;
  TokenList Safelen;
  TokenList Array;
};

/// Appends the tokens of \p Code, as if it were written at \p Location.
void appendCode(clang::Preprocessor &PP, TokenList &Tokens,
                llvm::StringRef Code, clang::SourceLocation Location);

/// Reads the head of the loop whose keyword ends \p Tokens, and appends it with
/// a marker for \p Pragmas inside. A malformed head is left to the parser.
void appendMarkedLoopHead(clang::Preprocessor &PP, TokenList &Tokens,
                          llvm::ArrayRef<IvdepPragma> Pragmas);

/// Appends tokens until the bracket that ends \p Tokens is closed. Gives false
/// if the input, or the pragma being read, ends first.
bool appendBracketed(clang::Preprocessor &PP, TokenList &Tokens);

/// Makes \p Tokens the next that \p PP gives.
void enterTokens(clang::Preprocessor &PP, llvm::ArrayRef<clang::Token> Tokens,
                 bool Expand);

} // namespace convergent_unroll

#endif
