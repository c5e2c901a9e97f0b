//===- Patch.h - The choices as a diff of pragmas ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PATCH_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_PATCH_H

#include "ConvergentUnroll/Tuning/TuningFile.h"

namespace convergent_unroll::tune {

/// Writes the file that --patch names, if it is given, for `patch -p1` in the
/// current directory. Warns of each choice that a pragma cannot express.
llvm::Error writePatch(const TuningFile &Tuning);

} // namespace convergent_unroll::tune

#endif
