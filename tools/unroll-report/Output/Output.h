//===- Output.h - The report as text, HTML or JSON --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_OUTPUT_OUTPUT_H
#define CONVERGENTUNROLL_UNROLL_REPORT_OUTPUT_OUTPUT_H

#include "unroll-report/Model/Report.h"
#include "llvm/Support/JSON.h"

namespace convergent_unroll::report {

void printText(llvm::raw_ostream &OS, const Report &R, bool Verbose);
void printHTML(llvm::raw_ostream &OS, const Report &R);
void printJSON(llvm::raw_ostream &OS, const Report &R);

/// An SVG picture of the lanes of \p Access, which has a cost, against the
/// banks or sectors of \p Model.
void drawLanes(llvm::raw_ostream &OS, const AccessRow &Access,
               const MemoryModel &Model);

/// All that the report says of a row, apart from its instances and keys.
llvm::json::Object describeAsJSON(const LoopRow &Loop);
llvm::json::Object describeAsJSON(const AccessRow &Access);
llvm::json::Object describeAsJSON(const BankRow &Group);
llvm::json::Object describeAsJSON(const ChannelRow &Operation);
llvm::json::Object describeAsJSON(const Suggestion &S);

} // namespace convergent_unroll::report

#endif
