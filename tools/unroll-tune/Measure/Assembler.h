//===- Assembler.h - From PTX to code that can launch -----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_ASSEMBLER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_ASSEMBLER_H

#include "Contest.h"
#include "Memo.h"
#include "Workers.h"

namespace convergent_unroll::tune {

/// Runs ptxas where the program runs, so that only the kernels which it
/// launches cost any time, and the size of their blocks is known.
class Assembler {
public:
  Assembler(const Prepared &Folder, Workers &Cores)
      : Folder(Folder), Cores(Cores), Directory(Files.createDirectory()) {}

  /// Assembles, in parallel, each trial of \p C that is not yet, and drops
  /// those that spill badly or could not launch.
  void assemble(Contest &C);

  /// Assembles each of \p Trials that is not yet, and drops those that fail.
  /// Gives the ones that were new.
  std::vector<Trial *> assemble(const PreparedKernel &K,
                                llvm::ArrayRef<Trial *> Trials);

  /// Assembles \p Setting for a trial that may come. Any thread may call this.
  void anticipate(const PreparedKernel &K, const Candidate &Setting);

  /// Such as "13.0.88". Fails if there is no ptxas for \p K.
  llvm::Expected<std::string> getVersion(const PreparedKernel &K);

  /// The register caps that are worth trying on the code of \p T.
  std::vector<unsigned> getCaps(const Contest &C, const Trial &T) const;

private:
  struct Assembly {
    std::string Cubin;
    PtxasResult Resources;
    /// Why ptxas failed, if it did.
    std::optional<std::string> Problem;
  };

  llvm::Expected<PtxasResult> runPtxas(const PreparedKernel &K,
                                       const Candidate &Setting, bool IsUnfused,
                                       const std::string &Cubin) const;
  const Assembly &getAssembly(const PreparedKernel &K, const Candidate &Setting,
                              bool IsUnfused);

  const Prepared &Folder;
  Workers &Cores;
  tools::Scratch Files;
  std::string Directory;
  std::atomic<unsigned> Cubins = 0;
  /// By kernel, code, register cap, and whether it is unfused.
  Memo<std::tuple<const PreparedKernel *, std::string, unsigned, bool>,
       Assembly>
      Assemblies;
  std::map<std::string, std::string> Versions;
};

} // namespace convergent_unroll::tune

#endif
