//===- Expectation.cpp - What a kernel's launches are like ----------------===//

#include "ConvergentUnroll/Tuning/Expectation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr StringLiteral Axes = "xyz";

std::string LaunchFact::getSubject() const {
  if (Of != Argument)
    return (Of == Block ? "block." : "grid.") + Axes.substr(Index, 1).str();
  return "arg" + utostr(Index) + (Offset ? "@" + utostr(*Offset) : "");
}

std::string LaunchFact::str() const {
  return getSubject() + (IsMultiple ? "%" : "=") +
         (IsNegative ? itostr(int64_t(Number)) : utostr(Number));
}

std::string convergent_unroll::formatFacts(ArrayRef<LaunchFact> Facts) {
  return join(map_range(Facts, std::mem_fn(&LaunchFact::str)), ",");
}

std::string Expectation::str() const {
  return Kernel + "(" + formatFacts(Facts) + ")";
}

static bool parseSubject(StringRef Text, LaunchFact &Fact) {
  if (Text.consume_front("arg"))
    return !Text.consumeInteger(10, Fact.Index) &&
           (Text.empty() || (Text.consume_front("@") &&
                             to_integer(Text, Fact.Offset.emplace(), 10)));
  auto [Name, Axis] = Text.split('.');
  Fact.Of = Name == "block" ? LaunchFact::Block : LaunchFact::Grid;
  Fact.Index = Axes.find(Axis);
  return (Name == "block" || Name == "grid") && Axis.size() == 1 &&
         Axes.contains(Axis);
}

static Expected<LaunchFact> parseFact(StringRef Text) {
  auto Reject = [&](const Twine &Why) {
    return createStringError("the fact '" + Text + "' " + Why);
  };
  LaunchFact Fact;
  size_t Sign = Text.find_first_of("=%");
  if (Sign == StringRef::npos)
    return Reject("has neither =VALUE nor %DIVISOR");
  if (!parseSubject(Text.take_front(Sign).rtrim(), Fact))
    return Reject(
        "is not about argN, argN@OFFSET, block.x, grid.y or the like");

  Fact.IsMultiple = Text[Sign] == '%';
  StringRef Digits = Text.drop_front(Sign + 1).ltrim();
  bool HasMinus = Digits.consume_front("-");
  unsigned Radix = Digits.consume_front_insensitive("0x") ? 16 : 10;
  if (!to_integer(Digits, Fact.Number, Radix) ||
      (HasMinus && Fact.Number > uint64_t(1) << 63))
    return Reject("does not end in an integer of at most 64 bits");
  if ((Fact.IsMultiple || Fact.Of != LaunchFact::Argument) &&
      (HasMinus || Fact.Number == 0))
    return Reject("needs a positive number");
  Fact.IsNegative = HasMinus && Fact.Number != 0;
  Fact.Number = HasMinus ? -Fact.Number : Fact.Number;
  return Fact;
}

Expected<LaunchFacts> convergent_unroll::parseFacts(StringRef List) {
  LaunchFacts Facts;
  for (StringRef Item : split(List, ',')) {
    Expected<LaunchFact> Fact = parseFact(Item.trim());
    if (!Fact)
      return Fact.takeError();
    if (any_of(Facts, [&](const LaunchFact &Earlier) {
          return Earlier.getSubject() == Fact->getSubject();
        }))
      return createStringError("the fact '" + Item.trim() +
                               "' is the second about " + Fact->getSubject());
    Facts.push_back(*Fact);
  }
  return Facts;
}

Expected<Expectation> Expectation::parse(StringRef Text) {
  auto [Name, List] = Text.trim().rsplit('(');
  if (Name.trim().empty() || !List.consume_back(")") || List.trim().empty())
    return createStringError("'" + Text + "' is not KERNEL(FACT,...)");
  Expected<LaunchFacts> Facts = parseFacts(List);
  if (!Facts)
    return Facts.takeError();
  return Expectation{Name.trim().str(), {Facts->begin(), Facts->end()}};
}
