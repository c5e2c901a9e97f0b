//===- Options.cpp - The plugin's command line ----------------------------===//

#include "Options.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {

/// Rejects a bad value when the command line is read.
template <class T> struct CheckingParser : cl::parser<std::string> {
  using parser::parser;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  bool parse(cl::Option &O, StringRef, StringRef Text, std::string &Value) {
    if (Error Problem = T::parse(Text).takeError())
      return O.error(toString(std::move(Problem)));
    Value = Text.str();
    return false;
  }
};

} // namespace

static cl::opt<unsigned> MaxSize(
    "convergent-unroll-max-size", cl::init(250000),
    cl::desc("The most instructions that one loop nest may be unrolled to"));

static cl::opt<bool>
    BatchLoads("convergent-unroll-batch-loads", cl::init(true),
               cl::desc("Issue the global loads of a loop's copies together"));

static cl::opt<bool>
    ChoosesCaps("convergent-unroll-register-caps", cl::init(true),
                cl::desc("Hold a kernel to a register count where unrolling "
                         "could cost it threads"));

static cl::opt<bool>
    ChecksLaunches("convergent-unroll-check-launches", cl::Hidden,
                   cl::init(true),
                   cl::desc("Ask the back end whether changed kernels still "
                            "launch. Only for tools that ask it themselves"));

static cl::list<std::string> PtxasFlags(
    "convergent-unroll-ptxas-flag", cl::value_desc("FLAG"),
    cl::desc("A flag that ptxas will be given by anything but clang's driver"));

static cl::list<std::string, bool, CheckingParser<Override>> Overrides(
    "convergent-unroll-override", cl::CommaSeparated,
    cl::value_desc("FILE:LINE=N|KERNEL=N|KERNEL#LOOP=N|KEY=N"),
    cl::desc("Set the count of one loop or one kernel; 1 keeps loops rolled"));

static cl::list<std::string, bool, CheckingParser<Expectation>> Expectations(
    "convergent-unroll-expect", cl::value_desc("KERNEL(FACT,...)"),
    cl::desc("Give a kernel a version for the launches of which these facts "
             "hold, such as arg0%16, arg2=4096 or block.x=256"));

static cl::opt<std::string>
    Tuning("convergent-unroll-tuning", cl::value_desc("FILE"),
           cl::desc("Use the choices that unroll-tune wrote to this file"));

static cl::opt<bool>
    Automatic("convergent-unroll-auto",
              cl::desc("Choose counts for the device loops that have none"));

static cl::opt<bool> ListLoops(
    "convergent-unroll-list-loops",
    cl::desc("Give an analysis remark, with its key, for every device loop"));

Settings convergent_unroll::getSettingsFromCommandLine() {
  static const BackEndFlags BackEnd = BackEndFlags::ofThisProcess(PtxasFlags);
  std::vector<Expectation> Parsed;
  for (const std::string &Text : Expectations)
    Parsed.push_back(cantFail(Expectation::parse(Text)));
  return {MaxSize,     BatchLoads,     Automatic, ListLoops,
          ChoosesCaps, ChecksLaunches, BackEnd,   std::move(Parsed)};
}

RequestAnalysis convergent_unroll::getRequestsFromCommandLine() {
  RequestAnalysis Analysis{{}, {}, Tuning};
  for (const std::string &Text : Overrides)
    Analysis.Overrides.push_back(cantFail(Override::parse(Text)));
  return Analysis;
}
