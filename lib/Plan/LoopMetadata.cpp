//===- LoopMetadata.cpp - A loop's request and markers --------------------===//

#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Support/Instructions.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Target/Fpga.h"
#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr StringLiteral DisableName = "llvm.loop.unroll.disable";
static constexpr StringLiteral AfterVectorizingName =
    "llvm.loop.vectorize.followup_all";
static constexpr const char *InterleaveName = "llvm.loop.interleave.count";
static constexpr const char *WidthName = "llvm.loop.vectorize.width";

const MDNode *convergent_unroll::findLoopProperty(const MDNode *LoopID,
                                                  StringRef Name) {
  if (LoopID)
    for (const MDOperand &Operand : LoopID->operands())
      if (const auto *Property = dyn_cast_or_null<MDTuple>(Operand))
        if (Property->getNumOperands() && Property->getOperand(0) &&
            Property->getOperand(0).equalsStr(Name))
          return Property;
  return nullptr;
}

static const ConstantInt *getInteger(const MDNode &Property, unsigned Index) {
  if (Index >= Property.getNumOperands())
    return nullptr;
  return mdconst::dyn_extract_or_null<ConstantInt>(Property.getOperand(Index));
}

/// Beside a vectorize pragma, clang puts the request where only a loop that has
/// been vectorised would get it.
static const MDNode *findStrandedFollowUp(const MDNode *LoopID) {
  const MDNode *Property = findLoopProperty(LoopID, AfterVectorizingName);
  if (!Property || Property->getNumOperands() < 2)
    return nullptr;
  // It is a loop ID of its own or, from LLVM 21 on, a list of properties.
  const auto *Nested = dyn_cast_or_null<MDNode>(Property->getOperand(1));
  const MDNode *FollowUp = Nested && Nested->isDistinct() ? Nested : Property;
  return findLoopProperty(FollowUp, AfterVectorizingName) ? nullptr : FollowUp;
}

std::optional<UnrollRequest>
convergent_unroll::readRequest(const MDNode *LoopID) {
  if (!LoopID)
    return std::nullopt;
  if (const MDNode *Deferred = findLoopProperty(LoopID, marker::Deferred)) {
    const ConstantInt *Kind = getInteger(*Deferred, 1),
                      *Count = getInteger(*Deferred, 2);
    if (!Kind || !Count || Kind->uge(UnrollRequest::Malformed) ||
        (Kind->equalsInt(UnrollRequest::Counted) && Count->isZero()))
      return UnrollRequest{UnrollRequest::Malformed};
    return UnrollRequest{UnrollRequest::Kind(Kind->getZExtValue()),
                         Count->getLimitedValue()};
  }
  if (findLoopProperty(LoopID, DisableName))
    return std::nullopt;
  if (const MDNode *Property =
          findLoopProperty(LoopID, "llvm.loop.unroll.count")) {
    const ConstantInt *Count = getInteger(*Property, 1);
    if (!Count || Property->getNumOperands() != 2 ||
        !Count->getValue().isStrictlyPositive())
      return UnrollRequest{UnrollRequest::Malformed};
    if (Count->isOne())
      return std::nullopt;
    return UnrollRequest{UnrollRequest::Counted, Count->getLimitedValue()};
  }
  if (findLoopProperty(LoopID, "llvm.loop.unroll.full"))
    return UnrollRequest{UnrollRequest::Full};
  if (findLoopProperty(LoopID, "llvm.loop.unroll.enable"))
    return UnrollRequest{UnrollRequest::Bare};
  return readRequest(findStrandedFollowUp(LoopID));
}

static MDNode *getLoopID(const BasicBlock &BB) {
  return BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
}

/// Clang writes such a jump as a store of its destination's number and a branch
/// to the scope's clean-up code. That branch has the loop's ID.
static bool continuesThroughCleanUp(const BasicBlock &BB) {
  const auto *Number =
      dyn_cast_or_null<StoreInst>(BB.getTerminator()->getPrevNode());
  return BB.getSingleSuccessor() && Number &&
         isa<ConstantInt>(Number->getValueOperand()) &&
         isa<AllocaInst>(Number->getPointerOperand()->stripPointerCasts());
}

