//===- Graphs.h - The program's executable graphs ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_GRAPHS_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_GRAPHS_H

#include "Launch.h"
#include <map>
#include <mutex>
#include <variant>

namespace convergent_unroll::tune {

/// One node of a graph.
struct GraphStep {
  /// Work that can be neither repeated nor left out, such as a host function.
  struct Obstacle {
    const char *What;
    bool MayHoldKernels = false;
  };

  CUgraphNode Node = nullptr;
  /// Nothing for a node that only orders others.
  std::variant<std::monostate, Launch, CUDA_MEMCPY3D, CUDA_MEMSET_NODE_PARAMS,
               Obstacle>
      Work = {};
  bool IsEnabled = true;
};

/// Each step comes after those that it depends on.
using GraphSteps = std::vector<GraphStep>;

/// The driver does not say what an executable graph holds, and the program may
/// destroy the graph that it was made from. So this follows the calls that make
/// and change one. Any thread may use it.
class Graphs {
public:
  /// Takes note of a call that has returned.
  void noteCall(CUpti_CallbackId Id, const CUpti_CallbackData &Call);
  /// The enabled steps.
  GraphSteps getSteps(CUgraphExec Executable) const;

private:
  mutable std::mutex Mutex;
  std::map<CUgraphExec, GraphSteps> Known;
};

} // namespace convergent_unroll::tune

#endif
