//===- Selection.h - Which files go through clang ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_SELECTION_H
#define CONVERGENTUNROLL_UNROLL_NVCC_SELECTION_H

#include "ConvergentUnroll/Tuning/TuningFile.h"

namespace convergent_unroll::launcher {

struct Verdict {
  bool IsChosen;
  std::string Reason;
};

/// Whether one of \p Globs matches \p File, or its last components.
llvm::Expected<Verdict> chooseByName(llvm::StringRef File,
                                     llvm::ArrayRef<std::string> Globs);

/// Whether the measured kernels of \p File are faster in sum than those of the
/// measured program, on each of \p Archs ("90a") that was measured.
Verdict chooseByTime(llvm::StringRef File, llvm::ArrayRef<std::string> Archs,
                     const TuningFile &Tuning, llvm::StringRef TuningPath);

} // namespace convergent_unroll::launcher

#endif
