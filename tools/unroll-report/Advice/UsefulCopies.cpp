//===- UsefulCopies.cpp - Loops that are not worth an edit ----------------===//
//
// The automatic mode unrolls a loop if that may gain and cannot lose much. A
// suggestion costs its reader an edit and a measurement, so it needs more: the
// loop must take much of the kernel's time, and spend it waiting for loads.
//
//===----------------------------------------------------------------------===//

#include "Advice.h"
#include "unroll-report/Model/AccessSites.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static constexpr uint64_t NoLimit = UINT64_MAX;

static bool isInEachIteration(const AccessSite &Site, const Loop &L,
                              const DominatorTree &DT) {
  return L.contains(Site.Inst) && L.getLoopLatch() &&
         DT.dominates(Site.Inst->getParent(), L.getLoopLatch());
}

/// Whether each iteration of \p L makes an atomic update in global memory.
/// Those are served more slowly than loads, so earlier loads only wait longer.
static bool isBoundByAtomics(const Loop &L, ArrayRef<AccessSite> Sites,
                             const DominatorTree &DT) {
  return any_of(Sites, [&](const AccessSite &Site) {
    return Site.Kind == AccessKind::Atomic &&
           Site.Space == MemorySpace::Global && isInEachIteration(Site, L, DT);
  });
}

namespace {
/// An index that is not a constant, and the size of the elements that it
/// counts.
struct Subscript {
  const Value *Index;
  uint64_t Bytes;
};
} // namespace

/// The last such index in the address of \p Site.
static std::optional<Subscript> getSubscript(const AccessSite &Site) {
  const auto *Address =
      dyn_cast<GEPOperator>(Site.Pointer->stripInBoundsConstantOffsets());
  if (!Address)
    return std::nullopt;
  std::optional<Subscript> Last;
  for (auto It = gep_type_begin(Address); It != gep_type_end(Address); ++It)
    if (!isa<Constant>(It.getOperand()))
      if (const uint64_t Bytes =
              It.getSequentialElementStride(Site.Inst->getDataLayout()))
        Last = {It.getOperand(), Bytes};
  return Last;
}

/// Whether \p L loads single elements of arrays that the kernel otherwise loads
/// as vectors. Such a loop takes what is left over, or what is not aligned.
static bool isScalarTail(const Loop &L, ArrayRef<AccessSite> Sites) {
  const auto IsGlobalLoad = [](const AccessSite &Site) {
    return Site.Kind == AccessKind::Load && Site.Space == MemorySpace::Global;
  };
  bool Loads = false;
  for (const AccessSite &Narrow : make_filter_range(Sites, IsGlobalLoad)) {
    if (!L.contains(Narrow.Inst))
      continue;
    const Value *Array = findAccessedObject(*Narrow.Pointer);
    const std::optional<Subscript> Element = getSubscript(Narrow);
    if (!isa_and_present<Argument>(Array) || !Element)
      return false;
    // LLVM takes a float4 apart, so only the alignment still tells of it.
    const auto IsVectorOfIt = [&](const AccessSite &Wide) {
      return IsGlobalLoad(Wide) && !L.contains(Wide.Inst) &&
             Wide.Alignment >
                 std::max(Element->Bytes, Narrow.Alignment.value()) &&
             findAccessedObject(*Wide.Pointer) == Array;
    };
    if (none_of(Sites, IsVectorOfIt))
      return false;
    Loads = true;
  }
  return Loads;
}

/// Whether \p Index is a counter of \p L that advances by the block's width.
static bool stridesByBlock(const Value &Index, const Loop &L, const Target &T) {
  using namespace PatternMatch;
  const Value *Narrow = isa<SExtInst, ZExtInst>(Index)
                            ? cast<CastInst>(Index).getOperand(0)
                            : &Index;
  const auto *Counter = dyn_cast<PHINode>(Narrow);
  Value *Step = nullptr;
  if (!Counter || Counter->getParent() != L.getHeader() ||
      !match(Counter->getIncomingValueForBlock(L.getLoopLatch()),
             m_c_Add(m_Specific(Counter), m_ZExtOrSExtOrSelf(m_Value(Step)))))
    return false;
  const auto *Call = dyn_cast<CallBase>(Step);
  const std::optional<Coordinate> Read =
      Call ? T.getCoordinate(*Call) : std::nullopt;
  return Read && Read->What == Coordinate::BlockSize && Read->Dimension == 0;
}

/// The most trips of \p L, if a block that is \p Width threads wide strides
/// through a shared array in it. More would run off the array's end.
static uint64_t getTripsInSharedArray(const Loop &L, ArrayRef<AccessSite> Sites,
                                      const DominatorTree &DT, const Target &T,
                                      unsigned Width) {
  uint64_t Trips = NoLimit;
  for (const AccessSite &Site : Sites) {
    if (Site.Space != MemorySpace::Shared || !isInEachIteration(Site, L, DT))
      continue;
    const auto *Array =
        dyn_cast_or_null<GlobalVariable>(findAccessedObject(*Site.Pointer));
    const std::optional<Subscript> Element = getSubscript(Site);
    // The size of a dynamic array is known only at the launch.
    if (!Array || Array->isDeclaration() || !Element ||
        !stridesByBlock(*Element->Index, L, T))
      continue;
    const uint64_t Bytes =
        Array->getDataLayout().getTypeAllocSize(Array->getValueType());
    Trips = std::min(Trips, divideCeil(Bytes, Element->Bytes * Width));
  }
  return Trips;
}

void report::limitUsefulCopies(Function &F, const Target &T,
                               FunctionAnalysisManager &FAM,
                               const Locator &Places, Kernel &K) {
  std::vector<AccessSite> Sites;
  for (Instruction &I : instructions(F))
    append_range(Sites, getAccessSites(I, T));
  const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  // No advice is held back on a guess, so the block may be as small as a warp.
  const BlockChoice &Block = K.Instances.front().Block;
  const unsigned Width = Block.isGuess() ? K.Model->WarpSize : Block.Shape[0];

  // Inlining can put a loop in several places, and one that gains is enough.
  std::map<Location, uint64_t> Limits;
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    uint64_t &Limit = Limits[Places.locate(L->getStartLoc())];
    Limit = std::max(Limit,
                     isBoundByAtomics(*L, Sites, DT) || isScalarTail(*L, Sites)
                         ? 1
                         : getTripsInSharedArray(*L, Sites, DT, T, Width));
  }
  for (LoopRow &Row : K.Loops)
    if (const auto Found = Limits.find(Row.Where);
        Found != Limits.end() && Found->second != NoLimit)
      Row.MostUsefulCopies = Found->second;
}
