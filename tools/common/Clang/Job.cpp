//===- Job.cpp - From a user's clang flags to jobs ------------------------===//
//
// The report chooses the action, the outputs and the plugins itself, so it
// takes those out of the flags and leaves all that affects the code.
//
//===----------------------------------------------------------------------===//

#include "Job.h"
#include "FlagReader.h"
#include "Toolkit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// \p Name is a file's extension or the value of -x.
static std::optional<Language> getLanguage(StringRef Name) {
  if (is_contained({"cuda", "cu", "cuh"}, Name))
    return Language::CUDA;
  if (Name == "hip")
    return Language::HIP;
  if (is_contained({"cl", "clcpp"}, Name))
    return Language::OpenCL;
  if (is_contained({"ir", "ll", "llir", "bc"}, Name))
    return Language::IR;
  return std::nullopt;
}

static bool takeActionOrOutput(FlagReader &Reader) {
  StringRef Value;
  return Reader.take({"-c",
                      "-S",
                      "-E",
                      "-emit-llvm",
                      "-fsyntax-only",
                      "-M",
                      "-MM",
                      "-MD",
                      "-MMD",
                      "-MP",
                      "-MG",
                      "-MV",
                      "--write-dependencies",
                      "--write-user-dependencies",
                      "--coverage",
                      "-ftest-coverage",
                      "-fstack-usage",
                      "-v",
                      "-###",
                      "--",
                      "--cuda-device-only",
                      "--offload-device-only",
                      "--cuda-host-only",
                      "--offload-host-only",
                      "--cuda-compile-host-device",
                      "--offload-host-device",
                      "--gpu-bundle-output",
                      "--genco",
                      "-Xarch_device"}) ||
         Reader.takeValue({"-o", "--output", "-gen-cdb-fragment-path", "-MF",
                           "-MT", "-MQ", "-MJ", "--serialize-diagnostics",
                           "-Xarch_host", "-Xlinker", "-Xoffload-linker"},
                          Value) ||
         Reader.takeJoined(
             {"-MF", "-MT", "-MQ", "-MJ", "-fproc-stat-report", "-save-stats",
              "-save-temps", "--save-temps", "-flto", "-foffload-lto", "-R",
              "-fsave-optimization-record", "-foptimization-record-",
              "-ftime-trace", "-fdebug-prefix-map=", "-ffile-prefix-map=",
              "-fdebug-compilation-dir=", "-ffile-compilation-dir=", "-g"},
             Value);
}

/// Drops the flags that have the preprocessor write a dependency file, from
/// those that the driver passes on: the parts of -Wp, or the values of -Xclang.
static Arguments withoutDependencyFlags(const Arguments &Flags) {
  Arguments Kept;
  for (FlagReader Reader(Flags); !Reader.empty();) {
    StringRef Value;
    if (!Reader.takeValue({"-MF", "-MT", "-MQ", "-dependency-file"}, Value) &&
        !Reader.takeValue({"-MD", "-MMD"}, Value) &&
        !Reader.take({"-M", "-MM", "-MD", "-MMD", "-MP", "-sys-header-deps"}))
      Kept.push_back(Reader.take().str());
  }
  return Kept;
}

/// Takes a run of flags that the driver passes on, and adds to \p J those that
/// write no file.
static bool takePassedOn(FlagReader &Reader, Job &J) {
  Arguments Passed;
  StringRef Value;
  StringRef Carrier = "-Xclang";
  while (!Reader.empty() && Reader.takeValue({Carrier}, Value))
    Passed.push_back(Value.str());
  if (Passed.empty()) {
    Carrier = "-Xpreprocessor";
    while (!Reader.empty() && Reader.takeValue({Carrier}, Value))
      Passed.push_back(Value.str());
  }
  if (Passed.empty() && Reader.takeJoined({"-Wp,"}, Value))
    for (const StringRef Part : split(Value, ','))
      Passed.push_back(Part.str());
  for (const std::string &Flag : withoutDependencyFlags(Passed))
    J.Flags.insert(J.Flags.end(), {Carrier.str(), Flag});
  return !Passed.empty();
}

/// Drops the flags that load this project's plugins and sets their options
/// apart, since one of the two compiles is without them.
static void separatePlugin(Job &J) {
  Arguments Kept;
  for (const std::string &Flag : J.Flags) {
    StringRef Name = Flag;
    Name.consume_front("-mllvm=");
    const bool IsOption = Name.starts_with("-convergent-unroll-") ||
                          Name.starts_with("--convergent-unroll-");
    const StringRef Leaf = sys::path::filename(
        Name.rsplit('=').second.empty() ? Name : Name.rsplit('=').second);
    const bool IsPlugin =
        (Leaf.starts_with("ConvergentUnroll") && Leaf.ends_with(".so")) ||
        (Leaf.starts_with("convergent-unroll") && Leaf.ends_with(".cfg"));
    if (!IsOption && !IsPlugin) {
      Kept.push_back(Flag);
      continue;
    }
    J.LoadsPlugin |= IsPlugin;
    if (IsOption)
      J.PluginOptions.push_back(Name.str());
    else if (Leaf == "convergent-unroll-auto.cfg")
      J.PluginOptions.emplace_back("-convergent-unroll-auto");
    while (!Kept.empty() &&
           is_contained({"-mllvm", "-Xclang", "-load", "--config"},
                        StringRef(Kept.back())))
      Kept.pop_back();
  }
  J.Flags = std::move(Kept);
}

