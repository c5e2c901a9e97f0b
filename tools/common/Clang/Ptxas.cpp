//===- Ptxas.cpp - Assembles PTX and reads what it takes ------------------===//

#include "Ptxas.h"
#include "Toolkit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// The number before \p Unit in a line such as "Used 14 registers, 8 bytes".
static unsigned getNumberBefore(StringRef Line, StringRef Unit) {
  unsigned Number = 0;
  if (Line.contains(Unit))
    to_integer(Line.split(Unit).first.rsplit(' ').second, Number);
  return Number;
}

PtxasResults tools::parsePtxasLog(StringRef Log) {
  PtxasResults Result;
  PtxasResult *Entry = nullptr;
  PtxasResult *Described = nullptr;
  for (const StringRef Line : split(Log, '\n')) {
    if (Line.contains("Compiling entry function '")) {
      Entry = &Result[Line.split('\'').second.split('\'').first];
    } else if (Line.contains("Function properties for ")) {
      // Those of a callee follow the kernel that calls it.
      const auto Found = Result.find(Line.rsplit(' ').second);
      Described = Found == Result.end() ? nullptr : &Found->second;
    } else if (Described && Line.contains(" bytes stack frame")) {
      Described->StackBytes = getNumberBefore(Line, " bytes stack frame");
      Described->SpillBytes = getNumberBefore(Line, " bytes spill stores");
    } else if (Entry && Line.contains(": Used ")) {
      Entry->Registers = getNumberBefore(Line, " registers");
      Entry->SharedBytes = getNumberBefore(Line, " bytes smem");
      Entry->Barriers = getNumberBefore(Line, " barriers");
    }
  }
  return Result;
}

Expected<PtxasResults> tools::assemble(const Job &J, StringRef PTX,
                                       StringRef Cubin) {
  const std::string Ptxas =
      J.Ptxas.empty() ? findToolkitProgram("ptxas", "") : J.Ptxas;
  if (!sys::fs::can_execute(Ptxas))
    return createStringError("ptxas was not found");

  Arguments Command = {Ptxas, "-v",        "-arch",  J.Arch,
                       "-o",  Cubin.str(), PTX.str()};
  copy_if(J.PtxasFlags, std::back_inserter(Command),
          [](StringRef Flag) { return Flag != "-v"; });
  const ProcessResult Run = runProcess(Command);
  if (!Run.Succeeded)
    return createStringError(StringRef(Run.Log).split('\n').first);
  return parsePtxasLog(Run.Log);
}
