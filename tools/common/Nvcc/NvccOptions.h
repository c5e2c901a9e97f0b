//===- NvccOptions.h - The syntax of nvcc's command line --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCOPTIONS_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCOPTIONS_H

#include "common/Process/Process.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tools {

/// One option of an nvcc command, or one input file.
struct NvccArgument {
  enum Kind : std::uint8_t {
    Input,
    /// nvcc 13.0 has no such option.
    Unknown,
    /// It changes device code in a way that clang cannot follow.
    Untranslatable,
    /// It has no bearing on what device code does.
    Irrelevant,
    /// The command makes something other than objects or a program.
    OtherProduct,
    Translated,
  };

  Kind Treatment;
  /// The option's long name without dashes, whichever name was used.
  llvm::StringRef Name;
  /// The word as it was written.
  std::string Spelling;
  std::string Value;
};

std::vector<NvccArgument> readNvccArguments(llvm::ArrayRef<std::string> Words);

/// \p Words without the option whose long name is \p Name.
Arguments withoutNvccOption(llvm::ArrayRef<std::string> Words,
                            llvm::StringRef Name);

/// Splits a value at commas, as nvcc does: a backslash protects the next
/// character and is dropped, and double quotes protect commas and stay.
Arguments splitNvccList(llvm::StringRef List);

/// Splits the text of an options file or of NVCC_APPEND_FLAGS into words.
Arguments splitNvccWords(llvm::StringRef Text);

/// Replaces each --options-file, taken from \p Directory, by its contents.
/// The files' paths are added to \p Read.
llvm::Expected<Arguments> expandOptionsFiles(llvm::ArrayRef<std::string> Words,
                                             llvm::StringRef Directory,
                                             Arguments *Read = nullptr);

/// \p Words between those of NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS.
Arguments addFlagsOfEnvironment(llvm::ArrayRef<std::string> Words);

} // namespace convergent_unroll::tools

#endif
