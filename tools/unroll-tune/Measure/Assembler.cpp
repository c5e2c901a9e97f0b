//===- Assembler.cpp - From PTX to code that can launch -------------------===//

#include "Assembler.h"
#include "ConvergentUnroll/Cost/BackEnd/Flags.h"
#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "Options.h"
#include "common/Clang/Toolkit.h"
#include "common/Ptx/KernelPtx.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

/// Spilling this much more than the untuned code never pays.
static constexpr unsigned BadSpillBytes = 256;
/// The most registers with which each number of warps is resident.
static constexpr unsigned OccupancySteps[] = {32, 40,  48,  64, 80,
                                              96, 128, 168, 255};

static tools::Job getJob(const PreparedKernel &K) {
  tools::Job J;
  J.Arch = K.Arch;
  // The folder may have come from a machine with its toolkit elsewhere.
  J.Ptxas = sys::fs::can_execute(K.Ptxas)
                ? K.Ptxas
                : tools::findToolkitProgram("ptxas", "");
  J.PtxasFlags = K.PtxasFlags;
  // A candidate is loaded as it is, never linked.
  erase(J.PtxasFlags, "-c");
  J.PtxasFlags.push_back("--entry=" + K.Symbol);
  return J;
}

Expected<std::string> Assembler::getVersion(const PreparedKernel &K) {
  std::string &Version = Versions[K.Ptxas];
  if (!Version.empty())
    return Version;
  const std::string Ptxas = getJob(K).Ptxas;
  if (!sys::fs::can_execute(Ptxas))
    return createStringError(
        "ptxas was not found; measuring needs the CUDA toolkit");
  const std::string Log = tools::runProcess({Ptxas, "--version"}).Log;
  Version = StringRef(Log).split(", V").second.split('\n').first;
  return Version;
}

Expected<PtxasResult> Assembler::runPtxas(const PreparedKernel &K,
                                          const Candidate &Setting,
                                          bool IsUnfused,
                                          const std::string &Cubin) const {
  auto Buffer = tools::readFile(Folder.getCodePath(Setting.Code));
  if (!Buffer)
    return Buffer.takeError();
  std::string Text = (*Buffer)->getBuffer().str();
  tools::Job J = getJob(K);
  // This directive is all that a cap in the tuning file adds to the PTX.
  if (const size_t Body =
          Text.find("\n{", Text.find(".entry " + K.Symbol + "("));
      Setting.MaxRegisters && Body != std::string::npos)
    Text.insert(Body, tools::getCapDirective(Setting.MaxRegisters));
  if (IsUnfused) {
    Text = tools::unfuse(Text);
    J.PtxasFlags.emplace_back("--fmad=false");
  }
  const std::string Path = Cubin + ".ptx";
  if (Error Err = tools::writeFile(Path, [&](raw_ostream &OS) { OS << Text; }))
    return Err;
  Expected<PtxasResults> Kernels = tools::assemble(J, Path, Cubin);
  if (!Kernels)
    return Kernels.takeError();
  return Kernels->lookup(K.Symbol);
}

const Assembler::Assembly &Assembler::getAssembly(const PreparedKernel &K,
                                                  const Candidate &Setting,
                                                  bool IsUnfused) {
  return Assemblies.get(
      {&K, Setting.Code, Setting.MaxRegisters, IsUnfused}, [&] {
        Assembly New;
        New.Cubin = formatv("{0}/{1}.cubin", Directory, Cubins++);
        if (Error Err = runPtxas(K, Setting, IsUnfused, New.Cubin)
                            .moveInto(New.Resources))
          New.Problem = toString(std::move(Err));
        return New;
      });
}

void Assembler::anticipate(const PreparedKernel &K, const Candidate &Setting) {
  if (!Assemblies.has({&K, Setting.Code, Setting.MaxRegisters, false}))
    getAssembly(K, Setting, /*IsUnfused=*/false);
}

std::vector<Trial *> Assembler::assemble(const PreparedKernel &K,
                                         ArrayRef<Trial *> Trials) {
  std::vector<Trial *> New;
  copy_if(Trials, std::back_inserter(New),
          [](const Trial *T) { return T->Cubin.empty(); });
  const auto Get = [&](const Trial *T) -> const Assembly & {
    return getAssembly(K, T->Setting, T->IsUnfused);
  };
  Cores.forEach(New.size(), [&](size_t I) { Get(New[I]); });
  for (Trial *T : New) {
    const Assembly &Made = Get(T);
    T->Cubin = Made.Cubin;
    T->Resources = Made.Resources;
    if (Made.Problem)
      T->judge(Verdict::Dropped, *Made.Problem);
  }
  return New;
}

void Assembler::assemble(Contest &C) {
  for (Trial *T : assemble(C.Kernel, to_vector(make_pointer_range(C.Trials)))) {
    // A build that has a name is measured whatever it takes.
    const bool IsNamed = !T->Setting.Name.empty();
    const PtxasResult &R = T->Resources;
    if (!IsNamed &&
        R.SpillBytes > C.getDefault().Resources.SpillBytes + BadSpillBytes)
      T->judge(Verdict::Dropped, "it spills " + Twine(R.SpillBytes) + " bytes");
    if (C.fitsLargestBlock(*T) || Folder.IsComparison)
      continue;
    if (!IsNamed)
      T->judge(Verdict::Dropped, "a block of " + Twine(C.NeededThreads) +
                                     " threads could not launch");
    if (const std::vector<unsigned> Caps = getCaps(C, *T);
        !Caps.empty() && (T != &C.getStock() || T == &C.getDefault()))
      C.add(T->Setting.withCap(Caps.back()));
  }
  if (C.Trials.back().Cubin.empty())
    assemble(C);
}

std::vector<unsigned> Assembler::getCaps(const Contest &C,
                                         const Trial &T) const {
  // A later build must be able to reproduce what is measured.
  if (!compat::CanCapRegisters)
    return {};

  // A cap that the source or the plugin has set stays.
  const auto Buffer = MemoryBuffer::getFile(Folder.getCodePath(T.Setting.Code));
  if (T.Setting.MaxRegisters || !Buffer ||
      (*Buffer)->getBuffer().contains(".maxnreg"))
    return {};

  // Fewer registers let more warps in. A cap above what the code uses also
  // tells ptxas that it may take more, and keep more loads in flight.
  std::vector<unsigned> Below, Above;
  // A cap in the PTX would override the user's -maxrregcount.
  BackEndFlags Flags;
  Flags.PtxasFlags = C.Kernel.PtxasFlags;
  for (const unsigned Step : OccupancySteps)
    if (Multiprocessor::getLargestBlock(Step) >= C.NeededThreads &&
        Step <= Flags.getUsersRegisterLimit().value_or(Step) &&
        (!C.Kernel.BoundRegisters || Step < C.Kernel.BoundRegisters))
      (Step < T.Resources.Registers ? Below : Above).push_back(Step);
  std::vector<unsigned> Caps = ArrayRef(Below).take_back(2).vec();
  if (is_contained(Above, 64) && Above.back() != 64)
    Caps.push_back(64);
  if (!Above.empty())
    Caps.push_back(Above.back());
  return Caps;
}
