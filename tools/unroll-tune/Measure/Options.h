//===- Options.h - What the user asks of a measurement ----------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_OPTIONS_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_OPTIONS_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace convergent_unroll::tune {

enum class CacheState : std::uint8_t { Warm, Cold };

/// The command line that `unroll-tune` and a folder's `measure` share.
namespace options {
extern llvm::cl::OptionCategory Category;
extern llvm::cl::opt<std::string> Output;
extern llvm::cl::opt<std::string> Patch;
extern llvm::cl::opt<std::string> Results;
extern llvm::cl::opt<std::string> Kernel;
extern llvm::cl::opt<double> Budget;
extern llvm::cl::opt<double> Timeout;
extern llvm::cl::opt<CacheState> Cache;
extern llvm::cl::opt<bool> AllowsRounding;
extern llvm::cl::opt<bool> TriesFacts;
extern llvm::cl::opt<bool> FirstLaunch;
extern llvm::cl::opt<std::string> Lock;
extern llvm::cl::opt<unsigned> Threads;

/// Reads the words before `--`, and gives those after it. Ends the program if
/// they are wrong.
std::vector<std::string> parse(int Argc, char **Argv, llvm::StringRef Overview);

/// Whether --kernel admits \p Symbol.
bool selects(llvm::StringRef Symbol);
} // namespace options

/// Standard error, after the program's name.
llvm::raw_ostream &progress();
llvm::raw_ostream &warning();
/// Prints the error, if it is one, and gives the exit status.
int finish(llvm::Error Outcome);

} // namespace convergent_unroll::tune

#endif
