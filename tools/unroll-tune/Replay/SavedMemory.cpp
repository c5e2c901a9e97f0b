//===- SavedMemory.cpp - Puts the program's memory back -------------------===//

#include "SavedMemory.h"
#include <cupti.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using namespace NV::Cupti::Checkpoint;

static Error toError(CUptiResult Result) {
  if (Result == CUPTI_SUCCESS)
    return Error::success();
  if (Result == CUPTI_ERROR_OUT_OF_MEMORY)
    return createStringError("too little GPU memory is free");
  const char *Text = "an unknown error";
  cuptiGetResultString(Result, &Text);
  return createStringError("CUPTI's checkpoint failed with " + Twine(Text));
}

SavedMemory::~SavedMemory() {
  if (Checkpoint)
    cuptiCheckpointFree(&*Checkpoint);
  for (const auto &[Original, Copy] : Copies)
    cuMemFree(Copy);
}

Error SavedMemory::saveEverything() {
  CUcontext Context = nullptr;
  TRY(cuCtxGetCurrent(&Context));
  CUpti_Checkpoint &Handle = Checkpoint.emplace();
  // The manual lets this be null, but saving then fails.
  Handle.ctx = Context;
  Handle.structSize = CUpti_Checkpoint_STRUCT_SIZE;
  Error Failure = ::toError(cuptiCheckpointSave(&Handle));
  if (Failure)
    Checkpoint.reset();
  return Failure;
}

Error SavedMemory::saveOnly(const std::vector<Region> &Regions) {
  for (const Region &R : Regions) {
    if (!R.Bytes)
      continue;
    CUdeviceptr Copy = 0;
    if (cuMemAlloc(&Copy, R.Bytes) != CUDA_SUCCESS)
      return createStringError("too little GPU memory is free");
    Copies.emplace_back(R, Copy);
    TRY(cuMemcpyDtoD(Copy, R.Start, R.Bytes));
  }
  return Error::success();
}

Error SavedMemory::restore() {
  TRY(cuCtxSynchronize());
  if (Checkpoint)
    TRY(::toError(cuptiCheckpointRestore(&*Checkpoint)));
  for (const auto &[Original, Copy] : Copies)
    TRY(cuMemcpyDtoD(Original.Start, Copy, Original.Bytes));
  return toError(cuCtxSynchronize());
}
