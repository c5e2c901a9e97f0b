//===- NamedArray.h - The accesses that array(A) means ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_ANALYSIS_MEMORY_NAMEDARRAY_H
#define CONVERGENTUNROLL_ANALYSIS_MEMORY_NAMEDARRAY_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class DataLayout;
class Function;
class Instruction;
class Loop;
class Type;
class Value;
} // namespace llvm

namespace convergent_unroll {

/// Whether \p Pointer is into a local variable that holds no array.
bool isScalarVariable(const llvm::Value *Pointer);

/// The A of a loop's `array(A)`. Expects clang's unoptimised output.
class NamedArray {
public:
  /// A closure's type and the index of one of its fields.
  using Field = std::pair<const llvm::Type *, const llvm::Value *>;
  using CaptureMap = llvm::DenseMap<Field, const llvm::Value *>;

  /// \p First is &A[0].
  NamedArray(const llvm::Value &First, const llvm::Loop &L);

  /// Whether \p I reads or writes through the name, and touches no other data.
  bool isAccessedBy(const llvm::Instruction &I) const;
  /// Whether \p F may be a lambda in which the name means this array.
  bool mayBeNamedIn(const llvm::Function &F) const;

private:
  bool contains(const llvm::Value *Pointer) const;

  const llvm::Value &First;
  const llvm::DataLayout &DL;
  /// What the lambdas that are written in the loop capture.
  CaptureMap Captures;
};

} // namespace convergent_unroll

#endif
