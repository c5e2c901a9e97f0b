//===- GenericTarget.h - What all targets have in common --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_LIB_TARGET_GENERICTARGET_H
#define CONVERGENTUNROLL_LIB_TARGET_GENERICTARGET_H

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/SmallVector.h"

namespace convergent_unroll {

/// A target of which only the language's built-ins are known, such as a host.
/// The device targets override what they know better.
class GenericTarget : public Target {
public:
  GenericTarget(const llvm::Function &F, bool IsDevice);

  bool isKernel() const final;
  MemorySpace getMemorySpace(unsigned AddressSpace) const override;
  std::optional<Operation> describe(const llvm::CallBase &Call) const override;
  std::optional<Coordinate>
  getCoordinate(const llvm::CallBase &Call) const override;
  std::optional<unsigned> getWarpSize() const override;
  std::optional<std::array<unsigned, 3>> getRequiredBlockSize() const override;
  std::optional<unsigned> getMaxBlockThreads() const override;
  std::optional<unsigned> getRegisterBudget() const override;
  llvm::Value *emitCoordinate(llvm::IRBuilderBase &Builder,
                              Coordinate Which) const override;
  llvm::Value *emitOpaqueCopy(llvm::IRBuilderBase &Builder,
                              llvm::Value *V) const override;
  bool hasActiveLaneVote() const override;
  llvm::Value *emitAllActiveLanes(llvm::IRBuilderBase &Builder,
                                  llvm::Value *Condition) const override;

protected:
  static unsigned countThreads(const std::array<unsigned, 3> &Shape);
  virtual bool isMarkedAsKernel() const;
  /// The comma-separated numbers of a function attribute; none if malformed.
  llvm::SmallVector<unsigned, 3> getNumbers(llvm::StringRef Attribute) const;

  const llvm::Function &F;

private:
  bool mayBeOpenCL(const llvm::CallBase &Call) const;

  bool IsDevice;
};

std::unique_ptr<Target> createAMDGPUTarget(const llvm::Function &F);
std::unique_ptr<Target> createNVPTXTarget(const llvm::Function &F);
std::unique_ptr<Target> createSPIRVTarget(const llvm::Function &F);

} // namespace convergent_unroll

#endif
