//===- ManagedCopies.h - Stand-ins for managed memory -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_MANAGEDCOPIES_H
#define CONVERGENTUNROLL_UNROLL_TUNE_REPLAY_MANAGEDCOPIES_H

#include "Launch.h"
#include "ProgramState.h"

namespace convergent_unroll::tune {

/// Points the arguments of \p L that lead to managed memory at copies in device
/// memory, and gives those. The host may use managed memory at any time, so
/// replays must neither write it nor put it back.
llvm::Expected<std::vector<Buffer>>
redirectManagedPointers(Launch &L, const ProgramState &Program);

} // namespace convergent_unroll::tune

#endif
