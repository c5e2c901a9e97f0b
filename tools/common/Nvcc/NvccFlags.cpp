//===- NvccFlags.cpp - An nvcc command in clang's terms -------------------===//

#include "HostCompiler.h"
#include "NvccCommand.h"
#include "NvccImages.h"
#include "common/Clang/Toolchain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

namespace {
class Translator {
public:
  explicit Translator(ArrayRef<std::string> Words)
      : Flags(readNvccArguments(Words)) {}
  NvccCommand run();

private:
  const NvccArgument *getLast(StringRef Name) const;
  bool has(StringRef Name) const { return getLast(Name); }
  std::string getValue(StringRef Name) const;
  std::optional<bool> getBoolean(StringRef Name);
  /// The items of every \p Name, which nvcc hands to a tool through a shell.
  Arguments getToolFlags(StringRef Name);
  void refuse(const NvccArgument &Flag);

  void readProductAndFiles();
  void translateHostCode();
  void translateLanguage();
  void translatePreprocessor();
  void translateArithmetic();
  void translateCodeGeneration();

  const std::vector<NvccArgument> Flags;
  NvccCommand Command;
};
} // namespace

static void add(Arguments &To, const Arguments &Flags) {
  append_range(To, Flags);
}

static std::string withoutQuotes(std::string Path) {
  llvm::erase(Path, '"');
  return Path;
}

const NvccArgument *Translator::getLast(StringRef Name) const {
  for (const NvccArgument &Flag : reverse(Flags))
    if (Flag.Name == Name)
      return &Flag;
  return nullptr;
}

std::string Translator::getValue(StringRef Name) const {
  const NvccArgument *Flag = getLast(Name);
  return Flag ? Flag->Value : "";
}

std::optional<bool> Translator::getBoolean(StringRef Name) {
  const NvccArgument *Flag = getLast(Name);
  if (!Flag)
    return std::nullopt;
  if (Flag->Value != "true" && Flag->Value != "false")
    refuse(*Flag);
  return Flag->Value == "true";
}

Arguments Translator::getToolFlags(StringRef Name) {
  const bool TakesUnknown =
      Name == "compiler-options" &&
      (has("forward-unknown-to-host-compiler") || has("forward-unknown-opts"));
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  for (const NvccArgument &Flag : Flags) {
    if (TakesUnknown && Flag.Treatment == NvccArgument::Unknown)
      Words.push_back(Flag.Spelling.c_str());
    if (Flag.Name != Name)
      continue;
    if (Flag.Value.find_first_of("$`") != std::string::npos)
      refuse(Flag);
    cl::TokenizeGNUCommandLine(join(splitNvccList(Flag.Value), " "), Saver,
                               Words);
  }
  return {Words.begin(), Words.end()};
}

void Translator::refuse(const NvccArgument &Flag) {
  Command.refuse(StringRef(Flag.Spelling).ends_with(Flag.Value)
                     ? Flag.Spelling
                     : Flag.Spelling + ' ' + Flag.Value);
}

void Translator::readProductAndFiles() {
  using Product = NvccCommand::Product;
  if (has("preprocess"))
    Command.Makes = Product::Preprocessed;
  else if (has("generate-dependencies") ||
           has("generate-nonsystem-dependencies"))
    Command.Makes = Product::Dependencies;
  else if (has("compile") || has("device-c") || has("device-w"))
    Command.Makes = Product::Objects;

  const bool ForwardsUnknown =
      has("forward-unknown-to-host-compiler") || has("forward-unknown-opts");
  for (const NvccArgument &Flag : Flags) {
    if (Flag.Treatment == NvccArgument::Input)
      Command.Inputs.push_back(Flag.Value);
    else if (Flag.Treatment == NvccArgument::OtherProduct)
      Command.Makes = Product::Other;
    else if (Flag.Treatment == NvccArgument::Untranslatable ||
             (Flag.Treatment == NvccArgument::Unknown && !ForwardsUnknown))
      refuse(Flag);
  }

  Command.Language = getValue("x");
  Command.Output = getValue("output-file");
  Command.OutputDirectory = getValue("output-directory");
  Command.WritesDependencies =
      has("generate-dependencies-with-compile") ||
      has("generate-nonsystem-dependencies-with-compile");
  Command.DependencyFile = getValue("dependency-output");
  Command.WantsPhonyTargets = has("generate-dependency-targets");
  Command.HostCompiler = getValue("compiler-bindir");
  Command.KeepsIntermediates = has("keep") || has("save-temps");
}

void Translator::translateHostCode() {
  const HostCompilerFlags Host =
      sortHostCompilerFlags(getToolFlags("compiler-options"));
  add(Command.ClangFlags, Host.ForClang);
  Command.HostFlags = Host.ForMacros;
  for (const std::string &Flag : Host.Untranslatable)
    Command.refuse("-Xcompiler " + Flag);
  if (has("optimize"))
    Command.HostFlags.push_back("-O" + getValue("optimize"));
}

