//===- Settings.cpp - What the command line decides -----------------------===//

#include "ConvergentUnroll/Plan/Settings.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "ConvergentUnroll/Target/Target.h"
#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;

Expected<Override> Override::parse(StringRef Text) {
  Override Result;
  Result.Text = Text.str();
  auto [Where, What] = Text.rsplit('=');
  std::optional<UnrollRequest> Choice = parseChoice(What);
  if (!Choice)
    return createStringError(
        "'" + Text +
        "' does not end in =N with a count of 1 or more, or in =full");
  Result.Count = Choice->Count;
  Result.BatchLoads = Choice->BatchLoads;

  auto TakeNumber = [&, &Where = Where](char Separator, unsigned &Number) {
    auto [Name, Digits] = Where.rsplit(Separator);
    if (!Digits.getAsInteger(10, Number) && Number != 0)
      Where = Name;
  };
  TakeNumber(':', Result.Line);
  if (!Result.Line)
    TakeNumber('#', Result.Ordinal);
  if (Where.empty())
    return createStringError("'" + Text +
                             "' is not FILE:LINE=N, KERNEL=N or KERNEL#LOOP=N");
  Result.Name = Where.str();
  return Result;
}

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

Error Settings::loadTuning(const Module &M) {
  TunedLoops.clear();
  RegisterCaps.clear();
  if (TuningPath.empty())
    return Error::success();
  Expected<TuningFile> Tuning = TuningFile::read(TuningPath);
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
  for (TuningFile::LoopEntry &Loop : selectEntries(Tuning->Loops, Arch, File)) {
    Loop.Choice.From = UnrollRequest::Tuning;
    TunedLoops.insert_or_assign(Loop.Name, Loop.Choice);
  }
  for (const auto &Kernel : selectEntries(Tuning->Kernels, Arch, File))
    RegisterCaps[Kernel.Name] = Kernel.MaxRegisters;
  return Error::success();
}

/// Whether \p Name is the path of \p Location, or its last components.
static bool isInFile(const DILocation &Location, StringRef Name) {
  SmallString<128> Path(Location.getFilename()), Tail(Name);
  if (sys::path::is_relative(Path))
    (Path = Location.getDirectory()) += ("/" + Location.getFilename()).str();
  sys::path::remove_dots(Path);
  sys::path::remove_dots(Tail);
  return Path == Tail || Path.ends_with(("/" + Tail).str());
}

static std::string getIndexName(StringRef Name, unsigned Line,
                                unsigned Ordinal) {
  if (Line)
    return ":" + utostr(Line);
  return Ordinal ? Name.str() + "#" + utostr(Ordinal) : Name.str();
}

/// The last of the overrides under \p Names that \p Applies accepts.
static const Override *findLast(Settings &Options, ArrayRef<std::string> Names,
                                function_ref<bool(const Override &)> Applies) {
  if (Options.OverrideIndex.empty()) {
    for (auto [Position, O] : enumerate(Options.Overrides)) {
      Options.OverrideIndex[getIndexName(O.Name, O.Line, O.Ordinal)].push_back(
          Position);
      if (!O.Line && !isLoopKey(O.Name))
        Options.CountsForFunctions.insert(O.Count);
    }
  }
  const Override *Last = nullptr;
  for (StringRef Name : Names) {
    for (unsigned Position : Options.OverrideIndex.lookup(Name)) {
      Override &O = Options.Overrides[Position];
      if (!Applies(O))
        continue;
      O.Matched = true;
      Last = Last && Last > &O ? Last : &O;
    }
  }
  return Last;
}

static const Override *findOverride(Settings &Options, const Loop &L,
                                    std::optional<UnrollRequest> Pragma,
                                    unsigned Ordinal) {
  const Function &F = *L.getHeader()->getParent();
  const DILocation *Start = L.getStartLoc();
  SmallVector<std::string, 2> Function{F.getName().str(), getSourceName(F)};
  SmallVector<std::string, 4> Loop{getLoopKey(L.getLoopID()).str()};
  if (Start)
    Loop.push_back(getIndexName("", Start->getLine(), 0));
  if (Pragma && Ordinal)
    for (StringRef Name : Function)
      Loop.push_back(getIndexName(Name, 0, Ordinal));

  const Override *OfLoop = findLast(Options, Loop, [&](const Override &O) {
    return !O.Line || isInFile(*Start, O.Name);
  });
  // Bare pragmas that unroll completely keep arrays in registers: leave them.
  const Override *OfFunction =
      findLast(Options, Function, [&](const Override &) {
        return Pragma && (Pragma->What == UnrollRequest::Counted || Ordinal);
      });
  return OfLoop ? OfLoop : OfFunction;
}

std::optional<UnrollRequest> Settings::getRequest(const Loop &L,
                                                  unsigned Ordinal) {
  std::optional<UnrollRequest> Pragma = readRequest(L.getLoopID());
  if ((!Pragma && !namesLoops()) || !isOurs(L))
    return std::nullopt;
  if (!namesLoops())
    return Pragma;

  const Override *O =
      Overrides.empty()
          ? nullptr
          : findOverride(*this, L, Pragma, Ordinal ? Ordinal : getOrdinal(L));
  // A link runs the passes again, with the same options.
  if (!Pragma &&
      (isFinished(L) || findLoopProperty(L.getLoopID(), marker::Held)))
    return std::nullopt;
  if (O)
    return UnrollRequest{O->Count ? UnrollRequest::Counted
                                  : UnrollRequest::Full,
                         O->Count, O->BatchLoads, UnrollRequest::CommandLine};
  auto Tuned = TunedLoops.find(getLoopKey(L.getLoopID()));
  return Tuned == TunedLoops.end() ? Pragma : Tuned->second;
}

SmallVector<unsigned, 1> Settings::getPossibleCounts(const Loop &L) {
  SmallVector<unsigned, 1> Counts;
  std::optional<UnrollRequest> Request = getRequest(L);
  if (!Request)
    return Counts;
  auto Add = [&](uint64_t Count) {
    if (Count > 1 && Count <= MaxSize && !is_contained(Counts, Count))
      Counts.push_back(Count);
  };
  Add(Request->Count);
  for_each(CountsForFunctions, Add);
  return Counts;
}

bool Settings::batchesLoadsIn(const Function &F) const {
  return BatchLoads && Target::isDevice(*F.getParent());
}

void Settings::warnOfUnusedOverrides(const Module &M) {
  auto Defined =
      find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  // The host half of a CUDA file gets the same options and has none of the
  // loops.
  if (Defined == M.end() || !Target::isDevice(M))
    return;
  for (Override &O : Overrides) {
    if (std::exchange(O.Matched, true))
      continue;
    StringRef Cure = "name a function that has a loop with an unroll pragma";
    if (isLoopKey(O.Name))
      Cure = "the loop may have changed: -convergent-unroll-list-loops gives "
             "its key";
    else if (O.Line && !Defined->getSubprogram())
      Cure = "FILE:LINE needs locations: use convergent-unroll.cfg or -g";
    else if (O.Line)
      Cure = "name the line on which the loop statement starts";
    warn(*Defined, "UnusedOverride",
         "the override '" + O.Text + "' matches no loop (" + Cure + ")");
  }
}
