//===- LoopAdvice.cpp - Which loops to unroll, and by how much ------------===//
//
// The report repeats what the automatic mode would choose, for the loops that
// can use that many copies, or else what unroll-tune has measured.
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
  const unsigned Copies = Chosen.getNumber("Count").value_or(1);
  if (Loop->MostUsefulCopies && Copies > *Loop->MostUsefulCopies)
    return;
  Suggestion &S = K.Suggestions.emplace_back();
  S.Kind = SuggestionKind::Unroll;
  S.Where = Loop->Where;
  S.Keys = {Key};
  S.Reason = Chosen.get("Reason");
  S.Weight = Copies;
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

std::string report::describeTimes(const Measurements &Times) {
  return formatv(
      "measured{0}{1}: {2:F0} us by default, {3:F0} us tuned ({4:F2}x)",
      Times.Card.empty() ? "" : " on ", Times.Card, Times.DefaultMicroseconds,
      Times.ChosenMicroseconds,
      Times.DefaultMicroseconds / Times.ChosenMicroseconds);
}

/// The entry that the plugin would use for \p K, as far as the keys of its
/// loops tell.
static const TunedKernel *findEntry(const TuningFile &Tuning, const Kernel &K) {
  const TunedKernel *Best = nullptr;
  for (const TunedKernel &Entry : Tuning.Kernels) {
    const unsigned Shared = countSharedComponents(Entry.File, K.Input);
    const bool HasItsLoops = all_of(Entry.Loops, [&](const TunedLoop &Loop) {
      return !Loop.Choice || findLoop(K, Loop.Key);
    });
    if (Entry.Name == K.Instances.front().Symbol &&
        isSameArch(Entry.Arch, K.Arch) && HasItsLoops &&
        (Shared || Entry.hasChoices()) &&
        (!Best || Shared > countSharedComponents(Best->File, K.Input)))
      Best = &Entry;
  }
  return Best;
}

static std::map<std::string, LoopChoice> getChoices(const TuningFile &Tuning,
                                                    const TunedKernel *Entry,
                                                    const Kernel &K) {
  std::map<std::string, LoopChoice> Choices;
  for (const UnlistedLoop &Loop : Tuning.Loops)
    if (isSameArch(Loop.Arch, K.Arch) && findLoop(K, Loop.Key))
      Choices[Loop.Key] = Loop.Choice;
  if (Entry)
    for (const TunedLoop &Loop : Entry->Loops)
      if (Loop.Choice)
        Choices[Loop.Key] = *Loop.Choice;
  return Choices;
}

void report::adviseFromTuning(const Tuning &Tuned, Kernel &K) {
  Instance &I = K.Instances.front();
  const TunedKernel *Entry = findEntry(Tuned.Contents, K);
  if (Entry && Entry->Measured && Entry->Measured->DefaultMicroseconds > 0 &&
      Entry->Measured->ChosenMicroseconds > 0)
    I.Measured = Entry->Measured;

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
  for (const auto &[Key, Choice] : getChoices(Tuned.Contents, Entry, K)) {
    Suggestion &S = Measured.emplace_back(Template);
    S.Where = findLoop(K, Key)->Where;
    S.Keys = {Key};
    S.Reason =
        "unroll-tune chose " + formatChoice(Choice) + " for this loop" + Times;
    // The time was measured with the cap, which a pragma does not bring.
    S.Pragma = Cap ? "" : getPragma(Choice);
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
