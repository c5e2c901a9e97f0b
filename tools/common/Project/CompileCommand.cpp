//===- CompileCommand.cpp - Finds the compiler in a command ---------------===//

#include "CompileCommand.h"
#include "common/Nvcc/Installation.h"
#include "common/Nvcc/NvccOptions.h"
#include "common/Process/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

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

Expected<CompileFlags> tools::getCompileFlags(ArrayRef<std::string> Command,
                                              StringRef Directory,
                                              StringRef File) {
  Expected<Arguments> Flags =
      expandResponseFiles(Command.drop_front(), Directory);
  if (!Flags)
    return Flags.takeError();
  const StringRef Name = sys::path::filename(Command[0]);
  if (Name.starts_with("hipcc") && sys::path::extension(File) != ".c")
    Flags->insert(Flags->begin(), "-xhip");
  if (!Name.starts_with("nvcc"))
    return CompileFlags{*Flags};

  if (Name == "nvcc_wrapper")
    undoNvccWrapper(*Flags, File);
  Arguments Own, All;
  if (Error Err = expandOptionsFiles(*Flags, Directory).moveInto(Own))
    return Err;
  if (Error Err = expandOptionsFiles(addFlagsOfEnvironment(Own), Directory)
                      .moveInto(All))
    return Err;
  const std::string Nvcc = Name == "nvcc_wrapper" ? "nvcc"
                           : StringRef(Command[0]).contains('/')
                               ? getAbsolutePath(Directory, Command[0])
                               : Command[0];
  Own.insert(Own.begin(), Nvcc);
  return CompileFlags{translateNvccCommand(Nvcc, NvccCommand::parse(All)), Own};
}
