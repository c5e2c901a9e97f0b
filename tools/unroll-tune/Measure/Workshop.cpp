//===- Workshop.cpp - Where new code comes from ---------------------------===//

#include "Workshop.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

void Workshop::add(Contest &C, ArrayRef<Recipe> Wanted) {
  std::vector<Recipe> Missing;
  for (const Recipe &R : Wanted)
    if (!C.findCandidate(R) && !is_contained(C.LeftOut, R) &&
        !is_contained(Missing, R))
      Missing.push_back(R);
  for (const Candidate &New : Clang->compileMore(C.Kernel, Missing))
    C.add(C.Kernel.Candidates.emplace_back(New));
  for (const Recipe &R : Missing)
    if (!C.findCandidate(R))
      C.LeftOut.push_back(R);
  Ptxas.assemble(C);
}
