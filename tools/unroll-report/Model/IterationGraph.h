//===- IterationGraph.h - The dependences in a loop's body ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_ITERATIONGRAPH_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_ITERATIONGRAPH_H

#include "AccessSites.h"
#include "ConvergentUnroll/Target/Target.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;
class PostDominatorTree;
} // namespace llvm

namespace convergent_unroll {

enum class DependenceKind : std::uint8_t {
  Register,
  Control,
  Memory,
  /// A store and a load that could not be told apart.
  PossibleMemory,
};

/// What each instruction of a loop must wait for in one thread. An inner loop
/// counts as one iteration of its body.
class IterationGraph {
public:
  struct Edge {
    unsigned From;
    /// In iterations. An edge of distance zero comes from an earlier node.
    unsigned Distance;
    DependenceKind Kind;
  };
  struct Node {
    llvm::Instruction *Inst;
    llvm::SmallVector<Edge, 3> Inputs;
  };

  IterationGraph(const llvm::Loop &L, llvm::FunctionAnalysisManager &FAM,
                 const Target &T);

  llvm::ArrayRef<Node> nodes() const { return Nodes; }

private:
  void addEdge(const llvm::Value *From, const llvm::Instruction &To,
               unsigned Distance, DependenceKind Kind);
  void addOperandEdges(const llvm::Instruction &I);
  void addControlEdges(const llvm::BasicBlock &BB,
                       const llvm::PostDominatorTree &PDT);
  void addMemoryEdges(llvm::FunctionAnalysisManager &FAM, const Target &T);

  const llvm::Loop &L;
  std::vector<Node> Nodes;
  llvm::DenseMap<const llvm::Value *, unsigned> Numbers;
};

} // namespace convergent_unroll

#endif
