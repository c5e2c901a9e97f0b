//===- Planning.h - 0.1's plans and remarks ---------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COMPAT_PLANNING_H
#define CONVERGENTUNROLL_COMPAT_PLANNING_H

#include "ConvergentUnroll/Analysis/ModuleFacts.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Analysis/TripCount/ExitTests.h"
#include "ConvergentUnroll/Compat/Requests.h"
#include "ConvergentUnroll/Transforms/Plan/Remarks.h"
#include "ConvergentUnroll/Transforms/Plan/UnrollLimits.h"

namespace convergent_unroll {

using Gate = ExitInOneCopy;
using Probe = Lookahead;
using ProbeSet = llvm::SmallVector<Probe, 1>;

/// How tied threads come to leave the main loop together.
enum class Agreement : std::uint8_t {
  /// No threads are tied, or they all have the same probes.
  Given,
  /// They have the same probes if the block's width is whole warps.
  IfWarpsFitRows,
  /// The active lanes vote on their probes.
  ByVote,
  /// All use probes that bound those of the whole block.
  ByBlockBound,
};

/// The form of a LoopPlan, with its PlanText.
struct UnrollPlan {
  UnrollRequest Request;
  Form Shape = Form::Refused;
  unsigned Count = 1;

  llvm::SmallVector<Gate, 1> Gates;
  /// For the remainder form: together they cover every exit.
  llvm::SmallVector<Probe, 1> Probes;
  Agreement Agrees = Agreement::Given;

  Scope Ties = Scope::Thread;
  /// Why the form is safe, or why no better one applies.
  std::string Reason;
  std::string Cure;
  std::optional<llvm::DiagnosticInfoOptimizationBase::Argument> Obstacle;

  explicit UnrollPlan(UnrollRequest Request) : Request(Request) {}

  bool unrolls() const {
    return Shape != Form::Refused && Shape != Form::Rolled;
  }

  UnrollPlan &decide(Form NewShape, unsigned Copies, const llvm::Twine &Why) {
    Shape = NewShape;
    Count = Copies;
    Reason = Why.str();
    return *this;
  }
  UnrollPlan &refuse(const llvm::Twine &Why, const llvm::Twine &How) {
    Cure = How.str();
    return decide(Form::Refused, 1, Why);
  }
};

/// Gives no guard tests and no loads, since \p Plan has too little for those.
LoopPlan toLoopPlan(const UnrollPlan &Plan);

/// Takes the first form that applies to \p L. Changes no IR.
UnrollPlan planLoop(llvm::Loop &L, UnrollRequest Request, Settings &Options,
                    ModuleFacts &Facts);

/// Gives \p Plan, whose count is set, the remainder form if the threads that
/// \p L ties together can leave a main loop together, and else kept exits.
void planRemainder(llvm::Loop &L, llvm::ArrayRef<LoopExit> Exits,
                   LoopScope Tied, UnrollPlan &Plan, ModuleFacts &Facts);

void refuseIrreducible(UnrollPlan &Plan);

class Limits : public UnrollLimits {
public:
  using UnrollLimits::UnrollLimits;

  /// Settles \p Plan if the loop is refused, kept rolled or unrolled
  /// completely.
  bool decide(llvm::Loop &L, UnrollPlan &Plan);
};

llvm::SmallVector<ProbeSet, 3> findProbes(const llvm::Loop &L,
                                          const LoopExit &Exit, unsigned Count,
                                          llvm::ScalarEvolution &SE);
std::optional<Probe> findCountProbe(const llvm::Loop &L, const LoopExit &Exit,
                                    llvm::ScalarEvolution &SE);

/// Hoists the built-ins of \p L that only compute or read the launch's shape,
/// and their users.
void hoistBuiltIns(llvm::Loop &L, llvm::LoopInfo &LI, OperationInfo &Ops);

/// Does that for the loops with a request, and also hoists their bounds if
/// nobody can change those meanwhile. Invalidates the functions that change.
void hoistLoadedBounds(llvm::ArrayRef<llvm::Function *> Functions,
                       Settings &Options, llvm::FunctionAnalysisManager &FAM);

class Reporter {
public:
  void report(const LoopLabel &Label, const UnrollPlan &Plan,
              llvm::StringRef Batching = "");

private:
  friend struct ShieldPass;
  RemarkWriter Writer;
};

} // namespace convergent_unroll

#endif
