//===- RequestPrices.cpp - Remembers what requests cost -------------------===//

#include "RequestPrices.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace convergent_unroll;

WarpRequest RequestPrices::Pattern::getRequest(unsigned Offset) const {
  WarpRequest Shifted = Request;
  for (std::optional<uint64_t> &Address : Shifted.Lanes)
    if (Address)
      *Address += Offset % MemoryModel::Period;
  return Shifted;
}

RequestPrices::Price RequestPrices::Pattern::getPrice(unsigned Offset) {
  Price &Known = Prices[Offset % MemoryModel::Period];
  if (Known.Transactions == 0) {
    RequestCost Cost = Space->Serve(getRequest(Offset));
    Known.Transactions = Cost.Transactions;
    Known.Ideal = Cost.Ideal;
  }
  return Known;
}

RequestPrices::Pattern &RequestPrices::getPattern(const AccessSite &Site,
                                                  unsigned Bytes,
                                                  const WarpValue &Address,
                                                  LaneMask Active,
                                                  int64_t Lowest) {
  auto Distance = [&](unsigned Lane) {
    return static_cast<uint64_t>(Address[Lane].Known) - Lowest;
  };
  SmallVector<uint64_t, 68> Key = {to_underlying(Site.Space),
                                   to_underlying(Site.Kind), Bytes, Active};
  for (LaneMask Rest = Active; Rest != 0; Rest &= Rest - 1)
    Key.push_back(Distance(countr_zero(Rest)));
  Pattern &P = Patterns[xxh3_64bits(ArrayRef(
      reinterpret_cast<const uint8_t *>(Key.data()), Key.size_in_bytes()))];
  if (P.Space)
    return P;
  P.Space = &Model.get(Site.Space);
  P.Request = {Site.Kind, Bytes, LaneOffsets(Model.WarpSize)};
  for (unsigned Lane = 0; Lane != Model.WarpSize; ++Lane)
    if (hasLane(Active, Lane))
      P.Request.Lanes[Lane] = Distance(Lane);
  return P;
}
