//===- KernelCompiler.cpp - Compiles a file in two halves -----------------===//

#include "KernelCompiler.h"
#include "FlagReader.h"
#include "KernelOptions.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// The plugin, with the build's options but for the choices of earlier tuning.
static Arguments getPluginFlags(const KernelCompiler &C) {
  Arguments Options = C.J.PluginOptions;
  erase_if(Options, [](StringRef Option) {
    return Option.ltrim('-').starts_with("convergent-unroll-tuning");
  });
  Arguments Flags = C.Tools.getPluginFlags(Options);
  if (is_contained(C.J.PtxasFlags, "--generate-line-info"))
    Flags.emplace_back("-gline-directives-only");
  return Flags;
}

static Error run(const Arguments &Command,
                 std::optional<Limits> Limit = std::nullopt,
                 raw_ostream *Remarks = nullptr) {
  const ProcessResult Run = runProcess(Command, Limit);
  if (Run.Succeeded && Remarks)
    *Remarks << Run.Log;
  if (Run.Succeeded)
    return Error::success();
  return createStringError(Run.TimedOut ? "the compile took too long"
                                        : Run.Log);
}

Error KernelCompiler::parse(const std::string &Path, bool WithPlugin) const {
  Arguments Command = Tools.getDeviceCommand(J);
  if (WithPlugin)
    append_range(Command, getPluginFlags(*this));
  // Clang would otherwise cut from each path what it shares with this
  // directory.
  Command.insert(Command.begin() + 1, "-fdebug-compilation-dir=/");
  // The tuner's table takes the names of parameters from the values.
  Command.emplace_back("-fno-discard-value-names");
  append_range(Command,
               Arguments{"-w", "-fno-crash-diagnostics", "-fno-temp-file",
                         "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c",
                         "-o", Path});
  return run(Command);
}

Expected<std::string> KernelCompiler::finish(const Request &R) const {
  // Given bitcode as its input, clang forgets CUDA's defaults, such as fusing
  // multiplies. So it gets an empty source, and the bitcode to link into that.
  // The source has the real one's name, by which a tuning file of format 1
  // finds it.
  Scratch Files;
  const std::string Directory = Files.createDirectory();
  Job Empty = J;
  Empty.File = (Directory + "/" + sys::path::filename(J.File)).str();
  if (Error Err = writeFile(Empty.File, [](raw_ostream &) {}))
    return Err;
  Empty.Flags.clear();
  for (FlagReader Reader(J.Flags); !Reader.empty();)
    if (StringRef Header; !Reader.takeValue({"-include", "--include"}, Header))
      Empty.Flags.emplace_back(Reader.take());

  Arguments Command = Tools.getDeviceCommand(Empty);
  if (R.WithPlugin)
    append_range(Command, getPluginFlags(*this));
  if (R.WithPlugin && !R.ChecksLaunches)
    append_range(Command, Arguments{"-mllvm",
                                    "-convergent-unroll-check-launches=false"});
  TuningFile Tuning;
  for (TunedKernel Kernel : R.Choices) {
    for (const std::string &Name : std::exchange(Kernel.Options, {})) {
      Expected<Arguments> Flags = getFlagsOfOption(Name);
      if (!Flags)
        return Flags.takeError();
      append_range(Command, *Flags);
    }
    Kernel.MaxRegisters = 0;
    if (Kernel.hasChoices())
      Tuning.Kernels.push_back(std::move(Kernel));
  }
  if (!Tuning.Kernels.empty()) {
    const std::string Path = Files.create("json");
    if (Error Err = writeFile(Path, [&](raw_ostream &OS) { Tuning.write(OS); }))
      return Err;
    append_range(Command,
                 Arguments{"-mllvm", "-convergent-unroll-tuning=" + Path});
  }
  append_range(Command, R.Flags);
  const std::string Output = Files.create("ptx");
  append_range(Command,
               Arguments{"-nogpuinc", "-Xclang", "-mlink-bitcode-file",
                         "-Xclang", R.Bitcode, "-w", "-fno-crash-diagnostics",
                         "-fno-temp-file", "-S", "-o", Output});
  if (Error Err = run(Command, R.Limit, R.Remarks))
    return Err;
  auto PTX = readFile(Output);
  if (!PTX)
    return PTX.takeError();
  return (*PTX)->getBuffer().str();
}
