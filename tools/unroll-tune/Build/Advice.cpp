//===- Advice.cpp - How to keep the gain ----------------------------------===//

#include "Advice.h"
#include "Rebuild.h"
#include "common/Process/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using tools::Arguments;
using tools::joinShellWords;

/// Empty if the file cannot be read.
static Arguments readLines(const Twine &Path) {
  Arguments Lines;
  if (const auto Buffer = MemoryBuffer::getFile(Path))
    for (const StringRef Line : split((*Buffer)->getBuffer(), '\n'))
      Lines.push_back(Line.str());
  return Lines;
}

/// \p Words for a shell, in a variable of make's or ninja's.
static std::string joinForVariable(const Arguments &Words) {
  const std::string Line = joinShellWords(Words);
  return join(split(Line, '$'), "$$");
}

static std::string adviseCMake(const Step &S, const Arguments &Words) {
  const size_t End = StringRef(S.Outputs[0]).find("/CMakeFiles/");
  if (End == StringRef::npos)
    return "";
  StringRef Top = StringRef(S.Outputs[0]).take_front(End);
  while (!Top.empty() && !sys::fs::exists(Top + "/CMakeCache.txt"))
    Top = sys::path::parent_path(Top);
  const Arguments Cache = readLines(Top + "/CMakeCache.txt");
  const auto Get = [&](const std::string &Name) {
    for (const StringRef Line : Cache)
      if (Line.starts_with(Name + ":"))
        return Line.split('=').second.str();
    return std::string();
  };
  // The deprecated FindCUDA runs nvcc by itself, and knows neither variable.
  if (Top.empty() || StringRef(S.Outputs[0]).contains("_generated_"))
    return "";

  const bool IsNvcc = S.Runs == Step::Tool::Nvcc;
  const std::string Name = IsNvcc ? "CMAKE_CUDA_COMPILER_LAUNCHER"
                           : Get("CMAKE_CUDA_COMPILER").empty()
                               ? "CMAKE_CXX_FLAGS"
                               : "CMAKE_CUDA_FLAGS";
  std::string Value = IsNvcc ? join(Words, ";") : joinShellWords(Words);
  if (const std::string Old = Get(Name); !Old.empty())
    Value += (IsNvcc ? ";" : " ") + Old;
  const std::string Directory = tools::resolvePath("", Top);
  return joinShellWords({"cmake", "-D" + Name + "=" + Value,
                         Directory.empty() ? "." : Directory});
}

/// The lines that may set a variable of \p Make, those that win first.
static Arguments getAssignments(const Execution &Make, StringRef Directory) {
  Arguments Lines(Make.Words.rbegin(), Make.Words.rend());
  Arguments Files = {"GNUmakefile", "makefile", "Makefile"};
  for (size_t I = 1; I < Make.Words.size(); ++I)
    if (Make.Words[I - 1] == "-f")
      Files = {Make.Words[I]};
  for (size_t I = 0; I < Files.size(); ++I)
    for (const std::string &Line :
         readLines(tools::getAbsolutePath(Directory, Files[I]))) {
      StringRef Rest = StringRef(Line).ltrim(" -");
      if (Rest.consume_front("include ") && !is_contained(Files, Rest.trim()))
        Files.push_back(Rest.trim().str());
      Lines.push_back(StringRef(Line).split('#').first.str());
    }
  return Lines;
}

/// An assignment for make's command line that adds \p Words to the variable
/// that names the compiler of \p S. Empty if there is no such variable.
static std::string findOverride(const Execution &Make, const Step &S,
                                const Arguments &Words) {
  static const Regex Assignment(
      "^ *(export +)?([A-Za-z_][A-Za-z0-9_]*)[ \t]*[:?]*=[ \t]*(.*)$");
  const StringRef Compiler = sys::path::filename(S.Words[0]);
  for (const std::string &Line : getAssignments(Make, S.Directory)) {
    SmallVector<StringRef> Parts;
    if (!Assignment.match(Line, &Parts))
      continue;
    const StringRef Value = Parts[3].trim();
    StringRef Program = Value;
    Program.consume_front("ccache ");
    if (Value.ends_with("\\") ||
        sys::path::filename(getToken(Program).first.trim('"')) != Compiler)
      continue;
    return (S.Runs == Step::Tool::Nvcc
                ? Parts[2] + "=" + joinForVariable(Words) + " " + Value
                : Parts[2] + "=" + Value + " " + joinForVariable(Words))
        .str();
  }
  return "";
}

static std::string adviseMake(const Recording &Build, const Step &S,
                              const Arguments &Words) {
  const Execution *Outermost = nullptr;
  std::string Override;
  for (const auto &[Make, StepsBefore] : Build.Makes) {
    if (StepsBefore > size_t(&S - Build.Steps.data()))
      break;
    if (!Make.Environment.count("MAKELEVEL"))
      Outermost = &Make;
    if (std::string Found = findOverride(Make, S, Words); !Found.empty())
      Override = std::move(Found);
  }
  if (!Outermost || Override.empty())
    return "";
  // The user's own text keeps the variables that it sets, and its quotes.
  if (const auto Commands = tools::splitShellLine(Build.Command);
      Commands.size() == 1 && is_contained(Commands[0], Outermost->Words[0]) &&
      Build.Command.find_first_of("#\n()") == std::string::npos)
    return Build.Command + " " + joinShellWords({Override});
  Arguments Command = Outermost->Words;
  if (!tools::isSameFile(Outermost->Directory, "."))
    Command.insert(Command.begin() + 1, {"-C", Outermost->Directory});
  Command.push_back(Override);
  return joinShellWords(Command);
}

static std::string advisePyTorch(const Step &S, Arguments Words) {
  if (S.Runs != Step::Tool::Nvcc || none_of(S.Words, [](StringRef Word) {
        return Word.starts_with("-DTORCH_EXTENSION_NAME");
      }))
    return "";
  Words.push_back(S.Executable);
  return "export PYTORCH_NVCC=" + joinShellWords({joinForVariable(Words)});
}

void tune::printAdvice(raw_ostream &OS, const Recording &Build,
                       const Step &Tuned, const tools::Toolchain &Tools) {
  const Arguments Words = getTuningWords(Tuned, Tools);
  for (const std::string &Line :
       {adviseCMake(Tuned, Words), advisePyTorch(Tuned, Words),
        adviseMake(Build, Tuned, Words)})
    if (!Line.empty()) {
      OS << "To keep the gain when these files are next compiled:\n  " << Line
         << '\n';
      return;
    }
  OS << "To keep the gain when these files are next compiled, "
     << (Tuned.Runs == Step::Tool::Nvcc ? "put this before nvcc"
                                        : "add these flags to clang's")
     << ":\n  " << joinShellWords(Words) << '\n';
}
