//===- PluginFlags.cpp - Flags for the user to paste ----------------------===//

#include "PluginFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

std::string report::getPluginFlag(const Kernel &K, const Twine &Option) {
  std::string Word = ("-convergent-unroll-" + Option).str();
  // The user pastes this into a shell, and a file's name can hold anything.
  if (!all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("=:./_+-@").contains(C);
      }))
    Word = "'" + join(split(Word, '\''), "'\\''") + "'";
  // HIP hands a plain -mllvm to the linker too, which does not know the option.
  return (StringRef(K.Arch).starts_with("gfx") ? "-Xclang -mllvm -Xclang "
                                               : "-mllvm ") +
         Word;
}

std::string report::getOverride(const Kernel &K, const Location &Where,
                                StringRef Choice) {
  return getPluginFlag(K, formatv("override={0}:{1}={2}",
                                  sys::path::filename(Where.File), Where.Line,
                                  Choice));
}
