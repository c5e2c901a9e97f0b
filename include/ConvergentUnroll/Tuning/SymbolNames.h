//===- SymbolNames.h - Symbols across compilers -----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TUNING_SYMBOLNAMES_H
#define CONVERGENTUNROLL_TUNING_SYMBOLNAMES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include <string>

namespace convergent_unroll {

/// A name for \p Symbol that is the same whether nvcc or clang compiled it.
std::string getPortableName(llvm::StringRef Symbol);

/// The kernel's name without its parameters, short enough for a table.
std::string getShortName(llvm::StringRef Symbol);

/// Finds one compiler's symbols by the other's. It does not own them.
class SymbolIndex {
public:
  void add(llvm::StringRef Symbol);

  /// The counterpart of \p Symbol; empty if there is none, or several.
  llvm::StringRef find(llvm::StringRef Symbol) const;
  /// The functions that differ from \p Symbol at most in their parameters.
  llvm::SmallVector<llvm::StringRef, 1>
  findOverloads(llvm::StringRef Symbol) const;

private:
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 1>> ByPortableName;
};

} // namespace convergent_unroll

#endif
