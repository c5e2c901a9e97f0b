//===- LoopAdvice.cpp - Which loops to unroll, and by how much ------------===//
//
// The report has no model of its own for this. It repeats what the automatic
// mode would choose, or else what unroll-tune has measured.
//
//===----------------------------------------------------------------------===//

#include "Advice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static std::string getPragma(const LoopChoice &Choice) {
  // No pragma turns batching off.
  if (!Choice.BatchLoads)
    return "";
  if (!Choice.Count)
    return "#pragma clang loop unroll(full)";
  return "#pragma unroll " + utostr(Choice.Count);
}

static const LoopRow *findLoop(const Kernel &K, StringRef Key) {
  const auto Found = find_if(K.Loops, [&](const LoopRow &Loop) {
    return is_contained(Loop.Keys, Key);
  });
  return Found == K.Loops.end() ? nullptr : &*Found;
}

bool report::hasLoopWithoutPragma(const Kernel &K) {
  return any_of(K.Loops, [](const LoopRow &Loop) {
    return Loop.Requested.empty() && Loop.Applied.Form != "complete" &&
           Loop.Applied.Form != "removed";
  });
}

static void adviseOnChoice(const Record &Chosen, Kernel &K) {
  const std::string Key = Chosen.get("Key");
  const LoopRow *Loop = findLoop(K, Key);
  const std::optional<LoopChoice> Choice = parseChoice(Chosen.get("Choice"));
  // Advice on a stack array says the same as the model, and names the array.
  const auto IsAboutLoop = [&](const Suggestion &S) {
    return !S.Pragma.empty() && is_contained(S.Keys, Key);
  };
  if (!Loop || !Choice || !Loop->Requested.empty() ||
      any_of(K.Suggestions, IsAboutLoop))
    return;
  Suggestion &S = K.Suggestions.emplace_back();
  S.Kind = SuggestionKind::Unroll;
  S.Where = Loop->Where;
  S.Keys = {Key};
  S.Reason = Chosen.get("Reason");
  S.Weight = Chosen.getNumber("Count").value_or(1);
  S.Pragma = getPragma(*Choice);
  S.Flag = getOverride(K, S.Where, formatChoice(*Choice));
  S.Change = "add " + S.Flag;
  if (!S.Pragma.empty())
    S.Change = "put '" + S.Pragma + "' before the loop, or " + S.Change;
}

void report::adviseOnUnrolling(const Records &Choices,
                               MutableArrayRef<Kernel> Kernels) {
  StringMap<Kernel *> BySymbol;
  for (Kernel &K : Kernels)
    BySymbol[K.Instances.front().Symbol] = &K;
  for (const std::vector<Record> &Here : make_second_range(Choices))
    for (const Record &R : Here) {
      if (R.Name != "Chosen")
        continue;
      // A choice made before inlining holds for every kernel that has the loop.
      if (Kernel *K = BySymbol.lookup(R.Function))
        adviseOnChoice(R, *K);
      else
        for (Kernel &Caller : Kernels)
          adviseOnChoice(R, Caller);
    }
}

std::string report::describeTimes(const Measurement &Times) {
  return formatv(
      "measured{0}{1}: {2:F0} us by default, {3:F0} us tuned ({4:F2}x)",
      Times.Card.empty() ? "" : " on ", Times.Card, Times.DefaultMicroseconds,
      Times.ChosenMicroseconds,
      Times.DefaultMicroseconds / Times.ChosenMicroseconds);
}

/// The entry that the plugin would use for \p Name in a compile of \p K.
template <typename EntryType>
static const EntryType *findEntry(const std::vector<EntryType> &Entries,
                                  StringRef Name, const Kernel &K) {
  const EntryType *Best = nullptr;
  unsigned MostShared = 0;
  for (const EntryType &Entry : Entries) {
    if (Entry.Name != Name || !isSameArch(Entry.Arch, K.Arch))
      continue;
    if (const unsigned Shared = countSharedComponents(Entry.File, K.Input);
        Shared > MostShared)
      std::tie(Best, MostShared) = std::pair(&Entry, Shared);
  }
  return Best;
}

static std::optional<Measurement> readTimes(const TuningFile::Entry &Entry) {
  const json::Object *Found = Entry.Measured.getObject("measurements");
  if (!Found)
    return std::nullopt;
  const json::Object &Fields = *Found;
  const std::optional<double> Default = Fields.getNumber("default_us");
  const std::optional<double> Chosen = Fields.getNumber("chosen_us");
  if (Default <= 0 || Chosen <= 0)
    return std::nullopt;
  return Measurement{Fields.getString("card").value_or("").str(), *Default,
                     *Chosen};
}

void report::adviseFromTuning(const Tuning &Tuned, Kernel &K) {
  Instance &I = K.Instances.front();
  const auto *Entry = findEntry(Tuned.Contents.Kernels, I.Symbol, K);
  if (Entry)
    I.Measured = readTimes(*Entry);

  Suggestion Template;
  Template.Kind = SuggestionKind::Tuned;
  Template.Flag = getPluginFlag(K, "tuning=" + Tuned.Path);
  Template.Measured = I.Measured;
  if (I.Measured)
    Template.Weight =
        I.Measured->DefaultMicroseconds - I.Measured->ChosenMicroseconds;
  const std::string Times = I.Measured ? "; " + describeTimes(*I.Measured) : "";
  const unsigned Cap = Entry ? Entry->MaxRegisters : 0;

  std::vector<Suggestion> Measured;
  for (const TuningFile::LoopEntry &Loop : Tuned.Contents.Loops) {
    const LoopRow *Row = findLoop(K, Loop.Name);
    if (!Row || findEntry(Tuned.Contents.Loops, Loop.Name, K) != &Loop)
      continue;
    Suggestion &S = Measured.emplace_back(Template);
    S.Where = Row->Where;
    S.Keys = {Loop.Name};
    S.Reason = "unroll-tune chose " + formatChoice(Loop.Choice) +
               " for this loop" + Times;
    // The time was measured with the cap, which a pragma does not bring.
    S.Pragma = Cap ? "" : getPragma(Loop.Choice);
    S.Change = "add " + S.Flag;
    if (!S.Pragma.empty())
      S.Change += ", or put '" + S.Pragma + "' before the loop";
  }
  if (Cap && Measured.empty()) {
    Suggestion &S = Measured.emplace_back(Template);
    S.Where = K.Where;
    S.Reason =
        formatv("unroll-tune chose at most {0} registers{1}", Cap, Times);
    S.Change = "add " + S.Flag;
  }

  // The tuner has tried what the model suggests, even where it chose nothing.
  if (I.Measured || !Measured.empty())
    erase_if(K.Suggestions, [](const Suggestion &S) {
      return S.Kind == SuggestionKind::Unroll;
    });
  if (!Tuned.IsApplied)
    append_range(K.Suggestions, Measured);
}
