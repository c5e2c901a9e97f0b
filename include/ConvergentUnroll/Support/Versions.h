//===- Versions.h - Finds a kernel's specialised versions -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_SUPPORT_VERSIONS_H
#define CONVERGENTUNROLL_SUPPORT_VERSIONS_H

#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/IR/Module.h"

namespace convergent_unroll {

inline constexpr unsigned MaxVersions = 4;

/// From 1; 0 for code that belongs to no specialised version.
inline unsigned getVersionNumber(const llvm::Function &F) {
  return F.getFnAttributeAsParsedInteger(marker::Version);
}

/// The symbol of the function that \p F is, or is a version's copy of.
inline llvm::StringRef getWrittenName(const llvm::Function &F) {
  llvm::Attribute Original = F.getFnAttribute(marker::CopyOf);
  return Original.isValid() ? Original.getValueAsString() : F.getName();
}

inline std::string getVersionName(const llvm::Function &F, unsigned Number) {
  return (F.getName() + "$version" + llvm::Twine(Number)).str();
}

/// The kernel that \p F is a version of, or null.
inline llvm::Function *getKernelOfVersion(const llvm::Function &F) {
  return F.hasFnAttribute(marker::Expects)
             ? F.getParent()->getFunction(getWrittenName(F))
             : nullptr;
}

/// The specialised versions of \p Kernel, in the order of their numbers.
inline llvm::SmallVector<llvm::Function *, 1>
findVersions(const llvm::Function &Kernel) {
  llvm::SmallVector<llvm::Function *, 1> Versions;
  for (unsigned Number = 1; Number <= MaxVersions; ++Number)
    if (llvm::Function *Version =
            Kernel.getParent()->getFunction(getVersionName(Kernel, Number));
        Version && getKernelOfVersion(*Version) == &Kernel)
      Versions.push_back(Version);
  return Versions;
}

} // namespace convergent_unroll

#endif
