//===- NvccFlags.cpp - An nvcc command in clang's terms -------------------===//

#include "NvccFlags.h"
#include "HostCompiler.h"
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
  void translateWarnings();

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
  if (has("generate-dependencies-with-compile"))
    Command.DependencyFlag = "-MD";
  else if (has("generate-nonsystem-dependencies-with-compile"))
    Command.DependencyFlag = "-MMD";
  Command.DependencyFile = getValue("dependency-output");
  Command.DependencyTarget = getValue("dependency-target-name");
  Command.WantsPhonyTargets = has("generate-dependency-targets");
  Command.HostCompiler = getValue("compiler-bindir");
  Command.IsVerbose = has("verbose");
}

void Translator::translateHostCode() {
  translateHostCompilerFlags(getToolFlags("compiler-options"), Command);
  if (has("optimize"))
    Command.HostFlags.push_back("-O" + getValue("optimize"));
  if (has("debug"))
    Command.HostFlags.emplace_back("-g");
  if (has("profile"))
    Command.HostFlags.emplace_back("-pg");
}

void Translator::translateLanguage() {
  Arguments &Shared = Command.SharedFlags;
  if (has("std"))
    Shared.push_back("-std=" + getValue("std"));
  for (const StringRef Limit : {"ftemplate-depth", "ftemplate-backtrace-limit"})
    if (has(Limit))
      Shared.push_back(("-" + Limit + "=" + getValue(Limit)).str());
  if (has("no-exceptions"))
    Shared.emplace_back("-fno-exceptions");
  // clang always allows both, so only their macros are left to define.
  if (has("extended-lambda") || has("expt-extended-lambda"))
    Shared.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (has("expt-relaxed-constexpr"))
    Shared.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");

  const NvccArgument *Stream = getLast("default-stream");
  if (Stream &&
      !is_contained({"legacy", "null", "per-thread"}, StringRef(Stream->Value)))
    refuse(*Stream);
  // nvcc's flag only defines a macro, which a project may do itself. clang's
  // launches need a flag as well, and its driver passes that on for HIP only.
  constexpr StringLiteral PerThread = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";
  if (Stream && Stream->Value == "per-thread")
    Shared.push_back(PerThread.str());
  if (any_of(Shared,
             [&](StringRef Flag) { return Flag.starts_with(PerThread); }))
    add(Shared, {"-Xclang", "-fgpu-default-stream=per-thread"});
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
      add(Command.SharedFlags,
          Path.empty() ? Arguments{Macro.str() + Item}
                       : Arguments{Path.str(), withoutQuotes(Item)});
    }
  }
}

/// -ffast-math will not do: it also reassociates, and assumes that there are no
/// infinities.
void Translator::translateArithmetic() {
  Arguments &Device = Command.DeviceFlags;
  const bool IsFast = has("use_fast_math");
  if (IsFast)
    Device.emplace_back("-fgpu-approx-transcendentals");
  if (getBoolean("ftz").value_or(IsFast))
    Device.emplace_back("-fgpu-flush-denormals-to-zero");
  // 0 is div.approx, and 1 is div.full.
  if (!getBoolean("prec-div").value_or(!IsFast))
    add(Device,
        {"-mllvm", IsFast ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"});

  // Left to itself, clang makes sqrtf approximate.
  if (!getBoolean("prec-sqrt").value_or(!IsFast))
    add(Device, {"-mllvm", "-nvptx-prec-sqrtf32=0"});
  else if (LLVM_VERSION_MAJOR >= 21)
    add(Device, {"-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1"});
  else
    Device.emplace_back("-D__nv_sqrtf=__nv_fsqrt_rn");

  if (!getBoolean("fmad").value_or(true)) {
    Device.emplace_back("-ffp-contract=off");
    Command.PtxasFlags.emplace_back("--fmad=false");
  }
}

void Translator::translateCodeGeneration() {
  if (const NvccArgument *Flag = readImages(Flags, Command))
    refuse(*Flag);
  if (has("maxrregcount"))
    Command.PtxasFlags.push_back("-maxrregcount=" + getValue("maxrregcount"));
  if (has("resource-usage"))
    Command.PtxasFlags.emplace_back("-v");
  if (has("generate-line-info")) {
    Command.DeviceFlags.emplace_back("-gline-directives-only");
    Command.PtxasFlags.emplace_back("--generate-line-info");
  }
  add(Command.PtxasFlags, getToolFlags("ptxas-options"));

  Command.FatbinaryFlags = getToolFlags("fatbin-options");
  if (has("compress-mode"))
    Command.FatbinaryFlags.push_back("--compress-mode=" +
                                     getValue("compress-mode"));
  if (has("no-compress"))
    Command.FatbinaryFlags.emplace_back("-compress=false");

  Command.IsRelocatable =
      getBoolean("relocatable-device-code").value_or(false) || has("device-c");
  if (Command.IsRelocatable)
    add(Command.SharedFlags, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  Command.HasStaticTemplateStubs = getBoolean("static-global-template-stub");
  Command.HasHiddenKernels = getBoolean("device-entity-has-hidden-visibility");
}

void Translator::translateWarnings() {
  if (has("disable-warnings")) {
    Command.SharedFlags.emplace_back("-w");
    Command.PtxasFlags.emplace_back("-w");
  }
  if (has("Wreorder"))
    Command.HostFlags.emplace_back("-Wreorder");
  if (has("Wno-deprecated-declarations"))
    Command.SharedFlags.emplace_back("-Wno-deprecated-declarations");
  for (const std::string &Kind : getToolFlags("Werror")) {
    if (Kind == "all-warnings")
      Command.SharedFlags.emplace_back("-Werror");
    else if (Kind == "reorder" || Kind == "deprecated-declarations")
      Command.SharedFlags.push_back("-Werror=" + Kind);
  }
}

NvccCommand Translator::run() {
  Command.SharedFlags = {
      "-std=gnu++17", "-include", getHome() + "/include/nvcc_compat.h",
      // From version 18, clang mangles some templates unlike GCC and nvcc.
      "-fclang-abi-compat=17",
      // Errors for clang, and at most warnings for nvcc.
      "-Wno-c++11-narrowing", "-Wno-register",
      "-Wno-reserved-user-defined-literal",
      // GCC accepts these without a word.
      "-Wno-vla-cxx-extension",
      // These would speak of the translation, not of the user's code.
      "-Wno-unknown-cuda-version", "-Wno-unknown-warning-option",
      "-Wno-ignored-optimization-argument", "-Qunused-arguments"};
  // nvcc always optimises device code, and never assumes that pointers to
  // different types are to different memory. Much CUDA code relies on that.
  Command.DeviceFlags = {"-O3", "-fno-strict-aliasing"};

  readProductAndFiles();
  translateHostCode();
  translatePreprocessor();
  translateLanguage();
  translateArithmetic();
  translateCodeGeneration();
  translateWarnings();
  return std::move(Command);
}

NvccCommand NvccCommand::parse(ArrayRef<std::string> Words) {
  return Translator(Words).run();
}
