//===- Graphs.cpp - Graphs that are one chain of nodes --------------------===//

#include "Mock.h"
#include <algorithm>

using namespace mock;

// NOLINTBEGIN(readability-identifier-naming)

CUresult cuGraphGetNodes(CUgraph Graph, CUgraphNode *Nodes, size_t *Count) {
  *Count = Graph->Nodes.size();
  // The driver promises no order.
  if (Nodes)
    std::reverse_copy(Graph->Nodes.begin(), Graph->Nodes.end(), Nodes);
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode Node, CUgraphNode *Nodes,
                                       CUgraphEdgeData *, size_t *Count) {
  *Count = Node->Before != nullptr;
  if (Nodes)
    *Nodes = Node->Before;
  return CUDA_SUCCESS;
}

/// Defines a call that gives a node's \p Field.
#define GETTER(Name, Type, Field)                                              \
  CUresult Name(CUgraphNode Node, std::add_pointer_t<Type> Value) {            \
    *Value = Node->Field;                                                      \
    return CUDA_SUCCESS;                                                       \
  }
GETTER(cuGraphNodeGetType, CUgraphNodeType, Type)
GETTER(cuGraphKernelNodeGetParams, CUDA_KERNEL_NODE_PARAMS, Kernel)
GETTER(cuGraphMemsetNodeGetParams, CUDA_MEMSET_NODE_PARAMS, Set)
GETTER(cuGraphMemcpyNodeGetParams, CUDA_MEMCPY3D, Copy)

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode, CUkernelNodeAttrID,
                                       CUkernelNodeAttrValue *) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode, CUgraph *) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

// NOLINTEND(readability-identifier-naming)

void mock::runGraph(CUgraph Graph, int *Count) {
  auto *Executable = reinterpret_cast<CUgraphExec>(Graph);
  const cuGraphInstantiateWithFlags_params Make = {&Executable, Graph, 0};
  report(CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags, &Make);
  if (Count) {
    CUgraphNode Last = Graph->Nodes.back();
    Last->Kernel.kernelParams[2] = Count;
    const cuGraphExecKernelNodeSetParams_v2_params Change = {Executable, Last,
                                                             &Last->Kernel};
    report(CUPTI_DRIVER_TRACE_CBID_cuGraphExecKernelNodeSetParams_v2, &Change);
  }

  const cuGraphLaunch_params Launch = {Executable, nullptr};
  notify(CUPTI_API_ENTER, CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &Launch);
  for (CUgraphNode Node : Graph->Nodes)
    if (Node->Kernel.func)
      launchInGraph(Node->Kernel);
    else if (Node->Set.dst)
      cuMemsetD8(Node->Set.dst, Node->Set.value, Node->Set.width);
    else if (Node->Copy.dstDevice && Node->Copy.srcDevice)
      cuMemcpy3D(&Node->Copy);
  notify(CUPTI_API_EXIT, CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &Launch);
}
