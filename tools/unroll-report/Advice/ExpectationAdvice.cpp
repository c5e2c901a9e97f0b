//===- ExpectationAdvice.cpp - Facts that would widen accesses ------------===//

#include "Advice.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// Whether \p Number is multiplied by a variable, as the length of a row is.
static bool isRowLength(const Value &Number) {
  return any_of(Number.users(), [](const User *U) {
    const auto *I = cast<Instruction>(U);
    return I->getOpcode() == Instruction::Mul
               ? !isa<Constant>(I->getOperand(1))
               : isa<CastInst>(I) && isRowLength(*I);
  });
}

Expectation report::expectAlignment(const Function &Kernel, bool WithRows) {
  Expectation Expected = {Kernel.getName().str(), {}};
  for (const Argument &Arg : Kernel.args()) {
    const bool IsArray = Arg.getType()->isPointerTy() && !Arg.use_empty() &&
                         !Arg.hasPointeeInMemoryValueAttr();
    if (IsArray ||
        (WithRows && Arg.getType()->isIntegerTy() && isRowLength(Arg)))
      Expected.Facts.push_back({LaunchFact::Argument, Arg.getArgNo(),
                                std::nullopt, /*IsMultiple=*/true,
                                IsArray ? 16U : 4U});
  }
  return Expected;
}

unsigned report::countUsefulGain(const WideAccesses &General,
                                 const WideAccesses &Special) {
  // The specialised kernel holds the general code too.
  const unsigned Before = 2 * (General.InLoops + General.OutsideLoops);
  const unsigned After = Special.InLoops + Special.OutsideLoops;
  if (After <= Before)
    return 0;
  // What runs once is lost beside loops that move more in a single round.
  const uint64_t Gained = After - Before;
  const bool Matters = Special.InLoops > 2 * General.InLoops ||
                       Gained * WideAccesses::Bytes >= General.BytesInLoops;
  return Matters ? Gained : 0;
}

void report::adviseOnExpectation(const Expectation &Expected, unsigned Gained,
                                 Kernel &K) {
  const bool NeedsRows = any_of(
      Expected.Facts, [](const LaunchFact &Fact) { return Fact.Number != 16; });
  Suggestion &S = K.Suggestions.emplace_back();
  S.Kind = SuggestionKind::Expectation;
  S.Where = K.Where;
  S.Weight = Gained;
  S.Reason = "it would get " + std::to_string(Gained) + " more 128-bit access" +
             (Gained == 1 ? "" : "es") +
             " if its arrays were known to be aligned" +
             (NeedsRows ? ", and its rows to be multiples of 4" : "");
  S.Flag = getPluginFlag(K, "expect=" + Expected.str());
  S.Change = "if its launches are like that, add " + S.Flag;
}
