//===- Tuning.cpp - Keeps the tuning file up to date ----------------------===//

#include "Tuning.h"
#include "Options.h"
#include "Shared/Channel.h"
#include "common/Process/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// JSON prints 17 digits of a fraction, so figures are whole numbers.
static json::Value toWhole(std::optional<double> Value) {
  return Value ? json::Value(int64_t(std::llround(*Value))) : nullptr;
}

TuningFile tune::getEntries(const Decision &D, StringRef Ptxas) {
  const Contest &C = *D.Of;
  const PreparedKernel &K = C.Kernel;
  json::Array Keys;
  for (const TunableLoop &Loop : K.Loops)
    Keys.push_back(json::Object{{"key", Loop.Key},
                                {"source", Loop.Where.File},
                                {"line", Loop.Where.Line},
                                {"column", Loop.Where.Column},
                                {"trips", Loop.Trips}});
  const json::Object Measurements{
      {"card", C.Card},
      {"clang", K.Clang},
      {"ptxas", Ptxas.str()},
      {"cache", options::Cache == CacheState::Warm ? "warm" : "cold"},
      {"chosen_us", toWhole(D.getTime())},
      {"stock_us", toWhole(C.total(C.getStock()))},
      {"default_us", toWhole(C.total(C.getDefault()))},
      {"program_us", toWhole(C.total(C.Own))}};

  TuningFile Entries;
  for (const std::string &File : K.Files) {
    Entries.Kernels.push_back(
        {{K.Symbol, K.Arch, File,
          json::Object{{"measurements", json::Object(Measurements)},
                       {"loops", json::Array(Keys)}}},
         D.Code->Setting.MaxRegisters});
    for (const auto &[Key, Choice] : D.Loops)
      Entries.Loops.push_back({{Key, K.Arch, File}, *parseChoice(Choice)});
  }
  return Entries;
}

static bool isSamePlace(const TuningFile::Entry &A,
                        const TuningFile::Entry &B) {
  return A.File == B.File && isSameArch(A.Arch, B.Arch);
}

static bool isSameEntry(const TuningFile::Entry &A,
                        const TuningFile::Entry &B) {
  return A.Name == B.Name && isSamePlace(A, B);
}

static bool holds(const TuningFile::KernelEntry &Kernel,
                  const TuningFile::LoopEntry &Loop) {
  return isSamePlace(Kernel, Loop) &&
         any_of(Message(Kernel.Measured).list("loops"),
                [&](const Message &M) { return M.text("key") == Loop.Name; });
}

void tune::merge(TuningFile &Older, const TuningFile &Newer) {
  const auto IsIn = [](const auto &Entries) {
    return [&Entries](const TuningFile::Entry &E) {
      return any_of(Entries, [&](const auto &X) { return isSameEntry(X, E); });
    };
  };
  const auto IsHeldBy = [](const auto &Kernels,
                           const TuningFile::LoopEntry &L) {
    return any_of(Kernels, [&](const auto &K) { return holds(K, L); });
  };

  std::vector<TuningFile::KernelEntry> Replaced;
  copy_if(Older.Kernels, std::back_inserter(Replaced), IsIn(Newer.Kernels));
  erase_if(Older.Kernels, IsIn(Newer.Kernels));
  // A choice stays while a kernel that was not measured again relies on it.
  erase_if(Older.Loops, [&](const TuningFile::LoopEntry &Loop) {
    return IsIn(Newer.Loops)(Loop) ||
           ((IsHeldBy(Replaced, Loop) || IsHeldBy(Newer.Kernels, Loop)) &&
            !IsHeldBy(Older.Kernels, Loop));
  });
  append_range(Older.Kernels, Newer.Kernels);
  append_range(Older.Loops, Newer.Loops);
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

Expected<TuningFile> tune::updateTuning(ArrayRef<TuningFile> Updates) {
  Expected<TuningFile> Tuning = readTuning();
  if (!Tuning)
    return Tuning;
  for (const TuningFile &Update : Updates)
    merge(*Tuning, Update);
  if (Error Err = tools::writeFile(getTuningPath(),
                                   [&](raw_ostream &OS) { Tuning->write(OS); }))
    return Err;
  return Tuning;
}
