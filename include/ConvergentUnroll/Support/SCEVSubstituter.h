//===- SCEVSubstituter.h - Changes the values in a SCEV ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_SUPPORT_SCEVSUBSTITUTER_H
#define CONVERGENTUNROLL_SUPPORT_SCEVSUBSTITUTER_H

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

namespace convergent_unroll {

/// The base for a rewrite that puts other values in an expression.
/// SCEVRewriteVisitor would keep a recurrence's no-wrap flags. Expressions are
/// uniqued, so a real counter of the new shape would gain them, true or not.
template <class Derived>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility)
struct SCEVSubstituter : llvm::SCEVRewriteVisitor<Derived> {
  using llvm::SCEVRewriteVisitor<Derived>::SCEVRewriteVisitor;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): CRTP
  const llvm::SCEV *visitAddRecExpr(const llvm::SCEVAddRecExpr *Counter) {
    llvm::SmallVector<const llvm::SCEV *, 2> Operands;
    for (const llvm::SCEV *Operand : Counter->operands())
      Operands.push_back(this->visit(Operand));
    if (llvm::equal(Operands, Counter->operands()))
      return Counter;
    return this->SE.getAddRecExpr(Operands, Counter->getLoop(),
                                  llvm::SCEV::FlagAnyWrap);
  }
};

} // namespace convergent_unroll

#endif
