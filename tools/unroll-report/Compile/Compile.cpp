//===- Compile.cpp - Runs clang with and without the plugin ---------------===//

#include "Compile.h"
#include "ConvergentUnroll/Analysis/Source/Launches.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// The address sanitiser reserves more than any limit.
static constexpr unsigned StockMegabytes =
    LLVM_ADDRESS_SANITIZER_BUILD ? 0 : 8192;

/// Whether the architecture is newer than the PTX that clang picks by itself.
static bool needsPTX90(const Job &J) {
  return J.Arch == "sm_88" || StringRef(J.Arch).starts_with("sm_110");
}

std::string report::getRecentPTXFlag(const Job &J) {
  const StringRef Arch = J.Arch;
  return std::string("--cuda-feature=+ptx") +
         (needsPTX90(J)                                              ? "90"
          : Arch.starts_with("sm_103") || Arch.starts_with("sm_121") ? "88"
          : Arch.starts_with("sm_1")                                 ? "87"
                                                                     : "80");
}

/// The flags to try when the vendor's headers or libraries may be the trouble.
static Arguments getFlagsWithoutToolkit(const Job &J) {
  if (!J.isNVPTX() && !J.isAMDGPU())
    return {};
  Arguments Flags = {"-nogpulib"};
  if (J.isNVPTX())
    Flags.push_back(getRecentPTXFlag(J));
  if ((J.Source != Language::CUDA && J.Source != Language::HIP) ||
      is_contained(J.Flags, "-nocudainc") || is_contained(J.Flags, "-nogpuinc"))
    return Flags;

  append_range(
      Flags,
      Arguments{"-nogpuinc", "-D__global__=__attribute__((global))",
                "-D__device__=__attribute__((device))",
                "-D__host__=__attribute__((host))",
                "-D__shared__=__attribute__((shared))",
                "-D__constant__=__attribute__((constant))",
                "-D__forceinline__=inline __attribute__((always_inline))"});
  if (J.Source == Language::CUDA)
    append_range(Flags, Arguments{"-D__launch_bounds__(...)=__attribute__(("
                                  "launch_bounds(__VA_ARGS__)))",
                                  "-include", "__clang_cuda_builtin_vars.h"});
  return Flags;
}

static bool isForSPIR(const Job &J) {
  return J.Source == Language::OpenCL && !J.isNVPTX() && !J.isAMDGPU();
}

/// Runs \p Command, which lacks only the flags for \p Outputs.
static ProcessResult runForRecords(Arguments Command, const Job &J,
                                   const Build &Outputs,
                                   std::optional<Limits> Limit = std::nullopt) {
  // The records bring source locations with them, and hold the warnings that
  // matter here. The driver's own flags for them would also put file names in
  // the PTX, where ptxas refuses many characters.
  const std::string Passes =
      "convergent-unroll|loop-unroll|loop-idiom|transform-warning|"
      "kernel-resource-usage";
  for (const std::string &Word : Arguments{"-opt-record-passes", Passes,
                                           "-opt-record-file", Outputs.Records})
    append_range(Command, Arguments{"-Xclang", Word});
  // An FPGA kernel's report mentions what clang has ignored.
  if (isForSPIR(J))
    append_range(Command, Arguments{"-Wno-everything", "-Wunknown-attributes",
                                    "-Wunknown-pragmas", "-Wno-error",
                                    "-fno-color-diagnostics"});
  else
    Command.emplace_back("-w");
  append_range(Command,
               Arguments{"-fno-discard-value-names", "-fno-crash-diagnostics",
                         "-fno-temp-file", "-o", Outputs.Code});
  return runProcess(Command, Limit);
}

static ProcessResult runClang(const Job &J, const Toolchain &Tools,
                              const Build &Outputs, const Arguments &Extra,
                              std::optional<Limits> Limit = std::nullopt) {
  Arguments Command = Tools.getDeviceCommand(J);
  append_range(Command, Extra);
  Command.emplace_back("-S");
  return runForRecords(std::move(Command), J, Outputs, Limit);
}

