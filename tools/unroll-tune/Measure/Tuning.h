//===- Tuning.h - Keeps the tuning file up to date --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_TUNING_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_TUNING_H

#include "Answer.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"

namespace convergent_unroll::tune {

/// The entry for \p D, measured with version \p Ptxas of the assembler.
llvm::Expected<TunedKernel> getEntry(const Decision &D, const Prepared &Folder,
                                     llvm::StringRef Ptxas);

/// The file that -o names.
std::string getTuningPath();
/// Its contents; nothing if it does not exist yet.
llvm::Expected<TuningFile> readTuning();
/// Merges \p Update into it, and gives the outcome. Tuners that
/// write one file take turns.
llvm::Expected<TuningFile> updateTuning(TuningFile Update);

} // namespace convergent_unroll::tune

#endif
