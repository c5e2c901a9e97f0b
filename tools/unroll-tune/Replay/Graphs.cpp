//===- Graphs.cpp - The program's executable graphs -----------------------===//

#include "Graphs.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

using Obstacle = GraphStep::Obstacle;
static constexpr Obstacle Unreadable = {"a node that cannot be read", true};

static std::vector<CUgraphNode> getDependencies(CUgraphNode Node) {
  size_t Count = 0;
  cuGraphNodeGetDependencies_v2(Node, nullptr, nullptr, &Count);
  std::vector<CUgraphNode> Nodes(Count);
  // Without room for these, the call fails on a programmatic dependency.
  std::vector<CUgraphEdgeData> Edges(Count);
  if (Count)
    cuGraphNodeGetDependencies_v2(Node, Nodes.data(), Edges.data(), &Count);
  return Nodes;
}

/// The nodes of \p Graph, each after those that it depends on.
static std::vector<CUgraphNode> getNodesInOrder(CUgraph Graph) {
  size_t Count = 0;
  cuGraphGetNodes(Graph, nullptr, &Count);
  std::vector<CUgraphNode> Waiting(Count);
  if (Count)
    cuGraphGetNodes(Graph, Waiting.data(), &Count);
  std::reverse(Waiting.begin(), Waiting.end());

  std::vector<CUgraphNode> Ordered;
  DenseSet<CUgraphNode> Done;
  while (!Waiting.empty()) {
    CUgraphNode Next = Waiting.back();
    for (CUgraphNode Before : getDependencies(Next))
      if (!Done.contains(Before))
        Waiting.push_back(Before);
    if (Waiting.back() != Next)
      continue;
    Waiting.pop_back();
    if (Done.insert(Next).second)
      Ordered.push_back(Next);
  }
  return Ordered;
}

/// Those that \p Kernel has set, and that bear on its result or its speed.
static std::vector<CUlaunchAttribute> getAttributes(CUgraphNode Kernel) {
  std::vector<CUlaunchAttribute> Attributes;
  const auto Read = [&](CUlaunchAttributeID Id, const auto &IsSet) {
    CUlaunchAttribute Next = {};
    Next.id = Id;
    if (!cuGraphKernelNodeGetAttribute(Kernel, Id, &Next.value) &&
        IsSet(Next.value))
      Attributes.push_back(Next);
  };
  using Value = const CUlaunchAttributeValue &;
  Read(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, [](Value V) { return V.cooperative; });
  Read(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
       [](Value V) { return V.clusterDim.x; });
  Read(CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
       [](Value V) { return V.clusterSchedulingPolicyPreference; });
  Read(CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
       [](Value V) { return V.accessPolicyWindow.num_bytes; });
  Read(CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN,
       [](Value V) { return V.memSyncDomain; });
#if CUDA_VERSION >= 12060
  Read(CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, [](Value V) {
    return V.sharedMemCarveout > 0 && V.sharedMemCarveout <= 100;
  });
#endif
  return Attributes;
}

static void setKernel(GraphStep &Step, const CUDA_KERNEL_NODE_PARAMS &Node,
                      ArrayRef<CUlaunchAttribute> Attributes) {
  if (std::optional<Launch> L = Launch::ofNode(Node, Attributes))
    Step.Work = std::move(*L);
  else
    Step.Work = Unreadable;
}

