//===- Program.cpp - A program for the mock driver ------------------------===//
//
// It does what its arguments say, then prints the sum of its output:
//
//   SYMBOL[@THREADS[xTIMES]]   launches that kernel
//   n=COUNT                    gives later launches that count, at most 100
//   managed, host, device      makes the output that kind of memory
//   offset                     passes the output one item early, to count from 1
//   full                       leaves no memory free
//   lean                       lets its kernels launch blocks of any size
//   cooperative                makes later launches cooperative
//   pinned, exported           has another writer count in such memory
//   capture                    begins to capture the stream of later launches
//   beside                     moves later launches to another stream
//   captured                   ends the capture
//   graph                      makes later launches nodes of a graph, which runs last
//   hidden                     the same, each inside a conditional node
//   clear                      adds a node that zeroes the output
//   fetch                      adds a node that copies the output to the host
//   feed                       adds a node that copies the input to the output
//   return                     the same, from the host
//   callback                   adds a host function
//   update=COUNT               changes the last node's count once it is instantiated
//   wait                       prints its process ID, and waits for a signal
//
//===----------------------------------------------------------------------===//

#include "Mock.h"
#include <cstdio>
#include <numeric>
#include <optional>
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
  if (IsPinned)
    report(CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc, &Pin);
  else
    report(CUPTI_DRIVER_TRACE_CBID_cuIpcGetMemHandle, &Export);
  return static_cast<int *>(Pointer);
}

/// Has CUPTI see the allocation at \p Start freed, and made again as managed.
static void reportManaged(CUdeviceptr Start) {
  const cuMemFree_v2_params Free = {Start};
  const cuMemAllocManaged_params Allocate = {&Start, Memory[Start].Bytes, 0};
  report(CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, &Free);
  report(CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged, &Allocate);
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

  CUgraph_st Graph;
  const auto AddNode = [&](CUgraphNodeType Type) {
    return Graph.Nodes.emplace_back(new CUgraphNode_st{
        Type, Graph.Nodes.empty() ? nullptr : Graph.Nodes.back()});
  };
  std::optional<CUgraphNodeType> KernelsBecome;
  int *UpdatedCount = nullptr;
  // The mock leaves a graph's own copy out, so only a replay could set this.
  float Fetched = 0;
  CUstream Stream = nullptr;
  CUlaunchAttribute Cooperative = {};
  Cooperative.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
  for (const std::string &Word :
       std::vector<std::string>(Argv + 1, Argv + Argc)) {
    if (Word == "managed" || Word == "host" || Word == "device") {
      Memory[Out].IsManaged = Word == "managed";
      if (Word == "managed")
        reportManaged(Out);
      Memory[Out].Type =
          Word == "host" ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    } else if (Word.rfind("n=", 0) == 0) {
      Count = std::stoi(Word.substr(2));
    } else if (Word == "offset") {
      OutputOffset = sizeof(float);
    } else if (Word == "full") {
      FreeBytes = 0;
    } else if (Word == "pinned" || Word == "exported") {
      Counter = shareCounter(Word == "pinned");
    } else if (Word == "lean") {
      MostThreads = 1024;
    } else if (Word == "cooperative") {
      Cooperative.value.cooperative = 1;
    } else if (Word == "capture") {
      report(CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, nullptr);
      Stream = Captured = CU_STREAM_PER_THREAD;
    } else if (Word == "beside") {
      Stream = nullptr;
    } else if (Word == "captured") {
      report(CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture, nullptr);
      Captured = nullptr;
    } else if (Word == "graph" || Word == "hidden") {
      KernelsBecome = Word == "graph" ? CU_GRAPH_NODE_TYPE_KERNEL
                                      : CU_GRAPH_NODE_TYPE_CONDITIONAL;
    } else if (Word == "clear") {
      AddNode(CU_GRAPH_NODE_TYPE_MEMSET)->Set = {
          Out, 0, 0, 1, Count * sizeof(float), 1};
    } else if (Word == "fetch") {
      CUDA_MEMCPY3D &Copy = AddNode(CU_GRAPH_NODE_TYPE_MEMCPY)->Copy;
      Copy.srcDevice = Out;
      Copy.dstMemoryType = CU_MEMORYTYPE_HOST;
      Copy.dstHost = &Fetched;
      Copy.WidthInBytes = sizeof Fetched;
    } else if (Word == "feed" || Word == "return") {
      CUDA_MEMCPY3D &Copy = AddNode(CU_GRAPH_NODE_TYPE_MEMCPY)->Copy;
      Copy.srcDevice = Word == "feed" ? In : 0;
      Copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
      Copy.dstDevice = Out;
      Copy.WidthInBytes = Count * sizeof(float);
    } else if (Word == "callback") {
      AddNode(CU_GRAPH_NODE_TYPE_HOST);
    } else if (Word.rfind("update=", 0) == 0) {
      UpdatedCount = new int(std::stoi(Word.substr(7)));
    } else if (Word == "wait") {
      std::printf("waiting %d\n", getpid());
      std::fflush(stdout);
      pause();
    } else {
      char Symbol[256];
      unsigned Times = 1;
      CUlaunchConfig Config = {1, 1, 1, 256, 1, 1, 0, Stream, &Cooperative, 1};
      // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
      std::sscanf(Word.c_str(), "%255[^@]@%ux%u", Symbol, &Config.blockDimX,
                  &Times);
      CUfunction F = nullptr;
      cuModuleGetFunction(&F, Module, Symbol);
      CUdeviceptr Passed = Out - OutputOffset;
      void *Parameters[] = {&In, &Passed, &Count};
      while (Times--)
        if (KernelsBecome)
          AddNode(*KernelsBecome)->Kernel = {
              F,
              1,
              1,
              1,
              Config.blockDimX,
              1,
              1,
              0,
              new void *[3]{&In, &Out, new int(Count)},
              nullptr,
              nullptr,
              nullptr};
        else
          cuLaunchKernelEx(&Config, F, Parameters, nullptr);
    }
  }
  if (KernelsBecome)
    runGraph(&Graph, UpdatedCount);
  if (Fetched != 0)
    std::puts("a replay has written the host's memory");
  if (ManagedWrites)
    std::printf("%d runs wrote managed memory\n", ManagedWrites);
  if (Counter)
    std::printf("%d writes were lost\n", Counted - *Counter);
  const auto *Results = reinterpret_cast<const float *>(Out);
  std::printf("the sum is %g\n",
              std::accumulate(Results, Results + Count, 0.0));
}

// NOLINTEND(performance-no-int-to-ptr)
