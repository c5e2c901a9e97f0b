//===- Rebuild.h - Brings tuned kernels into a build ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_BUILD_REBUILD_H
#define CONVERGENTUNROLL_UNROLL_TUNE_BUILD_REBUILD_H

#include "Backup.h"
#include "Recording.h"
#include "common/Clang/Toolchain.h"
#include <set>

namespace convergent_unroll::tune {

/// What makes the compiler of \p S use the tuning file: words to put before
/// nvcc, or flags for clang.
tools::Arguments getTuningWords(const Step &S, const tools::Toolchain &Tools);

/// Compiles \p Chosen, which are steps of \p Build, again with the tuning file,
/// and has them linked. \p Loaded are the files that the program runs from.
/// Whatever is changed is first saved in \p Originals.
llvm::Error rebuild(const Recording &Build, llvm::ArrayRef<const Step *> Chosen,
                    const std::set<std::string> &Loaded,
                    const tools::Toolchain &Tools, Backup &Originals);

} // namespace convergent_unroll::tune

#endif
