//===- HostCompiler.cpp - nvcc's host compiler in clang's terms -----------===//

#include "HostCompiler.h"
#include "common/Clang/DialectMarks.h"
#include "common/Clang/FlagReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include <map>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

static bool startsWithAny(StringRef Flag, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes,
                [&](StringRef Prefix) { return Flag.starts_with(Prefix); });
}

/// nvcc preprocesses device code with the host compiler and its flags, and then
/// compiles it with none of them. Those that set a limit or permit more change
/// no meaning, and help clang through the host code.
static bool isForClang(StringRef Flag) {
  return startsWithAny(Flag, {"-D", "-U", "-I", "-i", "-std", "--std", "-Wp,-D",
                              "-Wp,-U", "--sysroot", "-fconstexpr-depth",
                              "-ftemplate-depth"}) ||
         Flag == "-fms-extensions";
}

static bool mayDefineMacros(StringRef Flag) {
  return startsWithAny(Flag, {"-f", "-m", "-O", "-pthread"}) &&
         !startsWithAny(Flag, {"-fplugin", "-fdump", "-fdeps", "-fopt-info"});
}

HostCompilerFlags tools::sortHostCompilerFlags(ArrayRef<std::string> Flags) {
  HostCompilerFlags Sorted;
  for (FlagReader Reader(Flags); !Reader.empty();) {
    const StringRef Flag = Reader.take();
    if (isForClang(Flag)) {
      Sorted.ForClang.push_back(Flag.str());
      if (!Reader.empty() &&
          is_contained({"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter",
                        "-include", "-imacros", "--sysroot"},
                       Flag))
        Sorted.ForClang.push_back(Reader.take().str());
    } else if (mayDefineMacros(Flag)) {
      Sorted.ForMacros.push_back(Flag.str());
    } else if (startsWithAny(Flag, {"-Wp,", "-Xpreprocessor", "@"}) &&
               !Flag.starts_with("-Wp,-M")) {
      Sorted.Untranslatable.push_back(Flag.str());
    }
  }
  return Sorted;
}

static std::string getHostCompiler(StringRef Ccbin) {
  const std::string Named =
      Ccbin.empty() ? sys::Process::GetEnv("NVCC_CCBIN").value_or("gcc")
                    : Ccbin.str();
  return sys::fs::is_directory(Named) ? Named + "/gcc" : Named;
}

/// What \p Compiler prints with \p Flags; empty if it fails.
static StringRef ask(const std::string &Compiler, Arguments Flags) {
  // A project has hundreds of commands that ask the same.
  static std::map<Arguments, std::string> Answers;
  Flags.insert(Flags.begin(), Compiler);
  const auto [Answer, IsNew] = Answers.try_emplace(Flags);
  if (IsNew)
    if (const ProcessResult Run = runProcess(Flags); Run.Succeeded)
      Answer->second = Run.Log;
  return StringRef(Answer->second).trim();
}

static std::map<StringRef, StringRef> getMacros(const std::string &Compiler,
                                                Arguments Flags) {
  append_range(Flags, Arguments{"-dM", "-E", "-xc++", "-"});
  std::map<StringRef, StringRef> Macros;
  for (StringRef Line : split(ask(Compiler, Flags), '\n'))
    if (Line.consume_front("#define ") && !Line.split(' ').first.contains('('))
      Macros.insert(Line.split(' '));
  return Macros;
}

/// For the macros that say which compiler it is, and those that its flags set.
static Arguments getMacroFlags(const std::string &Compiler,
                               const Arguments &HostFlags) {
  const auto Plain = getMacros(Compiler, {});
  Arguments Flags;
  for (const auto &[Name, Value] : getMacros(Compiler, HostFlags))
    if (const auto Before = Plain.find(Name);
        Before == Plain.end() || Before->second != Value ||
        startsWithAny(Name, {"__clang_", "__llvm__", "__GNUG__"}) ||
        is_contained({"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"},
                     Name))
      Flags.push_back(("-D" + HostMacroPrefix + Name + "=" + Value).str());
  return Flags;
}

Expected<Arguments> tools::askHostCompiler(StringRef Ccbin,
                                           const Arguments &HostFlags) {
  const std::string Compiler = getHostCompiler(Ccbin);
  const StringRef Machine = ask(Compiler, {"-dumpmachine"});
  if (Machine.empty())
    return createStringError("the host compiler '" + Compiler +
                             "' does not run");
  if (Triple(Machine).getArch() != Triple(sys::getProcessTriple()).getArch())
    return createStringError("the host compiler is for another machine, " +
                             Machine);

  Arguments Flags = getMacroFlags(Compiler, HostFlags);
  const std::string Library =
      sys::path::parent_path(ask(Compiler, {"-print-file-name=crtbegin.o"}))
          .str();
  if (!Library.empty())
    append_range(Flags, Arguments{"--gcc-install-dir=" + Library,
                                  "-idirafter" + Library + "/include"});
  if (is_contained(HostFlags, "-fopenmp") &&
      sys::fs::exists(Library + "/include/omp.h"))
    Flags.push_back("-D__NVCC_COMPAT_OMP_H=\"" + Library + "/include/omp.h\"");
  if (const StringRef Root = ask(Compiler, {"-print-sysroot"}); !Root.empty())
    Flags.push_back("--sysroot=" + Root.str());
  return Flags;
}