void Translator::translateLanguage() {
  Arguments &Clang = Command.ClangFlags;
  if (has("std"))
    Clang.push_back("-std=" + getValue("std"));
  if (has("ftemplate-depth"))
    Clang.push_back("-ftemplate-depth=" + getValue("ftemplate-depth"));
  if (has("no-exceptions"))
    Clang.emplace_back("-fno-exceptions");
  // clang always allows both, so only their macros are left to define.
  if (has("extended-lambda") || has("expt-extended-lambda"))
    Clang.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (has("expt-relaxed-constexpr"))
    Clang.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
  if (getValue("default-stream") == "per-thread")
    Clang.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
}

void Translator::translatePreprocessor() {
  for (const NvccArgument &Flag : Flags) {
    const StringRef Macro = StringSwitch<StringRef>(Flag.Name)
                                .Case("define-macro", "-D")
                                .Case("undefine-macro", "-U")
                                .Default("");
    const StringRef Path = StringSwitch<StringRef>(Flag.Name)
                               .Case("include-path", "-I")
                               .Case("system-include", "-isystem")
                               .Case("pre-include", "-include")
                               .Default("");
    if (Macro.empty() && Path.empty())
      continue;
    for (const std::string &Item : splitNvccList(Flag.Value)) {
      // nvcc puts the item between double quotes, and a shell expands it.
      if (StringRef(Item).contains("\\\\") ||
          Item.find_first_of("$`") != std::string::npos)
        refuse(Flag);
      add(Command.ClangFlags, Path.empty()
                                  ? Arguments{Macro.str() + Item}
                                  : Arguments{Path.str(), withoutQuotes(Item)});
    }
  }
}

/// -ffast-math will not do: it also reassociates, and assumes that there are no
/// infinities.
void Translator::translateArithmetic() {
  Arguments &Clang = Command.ClangFlags;
  const bool IsFast = has("use_fast_math");
  if (IsFast)
    Clang.emplace_back("-fgpu-approx-transcendentals");
  if (getBoolean("ftz").value_or(IsFast))
    Clang.emplace_back("-fgpu-flush-denormals-to-zero");
  // 0 is div.approx, and 1 is div.full.
  if (!getBoolean("prec-div").value_or(!IsFast))
    add(Clang,
        {"-mllvm", IsFast ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"});

  // Left to itself, clang makes sqrtf approximate.
  if (!getBoolean("prec-sqrt").value_or(!IsFast))
    add(Clang, {"-mllvm", "-nvptx-prec-sqrtf32=0"});
  else if (LLVM_VERSION_MAJOR >= 21)
    add(Clang, {"-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1"});
  else
    Clang.emplace_back("-D__nv_sqrtf=__nv_fsqrt_rn");

  if (!getBoolean("fmad").value_or(true)) {
    Clang.emplace_back("-ffp-contract=off");
    Command.PtxasFlags.emplace_back("--fmad=false");
  }
}

void Translator::translateCodeGeneration() {
  if (const NvccArgument *Flag = readImages(Flags, Command))
    refuse(*Flag);
  if (has("maxrregcount"))
    Command.PtxasFlags.push_back("-maxrregcount=" + getValue("maxrregcount"));
  if (has("generate-line-info"))
    Command.PtxasFlags.emplace_back("--generate-line-info");
  add(Command.PtxasFlags, getToolFlags("ptxas-options"));
  // The names of static variables would otherwise depend on the file's path.
  if (getBoolean("relocatable-device-code").value_or(false) || has("device-c"))
    add(Command.ClangFlags, {"-fgpu-rdc", "-cuid=0", "-D__CUDACC_RDC__"});
}

NvccCommand Translator::run() {
  Command.ClangFlags = {
      "-std=gnu++17", "-include", getHome() + "/include/nvcc_compat.h",
      // From version 18, clang mangles some templates unlike GCC and nvcc.
      "-fclang-abi-compat=17",
      // Several of clang's warnings are errors by default, and not for nvcc.
      "-Wno-everything", "-Qunused-arguments",
      // nvcc always optimises device code. It never assumes that pointers to
      // different types are to different memory, that a function returns a
      // value, or that an argument has been set. Much CUDA code relies on that.
      "-O3", "-fno-strict-aliasing", "-fno-strict-return", "-Xclang",
      "-no-enable-noundef-analysis"};
  if (const std::string Dialect = findDialectPlugin(); !Dialect.empty())
    Command.ClangFlags.push_back("-fplugin=" + Dialect);
  // These releases turn the dialect's conversions back into their own.
  if (LLVM_VERSION_MAJOR < 21)
    Command.ClangFlags.emplace_back("-fno-strict-float-cast-overflow");

  readProductAndFiles();
  translateHostCode();
  translatePreprocessor();
  translateLanguage();
  translateArithmetic();
  translateCodeGeneration();
  return std::move(Command);
}

NvccCommand NvccCommand::parse(ArrayRef<std::string> Words) {
  return Translator(Words).run();
}
