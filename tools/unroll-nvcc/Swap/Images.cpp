//===- Images.cpp - The device code among nvcc's steps --------------------===//

#include "Images.h"
#include "common/Clang/FlagReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

static Cubin readPtxasStep(const NvccStep &Step, StringRef Ptx) {
  Cubin Result = {Step.getValue("-o").str(), Step.getValue("-arch").str(), {}};
  for (FlagReader Reader(ArrayRef(Step.Words).drop_front()); !Reader.empty();)
    if (StringRef Value;
        !Reader.takeValue({"-o", "-arch"}, Value) && !Reader.take({Ptx}))
      Result.Flags.emplace_back(Reader.take());
  return Result;
}

std::vector<DeviceCode> launcher::findDeviceCode(const NvccSteps &Nvcc) {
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

/// What these wrote is still there. To run them again would undo the swap, and
/// could give the file's static symbols other names than the device code has.
static bool isDoneOnce(const NvccStep &Step) {
  return Step.preprocesses() || Step.runs("cudafe++") || Step.runs("cicc") ||
         Step.runs("ptxas") || Step.runs("rm") ||
         StringRef(Step.Line).starts_with("-- Filter Dependencies");
}

Error launcher::repeatLaterSteps(const NvccSteps &Nvcc) {
  const auto Later = ArrayRef(Nvcc.Steps).drop_until([](const NvccStep &Step) {
    return Step.runs("fatbinary");
  });
  if (Later.empty())
    return createStringError("nvcc's steps are of an unknown form");
  for (const NvccStep &Step : Later) {
    if (isDoneOnce(Step))
      continue;
    if (const ProcessResult Run = Nvcc.run(Step); !Run.Succeeded)
      return createStringError("'" + Step.Words.front() +
                               "' failed: " + getFirstError(Run.Log));
  }
  return Error::success();
}