MDNode *convergent_unroll::findWrittenLoopID(const Loop &L,
                                             const LoopInfo &LI) {
  if (MDNode *LoopID = L.getLoopID())
    return LoopID;
  SmallPtrSet<MDNode *, 2> Found;
  for (const BasicBlock *BB : L.blocks())
    if (MDNode *LoopID = getLoopID(*BB);
        LoopID && LI.getLoopFor(BB) == &L &&
        (L.isLoopLatch(BB) || continuesThroughCleanUp(*BB)))
      Found.insert(LoopID);
  MDNode *Only = Found.size() == 1 ? *Found.begin() : nullptr;
  return Only && Only->getNumOperands() && Only->getOperand(0) == Only
             ? Only
             : nullptr;
}

void convergent_unroll::unifyLatches(Loop &L, DominatorTree &DT, LoopInfo &LI) {
  MDNode *LoopID = findWrittenLoopID(L, LI);
  for (BasicBlock *BB : L.blocks())
    if (LI.getLoopFor(BB) == &L)
      BB->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  SmallSetVector<BasicBlock *, 2> Latches;
  for (BasicBlock *BB : predecessors(L.getHeader()))
    if (L.contains(BB))
      Latches.insert(BB);
  auto EndsIn = [&](auto IsKind) {
    return all_of(Latches,
                  [&](BasicBlock *BB) { return IsKind(BB->getTerminator()); });
  };
  if ((Latches.size() > 1 || !EndsIn(IsaPred<BranchInst>)) &&
      EndsIn(IsaPred<BranchInst, SwitchInst>))
    SplitBlockPredecessors(L.getHeader(), Latches.getArrayRef(), ".latch", &DT,
                           &LI);
  L.setLoopID(LoopID);
}

bool convergent_unroll::isKeptRolledByAuthor(const Loop &L) {
  const MDNode *LoopID = L.getLoopID();
  return findLoopProperty(LoopID, DisableName) && !isDeferred(L) &&
         !isFinished(L) && !findLoopProperty(LoopID, marker::Held);
}

bool convergent_unroll::hasRequests(const Function &F) {
  return any_of(F, [](const BasicBlock &BB) {
    return readRequest(getLoopID(BB)).has_value();
  });
}

bool convergent_unroll::isOurs(ArrayRef<BasicBlock *> Blocks) {
  return Target::isDevice(*Blocks[0]->getModule()) ||
         any_of(Blocks, [&](const BasicBlock *BB) {
           return any_of(*BB, isConvergentCall);
         });
}

bool convergent_unroll::isOurs(const Loop &L) {
  return isOurs(L.getBlocks()) || isDeferred(L);
}

MDNode *convergent_unroll::withoutRequest(MDNode &LoopID,
                                          ArrayRef<MDNode *> Added) {
  SmallVector<StringRef> Removed{
      "llvm.loop.unroll.count", "llvm.loop.unroll.enable",
      "llvm.loop.unroll.full",  DisableName,
      marker::Deferred,         marker::Held};
  if (readRequest(findStrandedFollowUp(&LoopID)))
    Removed.push_back(AfterVectorizingName);
  return makePostTransformationMetadata(LoopID.getContext(), &LoopID, Removed,
                                        Added);
}

/// Replaces the request of \p L with a ban on unrolling and \p Marker, if any.
static void disable(Loop &L, ArrayRef<Metadata *> Marker = {}) {
  LLVMContext &Context = L.getHeader()->getContext();
  SmallVector<MDNode *, 2> Added{
      MDNode::get(Context, MDString::get(Context, DisableName))};
  if (!Marker.empty())
    Added.push_back(MDNode::get(Context, Marker));
  MDNode *LoopID = L.getLoopID();
  L.setLoopID(
      LoopID ? withoutRequest(*LoopID, Added)
             : makePostTransformationMetadata(Context, nullptr, {}, Added));
}

void convergent_unroll::deferRequest(Loop &L, UnrollRequest Request,
                                     unsigned Ordinal) {
  LLVMContext &Context = L.getHeader()->getContext();
  auto Integer = [&](uint64_t Value) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt64Ty(Context), Value));
  };
  disable(L, {MDString::get(Context, marker::Deferred), Integer(Request.What),
              Integer(Request.Count), Integer(Ordinal)});
}

unsigned convergent_unroll::getOrdinal(const Loop &L) {
  const MDNode *Deferred = findLoopProperty(L.getLoopID(), marker::Deferred);
  const ConstantInt *Ordinal = Deferred ? getInteger(*Deferred, 3) : nullptr;
  return Ordinal ? Ordinal->getLimitedValue(UINT_MAX) : 0;
}

