//===- LocalBanks.cpp - Conflicts in an FPGA's local memory ---------------===//
//
// Consecutive words of an array, each BankWidth bytes wide, lie in consecutive
// banks. Each port of a bank reads or writes one word in a cycle. A bank has
// one port of each kind, unless the array's attributes give it more.
//
//===----------------------------------------------------------------------===//

#include "LocalBanks.h"
#include "AccessSites.h"
#include "ConvergentUnroll/Analysis/Memory/Annotations.h"
#include "ConvergentUnroll/Analysis/Source/FpgaDirectives.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;

/// Accesses are compared in pairs, so a larger group is judged by its first.
static constexpr size_t MaxCompared = 256;
/// Enough for any on-chip array. In more bits, the extension of an `int` index
/// would hide how far apart two accesses are.
static constexpr unsigned OffsetBits = 32;

/// Whether the accesses at offsets \p A and \p B need one bank's port.
static BankConflict compare(const AccessSite &SiteA, const SCEV *A,
                            const AccessSite &SiteB, const SCEV *B,
                            const BankGroup &G, ScalarEvolution &SE) {
  int64_t Width = G.BankWidth;
  int64_t Row = Width * G.Banks;
  // A multiple of a whole row of banks does not change the bank, so offsets
  // are compared modulo the row.
  auto InRow = [&](const SCEV *S) {
    return SE.getTruncateOrNoop(
        S, IntegerType::get(SE.getContext(),
                            std::clamp(Log2_64(Row), 1U, OffsetBits)));
  };
  const SCEV *Distance = SE.getMinusSCEV(B, A);
  // One access serves both, even if it spans several words.
  if (Distance->isZero() && SiteA.Size == SiteB.Size)
    return BankConflict::None;
  const auto *Apart = dyn_cast<SCEVConstant>(InRow(Distance));
  if (!Apart)
    Apart = dyn_cast<SCEVConstant>(SE.getMinusSCEV(InRow(B), InRow(A)));
  if (!Apart)
    return G.Banks == 1 ? BankConflict::Certain : BankConflict::Possible;

  // Try each place in a word at which the first access can start.
  const auto *Exact = dyn_cast<SCEVConstant>(Distance);
  const auto *Fixed = dyn_cast<SCEVConstant>(InRow(A));
  const int64_t Alignment = std::max(SiteA.Alignment.value(),
                                     uint64_t{1} << SE.getMinTrailingZeros(A));
  int64_t Step = Fixed ? Width : Alignment;
  bool Meets = false;
  bool Misses = false;
  for (int64_t Start = Fixed ? Fixed->getAPInt().urem(Width) : 0; Start < Width;
       Start += Step) {
    int64_t Other = Start + Apart->getAPInt().urem(Row);
    int64_t LastOfA = (Start + SiteA.Size - 1) / Width;
    int64_t LastOfB = (Other + SiteB.Size - 1) / Width;
    // Accesses within one word merge into one.
    int64_t Same = Exact ? Start + Exact->getAPInt().getSExtValue() : -1;
    bool Merges = LastOfA == 0 && Same >= 0 && Same <= Width - SiteB.Size;
    bool Overlaps = Other / Width <= LastOfA || LastOfB >= G.Banks;
    (Overlaps && !Merges ? Meets : Misses) = true;
  }
  if (!Meets)
    return BankConflict::None;
  return Misses ? BankConflict::Possible : BankConflict::Certain;
}

static const Instruction *findIndexLoad(const Value *Pointer) {
  SmallVector<const Value *> Pending = {Pointer};
  SmallPtrSet<const Value *, 16> Seen;
  while (!Pending.empty()) {
    const auto *I = dyn_cast<Instruction>(Pending.pop_back_val());
    if (isa_and_present<LoadInst>(I))
      return I;
    if (I && Seen.insert(I).second)
      append_range(Pending, I->operand_values());
  }
  return nullptr;
}

/// Counts the contenders for a bank, by giving each access the first cycle in
/// which nothing that it may collide with runs.
static void schedule(BankGroup &G, ArrayRef<AccessSite> Sites,
                     ScalarEvolution &SE, BatchAAResults &AA) {
  ArrayRef<AccessSite> Compared = Sites.take_front(MaxCompared);
  SmallVector<const SCEV *> Offsets;
  SmallVector<unsigned> Cycles;
  bool Varies = false;
  for (const AccessSite &Site : Compared) {
    const SCEV *Offset = SE.getTruncateOrSignExtend(
        SE.removePointerBase(SE.getSCEV(Site.Pointer)),
        IntegerType::get(SE.getContext(), OffsetBits));
    BitVector Free(Compared.size(), true);
    for (auto [Earlier, At, Cycle] : zip_first(Offsets, Compared, Cycles)) {
      BankConflict Conflict = compare(At, Earlier, Site, Offset, G, SE);
      if (Conflict == BankConflict::None)
        continue;
      Free.reset(Cycle);
      G.Conflict = Conflict;
      Varies |= Conflict == BankConflict::Possible;
      if (Conflict == BankConflict::Possible && !G.IndexLoad)
        G.IndexLoad = findIndexLoad(Site.Pointer);
      if (G.Kind == AccessKind::Store && G.Independent)
        G.Independent = AA.alias(At.getLocation(), Site.getLocation()) ==
                        AliasResult::NoAlias;
    }
    Offsets.push_back(Offset);
    Cycles.push_back(Free.find_first());
  }
  if (Varies)
    G.Conflict = BankConflict::Possible;
  G.Contenders = *max_element(Cycles) + 1;
  if (G.Conflict != BankConflict::None && Sites.size() > MaxCompared)
    G.Contenders = divideCeil(G.Contenders * Sites.size(), MaxCompared);
}

