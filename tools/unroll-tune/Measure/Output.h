//===- Output.h - The table and the raw results -----------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_OUTPUT_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_OUTPUT_H

#include "Answer.h"

namespace convergent_unroll::tune {

/// Such as "1.25 ms".
std::string formatTime(double Microseconds);

/// The decisions, then what the reader should know about each kernel.
void printTable(llvm::raw_ostream &OS, llvm::ArrayRef<Decision> Decisions,
                llvm::ArrayRef<const Contest *> Contests);

/// Each named build's speed-up over stock clang, and how its results compare.
void printComparison(llvm::raw_ostream &OS,
                     llvm::ArrayRef<const Contest *> Contests);

/// Every run of every candidate, as JSON.
void printResults(llvm::raw_ostream &OS, llvm::ArrayRef<Decision> Decisions,
                  llvm::ArrayRef<const Contest *> Contests);

} // namespace convergent_unroll::tune

#endif
