//===- InlineAsm.cpp - Reading inline asm, on any target ------------------===//

#include "ConvergentUnroll/Target/InlineAsm.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace convergent_unroll;

std::optional<unsigned> convergent_unroll::parseAsmOperand(StringRef Token) {
  if (!Token.consume_front("$"))
    return std::nullopt;
  if (Token.consume_front("{")) {
    if (!Token.consume_back("}") || Token.contains('}'))
      return std::nullopt;
    Token = Token.split(':').first;
  }
  unsigned Number = 0;
  if (Token.getAsInteger(10, Number))
    return std::nullopt;
  return Number;
}

static bool involvesOthers(const Operation &Op) {
  return Op.Ties != Scope::Thread || Op.Publishes != Publication::None;
}

void convergent_unroll::appendInstruction(Operation &Run,
                                          const Operation &Next) {
  Run.MeetsIrregularly |=
      involvesOthers(Next) && (involvesOthers(Run) || Next.MeetsIrregularly);
  Run.HasPartOnNamedLanes |= Next.namesLanes();
  Run.ReadsClock |= Next.ReadsClock;
  Run.ReadsActiveLanes |= Next.ReadsActiveLanes;
  Run.Ties = std::max(Run.Ties, Next.Ties);
  Run.Publishes = std::max(Run.Publishes, Next.Publishes);
  if (Run.MeetsIrregularly && Run.Publishes == Publication::BlockBarrier)
    Run.Publishes = Publication::WithinBlock;
  if (Next.Memory != Writes::Nothing && Next.Memory != Run.Memory)
    Run.Memory = Run.Memory == Writes::Nothing ? Next.Memory : Writes::Anything;
  Run.NeedsWholeWarp |= Run.Continues && Next.NeedsWholeWarp;
  Run.Continues &= Next.Continues;
}

Operation convergent_unroll::applyConstraints(Operation Op,
                                              const InlineAsm &Asm) {
  for (const InlineAsm::ConstraintInfo &Info : Asm.ParseConstraints()) {
    if (Info.isIndirect) {
      Op.Memory = Writes::Anything;
      Op.Result = Sameness::None;
      Op.IsShuffle = false;
    }
    // A barrier or a wait has a memory clobber because of what it does, which
    // the table knows already. Any other asm with one is taken for a compiler
    // barrier that no access may cross.
    if (is_contained(Info.Codes, "{memory}") &&
        Op.Publishes == Publication::None) {
      Op.Publishes = Publication::Anyone;
      if (Op.Memory == Writes::Nothing)
        Op.Memory = Writes::Anything;
      Op.IsShuffle = false;
    }
  }
  // Asm that holds both a barrier and a write is no plain block barrier, since
  // the write could come after it.
  if (Op.Publishes == Publication::BlockBarrier && Op.Memory != Writes::Nothing)
    Op.Publishes = Publication::WithinBlock;
  return Op;
}

Value *convergent_unroll::emitAsmCopy(IRBuilderBase &Builder, Value *V,
                                      StringRef Register) {
  CallInst *Copy = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(V->getType(), V->getType(), false), "",
                     ("=" + Register + ",0").str(), /*hasSideEffects=*/false),
      V);
  Copy->setDoesNotAccessMemory();
  Copy->setDoesNotThrow();
  return Copy;
}
