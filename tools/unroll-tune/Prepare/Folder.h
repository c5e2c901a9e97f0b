//===- Folder.h - Folders that can travel -----------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_FOLDER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_FOLDER_H

#include "Measure/Prepared.h"
#include "common/Clang/Toolchain.h"

namespace convergent_unroll::tune {

/// The directory with the `measure` program and its `lib`. Fails if the project
/// was built without the CUDA toolkit.
llvm::Expected<std::string> findRuntime(const tools::Toolchain &Tools);

/// Fails unless \p Directory is missing, empty, or was prepared before.
llvm::Error checkReplaceable(llvm::StringRef Directory);

/// Writes the kernels of all \p Parts to \p Directory, with all that measuring
/// needs but ptxas and the driver.
llvm::Error writeFolder(llvm::ArrayRef<Prepared> Parts, llvm::StringRef Runtime,
                        llvm::StringRef Directory);

/// A line for each kernel: how many candidates it has, or why it has none.
void printSummary(llvm::raw_ostream &OS, const Prepared &Folder);

} // namespace convergent_unroll::tune

#endif
