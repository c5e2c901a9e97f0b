//===- OperationInfo.h - What any instruction means -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_THREADS_OPERATIONINFO_H
#define CONVERGENTUNROLL_ANALYSIS_THREADS_OPERATIONINFO_H

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueMap.h"

namespace llvm {
class Instruction;
class Loop;
} // namespace llvm

namespace convergent_unroll {

/// The widest group of threads that must run some operation of a loop together.
struct LoopScope {
  Scope Ties = Scope::Thread;
  /// The first operation with that scope, for remarks to name.
  const llvm::Instruction *Widest = nullptr;
};

/// Whether \p I, which \p Op describes, can synchronise with another thread. A
/// fence does not count: it orders other operations and communicates nothing by
/// itself.
bool synchronizes(const llvm::Instruction &I, const Operation &Op);

/// Extends the targets' tables to all the instructions of a module, looking
/// into callees whose bodies are known.
class OperationInfo {
public:
  const Target &getTarget(const llvm::Function &F);
  Operation describe(const llvm::Instruction &I);
  /// All that a call of \p F may do.
  Operation summarize(const llvm::Function &F);
  LoopScope getScope(const llvm::Loop &L);
  std::optional<Coordinate> getCoordinate(const llvm::Value &V);

  /// Whether \p I computes a value from its operands and the thread's place in
  /// the launch alone, and so can run earlier, or where it would not have.
  bool isSpeculatable(const llvm::Instruction &I);

private:
  Operation describeCall(const llvm::CallBase &Call);

  /// An entry goes with its function, since the inliner deletes functions
  /// while this is in use. A summary stays true as its function is optimised.
  struct UntilDeleted : llvm::ValueMapConfig<const llvm::Function *> {
    static constexpr bool FollowRAUW = false;
  };
  template <class T>
  using FunctionMap = llvm::ValueMap<const llvm::Function *, T, UntilDeleted>;

  FunctionMap<std::unique_ptr<Target>> Targets;
  FunctionMap<Operation> Summaries;
};

struct OperationAnalysis : llvm::AnalysisInfoMixin<OperationAnalysis> {
  struct Result {
    std::unique_ptr<OperationInfo> Ops = std::make_unique<OperationInfo>();
  };
  static llvm::AnalysisKey Key;
  static Result run(llvm::Module &, llvm::ModuleAnalysisManager &) {
    return {};
  }
};

/// Registers the analysis on first use.
OperationInfo &getOperationInfo(llvm::Module &M,
                                llvm::ModuleAnalysisManager &MAM);

} // namespace convergent_unroll

#endif
