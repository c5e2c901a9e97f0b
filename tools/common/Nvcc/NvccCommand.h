//===- NvccCommand.h - An nvcc command in clang's terms ---------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCCOMMAND_H
#define CONVERGENTUNROLL_TOOLS_COMMON_NVCC_NVCCCOMMAND_H

#include "common/Process/Process.h"
#include "llvm/ADT/ArrayRef.h"

namespace convergent_unroll::tools {

/// One entry of an object's fat binary. Architectures are named as "90a".
struct GpuImage {
  /// What the source is compiled for.
  std::string Virtual;
  /// What the PTX is assembled for; empty if the PTX itself is the image.
  std::string Real;

  bool operator==(const GpuImage &Other) const {
    return Virtual == Other.Virtual && Real == Other.Real;
  }
};

/// What an nvcc command asks for, with the flags that have clang do the same.
struct NvccCommand {
  enum class Product : std::uint8_t {
    /// A program or a library.
    Linked,
    Objects,
    Preprocessed,
    Dependencies,
    Other
  };
  Product Makes = Product::Linked;

  Arguments Inputs;
  /// The value of -x, which holds for every input.
  std::string Language;
  std::string Output;
  std::string OutputDirectory;

  /// Whether -MD or -MMD is given.
  bool WritesDependencies = false;
  std::string DependencyFile;
  bool WantsPhonyTargets = false;

  std::vector<GpuImage> Images;
  /// "native", "all" or "all-major": only nvcc can say which images these add.
  std::string ArchGroup;

  /// For device code. They choose no action, output or architecture.
  Arguments ClangFlags;
  Arguments PtxasFlags;

  std::string HostCompiler;
  /// The host compiler's flags that reach device code only through the macros
  /// that they define.
  Arguments HostFlags;
  bool KeepsIntermediates = false;

  /// The first flag that clang cannot follow, if any.
  std::string Untranslatable;
  void refuse(llvm::StringRef Flag) {
    if (Untranslatable.empty())
      Untranslatable = Flag.str();
  }

  /// \p Words follow the program's name, and name no options file.
  static NvccCommand parse(llvm::ArrayRef<std::string> Words);

  Arguments getCudaInputs() const;
  /// The files that -c and -MD write for \p Source.
  std::string getObject(llvm::StringRef Source) const;
  std::string getDependencyFile(llvm::StringRef Source) const;
  /// Those of Images, each once, from the oldest.
  Arguments getVirtualArchs() const;
  /// ClangFlags, and what follows from the images, the host compiler and the
  /// flags of ptxas.
  Arguments getDeviceFlags() const;
};

} // namespace convergent_unroll::tools

#endif
