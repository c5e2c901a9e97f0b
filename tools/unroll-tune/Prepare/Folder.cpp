//===- Folder.cpp - Folders that can travel -------------------------------===//

#include "Folder.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "common/Process/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr StringLiteral RuntimeFiles[] = {
    "measure", "lib/libunroll-tune-replay.so", "lib/helpers.ptx"};

Expected<std::string> tune::findRuntime(const tools::Toolchain &Tools) {
  const std::string Runtime = Tools.Home + "/libexec/unroll-tune";
  for (const StringRef File : RuntimeFiles)
    if (!sys::fs::exists(Runtime + "/" + File))
      return createStringError(
          "this build cannot measure: it was made without a CUDA toolkit, "
          "version 12.4 or later with CUPTI");
  return Runtime;
}

Error tune::checkReplaceable(StringRef Directory) {
  std::error_code Failure;
  const bool IsEmpty = sys::fs::directory_iterator(Directory, Failure) ==
                       sys::fs::directory_iterator();
  if (!sys::fs::exists(Directory) || (IsEmpty && !Failure) ||
      sys::fs::exists(Directory + "/candidates.json"))
    return Error::success();
  return createStringError("'" + Directory +
                           "' exists, and is not a prepared folder");
}

static Error copyFile(const Twine &From, const std::string &To) {
  if (sys::fs::equivalent(From, To))
    return Error::success();
  auto Contents = tools::readFile(From.str());
  if (!Contents)
    return Contents.takeError();
  return tools::writeFile(
      To, [&](raw_ostream &OS) { OS << (*Contents)->getBuffer(); });
}

Error tune::writeFolder(ArrayRef<Prepared> Parts, StringRef Runtime,
                        StringRef Directory) {
  Prepared Whole{
      Directory.str(), Parts.front().IsComparison, {}, Parts.front().Origin};
  if (any_of(Parts, [&](const Prepared &Part) {
        return Part.IsComparison != Whole.IsComparison;
      }))
    return createStringError("a folder made with --compare cannot be merged "
                             "with one made without");
  for (const char *Child : {"ptx", "lib"})
    if (const auto Failure = sys::fs::create_directories(Whole.getPath(Child)))
      return createFileError(Directory, Failure);

  // A folder that a failure leaves half written is still known to be ours.
  if (!sys::fs::exists(Whole.getPath("candidates.json")))
    if (Error Err = Whole.write())
      return Err;

  StringSet<> Codes;
  for (const Prepared &Part : Parts)
    for (const PreparedKernel &K : Part.Kernels) {
      Whole.add(K);
      std::vector<StringRef> Needed = {K.NvccCode};
      for (const Candidate &C : K.Candidates)
        Needed.emplace_back(C.Code);
      for (const StringRef Code : Needed)
        if (!Code.empty() && Codes.insert(Code).second)
          if (Error Err =
                  copyFile(Part.getCodePath(Code), Whole.getCodePath(Code)))
            return Err;
    }
  for (const StringRef File : RuntimeFiles)
    if (Error Err = copyFile(Runtime + "/" + File, Whole.getPath(File)))
      return Err;
  if (const auto Failure =
          sys::fs::setPermissions(Whole.getPath("measure"),
                                  sys::fs::perms(0777 & ~sys::fs::getUmask())))
    return createFileError(Whole.getPath("measure"), Failure);
  // A machine for running often has a toolkit without CUPTI.
  for (const StringRef Library : split(UNROLL_TUNE_CUPTI_LIBRARIES, ':'))
    if (sys::fs::exists(Library))
      if (Error Err = copyFile(
              Library, Whole.getPath("lib/" + sys::path::filename(Library))))
        return Err;
  if (Error Err = Whole.write())
    return Err;

  std::error_code Failure;
  for (sys::fs::directory_iterator It(Whole.getCodePath(""), Failure), End;
       It != End && !Failure; It.increment(Failure))
    if (sys::path::extension(It->path()) == ".ptx" &&
        !Codes.contains(sys::path::filename(It->path())))
      Failure = sys::fs::remove(It->path());
  return Failure ? createFileError(Directory, Failure) : Error::success();
}

void tune::printSummary(raw_ostream &OS, const Prepared &Folder) {
  for (const PreparedKernel &K : Folder.Kernels) {
    StringSet<> Codes;
    for (const Candidate &C : K.Candidates)
      Codes.insert(C.Code);
    OS << getShortName(K.Symbol) << " (" << K.Arch << "): ";
    if (!K.Skipped.empty())
      OS << "skipped: " << K.Skipped << '\n';
    else
      OS << K.Loops.size() << (K.Loops.size() == 1 ? " loop, " : " loops, ")
         << Codes.size()
         << (Codes.size() == 1 ? " candidate\n" : " candidates\n");
  }
}
