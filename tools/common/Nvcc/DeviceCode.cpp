//===- DeviceCode.cpp - The device code among nvcc's steps ----------------===//

#include "DeviceCode.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "common/Clang/FlagReader.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

bool DeviceCode::hasOwnCubin() const {
  return any_of(
      Cubins, [&](const Cubin &Image) { return isSameArch(Image.Arch, Arch); });
}

static Cubin readPtxasStep(const NvccStep &Step, StringRef Ptx) {
  Cubin Result = {Step.getValue("-o").str(), Step.getValue("-arch").str(), {}};
  for (FlagReader Reader(ArrayRef(Step.Words).drop_front()); !Reader.empty();)
    if (StringRef Value;
        !Reader.takeValue({"-o", "-arch"}, Value) && !Reader.take({Ptx}))
      Result.Flags.emplace_back(Reader.take());
  return Result;
}

std::vector<DeviceCode> tools::findDeviceCode(const NvccSteps &Nvcc) {
  std::vector<DeviceCode> All;
  for (const NvccStep &Step : Nvcc.Steps) {
    if (StringRef Arch = Step.getValue("-arch");
        Step.runs("cicc") && Arch.consume_front("compute_") &&
        Step.getValue("-o").ends_with(".ptx"))
      All.push_back({Step.getValue("--orig_src_file_name").str(),
                     Step.getValue("-o").str(), "sm_" + Arch.str()});
    for (DeviceCode &Code : All) {
      // With a virtual architecture, ptxas only checks the PTX.
      if (Step.runs("ptxas") && is_contained(Step.Words, Code.Path) &&
          Step.getValue("-arch").starts_with("sm_"))
        Code.Cubins.push_back(readPtxasStep(Step, Code.Path));
      Code.IsEmbedded |=
          Step.runs("fatbinary") && any_of(Step.Words, [&](StringRef Word) {
            return Word.ends_with("file=" + Code.Path);
          });
    }
  }
  return All;
}
