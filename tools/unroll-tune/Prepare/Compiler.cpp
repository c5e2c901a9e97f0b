//===- Compiler.cpp - Compiles a file in two halves -----------------------===//

#include "Compiler.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "common/Clang/FlagReader.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using tools::Arguments;

/// The plugin, with the build's options but for the choices of earlier tuning.
static Arguments getPluginFlags(const Compiler &C) {
  Arguments Options = C.J.PluginOptions;
  erase_if(Options, [](StringRef Option) {
    return Option.ltrim('-').starts_with("convergent-unroll-tuning");
  });
  return C.Tools.getPluginFlags(Options);
}

static Error run(const Arguments &Command,
                 std::optional<tools::Limits> Limit = std::nullopt) {
  const tools::ProcessResult Run = tools::runProcess(Command, Limit);
  if (Run.Succeeded)
    return Error::success();
  return createStringError(Run.TimedOut ? "the compile took too long"
                                        : Run.Log);
}

Error Compiler::parse(const std::string &Path, bool WithPlugin) const {
  Arguments Command = Tools.getDeviceCommand(J);
  if (WithPlugin)
    append_range(Command, getPluginFlags(*this));
  // Clang would otherwise cut from each path what it shares with this
  // directory.
  Command.emplace_back("-fdebug-compilation-dir=/");
  append_range(Command, Arguments{"-w", "-Xclang", "-disable-llvm-passes",
                                  "-emit-llvm", "-c", "-o", Path});
  return run(Command);
}

Expected<std::string> Compiler::finish(const Request &R) const {
  // Given bitcode as its input, clang forgets CUDA's defaults, such as fusing
  // multiplies. So it gets an empty source, and the bitcode to link into that.
  // The source has the real one's name, by which a tuning file finds it.
  tools::Scratch Files;
  const std::string Directory = Files.createDirectory();
  tools::Job Empty = J;
  Empty.File = (Directory + "/" + sys::path::filename(J.File)).str();
  if (Error Err = tools::writeFile(Empty.File, [](raw_ostream &) {}))
    return Err;
  Empty.Flags.clear();
  for (tools::FlagReader Reader(J.Flags); !Reader.empty();)
    if (StringRef Header; !Reader.takeValue({"-include", "--include"}, Header))
      Empty.Flags.emplace_back(Reader.take());

  Arguments Command = Tools.getDeviceCommand(Empty);
  if (R.WithPlugin)
    append_range(Command, getPluginFlags(*this));
  if (!R.Loops.empty()) {
    TuningFile Tuning;
    for (const auto &[Key, Choice] : R.Loops)
      Tuning.Loops.push_back({{Key, J.Arch, J.File}, *parseChoice(Choice)});
    const std::string Path = Files.create("json");
    if (Error Err =
            tools::writeFile(Path, [&](raw_ostream &OS) { Tuning.write(OS); }))
      return Err;
    append_range(Command,
                 Arguments{"-mllvm", "-convergent-unroll-tuning=" + Path});
  }
  append_range(Command, R.Flags);
  const std::string Output = Files.create("ptx");
  append_range(Command,
               Arguments{"-nogpuinc", "-Xclang", "-mlink-bitcode-file",
                         "-Xclang", R.Bitcode, "-w", "-fno-crash-diagnostics",
                         "-fverbose-asm", "-S", "-o", Output});
  if (Error Err = run(Command, R.Limit))
    return Err;
  auto PTX = tools::readFile(Output);
  if (!PTX)
    return PTX.takeError();
  return (*PTX)->getBuffer().str();
}
