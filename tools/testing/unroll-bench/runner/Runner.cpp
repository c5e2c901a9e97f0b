// The part of the benchmark that talks to the GPU. It checks and times
// FOLDER/KERNEL.VARIANT.cubin, and prints tab-separated records for the `run`
// step. It stops at the first fault, which leaves a CUDA context unusable.

#include "Workload.h"
#include <algorithm>
#include <climits>
#include <iostream>
#include <sstream>

using namespace convergent_unroll;

namespace {
struct Options {
  std::string Folder;
  uint64_t Seed;
  int Trips, Repeats;
  std::vector<std::string> Variants, Kernels;
};
using Task = std::function<void()>;
} // namespace

static constexpr int FullWarps = 64;

static std::vector<std::string> split(const std::string &List) {
  std::vector<std::string> Items;
  std::istringstream Stream(List);
  for (std::string Item; std::getline(Stream, Item, ',');)
    Items.push_back(Item);
  return Items;
}

static CUevent recordEvent() {
  CUevent Event = nullptr;
  check(cuEventCreate(&Event, CU_EVENT_DEFAULT), "create an event");
  check(cuEventRecord(Event, nullptr), "record an event");
  return Event;
}

/// Returns each task's times in milliseconds, each after a tab. The tasks take
/// turns, so that all see the same clocks, and all are queued before the first
/// wait, so that the GPU never waits for the host.
static std::vector<std::string> timeInTurn(const std::vector<Task> &Tasks,
                                           int Repeats) {
  constexpr int WarmUpRounds = 3;
  for (int Round = 0; Round < WarmUpRounds; ++Round)
    for (const Task &Run : Tasks)
      Run();
  std::vector<size_t> Order;
  std::vector<CUevent> Events = {recordEvent()};
  for (int Round = 0; Round < Repeats; ++Round)
    for (size_t Turn = 0; Turn < Tasks.size(); ++Turn) {
      Order.push_back((Round + Turn) % Tasks.size());
      Tasks[Order.back()]();
      Events.push_back(recordEvent());
    }
  check(cuStreamSynchronize(nullptr), "finish the timed launches");

  std::vector<std::string> Times(Tasks.size());
  for (size_t I = 0; I < Order.size(); ++I) {
    float Time = 0;
    check(cuEventElapsedTime(&Time, Events[I], Events[I + 1]), "read a timer");
    Times[Order[I]] += '\t' + std::to_string(Time);
  }
  for (CUevent Event : Events)
    check(cuEventDestroy(Event), "destroy an event");
  return Times;
}

static void measureCopy(size_t Bytes, int Repeats) {
  CUdeviceptr Buffer = 0;
  check(cuMemAlloc(&Buffer, 2 * Bytes), "allocate device memory");
  check(cuMemsetD8(Buffer, 0x5a, Bytes), "fill device memory");
  Task Copy = [&] {
    check(cuMemcpyDtoDAsync(Buffer + Bytes, Buffer, Bytes, nullptr), "copy");
  };
  std::string Times = timeInTurn({Copy}, Repeats)[0];
  std::cout << "copy\t" << 2 * Bytes << Times << '\n';
  check(cuMemFree(Buffer), "free device memory");
}

static CUfunction load(const std::string &Path, const std::string &Kernel) {
  CUmodule Module = nullptr;
  CUfunction Function = nullptr;
  check(cuModuleLoad(&Module, Path.c_str()), "load " + Path);
  check(cuModuleGetFunction(&Function, Module, Kernel.c_str()),
        "find the kernel in " + Path);
  return Function;
}

