//===- CompilationDatabase.cpp - Jobs from compile_commands.json ----------===//

#include "CompileCommand.h"
#include "Project.h"
#include "common/Process/Cleanup.h"
#include "common/Process/Shell.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

namespace {
struct Entry {
  std::string Directory;
  std::string File;
  std::string Command;
  Arguments Words;
};

bool fromJSON(const json::Value &Value, Entry &E, json::Path Path) {
  json::ObjectMapper Mapper(Value, Path);
  return Mapper && Mapper.map("directory", E.Directory) &&
         Mapper.map("file", E.File) &&
         (Value.getAsObject()->get("arguments")
              ? Mapper.map("arguments", E.Words)
              : Mapper.map("command", E.Command));
}
} // namespace

static std::vector<Arguments> getCommands(const Entry &E) {
  if (E.Words.empty())
    return splitShellLine(E.Command);
  std::vector<Arguments> Commands(1);
  for (const std::string &Word : E.Words) {
    if (is_contained({"&&", "||", ";"}, StringRef(Word)))
      Commands.emplace_back();
    else
      Commands.back().push_back(Word);
  }
  return Commands;
}

/// `ninja -t compdb` lists every rule of a build, so an entry may have no
/// command, several, or one that links or copies. Only a compile gives jobs.
static Expected<std::vector<Job>> getJobs(const Entry &E,
                                          ArrayRef<std::string> ExtraFlags) {
  if (is_contained({".o", ".obj", ".a", ".so"}, sys::path::extension(E.File)))
    return std::vector<Job>();
  const std::string File = getAbsolutePath(E.Directory, E.File);
  std::string Directory = E.Directory;
  std::vector<Job> Jobs;
  for (const Arguments &Words : getCommands(E)) {
    if (Words.size() == 2 && Words[0] == "cd")
      Directory = getAbsolutePath(Directory, Words[1]);
    const std::optional<size_t> Compiler = findCompiler(Words);
    if (!Compiler)
      continue;
    Expected<CompileFlags> Flags =
        getCompileFlags(ArrayRef(Words).drop_front(*Compiler), Directory, File);
    if (!Flags)
      return Flags.takeError();
    append_range(Flags->Clang, ExtraFlags);
    // Of several compiles, the one that is meant names the file and makes more
    // than a list of dependencies.
    const bool IsMeant =
        any_of(Words,
               [&](StringRef Word) {
                 return isSameFile(resolvePath(Directory, Word), File);
               }) &&
        none_of(Words, [](StringRef Word) {
          return is_contained({"-M", "-MM", "-E"}, Word);
        });
    if (IsMeant || Jobs.empty()) {
      Jobs = createJobs(File, Directory, Flags->Clang);
      for (Job &J : Jobs)
        J.Nvcc = Flags->Nvcc;
    }
    if (IsMeant)
      break;
  }
  return Jobs;
}

Expected<std::vector<Job>>
tools::readCompilationDatabase(StringRef Path, ArrayRef<std::string> Files,
                               ArrayRef<std::string> ExtraFlags) {
  SmallString<128> Database(Path);
  if (sys::fs::is_directory(Path))
    sys::path::append(Database, "compile_commands.json");
  auto Buffer = readFile(Database);
  if (!Buffer)
    return Buffer.takeError();
  auto Entries = json::parse<std::vector<Entry>>(getText(**Buffer), "entries");
  if (!Entries)
    return createFileError(Database, Entries.takeError());

  std::vector<Job> Jobs;
  StringSet<> Seen;
  for (Entry &E : *Entries) {
    E.Directory =
        getAbsolutePath(sys::path::parent_path(Database), E.Directory);
    if (!Files.empty() && none_of(Files, [&](StringRef File) {
          return sys::fs::equivalent(File, resolvePath(E.Directory, E.File));
        }))
      continue;
    Expected<std::vector<Job>> OfEntry = getJobs(E, ExtraFlags);
    if (!OfEntry) {
      WithColor::warning(errs(), getToolName())
          << "skipping '" << E.File << "': " << toString(OfEntry.takeError())
          << '\n';
      continue;
    }
    // A project often compiles one file alike for several of its targets.
    for (Job &J : *OfEntry)
      if (Seen.insert(join_items('\n', J.File, J.Arch, join(J.Flags, "\n"),
                                 join(J.PluginOptions, "\n"),
                                 join(J.PtxasFlags, "\n")))
              .second)
        Jobs.push_back(std::move(J));
  }

  for (const std::string &File : Files)
    if (none_of(Jobs, [&](const Job &J) {
          return sys::fs::equivalent(File, J.File);
        }))
      return createFileError(
          Database,
          createStringError("no entry compiles '" + File + "' for a device"));
  if (Jobs.empty())
    return createFileError(
        Database, createStringError("no entry compiles CUDA, HIP or OpenCL"));
  return Jobs;
}
