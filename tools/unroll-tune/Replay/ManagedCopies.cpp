//===- ManagedCopies.cpp - Stand-ins for managed memory -------------------===//
//
// A pointer need not be inside the array that it is used for. It may mark the
// end, or come before the start so that an index can count from 1. So
// neighbouring allocations are copied as they lie, and a pointer near them
// moves with them.
//
//===----------------------------------------------------------------------===//

#include "ManagedCopies.h"
#include "Safety.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// \p Allocations, with those that lie close together joined.
static std::vector<Region> joinNeighbours(ArrayRef<Region> Allocations) {
  constexpr size_t WidestGap = 2 << 20;
  std::vector<Region> Spans;
  for (const Region &R : Allocations)
    if (!Spans.empty() && R.Start - Spans.back().getEnd() <= WidestGap)
      Spans.back().Bytes = R.getEnd() - Spans.back().Start;
    else
      Spans.push_back(R);
  return Spans;
}

/// The place among \p Spans of the one that \p Pointer is meant for, if any.
static std::optional<size_t> findSpan(ArrayRef<Region> Spans,
                                      CUdeviceptr Pointer) {
  if (Spans.empty() || (Region::around(Pointer).Bytes && !isManaged(Pointer)))
    return std::nullopt;
  const auto GetDistance = [&](const Region &Span) -> size_t {
    if (Pointer < Span.Start)
      return Span.Start - Pointer;
    return Span.contains(Pointer) ? 0 : Pointer - Span.getEnd();
  };
  const Region *Nearest =
      min_element(Spans, [&](const Region &A, const Region &B) {
        return GetDistance(A) < GetDistance(B);
      });
  if (GetDistance(*Nearest) > Nearest->Bytes)
    return std::nullopt;
  return Nearest - Spans.begin();
}

Expected<std::vector<Buffer>>
tune::redirectManagedPointers(Launch &L, const ProgramState &Program) {
  const std::vector<Region> Managed = Program.getManaged();
  const std::vector<Region> Spans = joinNeighbours(Managed);
  std::vector<Buffer> Copies(Spans.size());
  for (const CUdeviceptr Pointer : L.getPossiblePointers())
    if (const auto Index = findSpan(Spans, Pointer);
        Index && !Copies[*Index]->Bytes)
      TRY(Buffer::allocate(Spans[*Index].Bytes).moveInto(Copies[*Index]));

  const auto Redirect = [&](CUdeviceptr Pointer) {
    const auto Index = findSpan(Spans, Pointer);
    return Index && Copies[*Index]->Bytes
               ? Copies[*Index]->Start + (Pointer - Spans[*Index].Start)
               : Pointer;
  };
  for (const Region &R : Managed)
    if (const CUdeviceptr Copy = Redirect(R.Start); Copy != R.Start)
      TRY(cuMemcpyDtoD(Copy, R.Start, R.Bytes));
  L.changePossiblePointers(Redirect);
  erase_if(Copies, [](const Buffer &Copy) { return !Copy->Bytes; });
  return Copies;
}
