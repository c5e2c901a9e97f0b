//===- PTX.h - What PTX instructions mean -----------------------*- C++ -*-===//
//
// NVVM intrinsics are named after the instructions that they become, so one
// table serves them and inline asm.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_LIB_TARGET_PTX_H
#define CONVERGENTUNROLL_LIB_TARGET_PTX_H

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/ArrayRef.h"

namespace convergent_unroll::ptx {

/// Describes an instruction as sm_70 and later run it. \p Operands holds the
/// value of each constant operand, in PTX's order, destination included.
std::optional<Operation>
describeInstruction(llvm::StringRef Opcode,
                    llvm::ArrayRef<std::optional<uint64_t>> Operands);

/// Describes a call of the intrinsic `llvm.nvvm.<Name>` in the same way.
Operation describeIntrinsic(llvm::StringRef Name, const llvm::CallBase &Call);

/// Special registers are named without their `%`.
Sameness getRegisterSameness(llvm::StringRef Register);
bool isClockRegister(llvm::StringRef Register);
std::optional<Coordinate> getRegisterCoordinate(llvm::StringRef Register);

Operation describeAsm(const llvm::CallBase &Call);
bool isTrapOrExit(const llvm::CallBase &Call);
std::optional<Coordinate> getAsmCoordinate(const llvm::CallBase &Call);

} // namespace convergent_unroll::ptx

#endif