/// A double-pumped bank has four ports. The stores take what they need of them,
/// and leave the rest, one at least, to the loads of each replica.
static unsigned countPorts(const BankGroup &G, ArrayRef<BankGroup> All) {
  constexpr unsigned DoublePumpedPorts = 4;
  const MemoryAttributes Asked = getMemoryAttributes(G.Array);
  unsigned Writers = 1;
  for (const BankGroup &Other : All)
    if (Asked.IsDoublePumped && Other.Array == G.Array &&
        Other.Kind == AccessKind::Store)
      Writers = std::clamp(Other.Contenders, Writers, DoublePumpedPorts - 1);
  Writers = Asked.WritePorts.value_or(Writers);
  if (G.Kind == AccessKind::Store)
    return Writers;
  const unsigned Readers = Asked.IsDoublePumped && Writers < DoublePumpedPorts
                               ? DoublePumpedPorts - Writers
                               : 1;
  return Asked.ReadPorts.value_or(
      SaturatingMultiply(Readers, Asked.MaxReplicates.value_or(1)));
}

static std::string explain(const BankGroup &G) {
  bool Stores = G.Kind == AccessKind::Store;
  std::string Subject =
      formatv("{0} {1} {2} ({3} {4} of {5} byte{6})", G.Accesses.size(),
              Stores ? "stores to" : "loads from", nameObject(G.Array), G.Banks,
              G.Banks == 1 ? "bank" : "banks", G.BankWidth,
              G.BankWidth == 1 ? "" : "s");
  if (!G.Independent)
    return formatv("{0} may write one address, so they stay in order: {1} "
                   "cycles (if they never do, say so with '#pragma ivdep')",
                   Subject, G.Cycles);
  const std::string Ports =
      formatv("{0} {1} ports", G.Ports, Stores ? "write" : "read");
  if (G.Conflict == BankConflict::None && G.Contenders > 1)
    return Subject + " fit a bank's " + Ports + ", so they need no arbitration";
  if (G.Conflict == BankConflict::None && G.Accesses.size() > G.Banks)
    return Subject + " merge into one word for each bank";
  if (G.Conflict == BankConflict::None)
    return Subject +
           " have provably distinct banks, so they need no arbitration";
  Subject += Stores ? " are independent, but" : "";
  if (G.Conflict == BankConflict::Certain)
    return formatv("{0} share a bank's {1}: {2} cycles", Subject,
                   G.Ports == 1 ? "port" : Ports, G.Cycles);
  std::string Indices = "are not known to differ in bank";
  if (G.IndexLoad)
    Indices = "depend on data loaded from " +
              nameObject(findAccessedObject(*G.IndexLoad->getOperand(0)));
  return formatv("{0} may hit one bank, as their indices {1}, so they need "
                 "arbitration: up to {2} cycles",
                 Subject, Indices, G.Cycles);
}

std::vector<BankGroup> convergent_unroll::findBankGroups(
    Function &Kernel, FunctionAnalysisManager &FAM, const Target &T) {
  // Outside any loop, the copies of one statement make a group.
  using Key = std::tuple<const Loop *, const Value *, AccessKind, unsigned>;
  MapVector<Key, SmallVector<AccessSite, 0>> Candidates;
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(Kernel);
  for (Instruction &I : instructions(Kernel))
    for (const AccessSite &Site : getAccessSites(I, T)) {
      const Value *Array = findAccessedObject(*Site.Pointer);
      const MemoryAttributes Asked = getMemoryAttributes(Array);
      if (!Array || Site.Kind == AccessKind::Atomic || Asked.InRegisters ||
          (Site.Space != MemorySpace::Shared && !Asked.InMemory))
        continue;
      const Loop *L = LI.getLoopFor(I.getParent());
      unsigned Line = !L && I.getDebugLoc() ? I.getDebugLoc().getLine() : 0;
      Candidates[{L, Array, Site.Kind, Line}].push_back(Site);
    }

  std::vector<BankGroup> Groups;
  BatchAAResults AA(FAM.getResult<AAManager>(Kernel));
  for (const auto &[Where, Sites] : Candidates) {
    if (Sites.size() < 2)
      continue;
    BankGroup &G = Groups.emplace_back();
    std::tie(G.L, G.Array, G.Kind, std::ignore) = Where;
    unsigned Widest = 1;
    for (const AccessSite &Site : Sites) {
      G.Accesses.push_back(Site.Inst);
      Widest = std::max(Widest, Site.Size);
    }
    Banking Asked = getBanking(*G.Array);
    G.BankWidth = Asked.BankWidth.value_or(PowerOf2Ceil(Widest));
    G.Banks = Asked.NumBanks.value_or(
        PowerOf2Ceil(Sites.size() * divideCeil(Widest, G.BankWidth)));
    schedule(G, Sites, FAM.getResult<ScalarEvolutionAnalysis>(Kernel), AA);
  }
  for (BankGroup &G : Groups) {
    G.Ports = countPorts(G, Groups);
    // Stores that may write one address keep their order, whatever the ports.
    G.Cycles = G.Independent ? divideCeil(G.Contenders, G.Ports) : G.Contenders;
    if (G.Cycles == 1)
      G.Conflict = BankConflict::None;
    G.Explanation = explain(G);
  }
  return Groups;
}
