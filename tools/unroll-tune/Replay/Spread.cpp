//===- Spread.cpp - How far atomics move a result -------------------------===//

#include "Spread.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

Error Spread::keep(size_t Index, const Region &Result) {
  return Buffer::copy(Result, /*IsApart=*/true).moveInto(Samples[Index].First);
}

Error Spread::widen(size_t Index, const Region &Result) {
  IsWide = true;
  Distance FromFirst;
  TRY(measure(Index, Result).moveInto(FromFirst));
  IsBounded &= std::isfinite(FromFirst.Absolute);
  if (!IsBounded)
    return Error::success();
  Sample &S = Samples.at(Index);
  if (!S.Lowest->Bytes)
    for (Buffer *Bound : {&S.Lowest, &S.Highest})
      TRY(Buffer::copy(*S.First, /*IsApart=*/true).moveInto(*Bound));
  TRY(Bench.enclose(Result, *S.Lowest, *S.Highest, NumberBytes));
  return Bench.compare(*S.Lowest, *S.Highest, NumberBytes).moveInto(S.Widest);
}

Expected<Distance> Spread::measure(size_t Index, const Region &Result) {
  const auto Found = Samples.find(Index);
  if (Found == Samples.end())
    return Distance{INFINITY, INFINITY};
  return Bench.compare(Result, *Found->second.First, NumberBytes);
}

bool Spread::covers(const std::map<size_t, Distance> &Distances,
                    double Factor) const {
  return IsBounded && all_of(Distances, [&](const auto &Entry) {
           const auto Found = Samples.find(Entry.first);
           const Distance Widest =
               Found == Samples.end() ? Distance() : Found->second.Widest;
           return Widest.Absolute > 0 &&
                  Entry.second.Absolute <= Factor * Widest.Absolute &&
                  Entry.second.Relative <= Factor * Widest.Relative;
         });
}
