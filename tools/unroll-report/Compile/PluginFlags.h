//===- PluginFlags.h - Flags for the user to paste --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_REPORT_COMPILE_PLUGINFLAGS_H
#define CONVERGENTUNROLL_UNROLL_REPORT_COMPILE_PLUGINFLAGS_H

#include "unroll-report/Model/Report.h"

namespace convergent_unroll::report {

/// The flags that give the plugin \p Option in a build for \p K.
std::string getPluginFlag(const Kernel &K, const llvm::Twine &Option);
/// The flags that give the loop at \p Where a count, or "full".
std::string getOverride(const Kernel &K, const Location &Where,
                        llvm::StringRef Choice);

} // namespace convergent_unroll::report

#endif
