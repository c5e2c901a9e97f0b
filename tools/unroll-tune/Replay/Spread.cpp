//===- Spread.cpp - How far atomics move a result -------------------------===//

#include "Spread.h"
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
  const auto Found = Samples.find(Index);
  IsBounded &= Found != Samples.end();
  if (!IsBounded)
    return Error::success();
  Sample &S = Found->second;
  Distance FromFirst;
  TRY(Bench.compare(Result, *S.First, NumberBytes).moveInto(FromFirst));
  IsBounded = std::isfinite(FromFirst.Absolute);
  if (!IsBounded)
    return Error::success();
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

Expected<bool> Spread::holds(size_t Index, const Region &Result) {
  const auto Found = Samples.find(Index);
  if (Found == Samples.end())
    return false;
  const Sample &S = Found->second;
  Distance Now;
  TRY(Bench.compare(Result, *S.First, NumberBytes).moveInto(Now));
  return S.Widest.Absolute > 0 && Now.Absolute <= S.Widest.Absolute &&
         Now.Relative <= S.Widest.Relative;
}
