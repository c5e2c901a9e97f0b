//===- Constants.h - Between LLVM's constants and scalars -------*- C++ -*-===//

#ifndef UNROLL_CHECK_CONSTANTS_H
#define UNROLL_CHECK_CONSTANTS_H

#include "Builtins.h"
#include "Memory.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"

namespace convergent_unroll::check {

/// One scalar of a type.
struct Field {
  unsigned Offset;
  unsigned Width;
};

/// The scalars that make up a value of type \p T, as they lie in memory.
llvm::SmallVector<Field, 1> getFields(llvm::Type *T,
                                      const llvm::DataLayout &Layout);

/// Takes a value of type \p T from the front of \p Scalars.
llvm::Constant *takeConstant(llvm::Type *T, llvm::ArrayRef<Scalar> &Scalars);

/// One of SPIR-V's built-in variables, of which each thread has its own.
struct CoordinateVariable {
  std::uint64_t Address;
  Action Holds;
  /// One for each dimension.
  llvm::SmallVector<Field, 1> Fields;
};

/// Evaluates constants, and allocates the variables that they point to.
class ConstantReader {
public:
  ConstantReader(const llvm::DataLayout &Layout, Memory &Mem)
      : Layout(Layout), Mem(Mem) {}

  llvm::Error append(const llvm::Constant &C, std::vector<Scalar> &Scalars);
  llvm::Expected<std::uint64_t> getAddress(const llvm::GlobalVariable &G);
  llvm::ArrayRef<CoordinateVariable> getCoordinateVariables() const {
    return Coordinates;
  }

private:
  llvm::Expected<std::uint64_t> allocate(const llvm::GlobalVariable &G);
  llvm::Expected<llvm::APInt> evaluate(const llvm::Constant &C);

  const llvm::DataLayout &Layout;
  Memory &Mem;
  llvm::DenseMap<const llvm::GlobalVariable *, std::uint64_t> Addresses;
  std::uint64_t DynamicShared = 0;
  std::vector<CoordinateVariable> Coordinates;
};

} // namespace convergent_unroll::check

#endif
