//===- Tuning.cpp - Keeps the tuning file up to date ----------------------===//

#include "Tuning.h"
#include "Options.h"
#include "Shared/FileLock.h"
#include "common/Process/Files.h"
#include "common/Ptx/KernelPtx.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// \p Path from the tuning file's directory, so that it holds in any checkout.
static std::string makePortable(const std::string &Path,
                                const Prepared &Folder) {
  const std::string Directory =
      tools::getAbsolutePath("", sys::path::parent_path(getTuningPath()));
  // A folder that has travelled knows only where its files were when it left.
  const bool HasTravelled =
      !sys::fs::exists(Folder.Origin + "/" + Path) && !sys::fs::exists(Path);
  return std::filesystem::path(tools::getAbsolutePath(Folder.Origin, Path))
      .lexically_relative(HasTravelled ? Folder.Origin : Directory);
}

/// The hash by which the launcher knows \p K in the PTX file \p Code.
static Expected<std::string>
hashKernel(const Prepared &Folder, const PreparedKernel &K, StringRef Code) {
  const std::string Path = Folder.getCodePath(Code);
  Expected<tools::PtxModule> Module = tools::PtxModule::read(Path);
  if (!Module)
    return Module.takeError();
  const tools::PtxItem *Kernel = Module->find(K.Symbol);
  if (!Kernel)
    return createFileError(Path, createStringError("the kernel is missing"));
  return tools::hashCode(*Module, *Kernel, K.PtxasFlags);
}

Expected<TunedKernel> tune::getEntry(const Decision &D, const Prepared &Folder,
                                     StringRef Ptxas) {
  const Contest &C = *D.Of;
  const PreparedKernel &K = C.Kernel;
  TunedKernel Entry = K.getEntry(D.Code ? D.Code->Setting : Candidate());
  Entry.File = makePortable(Entry.File, Folder);
  for (TunedLoop &Loop : Entry.Loops)
    Loop.Source = makePortable(Loop.Source, Folder);
  Entry.Measured = {C.Card,
                    K.Clang,
                    Ptxas.str(),
                    options::Cache == CacheState::Warm ? "warm" : "cold",
                    D.getTime(),
                    C.total(C.getDefault()).value_or(0),
                    C.total(C.getStock()).value_or(0),
                    C.total(C.Own).value_or(0)};
  if (!D.Code)
    return Entry;

  Entry.MaxRegisters = D.Code->Setting.MaxRegisters;
  const Candidate &Chosen = D.Code->Setting;
  if (D.Code->Miss) {
    Entry.Assumes = describeFacts(K, Entry.Facts);
    Entry.CoveredPercent = C.CoveredPercent;
  }
  const bool IsSpliced = !Chosen.ClangsPart.empty();
  if (Error Err =
          hashKernel(Folder, K, IsSpliced ? Chosen.ClangsPart : Chosen.Code)
              .moveInto(Entry.Code))
    return Err;
  if (IsSpliced)
    if (Error Err = hashKernel(Folder, K, K.NvccCode).moveInto(Entry.MissCode))
      return Err;
  return Entry;
}

std::string tune::getTuningPath() {
  return options::Output.empty() ? "unroll-tuning.json"
                                 : options::Output.getValue();
}

Expected<TuningFile> tune::readTuning() {
  if (!sys::fs::exists(getTuningPath()))
    return TuningFile();
  return TuningFile::read(getTuningPath());
}

Expected<TuningFile> tune::updateTuning(TuningFile Update) {
  // The file itself is replaced, so the lock is on the directory that holds it.
  SmallString<128> Real;
  if (sys::fs::real_path(getTuningPath(), Real))
    Real = tools::getAbsolutePath("", getTuningPath());
  const FileLock Turn(sys::path::parent_path(Real).str());
  Expected<TuningFile> Tuning = readTuning();
  if (!Tuning)
    return Tuning;
  Tuning->merge(std::move(Update));
  Tuning->Directory = sys::path::parent_path(getTuningPath());
  if (Error Err = tools::writeFile(getTuningPath(),
                                   [&](raw_ostream &OS) { Tuning->write(OS); }))
    return Err;
  return Tuning;
}
