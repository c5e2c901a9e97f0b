//===- NamedBuild.h - A build to compare ------------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_NAMEDBUILD_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_NAMEDBUILD_H

#include "common/Process/Process.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tune {

/// A build that --compare names.
struct NamedBuild {
  std::string Name;
  tools::Arguments Flags;
  /// The count for chooseEverywhere, or 0.
  unsigned Count = 0;

  /// Reads NAME=FLAGS.
  static llvm::Expected<NamedBuild> parse(llvm::StringRef Text);
};

} // namespace convergent_unroll::tune

#endif
