//===- NvccOptions.cpp - The syntax of nvcc's command line ----------------===//
//
// The table follows `nvcc --help` of CUDA 13.0, and adds -Xfatbin, -Xcudafe and
// -Xcicc, which projects use although it does not list them.
//
//===----------------------------------------------------------------------===//

#include "NvccOptions.h"
#include "common/Process/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

namespace {
enum Form : std::uint8_t { Switch, Valued };

struct Option {
  /// Follows two dashes.
  StringLiteral Long;
  /// Follows one.
  StringLiteral Short;
  Form Takes;
  NvccArgument::Kind Treatment;
};
} // namespace

static constexpr Option Options[] = {
    {"compile", "c", Switch, NvccArgument::Translated},
    {"device-c", "dc", Switch, NvccArgument::Translated},
    {"device-w", "dw", Switch, NvccArgument::Translated},
    {"preprocess", "E", Switch, NvccArgument::Translated},
    {"generate-dependencies", "M", Switch, NvccArgument::Translated},
    {"generate-nonsystem-dependencies", "MM", Switch, NvccArgument::Translated},
    {"generate-dependencies-with-compile", "MD", Switch,
     NvccArgument::Translated},
    {"generate-nonsystem-dependencies-with-compile", "MMD", Switch,
     NvccArgument::Translated},
    {"dependency-output", "MF", Valued, NvccArgument::Translated},
    {"generate-dependency-targets", "MP", Switch, NvccArgument::Translated},
    {"output-file", "o", Valued, NvccArgument::Translated},
    {"output-directory", "odir", Valued, NvccArgument::Translated},
    {"pre-include", "include", Valued, NvccArgument::Translated},
    {"define-macro", "D", Valued, NvccArgument::Translated},
    {"undefine-macro", "U", Valued, NvccArgument::Translated},
    {"include-path", "I", Valued, NvccArgument::Translated},
    {"system-include", "isystem", Valued, NvccArgument::Translated},
    {"compiler-bindir", "ccbin", Valued, NvccArgument::Translated},
    {"generate-line-info", "lineinfo", Switch, NvccArgument::Translated},
    {"optimize", "O", Valued, NvccArgument::Translated},
    {"ftemplate-depth", "ftemplate-depth", Valued, NvccArgument::Translated},
    {"no-exceptions", "noeh", Switch, NvccArgument::Translated},
    {"x", "x", Valued, NvccArgument::Translated},
    {"std", "std", Valued, NvccArgument::Translated},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Switch,
     NvccArgument::Translated},
    {"extended-lambda", "extended-lambda", Switch, NvccArgument::Translated},
    {"expt-extended-lambda", "expt-extended-lambda", Switch,
     NvccArgument::Translated},
    {"compiler-options", "Xcompiler", Valued, NvccArgument::Translated},
    {"ptxas-options", "Xptxas", Valued, NvccArgument::Translated},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler",
     Switch, NvccArgument::Translated},
    {"forward-unknown-opts", "forward-unknown-opts", Switch,
     NvccArgument::Translated},
    {"gpu-architecture", "arch", Valued, NvccArgument::Translated},
    {"gpu-code", "code", Valued, NvccArgument::Translated},
    {"generate-code", "gencode", Valued, NvccArgument::Translated},
    {"relocatable-device-code", "rdc", Valued, NvccArgument::Translated},
    {"maxrregcount", "maxrregcount", Valued, NvccArgument::Translated},
    {"use_fast_math", "use_fast_math", Switch, NvccArgument::Translated},
    {"ftz", "ftz", Valued, NvccArgument::Translated},
    {"prec-div", "prec-div", Valued, NvccArgument::Translated},
    {"prec-sqrt", "prec-sqrt", Valued, NvccArgument::Translated},
    {"fmad", "fmad", Valued, NvccArgument::Translated},
    {"default-stream", "default-stream", Valued, NvccArgument::Translated},
    {"options-file", "optf", Valued, NvccArgument::Translated},

    {"link", "link", Switch, NvccArgument::Irrelevant},
    {"lib", "lib", Switch, NvccArgument::Irrelevant},
    {"run-args", "run-args", Valued, NvccArgument::Irrelevant},
    {"shared", "shared", Switch, NvccArgument::Irrelevant},
    {"library", "l", Valued, NvccArgument::Irrelevant},
    {"library-path", "L", Valued, NvccArgument::Irrelevant},
    {"linker-options", "Xlinker", Valued, NvccArgument::Irrelevant},
    {"archive-options", "Xarchive", Valued, NvccArgument::Irrelevant},
    {"nvlink-options", "Xnvlink", Valued, NvccArgument::Irrelevant},
    {"archiver-binary", "arbin", Valued, NvccArgument::Irrelevant},
    {"cudart", "cudart", Valued, NvccArgument::Irrelevant},
    {"cudadevrt", "cudadevrt", Valued, NvccArgument::Irrelevant},
    {"no-device-link", "nodlink", Switch, NvccArgument::Irrelevant},
    {"relocatable-link", "r", Switch, NvccArgument::Irrelevant},
    {"relocatable-ptx", "reloc-ptx", Switch, NvccArgument::Irrelevant},
    {"host-linker-script", "hls", Valued, NvccArgument::Irrelevant},
    {"augment-host-linker-script", "aug-hls", Switch, NvccArgument::Irrelevant},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Switch,
     NvccArgument::Irrelevant},
    {"objdir-as-tempdir", "objtemp", Switch, NvccArgument::Irrelevant},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", Switch,
     NvccArgument::Irrelevant},
    {"use-local-env", "use-local-env", Switch, NvccArgument::Irrelevant},
    {"machine", "m", Valued, NvccArgument::Irrelevant},
    {"m64", "m64", Switch, NvccArgument::Irrelevant},
    {"dopt", "dopt", Valued, NvccArgument::Irrelevant},
    {"Ofast-compile", "Ofc", Valued, NvccArgument::Irrelevant},
    {"extra-device-vectorization", "extra-device-vectorization", Switch,
     NvccArgument::Irrelevant},
    {"jump-table-density", "jtd", Valued, NvccArgument::Irrelevant},
    {"no-host-device-initializer-list", "nohdinitlist", Switch,
     NvccArgument::Irrelevant},
    {"no-host-device-move-forward", "nohdmoveforward", Switch,
     NvccArgument::Irrelevant},
    {"threads", "t", Valued, NvccArgument::Irrelevant},
    {"split-compile", "split-compile", Valued, NvccArgument::Irrelevant},
    {"split-compile-extended", "split-compile-extended", Valued,
     NvccArgument::Irrelevant},
    {"jobserver", "jobserver", Switch, NvccArgument::Irrelevant},
    {"frandom-seed", "frandom-seed", Valued, NvccArgument::Irrelevant},
    {"keep-dir", "keep-dir", Valued, NvccArgument::Irrelevant},
    {"source-in-ptx", "src-in-ptx", Switch, NvccArgument::Irrelevant},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", Switch,
     NvccArgument::Irrelevant},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", Switch,
     NvccArgument::Irrelevant},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", Switch,
     NvccArgument::Irrelevant},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Switch,
     NvccArgument::Irrelevant},
    {"display-error-number", "err-no", Switch, NvccArgument::Irrelevant},
    {"no-display-error-number", "no-err-no", Switch, NvccArgument::Irrelevant},
    {"diag-error", "diag-error", Valued, NvccArgument::Irrelevant},
    {"diag-suppress", "diag-suppress", Valued, NvccArgument::Irrelevant},
    {"diag-warn", "diag-warn", Valued, NvccArgument::Irrelevant},
    {"brief-diagnostics", "brief-diag", Valued, NvccArgument::Irrelevant},
    {"dependency-target-name", "MT", Valued, NvccArgument::Irrelevant},
    {"profile", "pg", Switch, NvccArgument::Irrelevant},
    {"debug", "g", Switch, NvccArgument::Irrelevant},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Valued,
     NvccArgument::Irrelevant},
    {"fatbin-options", "Xfatbin", Valued, NvccArgument::Irrelevant},
    {"static-global-template-stub", "static-global-template-stub", Valued,
     NvccArgument::Irrelevant},
    {"device-entity-has-hidden-visibility",
     "device-entity-has-hidden-visibility", Valued, NvccArgument::Irrelevant},
    {"verbose", "v", Switch, NvccArgument::Irrelevant},
    {"disable-warnings", "w", Switch, NvccArgument::Irrelevant},
    {"Wreorder", "Wreorder", Switch, NvccArgument::Irrelevant},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Switch,
     NvccArgument::Irrelevant},
    {"Werror", "Werror", Valued, NvccArgument::Irrelevant},
    {"resource-usage", "res-usage", Switch, NvccArgument::Irrelevant},
    {"no-compress", "no-compress", Switch, NvccArgument::Irrelevant},
    {"compress-mode", "compress-mode", Valued, NvccArgument::Irrelevant},
    {"keep", "keep", Switch, NvccArgument::Irrelevant},
    {"save-temps", "save-temps", Switch, NvccArgument::Irrelevant},
    {"keep-device-functions", "keep-device-functions", Switch,
     NvccArgument::Irrelevant},
    {"optimization-info", "opt-info", Valued, NvccArgument::Irrelevant},
    {"time", "time", Valued, NvccArgument::Irrelevant},
    {"fdevice-time-trace", "fdevice-time-trace", Valued,
     NvccArgument::Irrelevant},
    {"cudafe-options", "Xcudafe", Valued, NvccArgument::Irrelevant},

    {"device-debug", "G", Switch, NvccArgument::Untranslatable},
    {"dlink-time-opt", "dlto", Switch, NvccArgument::Untranslatable},
    {"lto", "lto", Switch, NvccArgument::Untranslatable},
    {"gen-opt-lto", "gen-opt-lto", Switch, NvccArgument::Untranslatable},
    {"restrict", "restrict", Switch, NvccArgument::Untranslatable},
    {"entries", "e", Valued, NvccArgument::Untranslatable},
    {"extensible-whole-program", "ewp", Switch, NvccArgument::Untranslatable},
    {"compile-as-tools-patch", "astoolspatch", Switch,
     NvccArgument::Untranslatable},
    {"device-stack-protector", "device-stack-protector", Valued,
     NvccArgument::Untranslatable},
    {"sanitize", "sanitize", Valued, NvccArgument::Untranslatable},
    {"fdevice-syntax-only", "fdevice-syntax-only", Switch,
     NvccArgument::Untranslatable},
    {"dont-use-profile", "noprof", Switch, NvccArgument::Untranslatable},
    {"libdevice-directory", "ldir", Valued, NvccArgument::Untranslatable},
    {"target-directory", "target-dir", Valued, NvccArgument::Untranslatable},
    {"qpp-config", "qpp-config", Valued, NvccArgument::Untranslatable},
    {"cicc-options", "Xcicc", Valued, NvccArgument::Untranslatable},

    {"cuda", "cuda", Switch, NvccArgument::OtherProduct},
    {"cubin", "cubin", Switch, NvccArgument::OtherProduct},
    {"fatbin", "fatbin", Switch, NvccArgument::OtherProduct},
    {"ptx", "ptx", Switch, NvccArgument::OtherProduct},
    {"optix-ir", "optix-ir", Switch, NvccArgument::OtherProduct},
    {"ltoir", "ltoir", Switch, NvccArgument::OtherProduct},
    {"device-link", "dlink", Switch, NvccArgument::OtherProduct},
    {"run", "run", Switch, NvccArgument::OtherProduct},
    {"dryrun", "dryrun", Switch, NvccArgument::OtherProduct},
    {"clean-targets", "clean", Switch, NvccArgument::OtherProduct},
    {"list-gpu-code", "code-ls", Switch, NvccArgument::OtherProduct},
    {"list-gpu-arch", "arch-ls", Switch, NvccArgument::OtherProduct},
    {"help", "h", Switch, NvccArgument::OtherProduct},
    {"version", "V", Switch, NvccArgument::OtherProduct},
};

