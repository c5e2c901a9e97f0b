//===- TunedChoices.cpp - What a tuning file does to a module -------------===//

#include "ConvergentUnroll/Transforms/TunedChoices.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Transforms/UnrollPasses.h"
#include "ConvergentUnroll/Tuning/Fingerprint.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace convergent_unroll;

/// The functions that hold a loop of \p Choices, and those through which
/// \p Kernel calls them.
static SetVector<Function *> findHolders(Function &Kernel,
                                         const LoopChoices &Choices) {
  const SetVector<const Constant *> Reachable = getReachable(Kernel);
  SetVector<Function *> Holders;
  SmallVector<StringRef> Keys(Choices.keys());
  sort(Keys);
  for (const StringRef Key : Keys)
    if (Function *F = Kernel.getParent()->getFunction(getFunctionOfKey(Key));
        Reachable.contains(F))
      Holders.insert(F);
  for (size_t I = 0; I < Holders.size(); ++I)
    for (User *U : Holders[I]->users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Reachable.contains(Call->getFunction()))
        Holders.insert(Call->getFunction());
  // A link may replace a weak function, which a copy would escape.
  Holders.remove_if([&](const Function *F) {
    return F != &Kernel && (F->isDeclaration() || F->isInterposable());
  });
  return Holders;
}

static void markLoops(Function &F, const LoopChoices &Choices,
                      StringRef WrittenIn) {
  const LoopInfo LI((DominatorTree(F)));
  for (auto &[L, OwnKey] : computeLoopKeys(F, LI)) {
    const std::string Key = WrittenIn.str() + OwnKey.substr(F.getName().size());
    const auto Chosen = Choices.find(Key);
    // A copy's loops keep the keys of the function that they were written in.
    if (MDNode *LoopID = findWrittenLoopID(*L, LI); getLoopKey(LoopID).empty())
      setLoopKey(*L, LoopID, Key);
    if (Chosen != Choices.end())
      setTunedChoice(*L, Chosen->second);
  }
}

bool convergent_unroll::bindChoicesToKernels(Module &M,
                                             const TunedChoices &Choices) {
  for (const auto &[Name, Loops] : Choices.ByKernel) {
    Function &Kernel = *M.getFunction(Name);
    MapVector<Function *, Function *> Copies;
    // Even a function with one caller is copied, so that the kernel is inlined
    // alike whatever else is in the file.
    for (Function *F : findHolders(Kernel, Loops)) {
      Function *Copy = F;
      if (F != &Kernel) {
        ValueToValueMapTy Values;
        Copy = CloneFunction(F, Values);
        Copy->setName(F->getName() + ".tuned");
        Copy->setLinkage(GlobalValue::InternalLinkage);
      }
      Copies[F] = Copy;
      markLoops(*Copy, Loops, F->getName());
    }
    for (Function *Copy : make_second_range(Copies))
      for (Instruction &I : instructions(*Copy))
        if (auto *Call = dyn_cast<CallBase>(&I))
          if (Function *Own = Copies.lookup(Call->getCalledFunction()))
            Call->setCalledFunction(Own);
  }
  return !Choices.ByKernel.empty();
}

static void warnOfUnused(const Module &M, const std::set<std::string> &Kernels,
                         StringRef Why) {
  if (Kernels.empty())
    return;
  const Function &First = *M.getFunction(*Kernels.begin());
  const size_t Others = Kernels.size() - 1;
  warn(First, "StaleTuning",
       "the tuning file's choices are not used for '" + getSourceName(First) +
           (Others ? "' and " + utostr(Others) + " more" : "'") + ": " +
           Why.str());
}

void convergent_unroll::warnOfUnusedChoices(const Module &M,
                                            const TunedChoices &Choices) {
  warnOfUnused(
      M, Choices.Outdated,
      "the code has changed since it was tuned (run unroll-tune again)");
  warnOfUnused(M, Choices.OnlyForLauncher,
               "they need options that only unroll-nvcc can give to one kernel "
               "(run unroll-tune again, with --build or -p)");
}

bool convergent_unroll::applyTunedCap(Function &F, ModuleContext Context) {
  unsigned Cap = Context.Asked.Tuned.RegisterCaps.lookup(F.getName());
  return Cap &&
         Cap <= Context.Options.BackEnd.getUsersRegisterLimit().value_or(Cap) &&
         Context.Ops.getTarget(F).capRegisters(F, Cap);
}

PreservedAnalyses ApplyTunedCapPass::run(Function &F,
                                         FunctionAnalysisManager &) const {
  return applyTunedCap(F, Setup.getContext(*F.getParent()))
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
