//===- Options.h - What the launcher's own flags say ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_OPTIONS_H
#define CONVERGENTUNROLL_UNROLL_NVCC_OPTIONS_H

#include "common/Process/Process.h"

namespace convergent_unroll::launcher {

struct Options {
  /// At most one of these three chooses the files.
  bool ChoosesAll = false;
  tools::Arguments Globs;
  std::string Tuning;

  bool IsAutomatic = false;
  /// Whether a chosen kernel that cannot be swapped is an error.
  bool IsStrict = false;
  bool IsVerbose = false;
  tools::Arguments ClangFlags;

  /// ccache or sccache, if the command starts with one.
  std::string Cache;
  std::string Nvcc;
  /// The options as they were written, but for those of the two above.
  tools::Arguments Spelled;
};

} // namespace convergent_unroll::launcher

#endif
