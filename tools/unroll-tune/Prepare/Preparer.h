//===- Preparer.h - Fills a folder with candidates --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_PREPARER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_PREPARER_H

#include "Measure/Workshop.h"
#include "NamedBuild.h"
#include "common/Clang/KernelCompiler.h"
#include "common/Ptx/PtxModule.h"
#include <list>
#include <mutex>

namespace convergent_unroll::tune {

class Preparer : public CandidateCompiler {
public:
  struct Settings {
    std::function<bool(llvm::StringRef Symbol)> Selects;
    size_t MostCandidates;
    /// If there are any, these are compiled in place of the candidates.
    std::vector<NamedBuild> Builds;
    /// Whether versions will be tried, from which a kernel without a loop can
    /// gain too.
    bool ExpectsFacts = false;
  };

  Preparer(const tools::Toolchain &Tools, Prepared &Folder, Settings S)
      : Tools(Tools), Folder(Folder), S(std::move(S)) {}

  /// A file that does not compile gets a warning, and is an error only if no
  /// file does.
  llvm::Error prepare(llvm::ArrayRef<tools::Job> Jobs);

  std::vector<Candidate> compileMore(const PreparedKernel &K,
                                     llvm::ArrayRef<Recipe> Wanted) override;
  std::vector<TunableLoop> findLoops(const PreparedKernel &K,
                                     const LaunchFacts &Facts) override;

private:
  /// Code that is compiled as one: a kernel, or a whole file in a comparison.
  struct Unit {
    const tools::KernelCompiler *Clang;
    std::string Bitcode, StockBitcode;
    std::vector<PreparedKernel> Kernels;
    std::optional<tools::Limits> Limit = std::nullopt;
    size_t MostBytes = 0;
  };

  std::string createFile(llvm::StringRef Extension);
  llvm::Error parse(tools::KernelCompiler &Clang, std::vector<Unit> &Into);
  llvm::Error survey(Unit &U);
  const Unit &findUnit(const PreparedKernel &K) const;
  std::vector<PreparedKernel *> getKernels(const tools::KernelCompiler &Clang);
  void addNvccCode(PreparedKernel &K, const tools::PtxModule &Nvcc);
  std::optional<tools::PtxModule> runNvcc(const tools::Job &J);
  llvm::Error store(Unit &U, size_t Index, llvm::StringRef PTX) const;
  llvm::Error compile(Unit &U, size_t Index);
  void compileAll(std::vector<Unit> &Some, llvm::StringRef Label);

  const tools::Toolchain &Tools;
  Prepared &Folder;
  Settings S;
  std::list<tools::KernelCompiler> Compilers;
  std::vector<Unit> Units;
  std::mutex Mutex;
  tools::Scratch Files;
};

} // namespace convergent_unroll::tune

#endif
