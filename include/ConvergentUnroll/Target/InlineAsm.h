//===- InlineAsm.h - Reading inline asm, on any target ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TARGET_INLINEASM_H
#define CONVERGENTUNROLL_TARGET_INLINEASM_H

#include "ConvergentUnroll/Target/Operation.h"
#include <optional>

namespace llvm {
class InlineAsm;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace convergent_unroll {

/// The N of `$N`, `${N}` or `${N:x}`.
std::optional<unsigned> parseAsmOperand(llvm::StringRef Token);

/// Adds the effects of \p Next to \p Run, which describes the instructions
/// before it. The caller must set Result and IsShuffle.
void appendInstruction(Operation &Run, const Operation &Next);

/// Adds what the constraints of \p Asm say to what its instructions do.
Operation applyConstraints(Operation Op, const llvm::InlineAsm &Asm);

/// Emits empty asm that leaves \p V in a register of the class \p Register.
llvm::Value *emitAsmCopy(llvm::IRBuilderBase &Builder, llvm::Value *V,
                         llvm::StringRef Register);

} // namespace convergent_unroll

#endif
