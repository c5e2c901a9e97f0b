//===- SavedMemory.cpp - Puts the program's memory back -------------------===//

#include "SavedMemory.h"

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

Error SavedMemory::add(ArrayRef<Region> Regions) {
  for (const Region &R : Regions) {
    if (!R.Bytes || Copies.count(R.Start))
      continue;
    Buffer Copy;
    TRY(Buffer::copy(R).moveInto(Copy));
    Copies[R.Start] = std::move(Copy);
  }
  return Error::success();
}

Error SavedMemory::restore() {
  std::vector<Region> All;
  All.reserve(Copies.size());
  for (const auto &[Start, Copy] : Copies)
    All.push_back({Start, Copy->Bytes});
  return restore(All);
}

Error SavedMemory::restore(ArrayRef<Region> Regions) {
  TRY(cuCtxSynchronize());
  if (Checkpoint)
    TRY(::toError(cuptiCheckpointRestore(&*Checkpoint)));
  for (const Region &R : Regions)
    if (const auto Found = Copies.find(R.Start); Found != Copies.end())
      TRY(cuMemcpyDtoD(R.Start, Found->second->Start, Found->second->Bytes));
  return toError(cuCtxSynchronize());
}