static const Option *findOption(StringRef Name) {
  const bool IsLong = Name.consume_front("--");
  if (!IsLong && !Name.consume_front("-"))
    return nullptr;
  const Option *Found = find_if(Options, [&](const Option &O) {
    return Name == (IsLong ? O.Long : O.Short);
  });
  return Found == std::end(Options) ? nullptr : Found;
}

/// Whether \p Word is an option of one letter with its value, as -Idir or -O2.
/// -Ofast and -march=native are the host compiler's.
static bool hasJoinedValue(StringRef Word) {
  return Word.size() > 2 && Word[0] == '-' &&
         (StringRef("DILUl").contains(Word[1]) ||
          (StringRef("Ot").contains(Word[1]) && isDigit(Word[2])));
}

/// Takes one argument from the front of \p Words.
static NvccArgument takeArgument(ArrayRef<std::string> &Words) {
  const StringRef Word = Words.front();
  Words = Words.drop_front();
  if (!Word.starts_with("-"))
    return {NvccArgument::Input, "", Word.str(), Word.str()};

  auto [Name, Value] = Word.split('=');
  const Option *Found = findOption(Name);
  if (!Found && hasJoinedValue(Word)) {
    Found = findOption(Word.take_front(2));
    Value = Word.drop_front(2);
  } else if (Found && Found->Takes == Valued && Name == Word) {
    if (Words.empty())
      return {NvccArgument::Untranslatable, Found->Long, Word.str(), ""};
    Value = Words.front();
    Words = Words.drop_front();
  }
  if (!Found || (Found->Takes == Switch && Name != Word))
    return {NvccArgument::Unknown, "", Word.str(), ""};
  return {Found->Treatment, Found->Long, Word.str(), Value.str()};
}

