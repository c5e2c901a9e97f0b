//===- Driver.cpp - Memory, modules and launches --------------------------===//

#include "Mock.h"
#include <algorithm>
#include <cmath>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <sstream>
#include <unistd.h>

// The tuner's own kernels are the real ones.
#define KERNEL static
#define ON_GPU
static unsigned long long getThread() { return 0; }
static unsigned long long getThreadCount() { return 1; }
static void raiseTo(unsigned long long *Most, unsigned long long Value) {
  *Most = std::max(*Most, Value);
}
#include "Kernels.cu"

using namespace mock;

// NOLINTBEGIN(readability-identifier-naming, performance-no-int-to-ptr)

struct CUevent_st {
  double Time = 0;
};

std::map<CUdeviceptr, Allocation> mock::Memory;
CUresult mock::Fault = CUDA_SUCCESS;
int mock::MostThreads = 256;
size_t mock::FreeBytes = 1 << 30;
CUcontext mock::Context = reinterpret_cast<CUcontext>(&FreeBytes);
int *mock::Counter;
int mock::Counted;
int mock::ManagedWrites;
int mock::OutputOffset;
CUstream mock::Captured;
static double Now;

template <class T> static T get(void **Parameters, int Index) {
  T Value;
  std::memcpy(static_cast<void *>(&Value), Parameters[Index], sizeof(T));
  return Value;
}

static long count(const std::string &Text, const std::string &Pattern) {
  long Count = 0;
  for (size_t I = 0; (I = Text.find(Pattern, I)) != std::string::npos; ++I)
    ++Count;
  return Count;
}

static std::vector<std::string> getEffects(CUfunction F, unsigned Threads) {
  std::vector<std::string> Effects;
  const char *Path = std::getenv("MOCK_RULES");
  std::ifstream Rules(Path ? Path : "");
  std::string Kernel, Pattern, Effect;
  for (long Least = 0, Most = 0;
       Rules >> Kernel >> Pattern >> Least >> Most >> Effect;) {
    const size_t At = Kernel.find('@');
    if (F->Name.find(Kernel.substr(0, At)) == std::string::npos ||
        (At != std::string::npos &&
         std::stoul(Kernel.substr(At + 1)) != Threads))
      continue;
    std::replace(Pattern.begin(), Pattern.end(), '~', ' ');
    const long Count = count(F->Module->Text, Pattern);
    if (Least <= Count && Count <= Most)
      Effects.push_back(Effect);
  }
  return Effects;
}

/// Returns the microseconds that it took.
static double execute(const CUlaunchConfig &Config, CUfunction F, void **P) {
  using Bytes = const unsigned char *;
  // The cache needs no emptying.
  if (F->Name == "hash" && get<Word>(P, 1) < 1 << 20)
    hash(get<Bytes>(P, 0), get<Word>(P, 1), get<Word *>(P, 2));
  if (F->Name == "compare")
    compare(get<Bytes>(P, 0), get<Bytes>(P, 1), get<Word>(P, 2),
            get<Word>(P, 3), get<Word *>(P, 4));
  if (F->Name == "enclose")
    enclose(get<Bytes>(P, 0), get<void *>(P, 1), get<void *>(P, 2),
            get<Word>(P, 3), get<Word>(P, 4));
  if (F->Name == "hash" || F->Name == "compare" || F->Name == "enclose" ||
      F->Name == "delay")
    return 0;

  const CUdeviceptr Output = get<CUdeviceptr>(P, 1) + OutputOffset;
  auto *Out = reinterpret_cast<float *>(Output);
  for (int I = 0; I < get<int>(P, 2); ++I)
    Out[I] += get<float *>(P, 0)[I] * F->Module->Factor;
  ++F->Runs;
  ManagedWrites += Memory.count(Output) && Memory[Output].IsManaged;
  if (Counter) {
    ++*Counter;
    ++Counted;
  }
  double Microseconds = 100;
  for (const std::string &Effect : getEffects(F, Config.blockDimX)) {
    if (Effect == "trap" || (Effect == "second" && Out[0] < 3))
      Fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    else if (Effect == "hang")
      pause();
    else if (Effect == "wrong")
      Out[7] *= 1.01F;
    else if (Effect == "integer")
      ++reinterpret_cast<int *>(Out)[get<int>(P, 2)];
    else if (Effect == "rounding")
      Out[7] = std::nextafter(Out[7], 0.0F);
    else if (Effect == "fuses")
      Out[7] += count(F->Module->Text, "%product") ? 0 : 0x1p-20F;
    else if (Effect == "races")
      Out[7] += F->Runs == 1 && !count(F->Module->Text, "%product");
    else if (Effect == "slips")
      reinterpret_cast<int *>(Out)[get<int>(P, 2)] = F->Runs == 3;
    else if (Effect == "jitters")
      Out[7] += F->Runs % 3 * 0x1p-20F;
    else if (Effect == "wobbles")
      Out[7] += F->Runs % 2 ? 0 : 0x1p-20F;
    else if (Effect == "strays")
      Out[7] += F->Runs == 40 ? 0x1p-20F : 0;
    else if (Effect == "counts")
      reinterpret_cast<int *>(Out)[get<int>(P, 2)] = F->Runs;
    else if (Effect == "varies")
      Out[7] = F->Runs;
    else if (Effect == "lucky")
      Microseconds /= F->Runs <= 2 ? 2 : 1;
    else if (Effect == "noisy")
      Microseconds *= F->Runs % 3 ? 0.8 : 1.5;
    else if (Effect != "second")
      Microseconds *= std::stod(Effect);
  }
  Now += Microseconds;
  return Microseconds;
}

