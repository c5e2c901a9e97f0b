//===- Launch.cpp - A kernel and its arguments ----------------------------===//

#include "Launch.h"
#include <cstring>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

ParameterLayout tune::getParameterLayout(CUfunction Kernel) {
  ParameterLayout Layout;
  size_t Offset = 0;
  size_t Bytes = 0;
  while (cuFuncGetParamInfo(Kernel, Layout.size(), &Offset, &Bytes) ==
         CUDA_SUCCESS)
    Layout.emplace_back(Offset, Bytes);
  return Layout;
}

/// The function that \p Handle of a launch stands for, loaded; or null.
static CUfunction getFunction(CUfunction Handle) {
  // The runtime passes a CUkernel, which stands for a function in each context.
  CUmodule Module = nullptr;
  if (!Handle ||
      (cuFuncGetModule(&Module, Handle) &&
       cuKernelGetFunction(&Handle, reinterpret_cast<CUkernel>(Handle))))
    return nullptr;
  return cuFuncLoad(Handle) ? nullptr : Handle;
}

/// \p Sizes is any of the driver's structs that give a grid and a block. The
/// parameters come one by one in \p Parameters, or packed in \p Extra.
template <class Config>
static std::optional<Launch>
copyLaunch(CUfunction Handle, const Config &Sizes, void **Parameters,
           void **Extra, ArrayRef<CUlaunchAttribute> Attributes) {
  Launch L;
  L.Function = getFunction(Handle);
  const char *Name = nullptr;
  if (!L.Function || cuFuncGetName(&Name, L.Function))
    return std::nullopt;
  L.Symbol = Name;
  L.Size = {Sizes.gridDimX,  Sizes.gridDimY,  Sizes.gridDimZ,
            Sizes.blockDimX, Sizes.blockDimY, Sizes.blockDimZ};
  L.SharedBytes = Sizes.sharedMemBytes;
  for (const CUlaunchAttribute &Attribute : Attributes)
    if (!is_contained({CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                       CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT,
                       CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT,
                       CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE},
                      Attribute.id))
      L.Attributes.push_back(Attribute);

  const char *Packed = nullptr;
  for (void **Item = Extra; Item && *Item != CU_LAUNCH_PARAM_END; Item += 2)
    if (*Item == CU_LAUNCH_PARAM_BUFFER_POINTER)
      Packed = static_cast<const char *>(Item[1]);
  for (const auto [Index, Place] : enumerate(getParameterLayout(L.Function))) {
    if (!Packed && !Parameters)
      return std::nullopt;
    const auto [Offset, Bytes] = Place;
    L.Parameters.emplace_back(Packed ? Packed + Offset
                                     : static_cast<char *>(Parameters[Index]),
                              Bytes);
  }
  return L;
}

bool Launch::isMadeBy(CUpti_CallbackId Id) {
  return is_contained<CUpti_CallbackId>(
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
       CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
       CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
       CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz,
       CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
       CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz},
      Id);
}

static CUstream getStream(CUpti_CallbackId Id, const CUpti_CallbackData &Call) {
  switch (Id) {
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz:
    return getParameters<cuLaunchKernel_params>(Call).hStream;
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz:
    return getParameters<cuLaunchCooperativeKernel_params>(Call).hStream;
  case CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz:
    return getParameters<cuGraphLaunch_params>(Call).hStream;
  default:
    const auto &P = getParameters<cuLaunchKernelEx_params>(Call);
    return P.config ? P.config->hStream : nullptr;
  }
}

bool Launch::isCaptured(CUpti_CallbackId Id, const CUpti_CallbackData &Call) {
  CUstream Stream = getStream(Id, Call);
  // In these calls, no stream means the thread's own.
  if (!Stream && is_contained<CUpti_CallbackId>(
                     {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
                      CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz,
                      CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
                      CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz},
                     Id))
    Stream = CU_STREAM_PER_THREAD;
  // If the question fails, so will the launch.
  CUstreamCaptureStatus Status = CU_STREAM_CAPTURE_STATUS_NONE;
  return cuStreamIsCapturing(Stream, &Status) ||
         Status != CU_STREAM_CAPTURE_STATUS_NONE;
}

std::optional<Launch> Launch::ofCall(CUpti_CallbackId Id,
                                     const CUpti_CallbackData &Call) {
  switch (Id) {
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz: {
    const auto &P = getParameters<cuLaunchKernel_params>(Call);
    return copyLaunch(P.f, P, P.kernelParams, P.extra, {});
  }
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz: {
    const auto &P = getParameters<cuLaunchCooperativeKernel_params>(Call);
    CUlaunchAttribute Cooperative = {};
    Cooperative.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    Cooperative.value.cooperative = 1;
    return copyLaunch(P.f, P, P.kernelParams, nullptr, Cooperative);
  }
  default:
    const auto &P = getParameters<cuLaunchKernelEx_params>(Call);
    if (!P.config)
      return std::nullopt;
    return copyLaunch(P.f, *P.config, P.kernelParams, P.extra,
                      {P.config->attrs, P.config->numAttrs});
  }
}

std::optional<Launch> Launch::ofNode(const CUDA_KERNEL_NODE_PARAMS &Node,
                                     ArrayRef<CUlaunchAttribute> Given) {
  return copyLaunch(Node.func ? Node.func
                              : reinterpret_cast<CUfunction>(Node.kern),
                    Node, Node.kernelParams, Node.extra, Given);
}

bool Launch::isCooperative() const {
  return any_of(Attributes, [](const CUlaunchAttribute &Attribute) {
    return Attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE &&
           Attribute.value.cooperative;
  });
}

void Launch::changePossiblePointers(
    function_ref<CUdeviceptr(CUdeviceptr)> Change) {
  CUdeviceptr Value = 0;
  for (std::string &Parameter : Parameters)
    for (size_t At = 0; At + sizeof Value <= Parameter.size();
         At += sizeof Value) {
      std::memcpy(&Value, &Parameter[At], sizeof Value);
      Value = Change(Value);
      std::memcpy(&Parameter[At], &Value, sizeof Value);
    }
}

std::vector<CUdeviceptr> Launch::getPossiblePointers() const {
  std::vector<CUdeviceptr> Values;
  Launch(*this).changePossiblePointers(
      [&](CUdeviceptr Value) { return Values.emplace_back(Value); });
  return Values;
}

CUresult Launch::start(CUfunction Code) const {
  // The driver only reads these.
  const CUlaunchConfig Config = {
      unsigned(Size[0]),
      unsigned(Size[1]),
      unsigned(Size[2]),
      unsigned(Size[3]),
      unsigned(Size[4]),
      unsigned(Size[5]),
      SharedBytes,
      nullptr,
      const_cast<CUlaunchAttribute *>(Attributes.data()),
      unsigned(Attributes.size())};
  SmallVector<void *> Addresses;
  for (const std::string &Parameter : Parameters)
    Addresses.push_back(const_cast<char *>(Parameter.data()));
  return cuLaunchKernelEx(&Config, Code, Addresses.data(), nullptr);
}
