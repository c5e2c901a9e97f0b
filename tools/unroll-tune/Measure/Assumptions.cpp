//===- Assumptions.cpp - What may be assumed of launches ------------------===//

#include "Assumptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// The widest access has 16 bytes, and a larger divisor holds for fewer inputs.
static constexpr uint64_t LargestDivisor = 16;
/// Every pointer to a float has this alignment already.
static constexpr uint64_t UsualAlignment = 4;
static constexpr unsigned Dimensions = 3;
/// No fact is about the grid's depth, so that a miss can be.
static constexpr unsigned MissDimension = 2;
static constexpr uint64_t MissDepth = 65521;

static LaunchFact getDivisor(LaunchFact Subject, LaunchValues::Number Seen) {
  Subject.IsMultiple = true;
  Subject.Number = uint64_t(1) << countr_zero(Seen.First | Seen.ChangedBits |
                                              LargestDivisor);
  return Subject;
}

static LaunchFact getValue(LaunchFact Subject, uint64_t Value, unsigned Bytes) {
  const int64_t Signed = SignExtend64(Value, 8 * Bytes);
  Subject.Number = Signed;
  Subject.IsNegative = Signed < 0;
  return Subject;
}

HeldFacts HeldFacts::find(const PreparedKernel &K, const LaunchValues &Values) {
  HeldFacts Held;
  for (const Parameter &P : K.Parameters) {
    const auto Seen =
        Values.getArgument(P.Index, P.Offset.value_or(0), P.Bytes);
    if (!Seen)
      continue;
    const LaunchFact Subject = {LaunchFact::Argument, P.Index, P.Offset};
    const LaunchFact Divisor = getDivisor(Subject, *Seen);
    // A single byte is a flag or a kind, of which only the value says anything.
    const bool Divides =
        P.Bytes > 1 && Divisor.Number > (P.IsPointer ? UsualAlignment : 1);
    if (Divides)
      Held.Lasting.push_back(Divisor);
    if (!P.IsPointer && !Seen->ChangedBits)
      Held.Exact.push_back(getValue(Subject, Seen->First, P.Bytes));
    else if (Divides)
      Held.Exact.push_back(Divisor);
  }
  for (unsigned Axis = 0; Axis < Dimensions; ++Axis) {
    const auto Seen = Values.getSize(Dimensions + Axis);
    if (!Seen)
      continue;
    const LaunchFact Subject = {LaunchFact::Block, Axis, std::nullopt};
    const LaunchFact Fact = Seen->ChangedBits
                                ? getDivisor(Subject, *Seen)
                                : getValue(Subject, Seen->First, 8);
    if (Fact.IsMultiple && Fact.Number == 1)
      continue;
    Held.Lasting.push_back(Fact);
    Held.Exact.push_back(Fact);
  }
  for (unsigned Axis = 0; Axis < MissDimension; ++Axis)
    if (const auto Seen = Values.getSize(Axis); Seen && !Seen->ChangedBits)
      Held.Exact.push_back(
          getValue({LaunchFact::Grid, Axis, std::nullopt}, Seen->First, 8));
  return Held;
}

bool tune::isExact(const LaunchFact &Fact) {
  return !Fact.IsMultiple && Fact.Of != LaunchFact::Block;
}

LaunchFacts tune::makeMiss(LaunchFacts Facts) {
  Facts.push_back(
      getValue({LaunchFact::Grid, MissDimension, std::nullopt}, MissDepth, 8));
  return Facts;
}

static std::string describeFact(const PreparedKernel &K,
                                const LaunchFact &Fact) {
  std::string Name = Fact.getSubject();
  if (Fact.Of != LaunchFact::Argument)
    Name.insert(Name.find('.'), "Dim");
  else
    for (const Parameter &P : K.Parameters)
      if (P.Index == Fact.Index && P.Offset == Fact.Offset)
        Name = P.Name;
  const std::string Number = itostr(int64_t(Fact.Number));
  return Fact.IsMultiple ? Name + " % " + Number + " == 0"
                         : Name + " == " + Number;
}

std::string tune::describeFacts(const PreparedKernel &K,
                                ArrayRef<LaunchFact> Facts) {
  std::vector<std::string> Parts;
  for (const LaunchFact &Fact : Facts)
    Parts.push_back(describeFact(K, Fact));
  return join(Parts, ", ");
}
