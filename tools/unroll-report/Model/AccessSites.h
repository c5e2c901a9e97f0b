//===- AccessSites.h - What an instruction reads and writes -----*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_MODEL_ACCESSSITES_H
#define CONVERGENTUNROLL_UNROLL_REPORT_MODEL_ACCESSSITES_H

#include "MemoryModel.h"
#include "llvm/Analysis/MemoryLocation.h"
#include <string>

namespace convergent_unroll {

/// An access of known size through one pointer.
struct AccessSite {
  llvm::Instruction *Inst;
  llvm::Value *Pointer;
  AccessKind Kind;
  MemorySpace Space;
  unsigned Size;
  llvm::Align Alignment;

  llvm::MemoryLocation getLocation() const;
};

/// Whether \p Copy becomes plain accesses. The back ends make a loop of a
/// longer copy or fill.
bool isShortCopy(const llvm::MemIntrinsic &Copy);

/// Knows loads, stores, atomics, a target's load intrinsics and short copies.
llvm::SmallVector<AccessSite, 2> getAccessSites(llvm::Instruction &I,
                                                const Target &T);

/// The one argument or variable that \p Pointer leads into, or null.
const llvm::Value *findAccessedObject(const llvm::Value &Pointer);

/// An argument or variable as the source has it: "'tile'", or "argument 2".
std::string nameObject(const llvm::Value *Object);
/// The name of \p Object in the source; empty if it has none.
std::string getObjectName(const llvm::Value *Object);

} // namespace convergent_unroll

#endif
