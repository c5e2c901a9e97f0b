//===- TuningFile.cpp - The choices that unroll-tune measured -------------===//

#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;

static StringRef withoutFeatures(StringRef Arch) {
  return Arch.starts_with("sm_") ? Arch.rtrim("af") : Arch;
}

bool convergent_unroll::isSameArch(StringRef A, StringRef B) {
  return withoutFeatures(A) == withoutFeatures(B);
}

unsigned convergent_unroll::countSharedComponents(StringRef A, StringRef B) {
  unsigned Shared = 0;
  for (auto InA = sys::path::rbegin(A), InB = sys::path::rbegin(B);
       InA != sys::path::rend(A) && InB != sys::path::rend(B) && *InA == *InB;
       ++InA, ++InB)
    ++Shared;
  return Shared;
}

bool TunedKernel::hasChoices() const {
  return MaxRegisters || !Facts.empty() || !Options.empty() ||
         any_of(Loops, [](const TunedLoop &L) { return L.Choice.has_value(); });
}

void TuningFile::merge(TuningFile Newer) {
  const auto Identify = [](StringRef Name, StringRef Arch, StringRef Origin) {
    return (Name + "\n" + withoutFeatures(Arch) + "\n" + Origin).str();
  };
  StringSet<> Replaced;
  for (const TunedKernel &K : Newer.Kernels) {
    Replaced.insert(Identify(K.Name, K.Arch, K.File));
    if (!K.Fingerprint.empty())
      Replaced.insert(Identify(K.Name, K.Arch, K.Fingerprint));
    for (const TunedLoop &Loop : K.Loops)
      Replaced.insert(Identify(Loop.Key, K.Arch, K.File));
  }
  for (const UnlistedLoop &Loop : Newer.Loops)
    Replaced.insert(Identify(Loop.Key, Loop.Arch, Loop.File));

  erase_if(Kernels, [&](const TunedKernel &K) {
    return Replaced.contains(Identify(K.Name, K.Arch, K.File)) ||
           Replaced.contains(Identify(K.Name, K.Arch, K.Fingerprint));
  });
  erase_if(Loops, [&](const UnlistedLoop &Loop) {
    return Replaced.contains(Identify(Loop.Key, Loop.Arch, Loop.File));
  });
  llvm::move(Newer.Kernels, std::back_inserter(Kernels));
  append_range(Loops, Newer.Loops);
}

SmallVector<StringRef, 1>
TuningFile::findSubjects(StringRef Name, StringRef File, StringRef Source,
                         const SymbolIndex &Present) const {
  SmallString<128> Named(sys::path::is_absolute(File) ? "" : Directory);
  sys::path::append(Named, File);
  const bool MayBeThisFile =
      countSharedComponents(File, Source) || sys::fs::equivalent(Named, Source);
  if (!MayBeThisFile && sys::fs::exists(Named))
    return {};
  if (const StringRef Symbol = Present.find(Name); !Symbol.empty())
    return {Symbol};
  // A kernel whose parameters have changed has another symbol.
  if (MayBeThisFile)
    return Present.findOverloads(Name);
  return {};
}