static void addSteps(CUgraph Graph, GraphSteps &Steps) {
  for (CUgraphNode Node : getNodesInOrder(Graph)) {
    GraphStep Step = {Node, Unreadable};
    CUgraphNodeType Type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
    cuGraphNodeGetType(Node, &Type);
    switch (Type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      if (CUDA_KERNEL_NODE_PARAMS P = {}; !cuGraphKernelNodeGetParams(Node, &P))
        setKernel(Step, P, getAttributes(Node));
      break;
    case CU_GRAPH_NODE_TYPE_MEMCPY:
      if (CUDA_MEMCPY3D P; !cuGraphMemcpyNodeGetParams(Node, &P))
        Step.Work = P;
      break;
    case CU_GRAPH_NODE_TYPE_MEMSET:
      if (CUDA_MEMSET_NODE_PARAMS P = {}; !cuGraphMemsetNodeGetParams(Node, &P))
        Step.Work = P;
      break;
    case CU_GRAPH_NODE_TYPE_GRAPH:
      if (CUgraph Child = nullptr;
          !cuGraphChildGraphNodeGetGraph(Node, &Child)) {
        // This step stays in front, to stand for the child if that is changed.
        Steps.push_back({Node});
        addSteps(Child, Steps);
        continue;
      }
      break;
    case CU_GRAPH_NODE_TYPE_EMPTY:
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
      Step.Work = std::monostate();
      break;
    case CU_GRAPH_NODE_TYPE_HOST:
      Step.Work = Obstacle{"a host function"};
      break;
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
      Step.Work = Obstacle{"an allocation"};
      break;
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
      Step.Work = Obstacle{"a conditional node", /*MayHoldKernels=*/true};
      break;
    default:
      Step.Work = Obstacle{"a semaphore or a memory operation"};
    }
    Steps.push_back(std::move(Step));
  }
}

/// Carries out the call \p Id, which has changed the node of \p Step.
static void changeStep(GraphStep &Step, CUpti_CallbackId Id,
                       const CUpti_CallbackData &Call) {
  switch (Id) {
  case CUPTI_DRIVER_TRACE_CBID_cuGraphNodeSetEnabled:
    Step.IsEnabled =
        getParameters<cuGraphNodeSetEnabled_params>(Call).isEnabled;
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecKernelNodeSetParams_v2:
    if (const auto *Old = std::get_if<Launch>(&Step.Work))
      setKernel(Step,
                *getParameters<cuGraphExecKernelNodeSetParams_v2_params>(Call)
                     .nodeParams,
                Old->Attributes);
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecMemcpyNodeSetParams:
    Step.Work =
        *getParameters<cuGraphExecMemcpyNodeSetParams_params>(Call).copyParams;
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecMemsetNodeSetParams:
    Step.Work = *getParameters<cuGraphExecMemsetNodeSetParams_params>(Call)
                     .memsetParams;
    break;
  default:
    Step.Work = Unreadable;
  }
}

void Graphs::noteCall(CUpti_CallbackId Id, const CUpti_CallbackData &Call) {
  if (!hasSucceeded(Call))
    return;
  const std::scoped_lock Lock(Mutex);
  // The parameters of each group of calls begin alike.
  switch (Id) {
  case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiate:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiate_v2:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams_ptsz: {
    const auto &P = getParameters<cuGraphInstantiateWithFlags_params>(Call);
    addSteps(P.hGraph, Known[*P.phGraphExec] = {});
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecUpdate:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecUpdate_v2: {
    const auto &P = getParameters<cuGraphExecUpdate_v2_params>(Call);
    GraphSteps Updated;
    addSteps(P.hGraph, Updated);
    // The shape is the same, and later calls still name the first nodes.
    for (auto [Old, New] : zip(Known[P.hGraphExec], Updated))
      Old.Work = std::move(New.Work);
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuGraphNodeSetEnabled:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecKernelNodeSetParams:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecKernelNodeSetParams_v2:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecMemcpyNodeSetParams:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecMemsetNodeSetParams:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecChildGraphNodeSetParams:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecNodeSetParams: {
    const auto &P = getParameters<cuGraphNodeSetEnabled_params>(Call);
    for (GraphStep &Step : Known[P.hGraphExec])
      if (Step.Node == P.hNode)
        changeStep(Step, Id, Call);
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuGraphExecDestroy:
    Known.erase(getParameters<cuGraphExecDestroy_params>(Call).hGraphExec);
    break;
  default:
    break;
  }
}

GraphSteps Graphs::getSteps(CUgraphExec Executable) const {
  const std::scoped_lock Lock(Mutex);
  const auto Found = Known.find(Executable);
  if (Found == Known.end())
    return {{nullptr, Unreadable}};
  GraphSteps Steps;
  copy_if(Found->second, std::back_inserter(Steps),
          std::mem_fn(&GraphStep::IsEnabled));
  return Steps;
}
