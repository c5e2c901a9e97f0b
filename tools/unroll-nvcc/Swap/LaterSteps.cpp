//===- LaterSteps.cpp - What nvcc does after the device code --------------===//

#include "LaterSteps.h"
#include "llvm/ADT/ArrayRef.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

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
