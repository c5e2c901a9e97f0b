//===- KeySyntax.h - The spelling of a loop's key ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TUNING_KEYSYNTAX_H
#define CONVERGENTUNROLL_TUNING_KEYSYNTAX_H

#include "llvm/ADT/StringExtras.h"

namespace convergent_unroll {

inline constexpr unsigned KeyHashDigits = 8;

inline bool isLoopKey(llvm::StringRef Text) {
  auto [Function, Suffix] = Text.rsplit('@');
  auto [Hash, Number] = Suffix.split('.');
  return !Function.empty() && Hash.size() == KeyHashDigits &&
         llvm::all_of(Hash, llvm::isHexDigit) &&
         llvm::all_of(Number, llvm::isDigit);
}

/// The mangled name of the function that the loop was written in.
inline llvm::StringRef getFunctionOfKey(llvm::StringRef Key) {
  return Key.rsplit('@').first;
}

} // namespace convergent_unroll

#endif
