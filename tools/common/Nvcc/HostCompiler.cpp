//===- HostCompiler.cpp - nvcc's host compiler in clang's terms -----------===//

#include "HostCompiler.h"
#include "common/Clang/FlagReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

static bool startsWithAny(StringRef Flag, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes,
                [&](StringRef Prefix) { return Flag.starts_with(Prefix); });
}

/// nvcc preprocesses device code with the host compiler and its flags, so those
/// that change what the source means hold for both passes.
static bool changesMeaning(StringRef Flag) {
  return startsWithAny(Flag, {"-D", "-U", "-I", "-i", "-m", "-std", "--std",
                              "-Wp,-D", "-Wp,-U", "--sysroot", "-fpack-struct",
                              "-fshort-", "-fconstexpr-", "-ftemplate-"}) ||
         is_contained({"-pthread", "-fsigned-char", "-funsigned-char",
                       "-fno-signed-char", "-fno-unsigned-char",
                       "-fno-exceptions", "-fno-rtti", "-fwrapv",
                       "-fms-extensions", "-fchar8_t", "-fno-char8_t"},
                      Flag);
}

static bool needsOwnLibraryOrFile(StringRef Flag) {
  return startsWithAny(Flag, {"-M", "-Wp,", "-fopenmp=", "-fsanitize",
                              "-fprofile-", "-ftest-coverage", "--coverage",
                              "-save-temps", "-gsplit-dwarf"});
}

void tools::translateHostCompilerFlags(ArrayRef<std::string> Flags,
                                       NvccCommand &Command) {
  for (FlagReader Reader(Flags); !Reader.empty();) {
    const StringRef Flag = Reader.take();
    if (changesMeaning(Flag)) {
      Command.SharedFlags.push_back(Flag.str());
      if (!Reader.empty() &&
          is_contained({"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter",
                        "-include", "-imacros", "--sysroot"},
                       Flag))
        Command.SharedFlags.push_back(Reader.take().str());
    } else if (needsOwnLibraryOrFile(Flag)) {
      Command.refuse("-Xcompiler " + Flag.str());
    } else if (Flag == "-fopenmp") {
      Command.UsesOpenMP = true;
      Command.DeviceFlags.emplace_back("-D_OPENMP=201511");
    } else if (Flag.starts_with("-flto") || Flag.ends_with("-lto-objects")) {
      // GCC's linker could not read clang's bitcode, and takes a plain object.
    } else {
      Command.HostFlags.push_back(Flag.str());
      // Every pass parses the host code, and would warn about it.
      if (Flag == "-w" || Flag.starts_with("-Wno-"))
        Command.DeviceFlags.push_back(Flag.str());
    }
  }
}

static std::string getHostCompiler(const NvccCommand &Command) {
  const std::string Named =
      Command.HostCompiler.empty()
          ? sys::Process::GetEnv("NVCC_CCBIN").value_or("gcc")
          : Command.HostCompiler;
  return sys::fs::is_directory(Named) ? Named + "/gcc" : Named;
}

Error tools::addHostHeaderFlags(const NvccCommand &Command, Arguments &Flags) {
  const std::string Compiler = getHostCompiler(Command);
  const auto Ask = [&](const char *Flag) {
    const ProcessResult Run = runProcess({Compiler, Flag});
    return Run.Succeeded ? StringRef(Run.Log).trim().str() : "";
  };
  const std::string Machine = Ask("-dumpmachine");
  if (Machine.empty())
    return createStringError("the host compiler '" + Compiler +
                             "' does not run");
  if (Triple(Machine).getArch() != Triple(sys::getProcessTriple()).getArch())
    return createStringError("the host compiler is for another machine, " +
                             Machine);

  const std::string Library =
      sys::path::parent_path(Ask("-print-file-name=crtbegin.o")).str();
  if (!Library.empty())
    Flags.push_back("--gcc-install-dir=" + Library);
  if (!Library.empty() && Command.UsesOpenMP)
    Flags.insert(Flags.end(),
                 {"-idirafter" + Library + "/include",
                  "-D__NVCC_COMPAT_OMP_H=\"" + Library + "/include/omp.h\""});
  if (const std::string Root = Ask("-print-sysroot"); !Root.empty())
    Flags.push_back("--sysroot=" + Root);
  return Error::success();
}
