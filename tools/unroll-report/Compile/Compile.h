//===- Compile.h - Runs clang with and without the plugin -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_COMPILE_COMPILE_H
#define CONVERGENTUNROLL_UNROLL_REPORT_COMPILE_COMPILE_H

#include "common/Clang/Toolchain.h"
#include "unroll-report/Model/Report.h"

namespace convergent_unroll::report {

/// The paths of what one compile wrote.
struct Build {
  /// PTX, an AMDGPU object, or else nothing.
  std::string Code;
  std::string Records;
};

struct Compilation {
  Scratch Files;
  /// The bitcode before and after the optimiser ran with the plugin.
  std::string Before;
  std::string After;
  Build Plugin;
  /// Nothing if stock clang failed.
  std::optional<Build> Stock;
  std::vector<std::string> Notes;
  /// What clang printed while it compiled with the plugin.
  std::string Log;
};

/// The error is clang's output. Stock clang, which some counts send into a very
/// long compile, gets \p Patience on top of thrice the time with the plugin.
llvm::Error compile(Job J, const Toolchain &Tools,
                    std::chrono::seconds Patience, Compilation &Result);

/// Optimises \p Result's unoptimised bitcode again, with the plugin and more
/// \p Options for LLVM, and generates no code. \p J must name its triple.
/// Build::Code is the bitcode.
llvm::Expected<Build> reoptimize(Job J, const Toolchain &Tools,
                                 const Arguments &Options, Compilation &Result);

/// Without a toolkit to go by, clang assumes a PTX too old for shuffles.
std::string getRecentPTXFlag(const Job &J);

/// Checks the IR that \p J names, takes the target from it, and points the job
/// to a copy that has locations.
llvm::Error prepareIR(Job &J, Compilation &Result);

} // namespace convergent_unroll::report

#endif
