//===- NamedFile.cpp - Jobs for a file on the command line ----------------===//

#include "Project.h"
#include "common/Clang/FlagReader.h"
#include "common/Clang/Toolkit.h"
#include "common/Nvcc/NvccCommand.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// The command with which nvcc would see the same source as clang with
/// \p Flags. Empty if there is no nvcc, or if the file does without CUDA's
/// headers.
static Arguments getNvccCommand(const Job &J, ArrayRef<std::string> Flags) {
  Arguments Command = {findToolkitProgram("nvcc", ""), "-c", "-x=cu",
                       "-arch=" + J.Arch, J.File,
                       // clang always allows these two.
                       "--extended-lambda", "--expt-relaxed-constexpr"};
  if (!sys::fs::can_execute(Command[0]) || is_contained(Flags, "-nocudainc") ||
      is_contained(Flags, "-nogpuinc"))
    return {};
  for (FlagReader Reader(Flags); !Reader.empty();) {
    const auto TakeOver = [&](StringRef Flag) {
      StringRef Value;
      if (!Reader.takeValue({Flag}, Value) &&
          (Flag.size() > 2 || !Reader.takeJoined({Flag}, Value)))
        return false;
      append_range(Command, Arguments{Flag.str(), Value.str()});
      return true;
    };
    if (none_of(ArrayRef<StringRef>{"-D", "-U", "-I", "-isystem", "-include",
                                    "-std"},
                TakeOver))
      Reader.take();
  }
  return Command;
}

std::vector<Job> tools::createJobsForNamedFile(StringRef File,
                                               ArrayRef<std::string> Flags) {
  std::vector<Job> Jobs = createJobs(File, "", Flags);
  if (Jobs.empty() || Jobs[0].Source != Language::CUDA || Jobs[0].LoadsPlugin)
    return Jobs;
  NvccCommand Command = NvccCommand::parse({});
  for (const Job &J : Jobs)
    if (StringRef Arch = J.Arch; Arch.consume_front("sm_"))
      Command.Images.push_back({Arch.str(), Arch.str()});
  Arguments All = Command.getDeviceFlags();
  append_range(All, Flags);
  Jobs = createJobs(File, "", All);
  for (Job &J : Jobs)
    J.Nvcc = getNvccCommand(J, Flags);
  return Jobs;
}