void mock::launchInGraph(const CUDA_KERNEL_NODE_PARAMS &Kernel) {
  const CUlaunchConfig Config = {1, 1, 1,       Kernel.blockDimX, 1,
                                 1, 0, nullptr, nullptr,          0};
  record(Config, Kernel.func, execute(Config, Kernel.func, Kernel.kernelParams),
         /*IsInGraph=*/true);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *Config, CUfunction F, void **P,
                          void **) {
  const cuLaunchKernelEx_params Call = {Config, F, P, nullptr};
  const auto Id = CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx;
  notify(CUPTI_API_ENTER, Id, &Call, F->Name.c_str());
  record(*Config, F, execute(*Config, F, P), /*IsInGraph=*/false);
  notify(CUPTI_API_EXIT, Id, &Call, F->Name.c_str());
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction F, unsigned, unsigned, unsigned, unsigned,
                        unsigned, unsigned, unsigned, CUstream, void **P,
                        void **) {
  execute({}, F, P);
  return Fault;
}

CUresult cuInit(unsigned) {
  if (const char *Path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(
        dlsym(dlopen(Path, RTLD_NOW), "InitializeInjection"))();
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *Start, size_t Bytes) {
  const cuMemAlloc_v2_params Call = {Start, Bytes};
  notify(CUPTI_API_ENTER, CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2, &Call);
  *Start = reinterpret_cast<CUdeviceptr>(std::calloc(Bytes, 1));
  // The tuner's own buffers are the large ones, and each has other rubbish.
  if (Bytes >= 1 << 20)
    std::memset(reinterpret_cast<void *>(*Start), 64 + Memory.size(), Bytes);
  Memory[*Start] = {Bytes, CU_MEMORYTYPE_DEVICE, false};
  notify(CUPTI_API_EXIT, CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2, &Call);
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr Start) {
  Memory.erase(Start);
  std::free(reinterpret_cast<void *>(Start));
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned, CUpointer_attribute *, void **Values,
                                CUdeviceptr Address) {
  if (const auto Found = Memory.find(Address); Found != Memory.end()) {
    *static_cast<unsigned *>(Values[0]) = Found->second.Type;
    *static_cast<unsigned *>(Values[1]) = Found->second.IsManaged;
  }
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *Module, const void *Text) {
  *Module = new CUmod_st{static_cast<const char *>(Text), 1, {}};
  Memory[reinterpret_cast<CUdeviceptr>(&(*Module)->Factor)] = {
      sizeof(float), CU_MEMORYTYPE_DEVICE, false};
  return CUDA_SUCCESS;
}

CUresult cuModuleLoad(CUmodule *Module, const char *Path) {
  std::ostringstream Text;
  if (!(Text << std::ifstream(Path).rdbuf()))
    return CUDA_ERROR_FILE_NOT_FOUND;
  cuModuleLoadData(Module, Text.str().c_str());
  // Code without the variable does what the program's does.
  if (!count(Text.str(), "factor"))
    (*Module)->Factor = 2;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *F, CUmodule Module, const char *Name) {
  CUfunction &Known = Module->Functions[Name];
  *F = Known = Known ? Known : new CUfunc_st{Module, Name};
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *Start, size_t *Bytes, CUmodule Module,
                           const char *Name) {
  if (std::strcmp(Name, "factor") != 0)
    return CUDA_ERROR_NOT_FOUND;
  *Start = reinterpret_cast<CUdeviceptr>(&Module->Factor);
  *Bytes = sizeof(float);
  return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction, size_t Index, size_t *Offset,
                            size_t *Bytes) {
  *Offset = 8 * Index;
  *Bytes = Index < 2 ? 8 : 4;
  return Index < 3 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Which, CUdevice) {
  *Value = Which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8
           : Which == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE          ? 1 << 16
                                                                 : 0;
  return CUDA_SUCCESS;
}

/// Defines a call that does \p Work, and fails only after a trap.
#define CALL(Signature, Work)                                                  \
  CUresult Signature {                                                         \
    Work;                                                                      \
    return Fault;                                                              \
  }

static void *toHost(CUdeviceptr P) { return reinterpret_cast<void *>(P); }

CALL(cuCtxSynchronize(), if (Captured) std::abort())
CALL(cuStreamIsCapturing(CUstream Stream, CUstreamCaptureStatus *Status),
     *Status = Stream == Captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                  : CU_STREAM_CAPTURE_STATUS_NONE)
CALL(cuDeviceComputeCapability(int *Major, int *Minor, CUdevice),
     (*Major = 8, *Minor = 0))
CALL(cuCtxGetCurrent(CUcontext *C), *C = Context)
CALL(cuCtxGetDevice(CUdevice *D), *D = 0)
CALL(cuDeviceGetName(char *Name, int N, CUdevice),
     std::strncpy(Name, "a mock card", N))
CALL(cuGetErrorString(CUresult R, const char **Text),
     *Text = R == Fault ? "an illegal memory access" : "a mock error")
CALL(cuMemGetInfo(size_t *Free, size_t *Total), *Free = *Total = FreeBytes)
CALL(cuMemGetAddressRange(CUdeviceptr *Start, size_t *Bytes, CUdeviceptr P),
     (*Start = P, *Bytes = Memory.count(P) ? Memory[P].Bytes : 0))
CALL(cuMemsetD2D8(CUdeviceptr To, size_t, unsigned char Byte, size_t N, size_t),
     std::memset(toHost(To), Byte, N))
CALL(cuMemsetD2D16(CUdeviceptr, size_t, unsigned short, size_t, size_t),
     std::abort())
CALL(cuMemsetD2D32(CUdeviceptr, size_t, unsigned, size_t, size_t), std::abort())
CALL(cuMemcpy3D(const CUDA_MEMCPY3D *Copy),
     std::memcpy(Copy->dstHost ? Copy->dstHost : toHost(Copy->dstDevice),
                 toHost(Copy->srcDevice), Copy->WidthInBytes))
CALL(cuFuncGetName(const char **Name, CUfunction F), *Name = F->Name.c_str())
CALL(cuMemsetD8(CUdeviceptr To, unsigned char Byte, size_t N),
     std::memset(toHost(To), Byte, N))
CALL(cuMemcpyDtoD(CUdeviceptr To, CUdeviceptr From, size_t N),
     std::memcpy(toHost(To), toHost(From), N))
CALL(cuMemcpyDtoH(void *To, CUdeviceptr From, size_t N),
     std::memcpy(To, toHost(From), N))
CALL(cuModuleUnload(CUmodule), )
CALL(cuKernelGetFunction(CUfunction *, CUkernel), )
CALL(cuFuncLoad(CUfunction), )
CALL(cuFuncGetModule(CUmodule *Module, CUfunction F), *Module = F->Module)
CALL(cuFuncGetAttribute(int *Value, CUfunction_attribute Which, CUfunction F),
     *Value = Which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? MostThreads
              : Which == CU_FUNC_ATTRIBUTE_NUM_REGS
                  ? count(F->Module->Text, "ld.global") < 10 ? 32 : 40
                  : 0)
CALL(cuFuncSetAttribute(CUfunction, CUfunction_attribute, int), )
CALL(cuEventCreate(CUevent *Event, unsigned), *Event = new CUevent_st)
CALL(cuEventDestroy(CUevent Event), delete Event)
CALL(cuEventRecord(CUevent Event, CUstream), Event->Time = Now)
CALL(cuEventElapsedTime(float *Ms, CUevent A, CUevent B),
     *Ms = (B->Time - A->Time) / 1000)

// NOLINTEND(readability-identifier-naming, performance-no-int-to-ptr)
