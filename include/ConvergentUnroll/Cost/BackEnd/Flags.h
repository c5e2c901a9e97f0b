//===- Flags.h - What the rest of the build is told -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_BACKEND_FLAGS_H
#define CONVERGENTUNROLL_COST_BACKEND_FLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <vector>

namespace convergent_unroll {

/// The options of a compilation that decide how many registers a kernel gets,
/// and that its IR does not show.
struct BackEndFlags {
  /// Reads the command line of the clang that this process is or works for.
  /// \p ForPtxas are further flags for ptxas.
  static BackEndFlags ofThisProcess(llvm::ArrayRef<std::string> ForPtxas);

  /// The program's path; empty if there is none.
  std::string Ptxas;
  std::vector<std::string> PtxasFlags;
  /// Whether device code is linked with that of other files.
  bool IsRelocatable = false;
  bool VectorizesLoops = true;
  bool VectorizesStraightCode = true;
  bool FusesFreely = true;

  /// The value of ptxas's `-maxrregcount`, which a `.maxnreg` would override.
  std::optional<unsigned> getUsersRegisterLimit() const;
};

} // namespace convergent_unroll

#endif
