//===- MemoryModel.cpp - How a GPU serves one warp's request --------------===//
//
// Every model splits a request into phases of lanes and counts each phase by
// itself. docs/how-it-works/memory-models.md gives the source of each rule.
//
//===----------------------------------------------------------------------===//

#include "MemoryModel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace convergent_unroll;

using Addresses = SmallVector<uint64_t, 64>;

static constexpr unsigned WordBytes = 4;

/// The addresses of the active lanes of each phase that has any.
static SmallVector<Addresses, 2> getPhases(const WarpRequest &R,
                                           unsigned LanesInPhase) {
  SmallVector<Addresses, 2> Phases(divideCeil(R.Lanes.size(), LanesInPhase));
  for (auto [Lane, Address] : enumerate(R.Lanes))
    if (Address)
      Phases[Lane / LanesInPhase].push_back(*Address);
  erase_if(Phases, [](const Addresses &Phase) { return Phase.empty(); });
  return Phases;
}

/// The distinct aligned units that the accesses touch, in order.
static Addresses getUnits(ArrayRef<uint64_t> Phase, unsigned Bytes,
                          unsigned UnitBytes) {
  Addresses Units;
  for (uint64_t Address : Phase)
    for (uint64_t Unit = Address / UnitBytes;
         Unit * UnitBytes < Address + Bytes; ++Unit)
      Units.push_back(Unit);
  sort(Units);
  Units.erase(unique(Units), Units.end());
  return Units;
}

static unsigned countPackedUnits(ArrayRef<uint64_t> Phase, unsigned Bytes,
                                 unsigned UnitBytes) {
  return divideCeil(getUnits(Phase, 1, 1).size() * Bytes, UnitBytes);
}

/// One transaction for each segment that a phase touches.
static RequestCost serveSegments(const WarpRequest &R, unsigned LanesInPhase,
                                 unsigned SegmentBytes) {
  RequestCost Cost;
  for (const Addresses &Phase : getPhases(R, LanesInPhase)) {
    Cost.Transactions += getUnits(Phase, R.Bytes, SegmentBytes).size();
    Cost.Ideal += countPackedUnits(Phase, R.Bytes, SegmentBytes);
  }
  Cost.Sizes.assign(Cost.Transactions, SegmentBytes);
  return Cost;
}

/// A phase takes as many passes as its busiest bank has words to deliver.
/// Lanes share a word, except in an atomic access.
static RequestCost serveBanks(const WarpRequest &R, unsigned LanesInPhase,
                              unsigned Banks = 32) {
  RequestCost Cost;
  for (const Addresses &Phase : getPhases(R, LanesInPhase)) {
    SmallVector<unsigned, 64> Words(Banks);
    if (R.Kind == AccessKind::Atomic)
      for (uint64_t Address : Phase)
        ++Words[Address / WordBytes % Words.size()];
    else
      for (uint64_t Word : getUnits(Phase, R.Bytes, WordBytes))
        ++Words[Word % Words.size()];
    Cost.Transactions += *max_element(Words);
    ++Cost.Ideal;
  }
  return Cost;
}

/// The lanes, 32 at most, whose accesses add up to 128 bytes.
static unsigned lanesIn128Bytes(const WarpRequest &R) {
  return 128 / std::max(R.Bytes, WordBytes);
}

static RequestCost serveNvidiaGlobal(const WarpRequest &R) {
  RequestCost Cost = serveSegments(R, 32, 32);
  if (R.Kind != AccessKind::Atomic)
    return Cost;
  // Lanes that update one address take turns, each with its own transaction.
  WarpRequest Waiting = R;
  for (auto [Lane, Address] : enumerate(Waiting.Lanes))
    if (!is_contained(ArrayRef(R.Lanes).take_front(Lane), Address))
      Address.reset();
  if (Cost.Transactions != 0)
    Cost.Transactions += serveNvidiaGlobal(Waiting).Transactions;
  Cost.Sizes.resize(Cost.Transactions, 32);
  return Cost;
}

