//===- CreateTarget.cpp - Chooses the target of a function ----------------===//

#include "GenericTarget.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace convergent_unroll;

using Factory = std::unique_ptr<Target> (*)(const Function &);

static Factory findDeviceFactory(const Module &M) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a string in 19
  const Triple TT(M.getTargetTriple());
  if (TT.isNVPTX())
    return createNVPTXTarget;
  if (TT.isAMDGCN())
    return createAMDGPUTarget;
  if (TT.isSPIR() || TT.isSPIRV())
    return createSPIRVTarget;
  return nullptr;
}

std::unique_ptr<Target> Target::create(const Function &F) {
  if (Factory Create = findDeviceFactory(*F.getParent()))
    return Create(F);
  return std::make_unique<GenericTarget>(F, /*IsDevice=*/false);
}

bool Target::isDevice(const Module &M) {
  return findDeviceFactory(M) != nullptr;
}
