//===- TripEstimate.cpp - How often a loop probably runs ------------------===//

#include "ConvergentUnroll/Cost/TripEstimate.h"
#include "ConvergentUnroll/Support/SCEVSubstituter.h"
#include "ConvergentUnroll/Target/LoadedCoordinate.h"

using namespace llvm;
using namespace convergent_unroll;

/// For a kernel that does not say, and the first dimension.
static constexpr unsigned TypicalBlockWidth = 128;

namespace {

/// Gives each coordinate the value that it has in the first thread.
struct FirstThread : SCEVSubstituter<FirstThread> {
  FirstThread(ScalarEvolution &SE, OperationInfo &Ops, const Target &T)
      : SCEVSubstituter(SE), Ops(Ops), T(T) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): CRTP
  const SCEV *visitUnknown(const SCEVUnknown *Leaf) {
    const auto *I = dyn_cast<Instruction>(Leaf->getValue());
    std::optional<Coordinate> C = I ? Ops.getCoordinate(*I) : std::nullopt;
    if (I && !C)
      C = getLoadedCoordinate(*I);
    if (!C || C->What == Coordinate::GridSize ||
        C->What == Coordinate::GlobalSize)
      return Leaf;
    if (C->What != Coordinate::BlockSize)
      return SE.getZero(Leaf->getType());
    if (auto Required = T.getRequiredBlockSize())
      return SE.getConstant(Leaf->getType(), (*Required)[C->Dimension]);
    if (C->Dimension != 0)
      return Leaf;
    // Launch bounds of 1024 say little.
    unsigned Width = T.getMaxBlockThreads().value_or(TypicalBlockWidth);
    return SE.getConstant(Leaf->getType(),
                          Width < 1024 ? Width : TypicalBlockWidth);
  }

  OperationInfo &Ops;
  const Target &T;
};

} // namespace

std::optional<uint64_t> convergent_unroll::estimateTrips(const Loop &L,
                                                         ScalarEvolution &SE,
                                                         OperationInfo &Ops) {
  FirstThread Rewriter(SE, Ops, Ops.getTarget(*L.getHeader()->getParent()));
  std::optional<uint64_t> Least;
  SmallVector<BasicBlock *> ExitingBlocks;
  L.getExitingBlocks(ExitingBlocks);
  for (const BasicBlock *BB : ExitingBlocks) {
    const auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    const auto *Test =
        Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    if (!Test || !Test->getOperand(0)->getType()->isIntegerTy())
      continue;
    auto Read = [&](unsigned Side) {
      return Rewriter.visit(SE.getSCEV(Test->getOperand(Side)));
    };
    const auto *Gap =
        dyn_cast<SCEVAddRecExpr>(SE.getMinusSCEV(Read(0), Read(1)));
    if (!Gap || Gap->getLoop() != &L || !Gap->isAffine() ||
        !all_of(Gap->operands(), IsaPred<SCEVConstant>))
      continue;
    const APInt &Start = cast<SCEVConstant>(Gap->getOperand(0))->getAPInt(),
                &Step = cast<SCEVConstant>(Gap->getOperand(1))->getAPInt();
    uint64_t Passes = Start.isNegative() == Step.isNegative()
                          ? 0
                          : divideCeil(Start.abs().getLimitedValue(UINT32_MAX),
                                       Step.abs().getLimitedValue());
    uint64_t Trips = Passes + (BB == L.getLoopLatch());
    Least = std::min(Least.value_or(Trips), Trips);
  }
  return Least;
}
