//===- ClangBuild.cpp - Makes an object as nvcc would, with clang ---------===//
//
// The steps are nvcc's own: PTX for each virtual architecture, ptxas for each
// real one, fatbinary, and then the host code with the fat binary inside.
// clang's driver could do all four, but not with one PTX for several cards, nor
// PTX alone, and it lists the dependencies of the last pass only.
//
//===----------------------------------------------------------------------===//

#include "ClangBuild.h"
#include "common/Clang/Toolkit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

static void add(Arguments &To, const Arguments &Flags) {
  append_range(To, Flags);
}

static std::string getImageFlag(StringRef Kind, StringRef Arch,
                                StringRef File) {
  return ("--image3=kind=" + Kind + ",sm=" + Arch + ",file=" + File).str();
}

bool ClangBuild::runStep(const Arguments &Step) {
  if (Command.IsVerbose) {
    errs() << "#$";
    for (const std::string &Word : Step)
      sys::printArg(errs() << ' ', Word, /*Quote=*/false);
    errs() << '\n';
  }
  LastStep = runProcess(Step);
  Log += LastStep.Log;
  return LastStep.Succeeded;
}

Arguments ClangBuild::getClangCommand(StringRef Source, StringRef Arch) {
  Arguments Step = {Tools.Clang, "--offload-arch=sm_" + Arch.str()};
  add(Step, Command.getSharedFlags());
  add(Step, Nvcc.Flags);
  add(Step, {getLibraryIncludeFlag(Nvcc.Toolkit), "-fno-crash-diagnostics"});
  if (!Command.DependencyFlag.empty())
    add(Step, {Command.DependencyFlag, "-MT", "object", "-MF",
               DependencyFiles.emplace_back(Files.create("d"))});
  add(Step, {"-x", "cuda", Source.str()});
  return Step;
}

bool ClangBuild::assemble(const std::string &PTX, const std::string &Arch,
                          const std::string &Cubin) {
  Arguments Step = {findToolkitProgram("ptxas", Nvcc.Toolkit),
                    "-arch=" + Arch,
                    "-m64",
                    PTX,
                    "-o",
                    Cubin};
  add(Step, Command.PtxasFlags);
  return runStep(Step);
}

bool ClangBuild::compileDevice(StringRef Source, const std::string &Fatbin) {
  const Arguments &PtxasFlags = Command.PtxasFlags;
  Arguments Pack = {findToolkitProgram("fatbinary", Nvcc.Toolkit), "-64",
                    "--create=" + Fatbin};
  add(Pack, Command.FatbinaryFlags);
  // The driver applies these when it compiles the PTX for a later card.
  if (!PtxasFlags.empty())
    Pack.push_back("--cmdline=" + join(PtxasFlags, " "));

  for (const std::string &Arch : Command.getVirtualArchs()) {
    const std::string PTX = Files.create("ptx");
    Arguments Compile = getClangCommand(Source, Arch);
    add(Compile, Command.DeviceFlags);
    add(Compile, PluginFlags);
    add(Compile, {"--cuda-device-only", "-S", "-o", PTX});
    if (!runStep(Compile))
      return false;

    for (const GpuImage &Image : Command.Images) {
      if (Image.Virtual != Arch)
        continue;
      if (Image.Real.empty()) {
        Pack.push_back(getImageFlag("ptx", Arch, PTX));
        continue;
      }
      const std::string Cubin = Files.create("cubin");
      if (!assemble(PTX, "sm_" + Image.Real, Cubin))
        return false;
      Pack.push_back(getImageFlag("elf", Image.Real, Cubin));
    }
    // Otherwise nothing would look at this PTX before the program runs.
    if (none_of(Command.Images,
                [&](const GpuImage &Image) {
                  return Image.Virtual == Arch && !Image.Real.empty();
                }) &&
        !assemble(PTX, "sm_" + Arch, Files.create("cubin")))
      return false;
  }
  return runStep(Pack);
}

bool ClangBuild::compileHost(StringRef Source, const std::string &Fatbin) {
  Arguments Compile = getClangCommand(Source, Command.getVirtualArchs().back());
  add(Compile, Command.HostFlags);
  add(Compile, PluginFlags);

  // GCC has OpenMP 4.5.
  if (Command.UsesOpenMP)
    add(Compile, {"-Xclang", "-fopenmp", "-Xclang", "-fopenmp-version=45",
                  "-include", Tools.Home + "/include/openmp_for_gcc.h"});

  const std::string Plugin = Tools.Home + "/lib/ConvergentUnrollHostSymbols.so";
  add(Compile, {"-fplugin=" + Plugin, "-fpass-plugin=" + Plugin});
  const auto AddOption = [&](const std::string &Option) {
    add(Compile, {"-Xclang", "-mllvm", "-Xclang", "-nvcc-host-" + Option});
  };
  const bool ByDefault = Nvcc.Major >= 13;
  if (Command.HasStaticTemplateStubs.value_or(ByDefault))
    AddOption("static-templates");
  if (Command.HasHiddenKernels.value_or(ByDefault))
    AddOption("bind-locally");

  Object = Files.create("o");
  add(Compile,
      {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
       Fatbin, "-fno-color-diagnostics", "-c", "-o", Object});
  return runStep(Compile);
}

bool ClangBuild::run(StringRef Source) {
  const std::string Fatbin = Files.create("fatbin");
  return compileDevice(Source, Fatbin) && compileHost(Source, Fatbin);
}
