//===- Scalar.h - Values, and the ways a run can fail -----------*- C++ -*-===//

#ifndef UNROLL_CHECK_SCALAR_H
#define UNROLL_CHECK_SCALAR_H

#include "llvm/ADT/APInt.h"
#include "llvm/Support/Errc.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::check {

/// An integer, an address or the bits of a float. Vectors and aggregates are
/// sequences of these.
struct Scalar {
  llvm::APInt Bits;
  bool Poison = false;

  std::uint64_t get() const { return Bits.getZExtValue(); }
  /// Keeps the width.
  void set(std::uint64_t Value, bool IsPoison = false) {
    Bits = Value;
    Poison = IsPoison;
  }
};

/// The kernel has done something that has no defined result.
inline llvm::Error undefined(const llvm::Twine &What) {
  return llvm::createStringError(llvm::errc::result_out_of_range, What);
}

/// The checker cannot run the kernel, which says nothing about the kernel.
inline llvm::Error cannotRun(const llvm::Twine &Why) {
  return llvm::createStringError(llvm::errc::not_supported, Why);
}

inline bool isUndefined(const llvm::StringError &E) {
  return E.convertToErrorCode() == llvm::errc::result_out_of_range;
}

/// Adds the place where \p E happened to its message.
inline llvm::Error locate(llvm::Error E, const llvm::Twine &Where) {
  return llvm::handleErrors(std::move(E), [&](const llvm::StringError &Cause) {
    return llvm::createStringError(Cause.convertToErrorCode(),
                                   Cause.getMessage() + Where);
  });
}

} // namespace convergent_unroll::check

#endif
