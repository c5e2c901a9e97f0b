//===- Safety.cpp - Which launches can be undone --------------------------===//

#include "Safety.h"
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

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

Expected<CUfunction> tune::getFunction(CUfunction Handle) {
  // The runtime passes a CUkernel, which stands for a function in each context.
  CUmodule Module = nullptr;
  if (cuFuncGetModule(&Module, Handle) != CUDA_SUCCESS)
    TRY(cuKernelGetFunction(&Handle, reinterpret_cast<CUkernel>(Handle)));
  TRY(cuFuncLoad(Handle));
  return Handle;
}

std::vector<StringRef> tune::getParameters(const Launch &L) {
  const char *Packed = nullptr;
  for (void **Item = L.Extra; Item && *Item != CU_LAUNCH_PARAM_END; Item += 2)
    if (*Item == CU_LAUNCH_PARAM_BUFFER_POINTER)
      Packed = static_cast<const char *>(Item[1]);

  std::vector<StringRef> Parameters;
  if (!Packed && !L.Parameters)
    return Parameters;
  for (const auto [Index, Place] : enumerate(getParameterLayout(L.Function))) {
    const auto [Offset, Bytes] = Place;
    Parameters.emplace_back(Packed ? Packed + Offset
                                   : static_cast<char *>(L.Parameters[Index]),
                            Bytes);
  }
  return Parameters;
}

std::vector<CUdeviceptr> tune::getPossiblePointers(const Launch &L) {
  std::vector<CUdeviceptr> Values;
  for (const StringRef Parameter : getParameters(L))
    for (size_t At = 0; At + sizeof(CUdeviceptr) <= Parameter.size();
         At += sizeof(CUdeviceptr))
      std::memcpy(&Values.emplace_back(), Parameter.data() + At,
                  sizeof(CUdeviceptr));
  return Values;
}

/// Whether the GPU could reach \p Address as ordinary memory of this process.
static bool isPageable(CUdeviceptr Address, CUdevice Device) {
  int CanAccess = 0;
  cuDeviceGetAttribute(&CanAccess, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS,
                       Device);
  // Anything lower is more likely a size than an address.
  constexpr CUdeviceptr Lowest = CUdeviceptr(1) << 40;
  const CUdeviceptr Page = Address - Address % getpagesize();
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void *Start = reinterpret_cast<void *>(Page);
  return CanAccess && Address >= Lowest && msync(Start, 1, MS_ASYNC) == 0;
}

Error tune::checkRestorable(CUdeviceptr Address, const ProgramState &Program) {
  CUdevice Device = 0;
  TRY(cuCtxGetDevice(&Device));
  unsigned Type = 0;
  unsigned IsManaged = 0;
  int Owner = Device;
  CUpointer_attribute Attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                      CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void *Values[] = {&Type, &IsManaged, &Owner};
  cuPointerGetAttributes(std::size(Values), Attributes, Values, Address);
  if (IsManaged)
    return createStringError("it uses managed memory");
  if (Type == CU_MEMORYTYPE_HOST || (!Type && isPageable(Address, Device)))
    return createStringError("it uses host memory");
  if (Type && Owner != Device)
    return createStringError("it uses the memory of another GPU");
  if (Type && Program.isSharedWithProcess(Address))
    return createStringError("it uses memory that another process shares");
  return Error::success();
}
