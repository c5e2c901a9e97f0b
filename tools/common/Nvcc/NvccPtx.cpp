//===- NvccPtx.cpp - The PTX that nvcc makes of a file --------------------===//

#include "NvccPtx.h"
#include "DeviceCode.h"
#include "NvccCommand.h"
#include "NvccOptions.h"
#include "NvccSteps.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// The last of \p Steps, and the earlier ones with which it shares files in
/// \p Directory, in their order.
static std::vector<const NvccStep *> getNeededSteps(ArrayRef<NvccStep> Steps,
                                                    StringRef Directory) {
  std::vector<const NvccStep *> Needed;
  StringSet<> Files;
  for (const NvccStep &Step : reverse(Steps)) {
    const bool MakesInput = Step.preprocesses() || Step.runs("cudafe++") ||
                            is_contained(Step.Words, "--gen_module_id_file");
    const auto IsNeeded = [&](StringRef Word) { return Files.contains(Word); };
    if (!Needed.empty() && (!MakesInput || none_of(Step.Words, IsNeeded)))
      continue;
    Needed.insert(Needed.begin(), &Step);
    for (const StringRef Word : Step.Words)
      if (Word.starts_with(Directory))
        Files.insert(Word);
  }
  return Needed;
}

Expected<PtxModule> tools::compileWithNvcc(const Job &J) {
  Scratch Files;
  const std::string Kept = Files.createDirectory();
  Arguments Flags = ArrayRef(J.Nvcc).drop_front().vec();
  const NvccCommand Command = NvccCommand::parse(Flags);
  if (!Command.Untranslatable.empty())
    return createStringError("'" + Command.Untranslatable +
                             "' cannot be translated");
  // These would have nvcc write among the build's files.
  for (const StringRef Name : {"keep-dir", "objdir-as-tempdir", "time"})
    Flags = withoutNvccOption(Flags, Name);
  append_range(Flags, Arguments{"--keep", "--keep-dir", Kept});
  Expected<NvccSteps> Nvcc = NvccSteps::list(J.Nvcc[0], Flags, J.Directory);
  if (!Nvcc)
    return Nvcc.takeError();

  const std::vector<DeviceCode> All = findDeviceCode(*Nvcc);
  const auto Code = find_if(All, [&](const DeviceCode &Each) {
    return Each.Arch == J.Arch && StringRef(Each.Path).starts_with(Kept) &&
           isSameFile(resolvePath(J.Directory, Each.Source), J.File);
  });
  if (Code == All.end() || !Code->hasOwnCubin())
    return createStringError("nvcc makes no machine code of it for " + J.Arch);
  const NvccStep *Last =
      find_if(ArrayRef(Nvcc->Steps), [&](const NvccStep &Step) {
        return Step.getValue("-o") == Code->Path;
      });
  for (const NvccStep *Step :
       getNeededSteps({Nvcc->Steps.data(), Last + 1}, Kept))
    if (const ProcessResult Run = Nvcc->run(*Step); !Run.Succeeded)
      return createStringError(getFirstError(Run.Log));
  return PtxModule::read(Code->Path);
}
