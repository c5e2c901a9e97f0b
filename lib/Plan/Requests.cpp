//===- Requests.cpp - What is asked of a module's loops -------------------===//

#include "ConvergentUnroll/Plan/Requests.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Support/Markers.h"

using namespace llvm;
using namespace convergent_unroll;

AnalysisKey RequestAnalysis::Key;

Requests RequestAnalysis::run(Module &M, ModuleAnalysisManager &) const {
  Requests Asked{OverrideTable(Overrides), {}};
  if (TuningPath.empty())
    return Asked;
  if (Expected<TuningFile> Tuning = TuningFile::read(TuningPath))
    Asked.Tuned = selectChoices(*Tuning, M);
  else
    M.getContext().emitError("cannot use the tuning file " +
                             toString(Tuning.takeError()));
  return Asked;
}

static UnrollRequest makeRequest(LoopChoice Choice,
                                 UnrollRequest::Origin From) {
  return {Choice.Count ? UnrollRequest::Counted : UnrollRequest::Full,
          Choice.Count, Choice.BatchLoads, From};
}

std::optional<UnrollRequest> Requests::get(const Loop &L, unsigned Ordinal) {
  std::optional<UnrollRequest> Pragma = readRequest(L.getLoopID());
  if ((!Pragma && !namesLoops()) || !isOurs(L))
    return std::nullopt;
  if (!namesLoops())
    return Pragma;
  const Override *O =
      Overrides.find(L, Pragma, Ordinal ? Ordinal : getOrdinal(L));
  // A link runs the passes again, with the same options.
  if (!Pragma &&
      (isFinished(L) || findLoopProperty(L.getLoopID(), marker::Held)))
    return std::nullopt;
  if (O)
    return makeRequest(O->Choice, UnrollRequest::CommandLine);
  if (std::optional<LoopChoice> Choice = getTunedChoice(L))
    return makeRequest(*Choice, UnrollRequest::Tuning);
  auto Entry = Tuned.Loops.find(getLoopKey(L.getLoopID()));
  return Entry == Tuned.Loops.end()
             ? Pragma
             : makeRequest(Entry->second, UnrollRequest::Tuning);
}

SmallVector<unsigned, 1> Requests::getPossibleCounts(const Loop &L,
                                                     uint64_t Limit) {
  SmallVector<unsigned, 1> Counts;
  std::optional<UnrollRequest> Request = get(L);
  if (!Request)
    return Counts;
  auto Add = [&](uint64_t Count) {
    if (Count > 1 && Count <= Limit && !is_contained(Counts, Count))
      Counts.push_back(Count);
  };
  Add(Request->Count);
  for_each(Overrides.getCountsForFunctions(), Add);
  return Counts;
}