/// One job for each architecture that the C or C++ file of \p J offloads to.
static std::vector<Job> createOpenMPJobs(Job J, StringRef ExplicitKind,
                                         ArrayRef<StringRef> Archs,
                                         bool HasLevel) {
  if (none_of(J.Flags, [](StringRef Flag) {
        return Flag.split('=').first == "-fopenmp";
      }))
    return {};
  J.Source = Language::OpenMP;
  // The architecture implies the target, and -Xopenmp-target's -march has been
  // read as the architecture.
  erase_if(J.Flags, [](StringRef Flag) {
    return Flag.starts_with("-fopenmp-targets=") ||
           Flag.starts_with("-Xopenmp-target");
  });
  if (!HasLevel)
    J.Flags.emplace_back("-O3");
  if (!ExplicitKind.empty())
    J.Flags.push_back("-x" + ExplicitKind.str());
  std::vector<Job> Jobs;
  for (const StringRef Arch : Archs)
    Jobs.emplace_back(J).Arch = Arch.str();
  return Jobs;
}

std::vector<Job> tools::createJobs(StringRef File, StringRef Directory,
                                   ArrayRef<std::string> Flags) {
  Job J;
  J.File = resolvePath(Directory, File);
  J.Directory = Directory.str();
  const std::string Extension = sys::path::extension(File).substr(1).lower();
  StringRef Kind = Extension;
  bool HasExplicitKind = false;
  SmallSetVector<StringRef, 4> Archs;
  StringRef Processor;
  StringRef Level;
  std::optional<StringRef> Toolkit;

  for (FlagReader Reader(Flags); !Reader.empty();) {
    StringRef Value;
    if (takePassedOn(Reader, J))
      continue;
    if (Reader.takeValue({"-mllvm"}, Value)) {
      J.Flags.insert(J.Flags.end(), {"-mllvm", Value.str()});
    } else if (Reader.takeValue({"-x"}, Kind) ||
               Reader.takeJoined({"-x"}, Kind)) {
      HasExplicitKind = true;
    } else if (Reader.takeValue({"--offload-arch", "--cuda-gpu-arch"}, Value)) {
      for (const StringRef Arch : split(Value, ','))
        Archs.insert(Arch);
    } else if (Reader.takeValue({"--target", "-target"}, Value)) {
      J.Triple = Value.str();
    } else if (Reader.takeValue({"-Xcuda-ptxas"}, Value)) {
      J.PtxasFlags.push_back(Value.str());
    } else if (Reader.takeValue({"--ptxas-path"}, Value)) {
      J.Ptxas = resolvePath(Directory, Value);
    } else if (!Reader.takeValue({"-march", "-mcpu"}, Processor) &&
               !takeActionOrOutput(Reader)) {
      StringRef Flag = Reader.take();
      if (Flag.starts_with("-") ||
          !isSameFile(resolvePath(Directory, Flag), J.File))
        J.Flags.push_back(Flag.str());
      if (Flag.starts_with("-O"))
        Level = Flag;
      if (Flag == "-fgpu-rdc" || Flag == "-fcuda-rdc")
        J.PtxasFlags.emplace_back("-c");
      if (Flag.consume_front("--cuda-path="))
        Toolkit = Flag;
    }
  }
  separatePlugin(J);
  if (J.Ptxas.empty() && Toolkit)
    J.Ptxas = resolvePath(Directory, (*Toolkit + "/bin/ptxas").str());

  if (Archs.empty() &&
      (Processor.starts_with("sm_") || Processor.starts_with("gfx")))
    Archs.insert(Processor);
  // An AMD architecture is enough to say that CUDA-like source is HIP.
  if (!HasExplicitKind && !Archs.empty() && Archs[0].starts_with("gfx") &&
      (Kind == "cu" || (is_contained({"cpp", "cc", "cxx"}, Kind) &&
                        !is_contained(J.Flags, "-fopenmp"))))
    Kind = "hip";
  const std::optional<Language> Source = getLanguage(Kind);
  if (!Source)
    return createOpenMPJobs(std::move(J), HasExplicitKind ? Kind : "",
                            Archs.getArrayRef(), !Level.empty());
  J.Source = *Source;
  if (J.Source == Language::CUDA)
    J.Flags.push_back(getLibraryIncludeFlag(Toolkit.value_or("")));
  // OpenCL is optimised unless the flags say otherwise.
  if (Level.empty() && J.Source != Language::OpenCL)
    J.Flags.emplace_back("-O3");
  J.Flags.push_back("-x" + (J.Source == Language::CUDA ? "cuda"
                            : J.Source == Language::IR ? "ir"
                                                       : Kind.str()));

  if (Archs.empty())
    Archs.insert(J.Source == Language::CUDA  ? StringRef(DefaultNVIDIAArch)
                 : J.Source == Language::HIP ? StringRef(DefaultAMDArch)
                                             : Processor);
  std::vector<Job> Jobs;
  for (const StringRef Arch : Archs) {
    Job &Added = Jobs.emplace_back(J);
    Added.Arch = Arch.str();
    if (Arch.empty() && J.Source == Language::OpenCL)
      Added.Arch = StringSwitch<StringRef>(J.Triple)
                       .StartsWith("nvptx", DefaultNVIDIAArch)
                       .StartsWith("amdgcn", DefaultAMDArch)
                       .Default("");
    if (J.Source == Language::OpenCL && J.Triple.empty())
      Added.Triple = StringSwitch<const char *>(Arch)
                         .StartsWith("sm_", "nvptx64-nvidia-cuda")
                         .StartsWith("gfx", "amdgcn-amd-amdhsa")
                         .Default("spirv64");
  }
  return Jobs;
}