bool convergent_unroll::isDeferred(const Loop &L) {
  return findLoopProperty(L.getLoopID(), marker::Deferred);
}

void convergent_unroll::markFinished(Loop &L, StringRef FollowUp) {
  if (!FollowUp.empty())
    if (std::optional<MDNode *> LoopID = makeFollowupLoopID(
            L.getLoopID(), {LLVMLoopUnrollFollowupAll, FollowUp}))
      L.setLoopID(*LoopID);
  disable(L);
  // The vectoriser makes copies too.
  addStringMetadataToLoop(&L, InterleaveName, 1);
  if (hasVectorizeTransformation(&L) != TM_ForcedByUser)
    addStringMetadataToLoop(&L, WidthName, 1);
}

void convergent_unroll::markRemainder(Loop &L) {
  if (MDNode *LoopID = L.getLoopID())
    L.setLoopID(makePostTransformationMetadata(LoopID->getContext(), LoopID,
                                               {"llvm.loop.vectorize."}, {}));
  markFinished(L, LLVMLoopUnrollFollowupRemainder);
}

static bool isFinishedID(const MDNode *LoopID) {
  const MDNode *Interleave = findLoopProperty(LoopID, InterleaveName);
  const ConstantInt *Count = Interleave ? getInteger(*Interleave, 1) : nullptr;
  return Count && Count->isOne() && findLoopProperty(LoopID, DisableName);
}

bool convergent_unroll::isFinished(const Loop &L) {
  return isFinishedID(L.getLoopID());
}

void convergent_unroll::hold(Loop &L) {
  disable(L, {MDString::get(L.getHeader()->getContext(), marker::Held)});
}

void convergent_unroll::dropInheritedRequest(Loop &L) {
  const Loop *Outer = L.getParentLoop();
  if (Outer && readRequest(L.getLoopID()) &&
      Outer->getLoopID() == L.getLoopID() && isOurs(*Outer))
    hold(L);
}

void convergent_unroll::splitLatch(Loop &L, DominatorTree &DT, LoopInfo &LI) {
  MDNode *LoopID = L.getLoopID();
  L.setLoopID(nullptr);
  SplitBlockPredecessors(L.getHeader(), {L.getLoopLatch()}, ".latch", &DT, &LI,
                         /*MSSAU=*/nullptr, /*PreserveLCSSA=*/true);
  L.setLoopID(LoopID);
}

void convergent_unroll::markUnrolled(Loop &L) {
  disable(L, {MDString::get(L.getHeader()->getContext(), marker::Unrolled)});
}

bool convergent_unroll::isMarkedUnrolled(const Loop &L) {
  return findLoopProperty(L.getLoopID(), marker::Unrolled);
}

static bool hasMarker(const BasicBlock &BB) {
  const MDNode *LoopID = getLoopID(BB);
  return LoopID &&
         any_of(std::array{marker::Key, marker::Deferred, marker::Held,
                           marker::Unrolled},
                [&](StringRef Name) { return findLoopProperty(LoopID, Name); });
}

bool convergent_unroll::hasMarkers(const Function &F) {
  return any_of(F, hasMarker);
}

static MDNode *withoutMarkers(MDNode &LoopID, const Module &M) {
  bool WasHeld = findLoopProperty(&LoopID, marker::Held) ||
                 findLoopProperty(&LoopID, marker::Deferred);
  SmallVector<StringRef, 4> Removed{marker::Key, marker::Tuned,
                                    marker::Unrolled};
  // No vectoriser of LLVM's comes later, and FPGA tools have their own ideas.
  if (mayTargetFpga(M) && isFinishedID(&LoopID))
    Removed.append({InterleaveName, WidthName});
  return makePostTransformationMetadata(
      M.getContext(), WasHeld ? withoutRequest(LoopID) : &LoopID, Removed, {});
}

void convergent_unroll::removeMarkers(Function &F) {
  // The latches of one loop must keep sharing an ID.
  SmallDenseMap<MDNode *, MDNode *> Replacements;
  for (BasicBlock &BB : make_filter_range(F, hasMarker)) {
    MDNode *Old = getLoopID(BB), *&New = Replacements[Old];
    if (!New)
      New = withoutMarkers(*Old, *F.getParent());
    // A loop that had no ID was given one for its key.
    BB.getTerminator()->setMetadata(LLVMContext::MD_loop,
                                    New->getNumOperands() > 1 ? New : nullptr);
  }
}
