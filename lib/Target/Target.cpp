//===- Target.cpp - What the analyses need to know of a target ------------===//

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;

const Function *Target::getKernelOfBody(const Function &F) {
  StringRef Name = F.getName();
  return Name.consume_front("__clang_ocl_kern_imp_")
             ? F.getParent()->getFunction(Name)
             : nullptr;
}
