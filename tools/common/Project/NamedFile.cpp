//===- NamedFile.cpp - Jobs for a file on the command line ----------------===//

#include "Project.h"
#include "common/Nvcc/NvccCommand.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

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
  return createJobs(File, "", All);
}
