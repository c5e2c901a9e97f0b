//===- UnrollCount.h - Reads a count as nvcc does ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_FRONTEND_UNROLLCOUNT_H
#define CONVERGENTUNROLL_FRONTEND_UNROLLCOUNT_H

#include "clang/Lex/Preprocessor.h"

namespace convergent_unroll {

/// Has \p PP take the whole line of `#pragma unroll (N > 32) ? 1 : 4` for the
/// count. Clang stops at the first `)`, and drops the pragma.
void readWholeUnrollCounts(clang::Preprocessor &PP);

} // namespace convergent_unroll

#endif
