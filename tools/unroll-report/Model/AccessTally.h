//===- AccessTally.h - Sums up the requests of one access -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_ACCESSTALLY_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_ACCESSTALLY_H

#include "RequestPrices.h"
#include "WarpWalk.h"

namespace convergent_unroll {

/// Prices each execution of an access and keeps the worst, or else the reason
/// why one of them has no price.
class AccessTally {
public:
  AccessTally(const AccessSite &Site, RequestPrices &Prices);

  void add(const WarpValue &Address, const Reach &R);

  bool wasReached() const { return Worst != nullptr || Obstacle.Varies; }
  /// Whether a known block index would give a better answer.
  bool needsBlockIndex() const;
  LaneAccess finish(const Target &T) const;

private:
  void addRequest(RequestPrices::Pattern &P, unsigned Start, unsigned Step,
                  Origin From);
  void keep(RequestPrices::Pattern &P, unsigned Start);

  const AccessSite *Site;
  RequestPrices *Prices;
  unsigned Bytes;
  RequestPrices::Pattern *Worst = nullptr;
  unsigned WorstStart = 0;
  unsigned Fewest = ~0U;
  /// What keeps the lanes' distances, or else their alignment, from being
  /// known.
  Origin Obstacle;
  Origin Guard;
  /// A stride that is taken to keep the lanes' rows apart.
  Origin Pitch;
  /// A common offset that is taken to be a multiple of AssumedAlignment.
  Origin Offset;
  unsigned AssumedAlignment = 0;
};

} // namespace convergent_unroll

#endif
