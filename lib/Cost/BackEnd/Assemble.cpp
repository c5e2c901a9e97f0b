//===- Assemble.cpp - Asks a back end about registers ---------------------===//

#include "ConvergentUnroll/Cost/BackEnd/Assemble.h"
#include "ConvergentUnroll/Cost/BackEnd/PtxasLog.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Target/TargetMachine.h"
#include <sys/wait.h>
#include <unistd.h>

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

namespace {
struct TemporaryFile {
  TemporaryFile() {
    if (!sys::fs::createTemporaryFile("convergent-unroll", "", Path))
      Remover.setFile(Path);
  }
  SmallString<128> Path;
  FileRemover Remover;
};
} // namespace

/// A back end ends the process over code that it cannot compile. The real
/// compilation may only be writing IR, so the trial's runs in a child.
static bool writeAssembly(Module &M, TargetMachine &TM, StringRef Path) {
  pid_t Child = fork();
  if (Child != 0) {
    int Status = 0;
    return Child > 0 &&
           sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) == Child &&
           Status == 0;
  }
  // The compiler's handlers would print an error and delete its output.
  sys::unregisterHandlers();
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *, bool) { _exit(1); });
  M.getContext().setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *) {
        if (Info->getSeverity() == DS_Error)
          _exit(1);
      });
  std::error_code Problem;
  raw_fd_ostream OS(Path, Problem);
  {
    legacy::PassManager Passes;
    if (Problem || TM.addPassesToEmitFile(Passes, OS, /*DwoOut=*/nullptr,
                                          CodeGenFileType::AssemblyFile))
      _exit(1);
    Passes.run(M);
  }
  OS.close();
  _exit(OS.has_error() ? 1 : 0);
}

static std::optional<KernelUsages> runPtxas(StringRef Input, bool IsRelocatable,
                                            const TargetMachine &TM,
                                            const BackEndFlags &Flags) {
  TemporaryFile Cubin, Log;
  std::string Level = "-O" + itostr(int(TM.getOptLevel()));
  SmallVector<StringRef> Command{Flags.Ptxas, Level, "-arch",
                                 TM.getTargetCPU()};
  if (IsRelocatable)
    Command.push_back("-c");
  append_range(Command, Flags.PtxasFlags);
  Command.append({"-v", "-o", Cubin.Path, Input});
  if (sys::ExecuteAndWait(Flags.Ptxas, Command, std::nullopt,
                          {StringRef(), Log.Path.str(), Log.Path.str()}) != 0)
    return std::nullopt;
  auto Text = MemoryBuffer::getFile(Log.Path);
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
  TemporaryFile Assembly;
  if (!writeAssembly(M, TM, Assembly.Path))
    return std::nullopt;
  if (!TM.getTargetTriple().isAMDGCN())
    return runPtxas(Assembly.Path, Flags.IsRelocatable || callsOtherFiles(M),
                    TM, Flags);
  auto Text = MemoryBuffer::getFile(Assembly.Path);
  if (!Text)
    return std::nullopt;
  return readAMDGPUComments((*Text)->getBuffer());
}
