//===- Installation.cpp - What one nvcc adds to a command -----------------===//

#include "Installation.h"
#include "NvccSteps.h"
#include "common/Clang/Toolkit.h"
#include "common/Process/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Program.h"
#include <map>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// The steps that \p Nvcc would take for an imaginary file; none if it fails.
static const NvccSteps &askNvcc(const std::string &Nvcc,
                                const NvccCommand &Command) {
  static std::map<std::pair<std::string, Arguments>, NvccSteps> Answers;
  Arguments Query = {"-c", "query.cu"};
  if (!Command.ArchGroup.empty())
    Query.push_back("-arch=" + Command.ArchGroup);
  if (!Command.HostCompiler.empty())
    Query.push_back("-ccbin=" + Command.HostCompiler);
  const auto [Answer, IsNew] = Answers.try_emplace({Nvcc, Query});
  if (IsNew)
    consumeError(NvccSteps::list(Nvcc, Query).moveInto(Answer->second));
  return Answer->second;
}

/// Only nvcc's own word sees through a wrapper script.
static Arguments getToolkitFlags(StringRef Nvcc, const NvccSteps &Steps) {
  Arguments Flags;
  const StringRef Top = Steps.getVariable("TOP");
  const std::string Toolkit =
      isToolkit(Top) ? getAbsolutePath("", Top) : findToolkitOf(Nvcc);
  if (!Toolkit.empty())
    Flags.push_back("--cuda-path=" + Toolkit);
  // conda keeps the programs apart from the headers.
  if (const StringRef Path = Steps.getVariable("PATH"); !Path.empty())
    if (const auto Ptxas =
            sys::findProgramByName("ptxas", to_vector(split(Path, ':'))))
      Flags.push_back("--ptxas-path=" + getAbsolutePath("", *Ptxas));
  if (Steps.Steps.empty())
    return Flags;

  for (StringRef Word : Steps.Steps.front().Words) {
    if (Word.starts_with("-D__CUDACC_VER_") ||
        Word.starts_with("-D__CUDA_API_VER_"))
      Flags.push_back(Word.str());
    // clang takes CUDA 13 for 12.9, whose PTX is too old for sm_88 and sm_110.
    if (unsigned Major = 0; Word.consume_front("-D__CUDACC_VER_MAJOR__=") &&
                            to_integer(Word, Major) && Major >= 13 &&
                            LLVM_VERSION_MAJOR >= 22)
      Flags.emplace_back("--cuda-feature=+ptx90");
  }
  return Flags;
}

Arguments tools::translateNvccCommand(const std::string &Nvcc,
                                      NvccCommand Command) {
  const NvccSteps &Steps = askNvcc(Nvcc, Command);
  if (Command.Images.empty() || !Command.ArchGroup.empty())
    for (const NvccStep &Step : Steps.Steps)
      if (StringRef Arch = Step.getValue("-arch");
          Step.runs("cicc") && Arch.consume_front("compute_"))
        Command.Images.push_back({Arch.str(), Arch.str()});

  Arguments Flags = Command.getDeviceFlags();
  append_range(Flags, getToolkitFlags(Nvcc, Steps));
  if (!Command.Language.empty())
    append_range(Flags, Arguments{"-x", Command.Language});
  for (const std::string &Arch : Command.getVirtualArchs())
    // -arch=sm_90a also brings PTX for later cards, which is not worth a job.
    if (none_of(Command.Images,
                [&](const GpuImage &Image) {
                  return Image.Real == Arch + 'a' || Image.Real == Arch + 'f';
                }) ||
        is_contained(Command.Images, GpuImage{Arch, Arch}))
      Flags.push_back("--offload-arch=sm_" + Arch);
  return Flags;
}
