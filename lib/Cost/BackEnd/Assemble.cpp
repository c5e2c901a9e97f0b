//===- Assemble.cpp - Asks a back end about registers ---------------------===//

#include "ConvergentUnroll/Cost/BackEnd/Assemble.h"
#include "ConvergentUnroll/Cost/BackEnd/PtxasLog.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace convergent_unroll;

/// LLVM writes an AMD kernel's figures as comments after its code.
static KernelUsages readAMDGPUComments(StringRef Assembly) {
  KernelUsages Usages;
  KernelUsage *Current = nullptr;
  for (StringRef Line : split(Assembly, '\n')) {
    Line = Line.trim();
    if (Line.consume_front(".type") && Line.consume_back(",@function"))
      Current = &Usages[Line.trim()];
    else if (Current && Line.consume_front("; Occupancy: "))
      to_integer(Line, Current->Warps);
    else if (Current && Line.consume_front("; ScratchSize: "))
      to_integer(Line, Current->SpillBytes);
  }
  return Usages;
}

static bool callsOtherFiles(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.isDeclaration() && !F.isIntrinsic() && !F.use_empty() &&
           !isProvidedByPtxas(F.getName());
  });
}

static std::optional<KernelUsages> runPtxas(StringRef PTX, bool IsRelocatable,
                                            const TargetMachine &TM,
                                            const BackEndFlags &Flags) {
  SmallString<128> Input, Cubin, Log;
  FileRemover Removers[3];
  for (auto [Path, Remover] :
       zip_equal(std::array{&Input, &Cubin, &Log}, Removers)) {
    if (sys::fs::createTemporaryFile("convergent-unroll", "", *Path))
      return std::nullopt;
    Remover.setFile(*Path);
  }
  if (errorToBool(writeToOutput(Input, [&](raw_ostream &OS) {
        OS << PTX;
        return Error::success();
      })))
    return std::nullopt;

  std::string Level = "-O" + itostr(int(TM.getOptLevel()));
  SmallVector<StringRef> Command{Flags.Ptxas, Level, "-arch",
                                 TM.getTargetCPU()};
  if (IsRelocatable)
    Command.push_back("-c");
  append_range(Command, Flags.PtxasFlags);
  Command.append({"-v", "-o", Cubin, Input});
  if (sys::ExecuteAndWait(Flags.Ptxas, Command, std::nullopt,
                          {StringRef(), Log.str(), Log.str()}) != 0)
    return std::nullopt;
  auto Text = MemoryBuffer::getFile(Log);
  if (!Text)
    return std::nullopt;

  KernelUsages Usages;
  for (const auto &[Name, Result] : parsePtxasLog((*Text)->getBuffer()))
    Usages[Name] = {
        Multiprocessor::getResidentWarps(TM.getTargetCPU(), Result.Registers),
        Result.SpillBytes};
  return Usages;
}

std::optional<KernelUsages>
convergent_unroll::assembleKernels(Module &M, TargetMachine &TM,
                                   const BackEndFlags &Flags) {
  bool IsRelocatable = Flags.IsRelocatable || callsOtherFiles(M);
  SmallString<0> Assembly;
  raw_svector_ostream OS(Assembly);
  {
    legacy::PassManager Passes;
    if (TM.addPassesToEmitFile(Passes, OS, /*DwoOut=*/nullptr,
                               CodeGenFileType::AssemblyFile))
      return std::nullopt;
    Passes.run(M);
  }
  if (TM.getTargetTriple().isAMDGCN())
    return readAMDGPUComments(Assembly);
  return runPtxas(Assembly, IsRelocatable, TM, Flags);
}
