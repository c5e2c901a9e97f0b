// Structured bindings with as many names as these structures had in 0.1.

#include "ConvergentUnroll/Target/Operation.h"
#include "ConvergentUnroll/Transforms/Settings.h"

using namespace convergent_unroll;

int main() {
  UnrollRequest Request{UnrollRequest::Counted, 4};
  auto &[What, Count] = Request;
  Count = 5;
  const auto [Ties, Publishes, Result, Memory, Continues, NeedsWholeWarp,
              IsShuffle] = Operation{Scope::Warp};
  auto [Text, Name, Line, Ordinal, Copies, Matched] = Override{"k=2", "k"};
  const auto &[MaxSize, BatchLoads, Overrides, OptLevel] =
      Settings{7, true, {}};
  bool AllRight = Request.Count == 5 && Ties == Scope::Warp && !IsShuffle &&
                  Name == "k" && MaxSize == 7 && OptLevel == 3;
  return AllRight ? 0 : 1;
}
