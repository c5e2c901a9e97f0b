//===- FpgaLatency.cpp - What the estimates assume of an FPGA -------------===//
//
//
// Round figures that belong to no device; docs/reference/fpga.md lists them.
//
//===----------------------------------------------------------------------===//

#include "FpgaLatency.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {
enum Latency : std::uint8_t {
  Wiring = 0,
  IntegerAdd = 1,
  IntegerMultiply = 3,
  FloatArithmetic = 4,
  OtherCall = 16,
  Division = 32,
  OnChipMemory = 3,
  OffChipMemory = 200,
};
} // namespace

static unsigned getCallLatency(const CallInst &Call) {
  if (isa<MinMaxIntrinsic>(Call))
    return IntegerAdd;
  switch (Call.getIntrinsicID()) {
  case Intrinsic::abs:
    return IntegerAdd;
  case Intrinsic::fabs:
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return Wiring;
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
  case Intrinsic::maxnum:
  case Intrinsic::minnum:
    return FloatArithmetic;
  default:
    return OtherCall;
  }
}

unsigned convergent_unroll::getFpgaLatency(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::GetElementPtr:
    return IntegerAdd;
  case Instruction::Mul:
    return IntegerMultiply;
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return FloatArithmetic;
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::SRem:
  case Instruction::URem:
  case Instruction::FDiv:
  case Instruction::FRem:
    return Division;
  case Instruction::Call:
    return getCallLatency(cast<CallInst>(I));
  default:
    return Wiring;
  }
}

unsigned convergent_unroll::getFpgaLatency(MemorySpace Space) {
  return Space == MemorySpace::Shared || Space == MemorySpace::Private
             ? OnChipMemory
             : OffChipMemory;
}
