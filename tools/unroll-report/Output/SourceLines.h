//===- SourceLines.h - The lines of the users' files ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_OUTPUT_SOURCELINES_H
#define CONVERGENTUNROLL_UNROLL_REPORT_OUTPUT_SOURCELINES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace convergent_unroll::report {

class SourceLines {
public:
  /// Without their ends; none if the file cannot be read or is not text.
  llvm::ArrayRef<std::string> get(llvm::StringRef Path);

private:
  llvm::StringMap<std::vector<std::string>> Files;
};

/// \p Text as valid UTF-8, with no control characters other than tabs.
std::string makePrintable(llvm::StringRef Text);

} // namespace convergent_unroll::report

#endif
