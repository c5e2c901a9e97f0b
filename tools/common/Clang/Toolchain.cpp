//===- Toolchain.cpp - This build's clang and plugins ---------------------===//

#include "Toolchain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

std::string tools::getHome(const char *Argv0) {
  static int Anchor;
  const std::string Self = sys::fs::getMainExecutable(Argv0, &Anchor);
  return sys::path::parent_path(sys::path::parent_path(Self)).str();
}

std::string tools::findDialectPlugin() {
  const std::string Path = getHome() + "/lib/NvccDialect.so";
  return sys::fs::exists(Path) ? Path : "";
}

Expected<Toolchain> Toolchain::find(const char *Argv0) {
  const std::string Home = getHome(Argv0);
  Toolchain Tools{Home, CONVERGENT_UNROLL_CLANG,
                  Home + "/convergent-unroll.cfg",
                  Home + "/lib/ConvergentUnrollSnapshot.so"};
  for (const std::string &Path : {Tools.Clang, Tools.Config, Tools.Snapshot})
    if (!sys::fs::exists(Path))
      return createStringError("this installation lacks '" + Path + "'");
  return Tools;
}

static Arguments getTargetFlags(const Job &J) {
  Arguments Flags;
  if (!J.Triple.empty())
    Flags.push_back("--target=" + J.Triple);
  if (J.Source == Language::CUDA || J.Source == Language::HIP ||
      J.Source == Language::OpenMP)
    append_range(Flags,
                 Arguments{"--cuda-device-only", "--offload-arch=" + J.Arch});
  else if (!J.Arch.empty())
    Flags.push_back((J.isNVPTX() ? "-march=" : "-mcpu=") + J.Arch);

  // The plugin reads these from the command line.
  if (J.Source == Language::CUDA) {
    Flags.emplace_back("-Wno-unused-command-line-argument");
    for (const std::string &Flag : J.PtxasFlags)
      append_range(Flags, Arguments{"-Xcuda-ptxas", Flag});
    if (sys::fs::can_execute(J.Ptxas))
      Flags.push_back("--ptxas-path=" + getAbsolutePath("", J.Ptxas));
  }

  // An OpenMP compile runs on the host too, which -Xclang would also reach.
  if (J.isAMDGPU() && J.Source != Language::OpenMP)
    append_range(Flags, Arguments{"-Xclang", "-emit-obj",
                                  "-Rpass-analysis=kernel-resource-usage"});
  else if (!J.isNVPTX() && !J.isAMDGPU())
    append_range(Flags, Arguments{"-emit-llvm", "-Xclang", "-emit-llvm-only"});
  return Flags;
}

Arguments Toolchain::getDeviceCommand(const Job &J) const {
  Arguments Command = {Clang};
  SmallString<128> File(J.File);
  if (!J.Directory.empty() && !sys::fs::make_absolute(File))
    Command.push_back("-working-directory=" + J.Directory);
  append_range(Command, J.Flags);
  append_range(Command, getTargetFlags(J));
  Command.push_back(File.str().str());
  return Command;
}

Arguments Toolchain::getPluginFlags(ArrayRef<std::string> Options) const {
  Arguments Flags = {"--config=" + Config};
  for (const std::string &Option : Options)
    append_range(Flags, Arguments{"-Xclang", "-mllvm", "-Xclang", Option});
  return Flags;
}
