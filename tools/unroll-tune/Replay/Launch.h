//===- Launch.h - A kernel and its arguments --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_LAUNCH_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_LAUNCH_H

#include "Driver.h"
#include "Shared/Channel.h"

namespace convergent_unroll::tune {

/// Each parameter's offset and size.
using ParameterLayout = std::vector<std::pair<size_t, size_t>>;

ParameterLayout getParameterLayout(CUfunction Kernel);

/// A copy of one of the program's launches, which can be made again.
struct Launch {
  std::string Symbol;
  /// It is loaded.
  CUfunction Function = nullptr;
  Shape Size = {};
  unsigned SharedBytes = 0;
  /// Without those that would tie it to the program's events and launches.
  std::vector<CUlaunchAttribute> Attributes;
  /// The bytes of each.
  std::vector<std::string> Parameters;

  /// Whether the driver's function \p Id launches a kernel.
  static bool isMadeBy(CUpti_CallbackId Id);
  /// Whether such a call, or the launch of a graph, only adds to a graph that
  /// is being captured.
  static bool isCaptured(CUpti_CallbackId Id, const CUpti_CallbackData &Call);
  /// The launch that such a call is about to make, unless it is bound to fail.
  static std::optional<Launch> ofCall(CUpti_CallbackId Id,
                                      const CUpti_CallbackData &Call);
  static std::optional<Launch> ofNode(const CUDA_KERNEL_NODE_PARAMS &Node,
                                      llvm::ArrayRef<CUlaunchAttribute> Given);

  bool isCooperative() const;

  /// Every value among the parameters that could be an address.
  std::vector<CUdeviceptr> getPossiblePointers() const;
  void
  changePossiblePointers(llvm::function_ref<CUdeviceptr(CUdeviceptr)> Change);

  /// Queues it on the null stream, with \p Code in the place of its own.
  CUresult start(CUfunction Code) const;
};

} // namespace convergent_unroll::tune

#endif
