//===- Outcome.h - Tries the tuning file in the build -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_BUILD_OUTCOME_H
#define CONVERGENTUNROLL_UNROLL_TUNE_BUILD_OUTCOME_H

#include "Measure/Prepared.h"
#include "Measure/Program.h"
#include "Recording.h"
#include "common/Clang/Toolchain.h"

namespace convergent_unroll::tune {

/// Rebuilds the files whose kernels have won among those of \p Folder, and
/// times \p App before and after. The build is put back as it was unless the
/// program has become faster.
llvm::Error tryTuning(const Recording &Build, const Prepared &Folder,
                      Program &App, const tools::Toolchain &Tools);

} // namespace convergent_unroll::tune

#endif
