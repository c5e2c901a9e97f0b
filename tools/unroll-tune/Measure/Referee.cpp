//===- Referee.cpp - Whether code gives the program's result --------------===//
//
// Two pieces of code differ only in fusing if they leave the same bits once
// each fused multiply-add in their PTX is taken apart. The program's kernel has
// no PTX here, so code that leaves the same bits as it does stands in.
//
//===----------------------------------------------------------------------===//

#include "Referee.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

void Referee::checkProgram(unsigned Runs) {
  for (unsigned I = 0; I < Runs; ++I)
    if (const auto Run = Launch.run(C.Own, &C.Own)) {
      C.Own.Samples[Sample].Screening.push_back(Run->Microseconds);
      C.Own.judge(Run->Result);
    }
  if (C.varies() && !Tools.Folder.IsComparison && C.Skipped.empty())
    C.Skipped = "it does not repeat its own result, so no candidate can be "
                "checked";
}

Trial *Referee::findOriginal() {
  // The program was built from one of these.
  for (Trial *T :
       {&C.Nvcc, &C.add(C.Kernel.getDefault()), &C.add(C.Kernel.getStock())}) {
    if (T->Setting.Code.empty())
      continue;
    Tools.Ptxas.assemble(C.Kernel, T);
    Launch.load({T});
    if (gives(Verdict::Same, *T, C.Own))
      return T;
  }
  return nullptr;
}

static Trial &getUnfused(Trial &T) {
  if (!T.Unfused) {
    T.Unfused = std::make_unique<Trial>();
    T.Unfused->Setting = T.Setting;
    T.Unfused->IsUnfused = true;
  }
  return *T.Unfused;
}

bool Referee::gives(Verdict Wanted, Trial &T, const Trial &Standard) {
  const auto Run = Standard.canRun() ? Launch.run(T, &Standard) : std::nullopt;
  return Run && Run->Result == Wanted;
}

bool Referee::differsOnlyInFusing(Trial &T) {
  // Fusing makes the same difference every time, and a race does not.
  if (!gives(Verdict::Same, T, T) || !gives(Verdict::Differs, T, C.Own))
    return false;
  if (!Original)
    Original = findOriginal();
  if (!*Original)
    return false;
  Trial &Standard = getUnfused(**Original);
  Trial &Unfused = getUnfused(T);
  if (!Launch.hasLoaded(Unfused)) {
    // The trials that still wait will most likely differ too, and ptxas can
    // take them all at once.
    std::vector<Trial *> Batch = {&Standard, &Unfused};
    for (Trial &Other : C.Trials)
      if (Launch.hasLoaded(Other) && Other.canRun() &&
          Other.Result != Verdict::Same &&
          Other.Samples[Sample].Screening.empty())
        Batch.push_back(&getUnfused(Other));
    Tools.Ptxas.assemble(C.Kernel, Batch);
    Launch.load(Batch);
    // A fault in the standard must not be blamed on another.
    Launch.run(Standard, &Standard);
  }
  return gives(Verdict::Same, Unfused, Standard);
}

std::optional<double> Referee::check(Trial &T) {
  const auto Run = Launch.run(T, &C.Own);
  if (!Run)
    return std::nullopt;
  Verdict Result = Run->Result;
  // A race may take several runs to show.
  if (Result == Verdict::Differs && !std::exchange(HasDoubtedProgram, true) &&
      !C.varies())
    checkProgram(3);
  if (Result == Verdict::Differs && T.Result < Verdict::Differs &&
      C.Own.Result == Verdict::Same && &T != &C.Own && differsOnlyInFusing(T))
    Result = Verdict::Rounds;
  T.judge(Result);
  return Run->Microseconds;
}
