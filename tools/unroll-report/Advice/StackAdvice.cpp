//===- StackAdvice.cpp - Why an array stays on the stack ------------------===//
//
// Registers cannot be indexed, so one access with a varying index keeps a whole
// array in memory. If the index comes only from the counters of short loops,
// unrolling those loops makes every index constant.
//
//===----------------------------------------------------------------------===//

#include "Advice.h"
#include "unroll-report/Model/AccessSites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// Half of the registers that a thread can have.
static constexpr unsigned MaxBytesInRegisters = 512;
static constexpr unsigned MaxTripsToUnroll = 256;

namespace {
/// What keeps one array in memory.
struct Causes {
  /// Loops of few trips whose counters index it.
  SmallSetVector<const Loop *, 2> ShortLoops;
  /// A loop whose counter indexes it, and whose trip count is not known.
  const Loop *OpenLoop = nullptr;
  /// An access whose index is known only at run time.
  const Instruction *DynamicAccess = nullptr;
  /// A call that gets its address.
  const CallBase *Call = nullptr;
};
} // namespace

/// Whether \p I is a constant once all its operands are.
static bool isFoldable(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    const auto *Table = dyn_cast_or_null<GlobalVariable>(
        findAccessedObject(*Load->getPointerOperand()));
    return Table && Table->isConstant() && Table->hasDefinitiveInitializer();
  }
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->doesNotAccessMemory() &&
           !Call->getCalledFunction()->isTargetIntrinsic();
  return !isa<CallBase>(I) && !I.mayReadOrWriteMemory();
}

static void traceIndex(const AccessSite &Site, const LoopInfo &LI,
                       ScalarEvolution &SE, Causes &Found) {
  SmallSetVector<const Value *, 16> Inputs;
  Inputs.insert(Site.Pointer);
  for (size_t Next = 0; Next != Inputs.size(); ++Next) {
    if (isa<Constant, AllocaInst>(Inputs[Next]))
      continue;
    const auto *I = dyn_cast<Instruction>(Inputs[Next]);
    const auto *Phi = dyn_cast_or_null<PHINode>(I);
    if (Phi && LI.isLoopHeader(Phi->getParent())) {
      const Loop *L = LI.getLoopFor(Phi->getParent());
      const unsigned Trips = SE.getSmallConstantMaxTripCount(L);
      if (Trips && Trips <= MaxTripsToUnroll)
        Found.ShortLoops.insert(L);
      else if (!Found.OpenLoop)
        Found.OpenLoop = L;
    } else if (!I || !isFoldable(*I) || (Phi && !Phi->hasConstantValue())) {
      Found.DynamicAccess = Site.Inst;
      continue;
    }
    Inputs.insert(I->value_op_begin(), I->value_op_end());
  }
}

static MapVector<const AllocaInst *, Causes>
findCauses(Function &F, const Target &T, FunctionAnalysisManager &FAM) {
  MapVector<const AllocaInst *, Causes> All;
  const auto GetSlot = [](const Value &Pointer) {
    return dyn_cast_or_null<AllocaInst>(findAccessedObject(Pointer));
  };
  for (Instruction &I : instructions(F)) {
    for (const AccessSite &Site : getAccessSites(I, T))
      if (const AllocaInst *Slot = GetSlot(*Site.Pointer))
        traceIndex(Site, FAM.getResult<LoopAnalysis>(F),
                   FAM.getResult<ScalarEvolutionAnalysis>(F), All[Slot]);
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && !isa<IntrinsicInst>(Call))
      for (const Value *Argument : Call->args())
        if (Argument->getType()->isPointerTy() && GetSlot(*Argument))
          All[GetSlot(*Argument)].Call = Call;
  }
  return All;
}

static void adviseUnrolling(const Causes &Found, const Locator &Places,
                            const Kernel &K, Suggestion &S) {
  std::set<Location> Loops;
  for (const Loop *L : Found.ShortLoops)
    Loops.insert(Places.locate(L->getStartLoc()));
  S.Where = *Loops.begin();
  S.Pragma = "#pragma unroll";
  SmallVector<std::string> Lines;
  SmallVector<std::string> Flags;
  for (const Location &Where : Loops) {
    Lines.push_back(utostr(Where.Line));
    Flags.push_back(getOverride(K, Where, "full"));
    for (const LoopRow &Row : K.Loops) {
      if (!(Row.Where == Where))
        continue;
      append_range(S.Keys, Row.Keys);
      // A bare pragma that left the loop rolled has met its size limit.
      if (Row.Requested == "auto")
        S.Pragma = "#pragma clang loop unroll(full)";
    }
  }
  S.Flag = join(Flags, " ");
  const std::string Which =
      formatv("the loop{0} on line{0} {1}", Loops.size() > 1 ? "s" : "",
              join(Lines, ", "));
  S.Reason += "the counter of " + Which + " indexes it";
  S.Change =
      formatv("put '{0}' before {1}, or add {2}", S.Pragma, Which, S.Flag);
}

/// Completes \p S, whose reason ends in "because ". False if it has no cure.
static bool explain(const Causes &Found, uint64_t Bytes, const Locator &Places,
                    const Kernel &K, Suggestion &S) {
  if (Found.Call) {
    const Function *Callee = Found.Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration())
      return false;
    const std::string Name = "'" + getFunctionName(Callee->getName()) + "'";
    S.Where = Places.locateInUserCode(*Found.Call);
    S.Reason += "its address is passed to " + Name;
    S.Change = "let " + Name + " be inlined";
  } else if (Found.OpenLoop) {
    S.Where = Places.locate(Found.OpenLoop->getStartLoc());
    S.Reason += "a loop of many or unknown trips indexes it";
    S.Change = "run the loop to a constant bound under '#pragma unroll', and "
               "test the real bound in its body";
  } else if (Found.DynamicAccess) {
    S.Where = Places.locateInUserCode(*Found.DynamicAccess);
    S.Reason += "this index is known only at run time";
    S.Change = "choose the element by comparisons in an unrolled loop, or move "
               "the array to shared memory";
  } else if (!Found.ShortLoops.empty()) {
    adviseUnrolling(Found, Places, K, S);
  } else {
    return false;
  }
  if (Bytes > MaxBytesInRegisters) {
    S.Pragma = S.Flag = "";
    S.Change = "make it smaller, as it is too large for registers";
  }
  S.IsMinor = S.Pragma.empty();
  return true;
}

void report::adviseOnStackArrays(Function &F, const Target &T,
                                 FunctionAnalysisManager &FAM,
                                 const Locator &Places,
                                 const SourceLoops &Source, Kernel &K) {
  // A back end may still find room in registers or shared memory.
  if (const std::optional<Cost> &C = K.Instances.front().Plugin;
      C && !C->StackBytes)
    return;
  for (const auto &[Slot, Found] : findCauses(F, T, FAM)) {
    Suggestion S;
    S.Kind = SuggestionKind::StackArray;
    S.Object = getObjectName(Slot);
    const std::optional<TypeSize> Size =
        Slot->getAllocationSize(F.getDataLayout());
    // The maths library has arrays of its own, on paths that seldom run.
    if (!Size || !Source.declaresVariable(S.Object))
      continue;
    S.Weight = static_cast<double>(Size->getKnownMinValue());
    S.Reason = formatv("{0} ({1} bytes) stays on the stack, because ",
                       S.Object.empty() ? "an array" : "'" + S.Object + "'",
                       Size->getKnownMinValue());
    if (explain(Found, Size->getKnownMinValue(), Places, K, S))
      K.Suggestions.push_back(std::move(S));
  }
}
