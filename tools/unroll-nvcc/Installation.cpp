//===- Installation.cpp - What nvcc and its host compiler are -------------===//

#include "Installation.h"
#include "common/Clang/Toolkit.h"
#include "common/Nvcc/HostCompiler.h"
#include "common/Process/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

/// What follows \p Key in \p Text, up to one of \p Ends.
static StringRef getField(StringRef Text, StringRef Key, StringRef Ends) {
  const StringRef Rest = Text.split(Key).second;
  return Rest.take_front(Rest.find_first_of(Ends));
}

/// The commands that nvcc would run for a file. Nothing is read or written.
static std::string getDryRun(StringRef Nvcc, const NvccCommand &Command) {
  Arguments Query = {Nvcc.str(), "--dryrun", "-c", "unroll-nvcc-query.cu"};
  if (!Command.ArchGroup.empty())
    Query.push_back("-arch=" + Command.ArchGroup);
  if (!Command.HostCompiler.empty())
    Query.push_back("-ccbin=" + Command.HostCompiler);
  return runProcess(Query).Log;
}

/// From fatbinary's arguments, such as --image3=kind=elf,sm=90,file=x.cubin.
static bool addImages(StringRef DryRun, NvccCommand &Command) {
  constexpr StringLiteral Key = "--image3=kind=";
  for (StringRef Rest = DryRun; Rest.contains(Key);) {
    Rest = Rest.split(Key).second;
    const std::string Arch = getField(Rest, "sm=", ",").str();
    const GpuImage Image = {Arch, Rest.starts_with("ptx") ? "" : Arch};
    if (!is_contained(Command.Images, Image))
      Command.Images.push_back(Image);
  }
  return DryRun.contains(Key);
}

Expected<Installation> launcher::findInstallation(StringRef Nvcc,
                                                  NvccCommand &Command) {
  const std::string DryRun = getDryRun(Nvcc, Command);
  if ((Command.Images.empty() || !Command.ArchGroup.empty()) &&
      !addImages(DryRun, Command))
    return createStringError(
        "nvcc does not say which architectures it compiles for");

  // Only nvcc's own word sees through a wrapper script.
  Installation Found;
  const StringRef Top = getField(DryRun, "#$ TOP=", "\n");
  Found.Toolkit =
      isToolkit(Top) ? getAbsolutePath("", Top) : findToolkitOf(Nvcc);
  if (!Found.Toolkit.empty())
    Found.Flags = {"--cuda-path=" + Found.Toolkit};

  for (const StringRef Part : {"MAJOR", "MINOR", "BUILD"}) {
    const std::string Flag = ("-D__CUDACC_VER_" + Part + "__=").str();
    if (const StringRef Number = getField(DryRun, Flag, " \n"); !Number.empty())
      Found.Flags.push_back(Flag + Number.str());
  }
  to_integer(getField(DryRun, "-D__CUDACC_VER_MAJOR__=", " \n"), Found.Major);
  // clang takes CUDA 13 for 12.9, whose PTX is too old for sm_88 and sm_110.
  if (Found.Major >= 13 && LLVM_VERSION_MAJOR >= 22)
    Found.Flags.emplace_back("--cuda-feature=+ptx90");
  if (Error Err = addHostHeaderFlags(Command, Found.Flags))
    return Err;
  return Found;
}
