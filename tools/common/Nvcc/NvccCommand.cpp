//===- NvccCommand.cpp - What follows from an nvcc command ----------------===//

#include "HostCompiler.h"
#include "NvccFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

Arguments NvccCommand::getCudaInputs() const {
  Arguments Cuda;
  for (const std::string &Input : Inputs)
    if (Language.empty() ? sys::path::extension(Input) == ".cu"
                         : Language == "cu")
      Cuda.push_back(Input);
  return Cuda;
}

std::string NvccCommand::getObject(StringRef Source) const {
  if (!Output.empty())
    return Output;
  SmallString<128> Path(OutputDirectory);
  sys::path::append(Path, sys::path::stem(Source) + ".o");
  return Path.str().str();
}

std::string NvccCommand::getDependencyFile(StringRef Source) const {
  if (!DependencyFile.empty())
    return DependencyFile;
  SmallString<128> Path(getObject(Source));
  sys::path::replace_extension(Path, "d");
  return Path.str().str();
}

static unsigned getArchNumber(StringRef Arch) {
  unsigned Number = 0;
  Arch.consumeInteger(10, Number);
  return Number;
}

Arguments NvccCommand::getVirtualArchs() const {
  Arguments Archs;
  for (const GpuImage &Image : Images)
    if (!is_contained(Archs, Image.Virtual))
      Archs.push_back(Image.Virtual);
  sort(Archs, [](StringRef A, StringRef B) {
    return std::pair(getArchNumber(A), A) < std::pair(getArchNumber(B), B);
  });
  return Archs;
}

Arguments NvccCommand::getSharedFlags() const {
  Arguments Numbers;
  for (const std::string &Arch : getVirtualArchs())
    if (const std::string Number = utostr(10 * getArchNumber(Arch));
        !is_contained(Numbers, Number))
      Numbers.push_back(Number);
  Arguments Flags = SharedFlags;
  // Thrust and CUB put this list in the names of their kernels.
  if (!Numbers.empty())
    append_range(Flags,
                 Arguments{"-U__CUDA_ARCH_LIST__",
                           "-D__CUDA_ARCH_LIST__=" + join(Numbers, ",")});
  return Flags;
}

Arguments NvccCommand::getPluginOptions() const {
  // A cap in the PTX would override the user's.
  if (any_of(PtxasFlags, [](StringRef Flag) {
        return Flag.ltrim('-').starts_with("maxrregcount");
      }))
    return {"-convergent-unroll-register-caps=false"};
  return {};
}

Arguments tools::translateNvccFlags(ArrayRef<std::string> Flags) {
  const NvccCommand Command = NvccCommand::parse(Flags);
  Arguments Result = Command.getSharedFlags();
  append_range(Result, Command.DeviceFlags);
  if (!Command.Language.empty())
    append_range(Result, Arguments{"-x", Command.Language});
  // Device code can be examined on a machine that lacks the host compiler.
  if (Command.UsesOpenMP || !Command.HostCompiler.empty())
    consumeError(addHostHeaderFlags(Command, Result));
  for (const std::string &Arch : Command.getVirtualArchs())
    // -arch=sm_90a also brings PTX for later cards, which is not worth a job.
    if (none_of(Command.Images,
                [&](const GpuImage &Image) {
                  return Image.Real == Arch + 'a' || Image.Real == Arch + 'f';
                }) ||
        is_contained(Command.Images, GpuImage{Arch, Arch}))
      Result.push_back("--offload-arch=sm_" + Arch);
  for (const std::string &Flag : Command.PtxasFlags)
    append_range(Result, Arguments{"-Xcuda-ptxas", Flag});
  for (const std::string &Option : Command.getPluginOptions())
    append_range(Result, Arguments{"-mllvm", Option});
  return Result;
}
