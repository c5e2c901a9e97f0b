//===- Dependencies.h - Edits make's dependency rules -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_NVCC_DEPENDENCIES_H
#define CONVERGENTUNROLL_UNROLL_NVCC_DEPENDENCIES_H

#include "llvm/ADT/StringSet.h"
#include <string>

namespace convergent_unroll::launcher {

/// The text of a dependency file, whose first rule is an object's.
class DependencyRule {
public:
  /// With \p WantsPhonyTargets, each file that is added gets an empty rule.
  DependencyRule(llvm::StringRef Text, bool WantsPhonyTargets);

  void addFile(llvm::StringRef Path);

  std::string getText() const { return First + '\n' + Rest; }

private:
  std::string First;
  std::string Rest;
  llvm::StringSet<> Known;
  bool WantsPhonyTargets;
};

} // namespace convergent_unroll::launcher

#endif
