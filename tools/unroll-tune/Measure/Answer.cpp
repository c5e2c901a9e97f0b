//===- Answer.cpp - From measurements to choices --------------------------===//

#include "Answer.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

const Candidate &Decision::getSetting() const {
  // Stock clang comes first among the candidates that give the same code.
  return Code == &Of->getDefault() ? Of->Kernel.getDefault() : Code->Setting;
}

double Decision::getTime() const {
  return Of->total(Code ? *Code : Of->Own).value_or(0);
}

double Decision::getSaving() const {
  return Of->total(Of->Own).value_or(0) - getTime();
}

static const Trial *findWinner(const Contest &C) {
  const auto GetCost = [&](const Trial &T) {
    return *C.total(T) * getHandicap(T.Setting);
  };
  const Trial *Best = nullptr;
  for (const Trial *T : *C.Finalists)
    if (C.beatsProgram(*T) && (!Best || GetCost(*T) < GetCost(*Best)))
      Best = T;
  return Best;
}

std::vector<Decision> tune::decide(ArrayRef<const Contest *> Contests) {
  std::vector<Decision> Decisions;
  for (const Contest *C : Contests)
    if (C->isMeasured())
      Decisions.push_back({C, findWinner(*C)});
  stable_sort(Decisions, [](const Decision &A, const Decision &B) {
    return A.getSaving() > B.getSaving();
  });
  return Decisions;
}
