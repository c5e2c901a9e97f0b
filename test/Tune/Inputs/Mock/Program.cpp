//===- Program.cpp - A program for the mock driver ------------------------===//
//
// It does what its arguments say, then prints the sum of its output:
//
//   SYMBOL[@THREADS[xTIMES]]   launches that kernel
//   n=COUNT                    gives later launches that count, at most 100
//   managed, host, device      makes the output that kind of memory
//   full                       leaves no memory free
//   lean                       lets its kernels launch blocks of any size
//   cooperative                makes later launches cooperative
//   pinned, exported           has another writer count in such memory
//   capture                    begins to capture a graph
//   graph                      makes later launches from a graph
//   wait                       prints its process ID, and waits for a signal
//
//===----------------------------------------------------------------------===//

#include "Mock.h"
#include <cstdio>
#include <numeric>
#include <unistd.h>

using namespace mock;

// NOLINTBEGIN(performance-no-int-to-ptr)

/// Memory in which the driver counts every launch, as another thread or process
/// might.
static int *shareCounter(bool IsPinned) {
  CUdeviceptr Start = 0;
  if (IsPinned) {
    Start = reinterpret_cast<CUdeviceptr>(new int());
    Memory[Start] = {sizeof(int), CU_MEMORYTYPE_HOST, false};
  } else {
    cuMemAlloc(&Start, sizeof(int));
  }
  void *Pointer = reinterpret_cast<void *>(Start);
  const cuMemHostAlloc_params Pin = {&Pointer, sizeof(int), 0};
  const cuIpcGetMemHandle_params Export = {nullptr, Start};
  for (const auto Site : {CUPTI_API_ENTER, CUPTI_API_EXIT})
    if (IsPinned)
      notify(Site, CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc, &Pin);
    else
      notify(Site, CUPTI_DRIVER_TRACE_CBID_cuIpcGetMemHandle, &Export);
  return static_cast<int *>(Pointer);
}

int main(int Argc, char **Argv) {
  cuInit(0);
  CUmodule Module = nullptr;
  cuModuleLoadData(&Module, "program");
  Module->Factor = 2;
  int Count = 100;
  CUdeviceptr In = 0;
  CUdeviceptr Out = 0;
  cuMemAlloc(&In, Count * sizeof(float));
  // An integer follows the floats.
  cuMemAlloc(&Out, Count * sizeof(float) + sizeof(int));
  std::fill_n(reinterpret_cast<float *>(In), Count, 1);

  bool IsInGraph = false;
  CUlaunchAttribute Cooperative = {};
  Cooperative.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
  for (const std::string &Word :
       std::vector<std::string>(Argv + 1, Argv + Argc)) {
    if (Word == "managed" || Word == "host" || Word == "device") {
      Memory[Out].IsManaged = Word == "managed";
      Memory[Out].Type =
          Word == "host" ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    } else if (Word.rfind("n=", 0) == 0) {
      Count = std::stoi(Word.substr(2));
    } else if (Word == "full") {
      FreeBytes = 0;
    } else if (Word == "pinned" || Word == "exported") {
      Counter = shareCounter(Word == "pinned");
    } else if (Word == "lean") {
      MostThreads = 1024;
    } else if (Word == "cooperative") {
      Cooperative.value.cooperative = 1;
    } else if (Word == "capture") {
      for (const auto Site : {CUPTI_API_ENTER, CUPTI_API_EXIT})
        notify(Site, CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, nullptr);
    } else if (Word == "graph") {
      IsInGraph = true;
    } else if (Word == "wait") {
      std::printf("waiting %d\n", getpid());
      std::fflush(stdout);
      pause();
    } else {
      char Symbol[256];
      unsigned Times = 1;
      CUlaunchConfig Config = {1, 1, 1, 256, 1, 1, 0, nullptr, &Cooperative, 1};
      // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
      std::sscanf(Word.c_str(), "%255[^@]@%ux%u", Symbol, &Config.blockDimX,
                  &Times);
      CUfunction F = nullptr;
      cuModuleGetFunction(&F, Module, Symbol);
      void *Parameters[] = {&In, &Out, &Count};
      while (Times--)
        if (IsInGraph)
          launchInGraph(Config, F, Parameters);
        else
          cuLaunchKernelEx(&Config, F, Parameters, nullptr);
    }
  }
  if (Counter)
    std::printf("%d writes were lost\n", Counted - *Counter);
  const auto *Results = reinterpret_cast<const float *>(Out);
  std::printf("the sum is %g\n",
              std::accumulate(Results, Results + Count, 0.0));
}

// NOLINTEND(performance-no-int-to-ptr)
