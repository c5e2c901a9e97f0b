//===- Step.cpp - A command that the build ran ----------------------------===//

#include "Step.h"
#include "common/Clang/Job.h"
#include "common/Nvcc/NvccCommand.h"
#include "common/Nvcc/NvccOptions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using tools::Arguments;
using tools::getAbsolutePath;

Arguments Execution::inEnvironment(ArrayRef<std::string> Command) const {
  Arguments All = {"env"};
  for (const auto &[Name, Value] : Environment)
    if (!Value)
      All.push_back("--unset=" + Name);
  for (const auto &[Name, Value] : Environment)
    if (Value)
      All.push_back(Name + "=" + *Value);
  append_range(All, Command);
  return All;
}

static std::optional<Step::Tool> identify(StringRef Executable) {
  static const Regex Names("^(.*-)?(nvcc|clang|clang\\+\\+|gcc|g\\+\\+|cc|c\\+"
                           "\\+|gfortran|ld|ar)(-[0-9.]+)?$");
  SmallVector<StringRef> Parts;
  if (!Names.match(sys::path::filename(Executable), &Parts))
    return std::nullopt;
  return Parts[2] == "nvcc"              ? Step::Tool::Nvcc
         : Parts[2].starts_with("clang") ? Step::Tool::Clang
         : Parts[2] == "ar"              ? Step::Tool::Archiver
                                         : Step::Tool::Other;
}

/// The words after the first, with the contents of response files.
static Arguments expand(const Step &S, bool &IsIncomplete) {
  BumpPtrAllocator Allocator;
  SmallVector<const char *> Pointers;
  for (const std::string &Word : drop_begin(S.Words))
    Pointers.push_back(Word.c_str());
  IsIncomplete =
      errorToBool(cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                      .setCurrentDir(S.Directory)
                      .expandResponseFiles(Pointers));
  Arguments Words(Pointers.begin(), Pointers.end());
  if (S.Runs == Step::Tool::Nvcc)
    IsIncomplete |= errorToBool(
        tools::expandOptionsFiles(Words, S.Directory).moveInto(Words));
  IsIncomplete |=
      any_of(Words, [](StringRef Word) { return Word.starts_with("@"); });
  return Words;
}

static void readNvcc(const Arguments &Words, Step &S) {
  using Product = tools::NvccCommand::Product;
  const auto Command = tools::NvccCommand::parse(Words);
  S.Links = Command.Makes != Product::Objects;
  if (Command.Makes == Product::Objects || Command.Makes == Product::Linked)
    S.Sources = Command.getCudaInputs();
  if (Command.Makes == Product::Objects)
    for (const std::string &Input : Command.Inputs)
      S.Outputs.push_back(Command.getObject(Input));
  else if (!Command.Output.empty())
    S.Outputs = {Command.Output};
  else if (Command.Makes == Product::Linked && !Command.Inputs.empty())
    S.Outputs = {"a.out"};
}

/// For GCC, clang and ld, which agree on what matters here.
static void readDriver(const Arguments &Words, Step &S) {
  if (any_of(Words, [](StringRef Word) {
        return is_contained({"-cc1", "-cc1as", "-E", "-M", "-MM", "-S", "-###",
                             "-fsyntax-only"},
                            Word);
      }))
    return;
  S.Links = !is_contained(Words, "-c");
  Arguments Inputs;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (Word == "-o" && I + 1 < Words.size())
      S.Outputs = {Words[++I]};
    else if (is_contained({"-include", "-MF", "-MT", "-MQ"}, Word))
      ++I;
    else if (!Word.starts_with("--") && !Word.starts_with("-obj") &&
             Word.consume_front("-o"))
      S.Outputs = {Word.str()};
    else if (!Word.starts_with("-") &&
             is_contained({".cu", ".c", ".cc", ".cpp", ".cxx"},
                          sys::path::extension(Word)))
      Inputs.push_back(Word.str());
  }
  if (S.Outputs.empty())
    for (const std::string &Input : Inputs)
      S.Outputs.push_back(S.Links ? "a.out"
                                  : sys::path::stem(Input).str() + ".o");
  if (S.Runs != Step::Tool::Clang)
    return;
  for (const std::string &Input : Inputs)
    if (any_of(tools::createJobs(Input, S.Directory, Words),
               [](const auto &J) { return J.Source == tools::Language::CUDA; }))
      S.Sources.push_back(Input);
}

