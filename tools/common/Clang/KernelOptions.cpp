//===- KernelOptions.cpp - Options for single kernels ---------------------===//

#include "KernelOptions.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

Expected<Arguments> tools::getFlagsOfOption(StringRef Name) {
  if (Name == option::Automatic)
    return Arguments{"-mllvm", "-convergent-unroll-auto"};
  if (Name == option::Inline)
    return Arguments{"-fgpu-inline-threshold=3000"};
  if (Name == option::NoSinking)
    return Arguments{"-mllvm", "-instcombine-code-sinking=false", "-mllvm",
                     "-disable-machine-sink"};
  if (Name == option::NoVectors)
    return Arguments{"-fno-vectorize"};
  if (Name == option::UnrollRemainder)
    return Arguments{"-mllvm", "-unroll-remainder"};
  return createStringError("the tuning file has an unknown option '" + Name +
                           "'");
}
