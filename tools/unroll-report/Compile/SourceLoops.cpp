//===- SourceLoops.cpp - The loops of a module as they were written -------===//

#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "Loops.h"
#include "unroll-report/Model/AccessSites.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static std::string getRequested(const Loop &L) {
  if (findOptionMDForLoop(&L, "llvm.loop.unroll.disable"))
    return "1";
  const std::optional<UnrollRequest> Request = readRequest(L.getLoopID());
  if (!Request)
    return findOptionMDForLoop(&L, "llvm.loop.unroll.count") ? "1" : "";
  return Request->str();
}

SmallSetVector<Function *, 8> report::getCallees(Function &F) {
  SmallSetVector<Function *, 8> Callees;
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operand_values())
      if (auto *Callee =
              dyn_cast<Function>(Operand->stripPointerCastsAndAliases());
          Callee && !Callee->isDeclaration())
        Callees.insert(Callee);
  return Callees;
}

/// Puts the variables of \p F into registers, where its counters can be read.
static void promoteVariables(Function &F, DominatorTree &Dominators) {
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isAllocaPromotable(Slot))
      Slots.push_back(Slot);
  PromoteMemToReg(Slots, Dominators);
}

static std::vector<SourceLoop> findLoops(Function &F, const Locator &Places,
                                         TargetLibraryInfo &Library) {
  std::vector<SourceLoop> Found;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  const auto Keys = computeLoopKeys(F, Loops);
  if (hasRequests(F))
    promoteVariables(F, Dominators);
  AssumptionCache Assumptions(F);
  ScalarEvolution SE(F, Library, Assumptions, Dominators, Loops);
  for (const auto &[L, Key] : Keys) {
    const Loop::LocRange Range = L->getLocRange();
    if (!Range.getStart())
      continue;
    SourceLoop &Added = Found.emplace_back();
    Added.Where = Places.locate(Range.getStart());
    Added.End = Places.locate(Range.getEnd());
    Added.Requested = getRequested(*L);
    Added.Key = getLoopKey(L->getLoopID());
    if (Added.Key.empty())
      Added.Key = Key;
    // The last test of a `for` or `while` loop starts no trip.
    if (const unsigned Tests = SE.getSmallConstantTripCount(L))
      Added.Trips = L->isRotatedForm() ? Tests : Tests - 1;
  }
  return Found;
}

SourceLoops::SourceLoops(Module &Before, const Locator &Places)
    : Places(Places) {
  const TargetLibraryInfoImpl Functions{Triple(Before.getTargetTriple())};
  TargetLibraryInfo Library(Functions);
  for (Function &F : Before) {
    if (F.isDeclaration())
      continue;
    Body &B = Bodies[F.getName()];
    for (const Function *Callee : getCallees(F))
      B.Callees.push_back(Callee->getName().str());
    if (F.getSubprogram() && !Places.isSystemHeader(Places.locate(F).File))
      for (const Instruction &I : F.getEntryBlock())
        if (isa<AllocaInst>(I))
          Variables.insert(getObjectName(&I));
    if (F.size() > 1)
      B.Loops = findLoops(F, Places, Library);
  }
}
