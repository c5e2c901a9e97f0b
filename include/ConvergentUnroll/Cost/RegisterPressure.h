//===- RegisterPressure.h - Registers that a loop needs ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_COST_REGISTERPRESSURE_H
#define CONVERGENTUNROLL_COST_REGISTERPRESSURE_H

namespace llvm {
class Loop;
class Value;
} // namespace llvm

namespace convergent_unroll {

/// How many 32-bit registers \p V takes.
unsigned getRegisterCount(const llvm::Value &V);

/// A rough count of the registers that stay live throughout \p L: what it
/// carries from one iteration to the next, and what it reads from outside.
unsigned estimateCarriedRegisters(const llvm::Loop &L);

} // namespace convergent_unroll

#endif
