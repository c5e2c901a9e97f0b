//===- Spread.cpp - How far atomics move a result -------------------------===//

#include "Spread.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// The runs lie on both sides of the first, so two of them can be twice as far
/// apart as the farthest is from it.
static constexpr double Sides = 2;

Error Spread::keep(size_t Index, const Region &Result) {
  Buffer &First = Samples[Index].First;
  TRY(Buffer::allocateApart(Result.Bytes).moveInto(First));
  return toError(cuMemcpyDtoD(First->Start, Result.Start, Result.Bytes));
}

Error Spread::widen(size_t Index, const Region &Result) {
  IsWide = true;
  const auto Found = Samples.find(Index);
  IsBounded &= Found != Samples.end();
  if (!IsBounded)
    return Error::success();
  auto &[First, Farthest] = Found->second;
  Distance Now;
  TRY(Bench.compare(Result, *First, NumberBytes).moveInto(Now));
  Farthest = {std::max(Farthest.Absolute, Now.Absolute),
              std::max(Farthest.Relative, Now.Relative)};
  IsBounded = std::isfinite(Farthest.Absolute);
  return Error::success();
}

Expected<bool> Spread::holds(size_t Index, const Region &Result) {
  const auto Found = Samples.find(Index);
  if (Found == Samples.end())
    return false;
  const auto &[First, Farthest] = Found->second;
  Distance Now;
  TRY(Bench.compare(Result, *First, NumberBytes).moveInto(Now));
  return Farthest.Absolute > 0 && Now.Absolute <= Sides * Farthest.Absolute &&
         Now.Relative <= Sides * Farthest.Relative;
}
