//===- Rehearsal.h - Runs the start of a graph ------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_REHEARSAL_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_REHEARSAL_H

#include "Graphs.h"
#include "ProgramState.h"
#include "SavedMemory.h"

namespace convergent_unroll::tune {

/// Does \p Steps one by one, so that the kernel which comes next in their graph
/// finds its real input. What they can change is first added to \p Saved.
/// Fails, with the reason, if one of them could not be undone.
llvm::Error rehearse(llvm::ArrayRef<GraphStep> Steps,
                     const ProgramState &Program, SavedMemory &Saved);

} // namespace convergent_unroll::tune

#endif