static void measureKernel(const Options &Opts, const std::string &Kernel,
                          int Warps, Workload &W) {
  std::vector<void *> Arguments = W.argumentPointers();
  std::vector<Task> Launches;
  std::vector<std::string> Records;
  for (const std::string &Variant : Opts.Variants) {
    std::ostringstream Path, Record;
    Path << Opts.Folder << '/' << Kernel << '.' << Variant << ".cubin";
    CUfunction Function = load(Path.str(), Kernel);
    Task Launch = [&, Function, Action = "launch " + Variant] {
      check(cuLaunchKernel(Function, W.Blocks, 1, 1, BlockSize, 1, 1, 0,
                           nullptr, Arguments.data(), nullptr),
            Action);
    };
    W.poisonOutputs();
    Launch();
    check(cuStreamSynchronize(nullptr), "run " + Variant);

    Record << Kernel << '\t' << Variant << '\t' << Warps << '\t';
    if (std::string Mismatch = W.findMismatch(); !Mismatch.empty()) {
      std::cout << "wrong\t" << Record.str() << Mismatch << '\n';
      continue;
    }
    int Blocks = 0;
    check(cuOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, Function,
                                                      BlockSize, 0),
          "compute the occupancy");
    Record << std::min(Warps, Blocks * BlockSize / 32) << '\t'
           << static_cast<int64_t>(W.Traffic);
    Records.push_back(Record.str());
    Launches.push_back(Launch);
  }
  std::vector<std::string> Times = timeInTurn(Launches, Opts.Repeats);
  for (size_t I = 0; I < Records.size(); ++I)
    std::cout << "timed\t" << Records[I] << Times[I] << '\n';
}

/// Makes the first device current and returns its number of SMs.
static int openDevice() {
  CUdevice Device = 0;
  CUcontext Context = nullptr;
  char Name[256] = {};
  int SMs = 0;
  check(cuInit(0), "start the CUDA driver");
  check(cuDeviceGet(&Device, 0), "find a GPU");
  check(cuDevicePrimaryCtxRetain(&Context, Device), "open the GPU");
  check(cuCtxSetCurrent(Context), "open the GPU");
  check(cuDeviceGetName(Name, sizeof(Name), Device), "name the GPU");
  check(cuDeviceGetAttribute(&SMs, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                             Device),
        "count the SMs");
  std::cout << "device\t" << Name << '\t' << SMs << '\n';
  return SMs;
}

int main(int Argc, char **Argv) {
  if (Argc != 7)
    fail("usage: runner FOLDER SEED TRIPS REPEATS VARIANT,... KERNEL,...");
  auto Number = [&](int I) {
    return static_cast<int>(std::strtol(Argv[I], nullptr, 10));
  };
  Options Opts = {Argv[1],        std::strtoull(Argv[2], nullptr, 10),
                  Number(3),      Number(4),
                  split(Argv[5]), split(Argv[6])};
  References Known = uniformReferences();
  Known.merge(perThreadReferences());
  std::cout << std::unitbuf;

  int SMs = openDevice();
  // The references index with int, and round the trips up by less than 16.
  int64_t MostWords =
      int64_t{SMs} * FullWarps * 32 * (Opts.Trips + int64_t{16});
  if (Opts.Trips < 1 || MostWords > INT_MAX / 2)
    fail("the number of trips is out of range");
  size_t ArrayBytes = MostWords * sizeof(uint32_t);
  // An input, the expected and the actual output, and some small arrays.
  Arena Memory = {nullptr, ArrayBytes * 7 / 2};
  check(cuMemAllocHost(reinterpret_cast<void **>(&Memory.Start), Memory.Size),
        "allocate host memory");
  measureCopy(2 * ArrayBytes, Opts.Repeats);

  for (const std::string &Kernel : Opts.Kernels) {
    if (!Known.count(Kernel))
      fail("no reference for the kernel " + Kernel);
    for (int Warps : {8, FullWarps}) {
      // An odd number of trips leaves a remainder under every count.
      Workload W(SMs * Warps * 32 / BlockSize,
                 (Opts.Trips * FullWarps / Warps) | 1, Opts.Seed, Memory);
      Known[Kernel](W);
      measureKernel(Opts, Kernel, Warps, W);
    }
    std::cout << "done\t" << Kernel << '\n';
  }
  check(cuMemFreeHost(Memory.Start), "free host memory");
}
