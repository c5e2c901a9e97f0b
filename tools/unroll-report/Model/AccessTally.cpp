//===- AccessTally.cpp - Sums up the requests of one access ---------------===//

#include "AccessTally.h"
#include "ConvergentUnroll/Target/LoadedCoordinate.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr unsigned MaxRequestBytes = 16;
/// A warp that spans more rows of a matrix than this has no estimate.
static constexpr unsigned MaxRows = 8;

AccessTally::AccessTally(const AccessSite &Site, RequestPrices &Prices)
    : Site(&Site), Prices(&Prices),
      Bytes(MinAlign(Site.Size, MaxRequestBytes)) {
  if (Site.Alignment.value() < Prices.Model.get(Site.Space).EnoughAlignment)
    Bytes = MinAlign(Bytes, Site.Alignment.value());
  // Three words are padded to four, unless the hardware moves any three.
  else if (Site.Size == 12)
    Bytes = Site.Alignment < MaxRequestBytes ? 12 : MaxRequestBytes;
}

void AccessTally::keep(RequestPrices::Pattern &P, unsigned Start) {
  RequestPrices::Price New = P.getPrice(Start);
  RequestPrices::Price Old =
      Worst ? Worst->getPrice(WorstStart) : RequestPrices::Price();
  if (std::tie(New.Transactions, Old.Ideal) >
      std::tie(Old.Transactions, New.Ideal))
    std::tie(Worst, WorstStart) = std::pair(&P, Start);
  Fewest = std::min<unsigned>(Fewest, New.Transactions);
}

/// The request lies at \p Start, or any multiple of \p Step further on.
void AccessTally::addRequest(RequestPrices::Pattern &P, unsigned Start,
                             unsigned Step, Origin From) {
  keep(P, Start);
  unsigned Aligned = P.getPrice(Start).Transactions;
  for (unsigned By = Step; By < MemoryModel::Period; By += Step) {
    if (P.getPrice(Start + By).Transactions == Aligned)
      continue;
    if (From.What == Origin::Data) {
      Obstacle = std::max(Obstacle, From);
    } else if (From.What == Origin::Position) {
      keep(P, Start + By);
    } else {
      Offset = std::max(Offset, From);
      AssumedAlignment = std::max(AssumedAlignment, 2U << countr_zero(By));
    }
  }
}

/// Where the lanes lie in a few rows of a matrix whose pitch is an argument,
/// picks a pitch that keeps the rows apart.
static std::optional<WarpValue> spreadRows(WarpValue Address) {
  if (!Address.From.IsStride || Address.From.What != Origin::Argument)
    return std::nullopt;
  constexpr int64_t Pitch = 1 << 20;
  SmallVector<uint64_t, MaxRows> Rows;
  unsigned Zeros = Address[0].Zeros;
  for (const LaneValue &Lane : Address.Lanes) {
    if (!is_contained(Rows, Lane.Fingerprint))
      Rows.push_back(Lane.Fingerprint);
    Zeros = std::min(Zeros, Lane.Zeros);
  }
  if (Rows.size() > MaxRows)
    return std::nullopt;
  for (LaneValue &Lane : Address.Lanes) {
    int64_t Row = find(Rows, Lane.Fingerprint) - Rows.begin();
    Lane = LaneValue{Lane.Known, Rows.front(), Zeros} + LaneValue{Row * Pitch};
  }
  Address.From.Varies = Address.From.IsStride = false;
  return Address;
}

