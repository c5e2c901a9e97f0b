//===- Tuning.h - Keeps the tuning file up to date --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_TUNING_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_TUNING_H

#include "Answer.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"

namespace convergent_unroll::tune {

/// The entries for \p D, measured with version \p Ptxas of the assembler.
TuningFile getEntries(const Decision &D, llvm::StringRef Ptxas);

/// Adds \p Newer to \p Older. What it says of a kernel replaces all that was
/// said of that kernel before, also where it now leaves a loop alone.
void merge(TuningFile &Older, const TuningFile &Newer);

/// The file that -o names.
std::string getTuningPath();
/// Its contents; nothing if it does not exist yet.
llvm::Expected<TuningFile> readTuning();
/// Merges each of \p Updates into it, and gives the outcome.
llvm::Expected<TuningFile> updateTuning(llvm::ArrayRef<TuningFile> Updates);

} // namespace convergent_unroll::tune

#endif
