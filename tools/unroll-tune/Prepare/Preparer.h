//===- Preparer.h - Fills a folder with candidates --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_PREPARER_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_PREPARER_H

#include "Measure/Workshop.h"
#include "NamedBuild.h"
#include "SourceFile.h"
#include "common/Clang/KernelCompiler.h"
#include <deque>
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
    /// Whether the search will compile the candidates that have no name, as it
    /// needs them.
    bool DefersCandidates = false;
  };

  Preparer(const tools::Toolchain &Tools, Prepared &Folder, Workers &Cores,
           Settings S)
      : Tools(Tools), Folder(Folder), Cores(Cores), S(std::move(S)),
        Sources(Tools, Cores) {}
  /// Stops the work ahead, which refers to this.
  ~Preparer() override { Cores.abandon(); }

  /// Has spare cores begin on files that will most likely be prepared.
  void anticipate(llvm::ArrayRef<tools::Job> Jobs) { Sources.anticipate(Jobs); }
  /// A file that does not compile gets a warning, and is an error only if no
  /// file does.
  llvm::Error prepare(llvm::ArrayRef<tools::Job> Jobs);

  llvm::Expected<Candidate> compileMore(const PreparedKernel &K,
                                        const Recipe &R) override;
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
  llvm::Error parse(SourceFile &Source, tools::KernelCompiler &Clang,
                    std::vector<Unit> &Into);
  llvm::Error survey(Unit &U);
  const Unit &findUnit(const PreparedKernel &K) const;
  std::vector<PreparedKernel *> getKernels(const tools::KernelCompiler &Clang);
  void addNvccCode(PreparedKernel &K, const tools::PtxModule &Nvcc);
  void addNvccCode(SourceFile &Source, const tools::KernelCompiler &Clang);
  llvm::Error store(Unit &U, size_t Index, llvm::StringRef PTX) const;
  llvm::Error compile(Unit &U, size_t Index);
  void compileAll(llvm::StringRef Label);

  const tools::Toolchain &Tools;
  Prepared &Folder;
  Workers &Cores;
  Settings S;
  SourceFiles Sources;
  std::deque<tools::KernelCompiler> Compilers;
  std::vector<Unit> Units;
  std::mutex Mutex;
  tools::Scratch Files;
};

} // namespace convergent_unroll::tune

#endif
