//===- Hoisting.h - Takes bounds and steps out of loops ---------*- C++ -*-===//
//
//   for (i = 0; i < ends[block];             n = ends[block];
//        i += get_local_size(0))       =>    step = get_local_size(0);
//     barrier();                             for (i = 0; i < n; i += step)
//                                              barrier();
//
// LICM moves neither: the built-in is convergent, and the barrier may write any
// memory. Left in the loop, they keep `i` from being a counter with a bound,
// and ScalarEvolution cannot be asked to suppose otherwise. So the planner
// tries the moves out, and undoes them before it returns. They are then part of
// the plan, and the rewrite makes them again.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_PLAN_HOISTING_H
#define CONVERGENTUNROLL_PLAN_HOISTING_H

#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "llvm/Analysis/LoopInfo.h"

namespace convergent_unroll {

/// What goes to the preheaders of one function.
class Hoisting {
public:
  Hoisting() = default;
  Hoisting(Hoisting &&) = default;
  /// Deletes the reads that were undone and never committed.
  ~Hoisting();

  /// Tries out moving what only computes or reads the launch's shape. Gives
  /// whether there was any.
  bool tryBuiltIns(llvm::Loop &L, llvm::LoopInfo &LI, OperationInfo &Ops);

  /// Tries out moving the instructions that compute a bound of \p L.
  void tryBound(const llvm::Loop &L, llvm::ArrayRef<llvm::Instruction *> Bound);

  /// Tries out reading a coordinate before \p L. Gives null if the target
  /// cannot.
  llvm::Value *readCoordinate(const llvm::Loop &L, Coordinate Which,
                              const Target &T);

  /// Undoes and forgets the moves in the nests that \p StaysRolled. Gives
  /// whether there were any, and then also erases all reads: the function must
  /// be planned again.
  bool cancel(llvm::function_ref<bool(const llvm::Loop &)> StaysRolled);

  /// Leaves the function as it was before anything was tried out.
  void undo();

  /// Makes the moves and the reads for good.
  void commit();

  /// Erases the reads that no guard has come to use.
  void eraseUnusedReads();

  void print(llvm::raw_ostream &OS) const;

private:
  struct Move {
    llvm::Instruction *I;
    const llvm::Loop *OutOf;
    /// What followed it there.
    llvm::Instruction *Next;
    /// Whether it now runs where it might not have.
    bool IsSpeculated;

    void undo() const;
  };
  struct Read {
    llvm::Instruction *I;
    llvm::BasicBlock *Preheader;
    /// The declaration that was added to the module for it, if any.
    llvm::Function *Declared;

    void erase() const;
  };

  void tryMove(llvm::Instruction &I, const llvm::Loop &L, bool IsSpeculated);

  std::vector<Move> Moves;
  std::vector<Read> Reads;
};

/// Tries out hoisting built-ins, and loads of bounds that nobody can change
/// meanwhile, out of the loops that \p IsWanted. Gives a record for each of
/// \p Functions, and invalidates the analyses of those that change.
std::vector<Hoisting>
tryHoisting(llvm::ArrayRef<llvm::Function *> Functions,
            llvm::function_ref<bool(const llvm::Loop &)> IsWanted,
            OperationInfo &Ops, llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
