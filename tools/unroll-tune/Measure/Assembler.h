//===- Assembler.h - From PTX to code that can launch -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_ASSEMBLER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_ASSEMBLER_H

#include "Contest.h"

namespace convergent_unroll::tune {

/// Runs ptxas where the program runs, so that only the kernels which it
/// launches cost any time, and the size of their blocks is known.
class Assembler {
public:
  explicit Assembler(const Prepared &Folder)
      : Folder(Folder), Directory(Files.createDirectory()) {}

  /// Assembles, in parallel, each trial of \p C that is not yet, and drops
  /// those that spill badly or could not launch.
  void assemble(Contest &C);

  /// Assembles each of \p Trials that is not yet, and drops those that fail.
  /// Gives the ones that were new.
  std::vector<Trial *> assemble(const PreparedKernel &K,
                                llvm::ArrayRef<Trial *> Trials);

  /// Such as "13.0.88". Fails if there is no ptxas for \p K.
  llvm::Expected<std::string> getVersion(const PreparedKernel &K);

  /// The register caps that are worth trying on the code of \p T.
  std::vector<unsigned> getCaps(const Contest &C, const Trial &T) const;

private:
  llvm::Error assembleOne(const PreparedKernel &K, Trial &T) const;

  const Prepared &Folder;
  tools::Scratch Files;
  std::string Directory;
  unsigned Cubins = 0;
  std::map<std::string, std::string> Versions;
};

} // namespace convergent_unroll::tune

#endif
