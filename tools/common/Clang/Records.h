//===- Records.h - Reads a compile's optimisation records -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_CLANG_RECORDS_H
#define CONVERGENTUNROLL_TOOLS_COMMON_CLANG_RECORDS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace convergent_unroll::tools {

struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  auto tie() const { return std::tie(File, Line, Column); }
  bool operator<(const Location &Other) const { return tie() < Other.tie(); }
  bool operator==(const Location &Other) const { return tie() == Other.tie(); }
};

struct Note {
  Location Where;
  std::string Text;
};

struct Record {
  std::string Pass;
  std::string Name;
  /// The symbol of the function that the pass was working on.
  std::string Function;
  std::string Text;
  /// The named arguments, each with its location if it has one.
  llvm::StringMap<Note> Arguments;

  std::string get(llvm::StringRef Key) const {
    return Arguments.lookup(Key).Text;
  }
  std::optional<unsigned> getNumber(llvm::StringRef Key) const;
};

/// The records of each place, in the order of the compile.
using Records = std::map<Location, std::vector<Record>>;

/// Turns a place, as the compile spelled it, into the one to file it under.
using PlaceMapper = llvm::function_ref<Location(const Location &)>;

/// Reads the YAML at \p Path. Without \p Map, places stay as they are.
llvm::Expected<Records> readRecords(llvm::StringRef Path,
                                    PlaceMapper Map = nullptr);

} // namespace convergent_unroll::tools

#endif
