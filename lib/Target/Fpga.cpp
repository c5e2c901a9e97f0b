//===- Fpga.cpp - Which modules may be for an FPGA ------------------------===//

#include "ConvergentUnroll/Target/Fpga.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

bool convergent_unroll::mayTargetFpga(const Module &M) {
  return Triple(M.getTargetTriple()).isSPIR() ||
         Triple(M.getTargetTriple()).isSPIRV();
}