Expected<Build> report::reoptimize(Job J, const Toolchain &Tools,
                                   const Arguments &Options,
                                   Compilation &Result) {
  Arguments Command = {Tools.Clang,  "--target=" + J.Triple, "-O2",
                       "-nogpulib",  "-emit-llvm",           "-c",
                       Result.Before};
  if (!J.Arch.empty())
    Command.push_back((J.isNVPTX() ? "-march=" : "-mcpu=") + J.Arch);
  // Of the user's flags, only these steer the optimiser. The others have left
  // their mark on the bitcode.
  for (const auto [Index, Flag] : enumerate(J.Flags))
    if (StringRef(Flag).starts_with("-O") ||
        StringRef(Flag).ends_with("unroll-loops") ||
        StringRef(Flag).ends_with("vectorize"))
      Command.push_back(Flag);
    else if (Index && J.Flags[Index - 1] == "-mllvm" && Flag != "-Xclang")
      append_range(Command, Arguments{"-mllvm", Flag});
  append_range(J.PluginOptions, Options);
  append_range(Command, Tools.getPluginFlags(J.PluginOptions));

  const Build Outputs = {Result.Files.create("bc"),
                         Result.Files.create("yaml")};
  const ProcessResult Run = runForRecords(std::move(Command), J, Outputs);
  if (!Run.Succeeded)
    return createStringError(StringRef(Run.Log).split('\n').first);
  return Outputs;
}

Error report::compile(Job J, const Toolchain &Tools,
                      std::chrono::seconds Patience, Compilation &Result) {
  Scratch &Files = Result.Files;
  if (needsPTX90(J))
    J.Flags.insert(J.Flags.begin(), getRecentPTXFlag(J));
  Result.Before = Files.create("bc");
  Result.After = Files.create("bc");
  Result.Plugin = {Files.create("out"), Files.create("yaml")};

  J.PluginOptions.push_back("-unroll-report-before=" + Result.Before);
  J.PluginOptions.push_back("-unroll-report-after=" + Result.After);
  Arguments WithPlugin = Tools.getPluginFlags(J.PluginOptions);
  append_range(WithPlugin, Arguments{"-fplugin=" + Tools.Snapshot,
                                     "-fpass-plugin=" + Tools.Snapshot});
  append_range(WithPlugin,
               Arguments{"-Xclang", ("-plugin-arg-" + LaunchesPluginName).str(),
                         "-Xclang", "on"});

  const auto Start = std::chrono::steady_clock::now();
  const ProcessResult First = runClang(J, Tools, Result.Plugin, WithPlugin);
  Result.Log = First.Log;
  if (!First.Succeeded) {
    const Arguments Bare = getFlagsWithoutToolkit(J);
    if (Bare.empty())
      return createStringError(First.Log);
    J.Flags.insert(J.Flags.begin(), Bare.begin(), Bare.end());
    const ProcessResult Second = runClang(J, Tools, Result.Plugin, WithPlugin);
    const bool HasNoToolkit = StringRef(First.Log).contains("cannot find ");
    if (!Second.Succeeded)
      return createStringError(
          HasNoToolkit ? Second.Log + "note: clang found no toolkit; if the "
                                      "file needs one, name it with "
                                      "--cuda-path= or --rocm-path=\n"
                       : First.Log);
    Result.Notes.emplace_back(
        HasNoToolkit ? "compiled without a toolkit, as clang found none"
                     : "compiled without the toolkit, as it fails with it");
  }

  const auto Taken = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::steady_clock::now() - Start);
  // Only the decisions are wanted, so the front end need not run again.
  if (isForSPIR(J)) {
    J.File = Result.Before;
    J.Flags.insert(J.Flags.begin(), "-O2");
    J.Flags.emplace_back("-xir");
  }
  const Build Stock = {Files.create("out"), Files.create("yaml")};
  const ProcessResult Run =
      runClang(J, Tools, Stock, {"-fintegrated-cc1"},
               Limits{Patience + 3 * Taken, StockMegabytes});
  if (Run.Succeeded)
    Result.Stock = Stock;
  else if (Run.TimedOut)
    Result.Notes.emplace_back(
        "stock clang took too long and was stopped; see --stock-timeout");
  else
    Result.Notes.push_back("stock clang fails on this file: " +
                           StringRef(Run.Log).split('\n').first.str());
  return Error::success();
}
