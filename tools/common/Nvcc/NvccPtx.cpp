//===- NvccPtx.cpp - The PTX that nvcc makes of a file --------------------===//

#include "NvccPtx.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"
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

  for (const auto [Index, Last] : enumerate(Nvcc->Steps)) {
    StringRef Arch = Last.getValue("-arch");
    if (!Last.runs("cicc") || !Arch.consume_front("compute_") ||
        "sm_" + Arch.str() != J.Arch ||
        !Last.getValue("-o").starts_with(Kept) ||
        !isSameFile(
            resolvePath(J.Directory, Last.getValue("--orig_src_file_name")),
            J.File))
      continue;
    if (none_of(Nvcc->Steps, [&](const NvccStep &Step) {
          return Step.runs("ptxas") &&
                 isSameArch(Step.getValue("-arch"), J.Arch);
        }))
      break;
    for (const NvccStep *Step :
         getNeededSteps(ArrayRef(Nvcc->Steps).take_front(Index + 1), Kept))
      if (const ProcessResult Run = Nvcc->run(*Step); !Run.Succeeded)
        return createStringError(getFirstError(Run.Log));
    return PtxModule::read(Last.getValue("-o"));
  }
  return createStringError("nvcc makes no machine code of it for " + J.Arch);
}
