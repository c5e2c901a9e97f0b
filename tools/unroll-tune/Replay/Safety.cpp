//===- Safety.cpp - Which launches can be undone --------------------------===//

#include "Safety.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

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

namespace {
struct PointerAttributes {
  explicit PointerAttributes(CUdeviceptr Address) {
    CUpointer_attribute Attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                        CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *Values[] = {&Type, &IsManaged, &Owner};
    cuPointerGetAttributes(std::size(Values), Attributes, Values, Address);
  }

  /// 0 for an address that CUDA does not know.
  unsigned Type = 0;
  unsigned IsManaged = 0;
  int Owner = 0;
};
} // namespace

bool tune::isManaged(CUdeviceptr Address) {
  return PointerAttributes(Address).IsManaged;
}

bool tune::isHostMemory(CUdeviceptr Address) {
  const PointerAttributes Of(Address);
  return !Of.IsManaged && (!Of.Type || Of.Type == CU_MEMORYTYPE_HOST);
}

Error tune::checkRestorable(CUdeviceptr Address, const ProgramState &Program) {
  CUdevice Device = 0;
  TRY(cuCtxGetDevice(&Device));
  const auto [Type, IsManaged, Owner] = PointerAttributes(Address);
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
