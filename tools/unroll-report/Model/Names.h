//===- Names.h - Source names and places of IR ------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_NAMES_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_NAMES_H

#include "Report.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class DILocation;
class DIScope;
} // namespace llvm

namespace convergent_unroll::report {

/// Turns the file names of one compile into paths that the user can open.
class Locator {
public:
  /// \p Fallback stands in for places that \p M does not record.
  Locator(const llvm::Module &M, llvm::StringRef Directory, Location Fallback);

  Location locate(llvm::StringRef File, unsigned Line, unsigned Column) const;
  Location locate(const llvm::DILocation *Place) const;
  Location locate(const llvm::Function &F) const;
  /// Steps out of inlined system headers, so that the place of an atomicAdd or
  /// a half's assignment is the user's line. The line is 0 if there is none.
  Location locateInUserCode(const llvm::Instruction &I) const;
  /// The line of the function itself that an inlined \p I comes from.
  Location locateOutermost(const llvm::Instruction &I) const;
  bool isSystemHeader(llvm::StringRef Path) const;

private:
  llvm::StringMap<std::string> Paths;
  Location Fallback;
};

/// "ns::scan<4>", without result and parameters.
std::string getFunctionName(llvm::StringRef Symbol);
/// "ns::scan", for "ns::scan<4>".
llvm::StringRef getTemplateName(llvm::StringRef Name);

} // namespace convergent_unroll::report

#endif
