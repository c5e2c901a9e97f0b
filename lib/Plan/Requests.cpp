//===- Requests.cpp - What is asked of a module's loops -------------------===//

#include "ConvergentUnroll/Plan/Requests.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;

AnalysisKey RequestAnalysis::Key;

/// Gives the entries for this architecture and file, the closest matches last.
template <typename T>
static std::vector<T> selectEntries(std::vector<T> Entries, StringRef Arch,
                                    StringRef File) {
  auto Closeness = [&](const T &E) {
    return countSharedComponents(E.File, File);
  };
  erase_if(Entries, [&](const T &E) {
    return !isSameArch(E.Arch, Arch) || !Closeness(E);
  });
  sort(Entries, [&](const T &A, const T &B) {
    return std::pair(Closeness(A), A.File) < std::pair(Closeness(B), B.File);
  });
  return Entries;
}

static Error readTuning(StringRef Path, const Module &M, TunedChoices &Tuned) {
  Expected<TuningFile> Tuning = TuningFile::read(Path);
  if (!Tuning)
    return Tuning.takeError();
  auto Defined = find_if(M, [](const Function &F) {
    return !F.isDeclaration() && F.hasFnAttribute("target-cpu");
  });
  if (Defined == M.end())
    return Error::success();
  StringRef Arch = Defined->getFnAttribute("target-cpu").getValueAsString();
  SmallString<128> File(M.getSourceFileName());
  if (std::error_code Problem = sys::fs::make_absolute(File))
    return createFileError(File, Problem);
  sys::path::remove_dots(File, /*remove_dot_dot=*/true);

  for (const auto &Loop : selectEntries(Tuning->Loops, Arch, File))
    Tuned.Loops[Loop.Name] = Loop.Choice;
  for (const auto &Kernel : selectEntries(Tuning->Kernels, Arch, File))
    Tuned.RegisterCaps[Kernel.Name] = Kernel.MaxRegisters;
  return Error::success();
}

Requests RequestAnalysis::run(Module &M, ModuleAnalysisManager &) const {
  Requests Asked{OverrideTable(Overrides), {}};
  if (!TuningPath.empty())
    if (Error Problem = readTuning(TuningPath, M, Asked.Tuned))
      M.getContext().emitError("cannot use the tuning file " +
                               toString(std::move(Problem)));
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
