//===- Rehearsal.cpp - Runs the start of a graph --------------------------===//

#include "Rehearsal.h"
#include "Safety.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Whether \p Copy takes a result to the host, which would see it too early. No
/// kernel that is replayed reads it there.
static bool isLeftOut(const CUDA_MEMCPY3D &Copy) {
  return Copy.dstMemoryType == CU_MEMORYTYPE_HOST ||
         isHostMemory(Copy.dstDevice);
}

static bool readsHost(const CUDA_MEMCPY3D &Copy) {
  return Copy.srcMemoryType == CU_MEMORYTYPE_HOST ||
         (Copy.srcMemoryType != CU_MEMORYTYPE_ARRAY &&
          isHostMemory(Copy.srcDevice));
}

static Error refuse(const Twine &What) {
  return createStringError("in its graph it comes after " + What);
}

/// Adds what \p Step can write to \p Reached, or its module to \p Modules.
static Error findWrites(const GraphStep &Step, const ProgramState &Program,
                        std::vector<Region> &Reached,
                        std::set<CUmodule> &Modules) {
  if (const auto *Obstacle = std::get_if<GraphStep::Obstacle>(&Step.Work))
    return refuse(Obstacle->What);
  std::vector<CUdeviceptr> Pointers;
  if (const auto *L = std::get_if<Launch>(&Step.Work)) {
    CUmodule Module = nullptr;
    TRY(cuFuncGetModule(&Module, L->Function));
    Modules.insert(Module);
    Pointers = L->getPossiblePointers();
  } else if (const auto *Copy = std::get_if<CUDA_MEMCPY3D>(&Step.Work)) {
    if (Copy->dstMemoryType == CU_MEMORYTYPE_ARRAY)
      return refuse("a copy to a CUDA array");
    if (!isLeftOut(*Copy))
      Pointers = {Copy->dstDevice};
  } else if (const auto *Set =
                 std::get_if<CUDA_MEMSET_NODE_PARAMS>(&Step.Work)) {
    Pointers = {Set->dst};
  }
  for (const CUdeviceptr Pointer : Pointers) {
    if (errorToBool(checkRestorable(Pointer, Program)))
      return refuse("a node that uses host, managed or shared memory");
    Reached.push_back(Region::around(Pointer));
  }
  return Error::success();
}

static CUresult fill(const CUDA_MEMSET_NODE_PARAMS &Set) {
  const size_t Pitch = Set.height > 1 ? Set.pitch : Set.width * Set.elementSize;
  if (Set.elementSize == 1)
    return cuMemsetD2D8(Set.dst, Pitch, Set.value, Set.width, Set.height);
  if (Set.elementSize == 2)
    return cuMemsetD2D16(Set.dst, Pitch, Set.value, Set.width, Set.height);
  return cuMemsetD2D32(Set.dst, Pitch, Set.value, Set.width, Set.height);
}

static CUresult perform(const GraphStep &Step) {
  if (const auto *L = std::get_if<Launch>(&Step.Work))
    return L->start(L->Function);
  if (const auto *Set = std::get_if<CUDA_MEMSET_NODE_PARAMS>(&Step.Work))
    return fill(*Set);
  const auto *Copy = std::get_if<CUDA_MEMCPY3D>(&Step.Work);
  return Copy && !isLeftOut(*Copy) ? cuMemcpy3D(Copy) : CUDA_SUCCESS;
}

Error tune::rehearse(ArrayRef<GraphStep> Steps, const ProgramState &Program,
                     SavedMemory &Saved) {
  std::vector<Region> Reached;
  std::set<CUmodule> Modules;
  bool IsHostStale = false;
  for (const GraphStep &Step : Steps) {
    TRY(findWrites(Step, Program, Reached, Modules));
    const auto *Copy = std::get_if<CUDA_MEMCPY3D>(&Step.Work);
    if (Copy && IsHostStale && readsHost(*Copy))
      return refuse("a copy to the host and one back");
    IsHostStale |= Copy && isLeftOut(*Copy);
  }
  // Nothing is known of the kernels' code, which may follow any pointer.
  if (!Modules.empty() && Program.sharesMemoryWithOthers())
    return refuse("a kernel that may write memory which others share");
  CUcontext Context = nullptr;
  TRY(cuCtxGetCurrent(&Context));
  if (!Modules.empty())
    TRY(Saved.add(Program.getAllocations(Context)));
  for (CUmodule Module : Modules)
    for (const Region &Variable : Program.getVariables(Module)) {
      if (isManaged(Variable.Start))
        return refuse("a kernel whose file has a __managed__ variable");
      TRY(Saved.add(Variable));
    }
  TRY(Saved.add(Reached));

  for (const GraphStep &Step : Steps)
    TRY(perform(Step));
  return toError(cuCtxSynchronize());
}
