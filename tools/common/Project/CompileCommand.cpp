//===- CompileCommand.cpp - Finds the compiler in a command ---------------===//

#include "CompileCommand.h"
#include "common/Clang/Toolkit.h"
#include "common/Nvcc/NvccFlags.h"
#include "common/Nvcc/NvccOptions.h"
#include "common/Process/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// Takes one word, and removes its quotes as a POSIX shell does.
static std::string takeShellWord(StringRef &Line) {
  std::string Word;
  char Quote = 0;
  for (; !Line.empty(); Line = Line.drop_front()) {
    const char Next = Line[0];
    if (!Quote && (isSpace(Next) || StringRef("&|;<>").contains(Next)))
      break;
    const bool Escapes =
        Next == '\\' && Line.size() > 1 &&
        (!Quote || (Quote == '"' && StringRef("\"\\$`").contains(Line[1])));
    if (Escapes) {
      Line = Line.drop_front();
      Word += Line[0];
    } else if (Quote ? Next == Quote : Next == '"' || Next == '\'') {
      Quote = Quote ? 0 : Next;
    } else {
      Word += Next;
    }
  }
  return Word;
}

std::vector<Arguments> tools::splitShellLine(StringRef Line) {
  std::vector<Arguments> Commands(1);
  while (!(Line = Line.ltrim()).empty()) {
    const StringRef AfterDescriptor = Line.ltrim("0123456789");
    if (AfterDescriptor.starts_with(">") || AfterDescriptor.starts_with("<")) {
      Line = AfterDescriptor.ltrim("<>&").ltrim();
      takeShellWord(Line);
    } else if (StringRef("&|;").contains(Line[0])) {
      Line = Line.ltrim("&|;");
      Commands.emplace_back();
    } else {
      Commands.back().push_back(takeShellWord(Line));
    }
  }
  return Commands;
}

static bool isKnownCompiler(StringRef Word) {
  static const Regex Names(
      "^(nvcc|nvcc_wrapper|hipcc|"
      "(.*-|amd)?(clang|clang\\+\\+|gcc|g\\+\\+|cc|c\\+\\+))(-[0-9.]+)?$");
  return !Word.starts_with("-") && !Word.contains('=') &&
         Names.match(sys::path::filename(Word));
}

std::optional<size_t> tools::findCompiler(ArrayRef<std::string> Words) {
  // Launchers are many and have options of their own, so look for the compiler.
  for (size_t I = 0; I < Words.size(); ++I) {
    if (is_contained(
            {"-x", "-o", "-I", "-isystem", "-ccbin", "--compiler-bindir"},
            StringRef(Words[I])))
      ++I;
    else if (isKnownCompiler(Words[I]))
      return I;
  }
  // A program of another name is a compiler if it is asked to compile.
  if (none_of(Words,
              [](StringRef Word) { return Word == "-c" || Word == "-S"; }))
    return std::nullopt;
  const size_t Launchers =
      Words
          .take_while([](StringRef Word) {
            return (!Word.starts_with("-") && Word.contains('=')) ||
                   is_contained({"env", "ccache", "sccache", "distcc", "icecc"},
                                sys::path::filename(Word));
          })
          .size();
  // distcc and icecc may be used in the compiler's place.
  return Launchers && StringRef(Words[Launchers]).starts_with("-")
             ? Launchers - 1
             : Launchers;
}

static Expected<Arguments> expandResponseFiles(ArrayRef<std::string> Flags,
                                               StringRef Directory) {
  BumpPtrAllocator Allocator;
  SmallVector<const char *> Words;
  for (const std::string &Flag : Flags)
    Words.push_back(Flag.c_str());
  if (Error Err = cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                      .setCurrentDir(Directory)
                      .expandResponseFiles(Words))
    return Err;
  return Arguments(Words.begin(), Words.end());
}

/// Kokkos's nvcc_wrapper takes the host compiler's flags beside nvcc's, and
/// compiles C++ files as CUDA.
static void undoNvccWrapper(Arguments &Flags, StringRef File) {
  for (std::string &Flag : Flags)
    if (StringRef(Flag).starts_with("-D"))
      Flag = join(split(Flag, ','), "\\,");
  // For nvcc, this one takes a value.
  llvm::erase(Flags, "-Werror");
  Flags.emplace_back("-forward-unknown-to-host-compiler");
  if (sys::path::extension(File) != ".c")
    Flags.emplace_back(is_contained(Flags, "--host-only") ? "-x=c++" : "-x=cu");
}

Expected<Arguments> tools::getClangFlags(ArrayRef<std::string> Command,
                                         StringRef Directory, StringRef File) {
  Expected<Arguments> Flags =
      expandResponseFiles(Command.drop_front(), Directory);
  if (!Flags)
    return Flags;
  const StringRef Name = sys::path::filename(Command[0]);
  if (Name.starts_with("hipcc") && sys::path::extension(File) != ".c")
    Flags->insert(Flags->begin(), "-xhip");
  if (!Name.starts_with("nvcc"))
    return Flags;

  if (Name == "nvcc_wrapper")
    undoNvccWrapper(*Flags, File);
  Expected<Arguments> Words = expandOptionsFiles(*Flags, Directory);
  if (!Words)
    return Words.takeError();
  Arguments Result = translateNvccFlags(*Words);
  if (const std::string Toolkit = findToolkitOf(Command[0], Directory);
      !Toolkit.empty())
    Result.push_back("--cuda-path=" + Toolkit);
  return Result;
}
