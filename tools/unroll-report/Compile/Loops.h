//===- Loops.h - What became of each loop of a kernel -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_COMPILE_LOOPS_H
#define CONVERGENTUNROLL_UNROLL_REPORT_COMPILE_LOOPS_H

#include "unroll-report/Model/Names.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace convergent_unroll::report {

/// A loop as it was written.
struct SourceLoop {
  Location Where;
  /// Where its body ends.
  Location End;
  /// As LoopRow::Requested.
  std::string Requested;
  std::string Key;
  /// Zero unless the loop has a pragma and its own function fixes the number.
  unsigned Trips = 0;
};

/// The functions with a body that \p F calls or takes the address of.
llvm::SmallSetVector<llvm::Function *, 8> getCallees(llvm::Function &F);

/// The loops of a module before it is optimised, and who calls whom.
class SourceLoops {
public:
  /// Changes \p Before.
  SourceLoops(llvm::Module &Before, const Locator &Places);

  /// The loops of \p Kernel and of all that it calls. \p Kernel is optimised,
  /// and \p Stock is null if stock clang failed.
  std::vector<LoopRow> describe(llvm::Function &Kernel, const Records &Plugin,
                                const Records *Stock) const;

  /// Whether a function outside the toolkit has a variable of this name.
  bool declaresVariable(llvm::StringRef Name) const {
    return Variables.contains(Name);
  }

private:
  struct Body {
    std::vector<std::string> Callees;
    std::vector<SourceLoop> Loops;
  };

  llvm::StringMap<Body> Bodies;
  llvm::StringSet<> Variables;
  const Locator &Places;
};

} // namespace convergent_unroll::report

#endif