std::vector<NvccArgument>
tools::readNvccArguments(ArrayRef<std::string> Words) {
  std::vector<NvccArgument> Result;
  while (!Words.empty())
    Result.push_back(takeArgument(Words));
  return Result;
}

Arguments tools::withoutNvccOption(ArrayRef<std::string> Words,
                                   StringRef Name) {
  Arguments Kept;
  while (!Words.empty()) {
    const ArrayRef<std::string> Before = Words;
    if (takeArgument(Words).Name != Name)
      append_range(Kept, Before.drop_back(Words.size()));
  }
  return Kept;
}

static Arguments splitOutsideQuotes(StringRef Text, StringRef Separators) {
  Arguments Items(1);
  bool IsQuoted = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] == '\\' && I + 1 < Text.size()) {
      Items.back() += Text[++I];
    } else if (!IsQuoted && Separators.contains(Text[I])) {
      Items.emplace_back();
    } else {
      IsQuoted ^= Text[I] == '"';
      Items.back() += Text[I];
    }
  }
  llvm::erase(Items, "");
  return Items;
}

Arguments tools::splitNvccList(StringRef List) {
  return splitOutsideQuotes(List, ",");
}

Arguments tools::splitNvccWords(StringRef Text) {
  Arguments Words = splitOutsideQuotes(Text, " \t\r\n");
  for (std::string &Word : Words)
    llvm::erase(Word, '"');
  return Words;
}

