//===- FpgaDialect.h - Intel's OpenCL for FPGAs -----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_FRONTEND_FPGADIALECT_H
#define CONVERGENTUNROLL_FRONTEND_FPGADIALECT_H

#include "ConvergentUnroll/Analysis/Source/FpgaDirectives.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class Decl;
class Preprocessor;
class Sema;
} // namespace clang

namespace convergent_unroll {

/// The attributes and pragmas of one translation unit.
class FpgaDirectiveList {
public:
  explicit FpgaDirectiveList(const clang::SourceManager &Sources)
      : Sources(Sources) {}

  /// Gives \p Directive the place \p Location, and adds it.
  void add(FpgaDirective Directive, clang::SourceLocation Location);
  llvm::ArrayRef<FpgaDirective> get() const { return Directives; }

  /// A loop's pragma that the parser has passed, and whose loop is not known.
  struct PendingPragma {
    FpgaDirective Directive;
    clang::SourceLocation Location;
  };
  /// In the order of the source.
  std::vector<PendingPragma> Pending;

private:
  const clang::SourceManager &Sources;
  std::vector<FpgaDirective> Directives;
};

/// Adds `__fpga_reg`, and the names that Intel's extensions switch on.
void addFpgaMacros(clang::Preprocessor &PP, FpgaDirectiveList &List);
/// Keeps clang from warning of those extensions' pragmas.
void acceptFpgaExtensions(clang::Sema &S);

/// Adds `#pragma ii` and its kin.
void addFpgaLoopPragmas(clang::Preprocessor &PP, FpgaDirectiveList &List);
/// Finds the loops in \p D that the pending pragmas stand before.
void placeFpgaLoopPragmas(const clang::Decl &D, FpgaDirectiveList &List);

/// Moves the dialect's attributes on \p D, and on what it declares, to \p List.
void collectFpgaAttributes(clang::Decl &D, FpgaDirectiveList &List);

} // namespace convergent_unroll

#endif
