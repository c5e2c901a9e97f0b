//===- FlagReader.h - Walks over a compiler's command line ------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_FLAGREADER_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_FLAGREADER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace convergent_unroll::tools {

/// Each take function consumes the next flag if it matches.
class FlagReader {
public:
  using Names = llvm::ArrayRef<llvm::StringRef>;

  explicit FlagReader(llvm::ArrayRef<std::string> Flags) : Rest(Flags) {}

  bool empty() const { return Rest.empty(); }

  llvm::StringRef take() {
    const llvm::StringRef Flag = Rest.front();
    Rest = Rest.drop_front();
    return Flag;
  }

  bool take(Names Flags) {
    return llvm::is_contained(Flags, Rest.front()) && !take().empty();
  }

  /// Matches "NAMEVALUE".
  bool takeJoined(Names Prefixes, llvm::StringRef &Value) {
    for (const llvm::StringRef Prefix : Prefixes)
      if (llvm::StringRef(Rest.front()).starts_with(Prefix)) {
        Value = take().drop_front(Prefix.size());
        return true;
      }
    return false;
  }

  /// Matches "NAME VALUE" and "NAME=VALUE".
  bool takeValue(Names Flags, llvm::StringRef &Value) {
    if (Rest.size() > 1 && take(Flags)) {
      Value = take();
      return true;
    }
    const auto [Name, Joined] = llvm::StringRef(Rest.front()).split('=');
    if (Joined.empty() || !llvm::is_contained(Flags, Name))
      return false;
    Value = Joined;
    take();
    return true;
  }

private:
  llvm::ArrayRef<std::string> Rest;
};

} // namespace convergent_unroll::tools

#endif