/// Whether every two active lanes whose numbers differ in \p Bit agree.
static bool lanesPairUp(const WarpRequest &R, unsigned Bit) {
  return all_of(seq<unsigned>(R.Lanes.size()), [&](unsigned Lane) {
    return !R.Lanes[Lane] || !R.Lanes[Lane ^ Bit] ||
           R.Lanes[Lane] == R.Lanes[Lane ^ Bit];
  });
}

static RequestCost serveNvidiaShared(const WarpRequest &R) {
  bool Paired =
      R.Kind == AccessKind::Load && (lanesPairUp(R, 1) || lanesPairUp(R, 2));
  return serveBanks(R, lanesIn128Bytes(R) * (Paired ? 2 : 1));
}

static RequestCost serveCC12Global(const WarpRequest &R) {
  unsigned SegmentBytes = 32 * std::min(R.Bytes, WordBytes);
  RequestCost Cost;
  for (const Addresses &Phase : getPhases(R, 16)) {
    Cost.Ideal += countPackedUnits(Phase, R.Bytes, SegmentBytes);
    Addresses Sectors = getUnits(Phase, R.Bytes, 32);
    for (ArrayRef<uint64_t> Rest = Sectors; !Rest.empty();) {
      ArrayRef<uint64_t> Segment = Rest.take_while([&](uint64_t Sector) {
        return Sector * 32 / SegmentBytes == Rest.front() * 32 / SegmentBytes;
      });
      // A transaction is halved for as long as only one half is used.
      Cost.Sizes.push_back(32 * NextPowerOf2(Segment.front() ^ Segment.back()));
      Rest = Rest.drop_front(Segment.size());
    }
  }
  Cost.Transactions = Cost.Sizes.size();
  return Cost;
}

/// Each pass serves all lanes of one word, and one lane of every other bank.
static unsigned countCC12Passes(Addresses Waiting, bool SharesWords) {
  unsigned Passes = 0;
  for (; !Waiting.empty(); ++Passes) {
    uint64_t Broadcast = Waiting.front() / WordBytes;
    std::array<bool, 16> Busy = {};
    erase_if(Waiting, [&](uint64_t Address) {
      uint64_t Word = Address / WordBytes;
      return !std::exchange(Busy[Word % Busy.size()], true) ||
             (SharesWords && Word == Broadcast);
    });
  }
  return Passes;
}

static RequestCost serveCC12Shared(const WarpRequest &R) {
  // A wider access is split into words, which all conflict alike.
  unsigned Words = divideCeil(R.Bytes, WordBytes);
  RequestCost Cost;
  for (const Addresses &Phase : getPhases(R, 16)) {
    // Of several writes to one address only one is performed.
    Addresses Waiting =
        R.Kind == AccessKind::Store ? getUnits(Phase, 1, 1) : Phase;
    Cost.Transactions +=
        Words * countCC12Passes(Waiting, R.Kind == AccessKind::Load);
    Cost.Ideal += Words;
  }
  return Cost;
}

static RequestCost serveCC20Global(const WarpRequest &R) {
  return serveSegments(R, lanesIn128Bytes(R), 128);
}

static RequestCost serveCC20Shared(const WarpRequest &R) {
  RequestCost Cost = serveBanks(R, lanesIn128Bytes(R));
  if (R.Bytes == 16) {
    // Each quarter of the warp takes one pass more.
    Cost.Transactions += Cost.Ideal;
    Cost.Ideal *= 2;
  }
  return Cost;
}

static RequestCost serveAmdGlobal(const WarpRequest &R) {
  return serveSegments(R, 64, 64);
}

static RequestCost serveAmdShared(const WarpRequest &R) {
  WarpRequest InPhaseOrder = R;
  // The phases of ds_read_b128 are lanes 0-3 and 20-23, 4-7 and 16-19, ...
  if (R.Kind == AccessKind::Load && R.Bytes == 16)
    for (unsigned Lane : seq<unsigned>(R.Lanes.size())) {
      unsigned First = (Lane & 32) + Lane % 32 / 8 * 4 + Lane % 4;
      InPhaseOrder.Lanes[Lane] = R.Lanes[Lane % 8 < 4 ? First : First ^ 20];
    }
  return serveBanks(InPhaseOrder, lanesIn128Bytes(R));
}

