//===- Selection.cpp - Which files go through clang -----------------------===//

#include "Selection.h"
#include "common/Process/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

Expected<Verdict> launcher::chooseByName(StringRef File,
                                         ArrayRef<std::string> Globs) {
  const std::string Path = getAbsolutePath("", File);
  for (const std::string &Glob : Globs) {
    Expected<GlobPattern> Pattern = GlobPattern::create(Glob);
    if (!Pattern)
      return createStringError("--only=" + Glob + ": " +
                               toString(Pattern.takeError()));
    bool Matches = Pattern->match(File);
    for (StringRef Tail = Path; !Tail.empty(); Tail = Tail.split('/').second)
      Matches |= Pattern->match(Tail);
    if (Matches)
      return Verdict{true, "it matches '" + Glob + "'"};
  }
  return Verdict{false, "it matches no --only"};
}

/// The entries for \p File. One that names a file that exists is for that file
/// only. If the sources have moved, the most alike of the names is taken.
static std::vector<const TuningFile::KernelEntry *>
getKernels(StringRef File, const TuningFile &Tuning, StringRef TuningPath) {
  const std::string Path = getAbsolutePath("", File);
  std::vector<const TuningFile::KernelEntry *> Kernels;
  unsigned Best = 1;
  for (const TuningFile::KernelEntry &Kernel : Tuning.Kernels) {
    const std::string Named =
        resolvePath(sys::path::parent_path(TuningPath), Kernel.File);
    const unsigned Likeness = isSameFile(Named, Path) ? UINT_MAX
                              : sys::fs::exists(Named)
                                  ? 0
                                  : countSharedComponents(Kernel.File, Path);
    if (Likeness > Best)
      Kernels.clear();
    Best = std::max(Best, Likeness);
    if (Likeness == Best)
      Kernels.push_back(&Kernel);
  }
  return Kernels;
}

static std::optional<double> getTime(const TuningFile::KernelEntry &Kernel,
                                     StringRef Field) {
  const json::Object *Times = Kernel.Measured.getObject("measurements");
  return Times ? Times->getNumber(Field) : std::nullopt;
}

Verdict launcher::chooseByTime(StringRef File, ArrayRef<std::string> Archs,
                               const TuningFile &Tuning, StringRef TuningPath) {
  struct Sums {
    double Ours = 0;
    double Nvcc = 0;
  };
  std::map<StringRef, Sums> ByArch;
  const auto Kernels = getKernels(File, Tuning, TuningPath);
  for (const TuningFile::KernelEntry *Kernel : Kernels) {
    if (none_of(Archs, [&](const std::string &Arch) {
          return isSameArch("sm_" + Arch, Kernel->Arch);
        }))
      continue;
    const std::optional<double> Ours = getTime(*Kernel, "chosen_us");
    const std::optional<double> Nvcc = getTime(*Kernel, "program_us");
    if (!Ours || !Nvcc)
      return {false, "'" + Kernel->Name + "' was not measured against nvcc's"};
    ByArch[Kernel->Arch].Ours += *Ours;
    ByArch[Kernel->Arch].Nvcc += *Nvcc;
  }

  Verdict Result = {
      false, Kernels.empty() ? "none of its kernels was measured"
                             : "it was measured for " + Kernels[0]->Arch +
                                   ", which this command does not compile for"};
  for (const auto &[Arch, Sum] : ByArch) {
    Result = {Sum.Ours < Sum.Nvcc,
              formatv("on {0} its kernels take {1:f1} us, and nvcc's {2:f1} us",
                      Arch, Sum.Ours, Sum.Nvcc)};
    if (!Result.IsChosen)
      break;
  }
  return Result;
}
