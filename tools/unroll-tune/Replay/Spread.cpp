//===- Spread.cpp - How far atomics move a result -------------------------===//

#include "Spread.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static Error copyApart(const Region &From, Buffer &To) {
  TRY(Buffer::allocateApart(From.Bytes).moveInto(To));
  return toError(cuMemcpyDtoD(To->Start, From.Start, From.Bytes));
}

Error Spread::keep(size_t Index, const Region &Result) {
  return copyApart(Result, Samples[Index].First);
}

Error Spread::widen(size_t Index, const Region &Result) {
  IsWide = true;
  Distance FromFirst;
  TRY(measure(Index, Result).moveInto(FromFirst));
  IsBounded &= std::isfinite(FromFirst.Absolute);
  if (!IsBounded)
    return Error::success();
  Sample &S = Samples.at(Index);
  // A buffer is longer than what it holds.
  const auto Trim = [&](const Buffer &B) {
    return Region{B->Start, Result.Bytes};
  };
  if (!S.Lowest->Bytes) {
    TRY(copyApart(Trim(S.First), S.Lowest));
    TRY(copyApart(Trim(S.First), S.Highest));
  }
  TRY(Bench.enclose(Result, *S.Lowest, *S.Highest, NumberBytes));
  return Bench.compare(Trim(S.Lowest), *S.Highest, NumberBytes)
      .moveInto(S.Widest);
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
