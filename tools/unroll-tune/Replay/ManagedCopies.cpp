//===- ManagedCopies.cpp - Stand-ins for managed memory -------------------===//

#include "ManagedCopies.h"
#include "Safety.h"
#include <map>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

Expected<std::vector<Buffer>> tune::redirectManagedPointers(Launch &L) {
  std::map<CUdeviceptr, Region> Reached;
  for (const CUdeviceptr Pointer : L.getPossiblePointers())
    if (const Region R =
            isManaged(Pointer) ? Region::around(Pointer) : Region();
        R.Bytes)
      Reached[R.Start] = R;

  // A pointer to the end of one allocation may also be the start of the next,
  // so allocations that touch stay side by side.
  std::vector<Region> Spans;
  for (const Region &R : make_second_range(Reached))
    if (!Spans.empty() && Spans.back().getEnd() == R.Start)
      Spans.back().Bytes += R.Bytes;
    else
      Spans.push_back(R);
  std::vector<Buffer> Copies;
  for (const Region &Span : Spans)
    TRY(Buffer::allocate(Span.Bytes).moveInto(Copies.emplace_back()));

  const auto Redirect = [&](CUdeviceptr Pointer) {
    for (const auto [Span, Copy] : zip(Spans, Copies))
      if (Span.contains(Pointer) ||
          (Pointer == Span.getEnd() && !Region::around(Pointer).Bytes))
        return Copy->Start + (Pointer - Span.Start);
    return Pointer;
  };
  for (const Region &R : make_second_range(Reached))
    TRY(cuMemcpyDtoD(Redirect(R.Start), R.Start, R.Bytes));
  L.changePossiblePointers(Redirect);
  return Copies;
}
