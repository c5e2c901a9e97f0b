//===- SourceNames.cpp - IR in the words of its source --------------------===//

#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;
using ore::NV;

std::string convergent_unroll::getSourceName(const Function &F) {
  const Function *Kernel = Target::getKernelOfBody(F);
  std::string Name = getWrittenName(Kernel ? *Kernel : F).str();
  ItaniumPartialDemangler Demangler;
  if (!Demangler.partialDemangle(Name.c_str())) {
    std::unique_ptr<char, decltype(&std::free)> Base(
        Demangler.getFunctionBaseName(nullptr, nullptr), std::free);
    if (Base)
      return Base.get();
  }
  return Name;
}

static std::string describeIntrinsic(const CallBase &Call,
                                     const Operation &Op) {
  StringRef Name = Call.getCalledFunction()->getName();
  bool IsCUDA = Name.consume_front("llvm.nvvm.");
  if (Op.Publishes == Publication::BlockBarrier)
    return IsCUDA ? "__syncthreads()" : "a barrier";
  if (Name == "bar.warp.sync")
    return "__syncwarp()";
  if (Op.Ties != Scope::Thread && Op.Publishes == Publication::WithinBlock)
    return "a barrier";
  if (Op.IsShuffle)
    return "a shuffle";
  if (Op.IsFence || Name.starts_with("membar"))
    return "a fence";
  if (isa<MemIntrinsic>(Call))
    return "a store";
  // The rest are named after their instructions.
  if (!IsCUDA && Call.getCalledFunction()->isTargetIntrinsic())
    Name = Name.split('.').second.split('.').second;
  return "'" + Name.str() + "'";
}

static std::string describe(const Value &V, OperationInfo &Ops) {
  if (Ops.getCoordinate(V))
    return "the thread index";
  if (const auto *Call = dyn_cast<CallBase>(&V)) {
    if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
      SmallVector<StringRef> Words;
      SplitString(Asm->getAsmString(), Words);
      std::string Text = join(Words, " ");
      return "asm \"" + (Text.size() > 40 ? Text.substr(0, 37) + "..." : Text) +
             "\"";
    }
    if (Call->getIntrinsicID() != Intrinsic::not_intrinsic)
      return describeIntrinsic(*Call, Ops.describe(*Call));
    const Function *Callee = Call->getCalledFunction();
    return Callee ? "'" + getSourceName(*Callee) + "'" : "an indirect call";
  }
  if (const auto *Arg = dyn_cast<Argument>(&V))
    return "argument " + utostr(Arg->getArgNo() + 1) +
           " of a function whose callers may vary it";
  const auto &I = cast<Instruction>(V);
  if (I.isAtomic() || I.isVolatile())
    return isa<FenceInst>(I) ? "a fence"
           : I.isAtomic()    ? "an atomic access"
                             : "a volatile access";
  if (I.isTerminator())
    return "an exit that does not test a counter";
  if (isa<LoadInst>(I))
    return "a loaded value";
  if (isa<StoreInst>(I))
    return "a store";
  return isa<PHINode>(I) ? "a value from a thread-dependent loop or branch"
                         : "a thread-dependent value";
}

/// Leaves the headers that \p I was inlined from, for its function's own file.
static DebugLoc getUsersLocation(const Instruction &I) {
  const DILocation *Location = I.getDebugLoc();
  const DIFile *Own = Location->getInlinedAtScope()->getFile();
  while (Location->getInlinedAt() && Location->getFile() != Own)
    Location = Location->getInlinedAt();
  return Location;
}

NV convergent_unroll::describeObstacle(const Value &V, OperationInfo &Ops) {
  NV Obstacle("Obstacle", describe(V, Ops));
  if (const auto *I = dyn_cast<Instruction>(&V);
      I && I->getDebugLoc() && I->getDebugLoc().getLine())
    Obstacle.Loc = getUsersLocation(*I);
  return Obstacle;
}

void convergent_unroll::warn(const Function &F, StringRef Name,
                             const Twine &Message) {
  DiagnosticInfoOptimizationFailure Warning(PassName, Name, F.getSubprogram(),
                                            &F.front());
  Warning << Message.str();
  F.getContext().diagnose(Warning);
}
