//===- RegisterCap.h - Holds ptxas to a register count ----------*- C++ -*-===//
//
// Without launch bounds, ptxas may spend registers on an unrolled loop as it
// pleases. A 33rd halves the resident blocks of 1024 threads, and with a 65th
// such a block no longer launches. The caps here are chosen by an estimate, for
// speed. KeepLaunches.h then asks the back end, which has the last word.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_PLAN_REGISTERCAP_H
#define CONVERGENTUNROLL_PLAN_REGISTERCAP_H

#include "ConvergentUnroll/Cost/PeakRegisters.h"
#include "ConvergentUnroll/Plan/LoopPlan.h"
#include "ConvergentUnroll/Plan/Settings.h"
#include "llvm/ADT/MapVector.h"

namespace convergent_unroll {

/// Whether the plugin may give the kernel \p F a cap at all.
bool mayCapRegisters(llvm::Function &F, ModuleContext Context);

/// Whether the kernel \p F can be kept launching, whatever is done to it before
/// inlining ends. Such changes cannot be taken back.
bool canBeKeptLaunching(llvm::Function &F, ModuleContext Context);

/// Whether, for the loop of \p Plan, a kernel that needs \p Before may be held
/// to the registers that let all threads be resident. That can spill, so it is
/// not done for a loop that nobody asked to unroll.
bool mayCapAtFullOccupancy(const LoopPlan &Plan, const PeakRegisters &Before,
                           const Target &T);

/// The registers to hold the kernel \p F to once \p Loops are unrolled, or 0.
unsigned planRegisterCap(llvm::Function &F,
                         const llvm::MapVector<llvm::Loop *, LoopPlan> &Loops,
                         OperationInfo &Ops,
                         llvm::FunctionAnalysisManager &FAM);

} // namespace convergent_unroll

#endif
