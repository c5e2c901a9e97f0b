//===- Ptxas.cpp - Assembles PTX and reads what it takes ------------------===//

#include "Ptxas.h"
#include "Toolkit.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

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