static Error expandInto(Arguments &Result, ArrayRef<std::string> Words,
                        StringRef Directory, Arguments *Read, unsigned Depth) {
  constexpr unsigned MaxDepth = 15;
  while (!Words.empty()) {
    const ArrayRef<std::string> Before = Words;
    const NvccArgument Argument = takeArgument(Words);
    if (Argument.Name != "options-file") {
      append_range(Result, Before.drop_back(Words.size()));
      continue;
    }
    for (std::string &Path : splitNvccList(Argument.Value)) {
      llvm::erase(Path, '"');
      if (Depth == MaxDepth)
        return createStringError("the options file '" + Path +
                                 "' includes itself");
      if (Read)
        Read->push_back(getAbsolutePath(Directory, Path));
      auto Buffer = readFile(resolvePath(Directory, Path));
      if (!Buffer)
        return Buffer.takeError();
      if (Error Err = expandInto(Result, splitNvccWords(getText(**Buffer)),
                                 Directory, Read, Depth + 1))
        return Err;
    }
  }
  return Error::success();
}

Expected<Arguments> tools::expandOptionsFiles(ArrayRef<std::string> Words,
                                              StringRef Directory,
                                              Arguments *Read) {
  Arguments Result;
  if (Error Err = expandInto(Result, Words, Directory, Read, /*Depth=*/0))
    return Err;
  return Result;
}

Arguments tools::addFlagsOfEnvironment(ArrayRef<std::string> Words) {
  const auto Read = [](StringRef Name) {
    return splitNvccWords(sys::Process::GetEnv(Name).value_or(""));
  };
  Arguments All = Read("NVCC_PREPEND_FLAGS");
  append_range(All, Words);
  append_range(All, Read("NVCC_APPEND_FLAGS"));
  return All;
}
