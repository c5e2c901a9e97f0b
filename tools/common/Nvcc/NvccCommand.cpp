//===- NvccCommand.cpp - What follows from an nvcc command ----------------===//

#include "NvccCommand.h"
#include "HostCompiler.h"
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

Arguments NvccCommand::getDeviceFlags() const {
  Arguments Numbers;
  for (const std::string &Arch : getVirtualArchs())
    if (const std::string Number = utostr(10 * getArchNumber(Arch));
        !is_contained(Numbers, Number))
      Numbers.push_back(Number);
  Arguments Flags = ClangFlags;
  // Thrust and CUB put this list in the names of their kernels.
  if (!Numbers.empty())
    append_range(Flags,
                 Arguments{"-U__CUDA_ARCH_LIST__",
                           "-D__CUDA_ARCH_LIST__=" + join(Numbers, ",")});
  // Device code can be examined on a machine that lacks the host compiler.
  if (const auto Host =
          expectedToOptional(askHostCompiler(HostCompiler, HostFlags)))
    append_range(Flags, *Host);
  for (const std::string &Flag : PtxasFlags)
    append_range(Flags, Arguments{"-Xcuda-ptxas", Flag});
  return Flags;
}
