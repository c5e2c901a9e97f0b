//===- Workshop.h - Where new code comes from -------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKSHOP_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_WORKSHOP_H

#include "Assembler.h"

namespace convergent_unroll::tune {

/// Compiles more of a prepared kernel, where clang is at hand. Any thread may
/// call it.
class CandidateCompiler {
public:
  virtual ~CandidateCompiler() = default;

  /// The candidate has no code if that is too large to be worth trying.
  virtual llvm::Expected<Candidate> compileMore(const PreparedKernel &K,
                                                const Recipe &R) = 0;
  /// The loops of \p K, with the trip counts that they have under \p Facts.
  virtual std::vector<TunableLoop> findLoops(const PreparedKernel &K,
                                             const LaunchFacts &Facts) = 0;
};

/// Makes the code that a search asks for, and with spare cores the code that it
/// may ask for later. That gets into no contest before it is asked for, so a
/// guess never steers the search.
class Workshop {
public:
  Workshop(const Prepared &Folder, Workers &Cores)
      : Folder(Folder), Cores(Cores), Ptxas(Folder, Cores) {}
  /// Stops the work ahead, which refers to this.
  ~Workshop() { Cores.abandon(); }

  /// Compiles and assembles those of \p Wanted that \p C lacks. \p Likely may
  /// be wanted next, the likeliest first.
  void add(Contest &C, llvm::ArrayRef<Recipe> Wanted,
           llvm::ArrayRef<Recipe> Likely = {});
  /// Begins on the code with which \p C is screened, and on \p Later.
  void anticipate(const Contest &C, llvm::ArrayRef<Recipe> Later);
  const std::vector<TunableLoop> &findLoops(const PreparedKernel &K,
                                            const LaunchFacts &Facts);

  const Prepared &Folder;
  Workers &Cores;
  Assembler Ptxas;
  /// May be null.
  CandidateCompiler *Clang = nullptr;

private:
  using Order = std::pair<const PreparedKernel *, Recipe>;
  struct Product {
    Candidate Setting;
    /// Why it does not compile, if it does not.
    std::string Problem;
  };

  const Product &make(const Order &O);
  Workers::Task makeAhead(const Order &O);

  Memo<Order, Product> Products;
  Memo<Order, std::vector<TunableLoop>> Listings;
};

/// Says that \p C does not compile, with the first line of \p Log, unless that
/// has been said. One thread at a time may call this.
void warnOfLeftOut(const PreparedKernel &K, const Candidate &C,
                   llvm::StringRef Log);

} // namespace convergent_unroll::tune

#endif
