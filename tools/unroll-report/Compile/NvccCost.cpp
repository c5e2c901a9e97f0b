//===- NvccCost.cpp - The registers that nvcc gives a kernel --------------===//

#include "Cost.h"
#include "common/Clang/FlagReader.h"
#include "common/Clang/Ptxas.h"
#include "common/Clang/Toolkit.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

std::optional<std::string> report::findNvcc(const Job &J) {
  // The one beside ptxas is the toolkit's own, and no wrapper.
  SmallString<128> Path;
  if (sys::fs::real_path(
          J.Ptxas.empty() ? findToolkitProgram("ptxas", "") : J.Ptxas, Path))
    return std::nullopt;
  sys::path::remove_filename(Path);
  sys::path::append(Path, "nvcc");
  if (!sys::fs::can_execute(Path))
    return std::nullopt;
  return Path.str().str();
}

/// What nvcc needs of clang's flags to compile the same code.
static Arguments translateToNvcc(const Job &J, const Toolchain &Tools) {
  Arguments Flags = {"-x", "cu", "-w", "--expt-relaxed-constexpr",
                     "--extended-lambda"};
  for (FlagReader Reader(J.Flags); !Reader.empty();) {
    StringRef Flag = Reader.take();
    for (const StringRef Name : {"-I", "-D", "-U", "-isystem", "-include"}) {
      if (!Flag.starts_with(Name) || (Flag == Name && Reader.empty()))
        continue;
      const StringRef Value =
          Flag == Name ? Reader.take() : Flag.drop_front(Name.size());
      // Reserved macros and this project's header make clang look like nvcc.
      if (!Value.starts_with("__") &&
          !Value.starts_with(Tools.Home + "/include"))
        append_range(Flags, Arguments{Name.str(), Value.str()});
    }
    if (Flag == "-ffast-math" || Flag == "-fgpu-approx-transcendentals")
      Flags.emplace_back("--use_fast_math");
    else if (Flag.consume_front("-std=c++") || Flag.consume_front("-std=gnu++"))
      Flags.push_back("-std=c++" + Flag.str());
  }
  for (const std::string &Flag : J.PtxasFlags)
    append_range(Flags, Flag == "-c" ? Arguments{"-rdc=true"}
                                     : Arguments{"-Xptxas", Flag});
  return Flags;
}

Error report::addNvccRegisters(const Job &J, const Toolchain &Tools,
                               StringRef Nvcc,
                               MutableArrayRef<Kernel> Kernels) {
  Scratch Files;
  SmallString<128> Source(J.File);
  if (const std::error_code Code = sys::fs::make_absolute(Source))
    return errorCodeToError(Code);
  Arguments Command = {Nvcc.str(), "-cubin", "-arch=" + J.Arch,    "-Xptxas",
                       "-v",       "-o",     Files.create("cubin")};
  append_range(Command, translateToNvcc(J, Tools));
  Command.push_back(Source.str().str());
  const ProcessResult Run = runProcess(Command, std::nullopt, J.Directory);
  if (!Run.Succeeded)
    return createStringError(StringRef(Run.Log).split('\n').first);

  // The two compilers mangle the names of internal kernels differently.
  StringMap<unsigned> ByName;
  for (const auto &[Symbol, Used] : parsePtxasLog(Run.Log))
    ByName[demangle(Symbol)] = Used.Registers;
  for (Kernel &K : Kernels)
    for (Instance &I : K.Instances)
      if (const unsigned Registers = ByName.lookup(demangle(I.Symbol)))
        I.NvccRegisters = Registers;
  return Error::success();
}
