//===- Options.h - The plugin's command line --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_LIB_PLUGIN_OPTIONS_H
#define CONVERGENTUNROLL_LIB_PLUGIN_OPTIONS_H

#include "ConvergentUnroll/Plan/Settings.h"

namespace convergent_unroll {

Settings getSettingsFromCommandLine();
RequestAnalysis getRequestsFromCommandLine();

} // namespace convergent_unroll

#endif
