//===- NvccSteps.cpp - The steps that nvcc takes --------------------------===//

#include "NvccSteps.h"
#include "common/Clang/FlagReader.h"
#include "common/Process/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

bool NvccStep::runs(StringRef Program) const {
  return sys::path::filename(Words.front()) == Program;
}

bool NvccStep::preprocesses() const { return is_contained(Words, "-E"); }

StringRef NvccStep::getValue(StringRef Flag) const {
  StringRef Value;
  for (FlagReader Reader(Words); !Reader.empty();)
    if (!Reader.takeValue({Flag}, Value))
      Reader.take();
  return Value;
}

Expected<NvccSteps> NvccSteps::list(const std::string &Nvcc,
                                    const Arguments &Flags,
                                    StringRef Directory) {
  Arguments Command = {Nvcc, "--dryrun"};
  append_range(Command, Flags);
  const ProcessResult Run = runProcess(Command, std::nullopt, Directory);
  if (!Run.Succeeded)
    return createStringError(StringRef(Run.Log).split('\n').first);

  const Regex Assignment("^[A-Za-z_][A-Za-z0-9_]*=");
  // With --threads, nvcc collects what each step prints in files of its own.
  const Regex Redirection(" > [^>]*_stdout 2>[^>]*_stderr *$");
  NvccSteps Result;
  Result.Directory = Directory.str();
  for (StringRef Line : split(Run.Log, '\n')) {
    if (Line.trim().empty() || Line.starts_with("nvcc "))
      continue;
    if (!Line.consume_front("#$ "))
      return createStringError("nvcc lists a step of several lines");
    if (Assignment.match(Line)) {
      Result.Environment.push_back(Line.str());
      continue;
    }
    const std::string Bare = Redirection.sub("", Line);
    if (Arguments Words = splitShellLine(Bare).front(); !Words.empty())
      Result.Steps.push_back({Bare, std::move(Words)});
  }
  return Result;
}

StringRef NvccSteps::getVariable(StringRef Name) const {
  for (const StringRef Assignment : reverse(Environment))
    if (Assignment.split('=').first == Name)
      return Assignment.split('=').second;
  return "";
}

ProcessResult NvccSteps::run(const NvccStep &Step) const {
  Arguments Command = {"env"};
  append_range(Command, Environment);
  append_range(Command, Arguments{"/bin/sh", "-c", Step.Line});
  return runProcess(Command, std::nullopt, Directory);
}