void AccessTally::add(const WarpValue &Address, const Reach &R) {
  if (Obstacle.Varies)
    return;
  LaneValue Lowest = Address[countr_zero(R.Lanes)];
  for (LaneMask Rest = R.Lanes; Rest != 0; Rest &= Rest - 1) {
    LaneValue Lane = Address[countr_zero(Rest)];
    Lowest.Known = std::min(Lowest.Known, Lane.Known);
    if (Lane.Fingerprint == Lowest.Fingerprint)
      continue;
    // Which banks the rows have depends on the pitch, however large it is.
    if (std::optional<WarpValue> Spread = spreadRows(Address);
        Spread && Site->Space != MemorySpace::Shared) {
      Pitch = Address.From;
      add(*Spread, R);
    } else {
      Obstacle = Address.From;
      Obstacle.Varies = true;
    }
    return;
  }
  Guard = std::max({Guard, Address.Guard, R.Doubt});

  // Whatever the unknown part is, the sum has the access's own alignment.
  unsigned Alignment = MinAlign(Site->Alignment.value(), Bytes);
  unsigned Start = Lowest.Known & (MemoryModel::Period - Alignment);
  unsigned Step = std::max(
      Alignment, 1U << std::min(Lowest.Zeros, Log2_32(MemoryModel::Period)));
  RequestPrices::Pattern &P =
      Prices->getPattern(*Site, Bytes, Address, R.Lanes, Lowest.Known);
  for (unsigned Piece = 0; Piece < Site->Size; Piece += Bytes)
    addRequest(P, Start + Piece, Step, Address.From);
}

bool AccessTally::needsBlockIndex() const {
  const Origin &Why = Obstacle.Varies ? Obstacle : Guard;
  return Why.Varies && Why.What == Origin::Position && !Why.IsStride;
}

static std::string describe(const Origin &From, const Target &T) {
  const auto *I = dyn_cast_if_present<Instruction>(From.Source);
  if (!I)
    return From.Source ? nameObject(From.Source) : "an undefined value";
  if (I->isTerminator())
    return "a loop's trip count";
  const auto *Call = dyn_cast<CallBase>(I);
  if (Call ? T.getCoordinate(*Call) : getLoadedCoordinate(*I))
    return From.What == Origin::Position ? "the block index" : "the grid size";
  if (auto Sites = getAccessSites(const_cast<Instruction &>(*I), T);
      !Sites.empty())
    return "data loaded from " +
           nameObject(findAccessedObject(*Sites.front().Pointer));
  if (Call && Call->getCalledFunction())
    return "the result of '" + demangle(Call->getCalledFunction()->getName()) +
           "'";
  if (Call && Call->isInlineAsm())
    return "the result of inline assembly";
  return std::string("the result of '") + I->getOpcodeName() + "'";
}

LaneAccess AccessTally::finish(const Target &T) const {
  LaneAccess Access;
  Access.Inst = Site->Inst;
  Access.Kind = Site->Kind;
  Access.Space =
      Site->Space == MemorySpace::Shared ? Site->Space : MemorySpace::Global;
  Access.Object = findAccessedObject(*Site->Pointer);
  Access.Bytes = Bytes;
  Access.Pieces = divideCeil(Site->Size, Bytes);

  if (Obstacle.Varies || Obstacle.Source) {
    bool IsStride = Obstacle.IsStride && Obstacle.What != Origin::Data;
    Access.WhyUnknown = IsStride ? "the stride" : "the address";
    Access.WhyUnknown += " depends on " + describe(Obstacle, T);
    if (Obstacle.What == Origin::ArrayBase)
      Access.WhyUnknown = "the lanes access different arrays";
    Access.DependsOn = Obstacle.Source;
    return Access;
  }
  if (!Worst) {
    Access.WhyUnknown = "no thread of this block shape reaches it in the "
                        "iterations that were evaluated";
    return Access;
  }
  WarpRequest Request = Worst->getRequest(WorstStart);
  Access.Cost = {Request, Worst->Space->Serve(Request), Fewest};
  if (Site->Space == MemorySpace::Generic)
    Access.Assumptions.emplace_back("the pointer leads to global memory");
  if (Pitch.Source)
    Access.Assumptions.push_back("the stride computed from " +
                                 describe(Pitch, T) + " keeps the rows apart");
  if (AssumedAlignment != 0)
    Access.Assumptions.push_back("the offset computed from " +
                                 describe(Offset, T) + " is a multiple of " +
                                 std::to_string(AssumedAlignment) + " bytes");
  if (Guard.Varies)
    Access.Assumptions.push_back("no lane is switched off by the test on " +
                                 describe(Guard, T));
  return Access;
}
