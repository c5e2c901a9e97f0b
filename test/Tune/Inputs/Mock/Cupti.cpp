//===- Cupti.cpp - Callbacks, profiles and checkpoints --------------------===//

#include "Mock.h"
#include <cstdlib>
#include <cstring>
#include <cupti_checkpoint.h>

using namespace mock;
using NV::Cupti::Checkpoint::CUpti_Checkpoint;
using Saved = std::map<CUdeviceptr, std::string>;

// NOLINTBEGIN(readability-identifier-naming, performance-no-int-to-ptr)

static CUpti_CallbackFunc Subscriber;
static CUpti_BuffersCallbackRequestFunc RequestBuffer;
static CUpti_BuffersCallbackCompleteFunc CompleteBuffer;
static std::vector<CUpti_ActivityKernel9> Records;

void mock::notify(CUpti_ApiCallbackSite Site, CUpti_CallbackId Id,
                  const void *Parameters, const char *Symbol) {
  CUresult Result = CUDA_SUCCESS;
  CUpti_CallbackData Data = {};
  Data.callbackSite = Site;
  Data.functionParams = Parameters;
  Data.functionReturnValue = &Result;
  Data.symbolName = Symbol;
  Data.context = Context;
  if (Subscriber)
    Subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, Id, &Data);
}

void mock::report(CUpti_CallbackId Id, const void *Parameters) {
  for (const auto Site : {CUPTI_API_ENTER, CUPTI_API_EXIT})
    notify(Site, Id, Parameters);
}

void mock::record(const CUlaunchConfig &Config, CUfunction F,
                  double Microseconds, bool IsInGraph) {
  CUpti_ActivityKernel9 &K = Records.emplace_back();
  K.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  K.name = F->Name.c_str();
  K.gridX = Config.gridDimX;
  K.blockX = Config.blockDimX;
  K.gridY = K.gridZ = K.blockY = K.blockZ = 1;
  K.graphId = IsInGraph;
  K.end = Microseconds * 1000;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *,
                           CUpti_CallbackFunc Callback, void *) {
  Subscriber = Callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle,
                              CUpti_CallbackDomain) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind) { return CUPTI_SUCCESS; }

CUptiResult
cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc Request,
                               CUpti_BuffersCallbackCompleteFunc Complete) {
  RequestBuffer = Request;
  CompleteBuffer = Complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t) {
  uint8_t *Buffer = nullptr;
  size_t Bytes = 0;
  size_t MostRecords = 0;
  RequestBuffer(&Buffer, &Bytes, &MostRecords);
  CompleteBuffer(Context, 0, Buffer, Bytes, Bytes);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *, size_t,
                                       CUpti_Activity **Next) {
  static size_t Index;
  if (Index == Records.size())
    return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *Next = reinterpret_cast<CUpti_Activity *>(&Records[Index++]);
  return CUPTI_SUCCESS;
}

namespace NV::Cupti::Checkpoint {
extern "C" {

CUptiResult cuptiCheckpointSave(CUpti_Checkpoint *const Handle) {
  if (!Handle->ctx)
    return CUPTI_ERROR_NOT_INITIALIZED;
  auto *State = new Saved;
  for (const auto &[Start, A] : Memory)
    if (!A.IsManaged)
      (*State)[Start].assign(reinterpret_cast<char *>(Start), A.Bytes);
  Handle->pPriv = State;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiCheckpointRestore(CUpti_Checkpoint *const Handle) {
  for (const auto &[Start, Bytes] : *static_cast<Saved *>(Handle->pPriv))
    Bytes.copy(reinterpret_cast<char *>(Start), Bytes.size());
  return CUPTI_SUCCESS;
}

CUptiResult cuptiCheckpointFree(CUpti_Checkpoint *const Handle) {
  delete static_cast<Saved *>(Handle->pPriv);
  return CUPTI_SUCCESS;
}
}
} // namespace NV::Cupti::Checkpoint

// NOLINTEND(readability-identifier-naming, performance-no-int-to-ptr)