/// RDNA 4 serves consecutive lanes together, whatever their width.
static RequestCost serveRdna4Shared(const WarpRequest &R) {
  return serveBanks(R, lanesIn128Bytes(R));
}

/// CDNA 4 reads from 64 banks at once, and writes to 32.
static RequestCost serveCdna4Shared(const WarpRequest &R) {
  if (R.Kind != AccessKind::Load)
    return serveAmdShared(R);
  WarpRequest InPhaseOrder = R;
  // The first phase of ds_read_b128 is lanes 0-3, 12-15 and 20-27.
  static constexpr unsigned FirstLanes[] = {0, 12, 20, 24, 4, 8, 16, 28};
  if (R.Bytes == 16)
    for (unsigned Lane : seq<unsigned>(R.Lanes.size()))
      InPhaseOrder.Lanes[Lane] =
          R.Lanes[(Lane & 32) + FirstLanes[Lane % 32 / 4] + Lane % 4];
  return serveBanks(InPhaseOrder, 2 * lanesIn128Bytes(R), /*Banks=*/64);
}

static constexpr MemoryModel Models[] = {
    // NVIDIA, compute capability 7.0 and later.
    {"nvidia",
     32,
     {"sector", 32, 0, serveNvidiaGlobal},
     {"wavefront", WordBytes, 32, serveNvidiaShared}},
    // NVIDIA, compute capability 1.2 and 1.3.
    {"cc1.2",
     32,
     {"transaction", 32, 0, serveCC12Global},
     {"transaction", WordBytes, 16, serveCC12Shared}},
    // NVIDIA, compute capability 2.0 and 2.1.
    {"cc2.0",
     32,
     {"transaction", 128, 0, serveCC20Global},
     {"transaction", WordBytes, 32, serveCC20Shared}},
    // AMD GCN and CDNA with 32 banks, waves of 64 lanes.
    {"amd",
     64,
     {"segment", 64, 0, serveAmdGlobal, WordBytes},
     {"bank cycle", WordBytes, 32, serveAmdShared}},
    // AMD CDNA 4: gfx950.
    {"cdna4",
     64,
     {"segment", 64, 0, serveAmdGlobal, WordBytes},
     {"bank cycle", WordBytes, 64, serveCdna4Shared}},
    // AMD RDNA 3, waves of 32 lanes: gfx11.
    {"rdna3",
     32,
     {"segment", 64, 0, serveAmdGlobal, WordBytes},
     {"bank cycle", WordBytes, 32, serveAmdShared}},
    // AMD RDNA 4, waves of 32 lanes: gfx120.
    {"rdna4",
     32,
     {"segment", 64, 0, serveAmdGlobal, WordBytes},
     {"bank cycle", WordBytes, 32, serveRdna4Shared}},
};

ArrayRef<MemoryModel> convergent_unroll::getMemoryModels() { return Models; }

const MemoryModel *convergent_unroll::findMemoryModel(StringRef Name) {
  for (const MemoryModel &Model : Models)
    if (Model.Name == Name)
      return &Model;
  return nullptr;
}

const MemoryModel &convergent_unroll::getDefaultMemoryModel(const Module &M) {
  return *findMemoryModel(Triple(M.getTargetTriple()).isAMDGPU() ? "amd"
                                                                 : "nvidia");
}

ModelChoice convergent_unroll::chooseMemoryModel(const Function &Kernel,
                                                 const Target &T) {
  const StringRef Arch = Kernel.getFnAttribute("target-cpu").getValueAsString();
  if (!Arch.starts_with("gfx"))
    return {&getDefaultMemoryModel(*Kernel.getParent()), true};
  if (Arch.starts_with("gfx95"))
    return {findMemoryModel("cdna4"), true};
  if (T.getWarpSize() != 32U)
    return {findMemoryModel("amd"), !Arch.starts_with("gfx1")};
  if (Arch.starts_with("gfx12"))
    return {findMemoryModel("rdna4"), !Arch.starts_with("gfx125")};
  return {findMemoryModel("rdna3"), Arch.starts_with("gfx11")};
}
