//===- RequestPrices.h - Remembers what requests cost -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_REQUESTPRICES_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_REQUESTPRICES_H

#include "AccessSites.h"
#include "WarpValues.h"
#include <unordered_map>

namespace convergent_unroll {

/// Prices requests by a model. Warps, iterations and copies mostly repeat a few
/// patterns at different offsets, so each is priced once.
class RequestPrices {
public:
  struct Price {
    std::uint16_t Transactions = 0;
    std::uint16_t Ideal = 0;
  };
  /// The lanes' distances from the lowest address, and what is known so far of
  /// their price at each offset.
  struct Pattern {
    WarpRequest Request;
    const SpaceModel *Space = nullptr;
    std::array<Price, MemoryModel::Period> Prices;

    WarpRequest getRequest(unsigned Offset) const;
    Price getPrice(unsigned Offset);
  };

  explicit RequestPrices(const MemoryModel &Model) : Model(Model) {}

  Pattern &getPattern(const AccessSite &Site, unsigned Bytes,
                      const WarpValue &Address, LaneMask Active,
                      std::int64_t Lowest);

  const MemoryModel &Model;

private:
  std::unordered_map<std::uint64_t, Pattern> Patterns;
};

} // namespace convergent_unroll

#endif