static void readArchiver(const Arguments &Words, Step &S) {
  const auto Archive =
      find_if(Words, [](StringRef Word) { return Word.ends_with(".a"); });
  // The other operations only read the archive, or index it.
  if (Archive != Words.end() &&
      Words[0].find_first_of("rq") != std::string::npos)
    S.Outputs = {*Archive};
  S.Links = true;
}

std::optional<Step> Step::recognise(const Execution &Process) {
  Step S;
  static_cast<Execution &>(S) = Process;
  // sccache has a server run the compiler, out of Bear's sight.
  if (sys::path::filename(S.Executable) == "sccache" && S.Words.size() > 1) {
    S.Words.erase(S.Words.begin());
    S.Executable = S.Words[0];
  }
  const std::optional<Tool> Runs = identify(S.Executable);
  // nvcc sets this variable for the steps that it runs itself.
  if (!Runs || S.Words.size() < 2 || S.Environment.count("_HERE_"))
    return std::nullopt;
  S.Runs = *Runs;
  const Arguments Words = expand(S, S.HasLostInputs);
  (S.Runs == Tool::Nvcc       ? readNvcc
   : S.Runs == Tool::Archiver ? readArchiver
                              : readDriver)(Words, S);
  for (Arguments *Paths : {&S.Sources, &S.Outputs})
    for (std::string &Path : *Paths)
      Path = getAbsolutePath(S.Directory, Path);
  S.Outputs.erase(llvm::unique(S.Outputs), S.Outputs.end());
  llvm::erase(S.Outputs, "/dev/null");
  if (S.Outputs.empty())
    return std::nullopt;

  for (StringRef Word : Words)
    if (Word.consume_front("-l"))
      for (const char *Extension : {".a", ".so"})
        S.Mentions.push_back(("lib" + Word + Extension).str());
    else if (!Word.starts_with("-"))
      S.Mentions.push_back(getAbsolutePath(S.Directory, Word));
  return S;
}

bool Step::reads(StringRef Path) const {
  return !is_contained(Outputs, Path) &&
         (is_contained(Mentions, Path) ||
          is_contained(Mentions, sys::path::filename(Path)));
}

// The build's dependency files are left as they are. Ours would name the tuning
// file, and the build would then compile the object again.
Arguments Step::redirect(StringRef Folder) const {
  bool IsIncomplete = false;
  Arguments Old = expand(*this, IsIncomplete);
  Arguments New;
  if (Runs == Tool::Nvcc) {
    for (const StringRef Name :
         {"output-file", "output-directory", "dependency-output",
          "dependency-target-name", "generate-dependency-targets",
          "generate-dependencies-with-compile",
          "generate-nonsystem-dependencies-with-compile"})
      Old = tools::withoutNvccOption(Old, Name);
    New = Old;
  } else {
    for (size_t I = 0; I < Old.size(); ++I)
      if (is_contained({"-o", "-MF", "-MT", "-MQ"}, StringRef(Old[I])))
        ++I;
      else if (!StringRef(Old[I]).starts_with("-M"))
        New.push_back(Old[I]);
  }
  if (Outputs.size() == 1)
    append_range(
        New, Arguments{"-o",
                       (Folder + "/" + sys::path::filename(Outputs[0])).str()});
  else if (Runs == Tool::Nvcc)
    append_range(New, Arguments{"--output-directory", Folder.str()});
  return New;
}
