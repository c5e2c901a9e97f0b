//===- ModuleFacts.cpp - What plans are made from -------------------------===//

#include "ConvergentUnroll/Analysis/ModuleFacts.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

Divisibility &ModuleFacts::getMultiples(Function &F) {
  std::unique_ptr<Divisibility> &Entry = Multiples[&F];
  if (!Entry)
    Entry = std::make_unique<Divisibility>(
        F, FAM.getResult<ScalarEvolutionAnalysis>(F),
        FAM.getResult<DominatorTreeAnalysis>(F),
        FAM.getResult<AssumptionAnalysis>(F),
        [this](Function &Caller) { return &getMultiples(Caller); });
  return *Entry;
}

EarlyWrites &ModuleFacts::getWrites(Function &F) {
  std::unique_ptr<EarlyWrites> &Entry = Writes[&F];
  if (!Entry)
    Entry = std::make_unique<EarlyWrites>(
        F, Ops, Uniform, FAM.getResult<DominatorTreeAnalysis>(F),
        FAM.getResult<LoopAnalysis>(F));
  return *Entry;
}

bool ModuleFacts::usesConvergenceTokens(const Function &F) {
  auto [Entry, IsNew] = UsesTokens.try_emplace(&F);
  if (IsNew)
    Entry->second = any_of(instructions(F), IsaPred<ConvergenceControlInst>);
  return Entry->second;
}
