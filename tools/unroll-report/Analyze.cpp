//===- Analyze.cpp - From a job to its report -----------------------------===//

#include "Analyze.h"
#include "ConvergentUnroll/Plan/Remarks.h"
#include "ConvergentUnroll/Target/Fpga.h"
#include "Inspector.h"
#include "unroll-report/Compile/Cost.h"
#include "unroll-report/Compile/Loops.h"
#include "unroll-report/Model/Blocks.h"
#include "unroll-report/Model/FpgaSource.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static Expected<std::unique_ptr<Module>> readModule(StringRef Path,
                                                    LLVMContext &Context) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  if ((*Buffer)->getBuffer().empty())
    return createStringError("these flags keep clang from optimising");
  return parseBitcodeFile(**Buffer, Context);
}

static bool haveSameContents(StringRef First, StringRef Second) {
  const auto A = MemoryBuffer::getFile(First);
  const auto B = MemoryBuffer::getFile(Second);
  return A && B && (*A)->getBuffer() == (*B)->getBuffer();
}

static std::optional<Cost> lookup(const Costs &All, StringRef Symbol) {
  const auto Found = All.find(Symbol);
  return Found == All.end() ? std::nullopt : std::optional(Found->second);
}

namespace {
/// What one compile says about all the kernels.
struct Side {
  Records Decisions;
  Costs Resources;
};

class Analyzer {
public:
  Analyzer(Job J, const report::Settings &S)
      : Input(J.File), J(std::move(J)), S(S) {}
  Expected<Report> run();

private:
  void note(const Twine &Text, const Location &Where = {},
            bool IsDetail = false);
  Costs measure(const Triple &Machine, const Build &B, const Records &All);
  Error readSides(const Triple &Machine, const Locator &Places);
  Kernel describe(Function &F, const convergent_unroll::Target &T,
                  const Locator &Places, const SourceLoops &Loops);
  void inspect(Module &M, const Locator &Places, const SourceLoops &Loops);
  void askAutomaticMode(const Locator &Places);
  Error tryExpectations(const Locator &Places, const SourceLoops &Loops);
  Error readTuning();
  void compareWithNvcc();

  std::string Input;
  Job J;
  const report::Settings &S;
  Compilation Compiled;
  Side Plugin;
  Side Stock;
  std::optional<Tuning> Tuned;
  Report Result;
};
} // namespace

/// Every instance of a template may give the same note, which is kept once.
void Analyzer::note(const Twine &Text, const Location &Where, bool IsDetail) {
  const Message Added = {Input, Text.str(), Where, IsDetail};
  if (none_of(Result.Notes, [&](const Message &M) {
        return M.Where == Where && M.Text == Added.Text;
      }))
    Result.Notes.push_back(Added);
}

static Expected<Records> readRecordsAt(StringRef Path, const Locator &Places) {
  return readRecords(Path, [&](const Location &Place) {
    return Places.locate(Place.File, Place.Line, Place.Column);
  });
}

Costs Analyzer::measure(const Triple &Machine, const Build &B,
                        const Records &All) {
  Expected<Costs> Measured = Machine.isNVPTX() ? measureNVPTX(J, B.Code)
                                               : measureAMDGPU(J, B.Code, All);
  if (Measured)
    return std::move(*Measured);
  note("no registers or occupancy: " + toString(Measured.takeError()));
  return Costs();
}

Error Analyzer::readSides(const Triple &Machine, const Locator &Places) {
  if (Error Err = readRecordsAt(Compiled.Plugin.Records, Places)
                      .moveInto(Plugin.Decisions))
    return Err;
  if (Compiled.Stock)
    if (Error Err = readRecordsAt(Compiled.Stock->Records, Places)
                        .moveInto(Stock.Decisions))
      return Err;
  if (!Machine.isNVPTX() && !Machine.isAMDGPU())
    return Error::success();
  if (J.Source == Language::OpenMP) {
    note("no registers, occupancy, accesses or recurrences: they depend "
         "on OpenMP's runtime, which is added at the link");
    return Error::success();
  }

  Plugin.Resources = measure(Machine, Compiled.Plugin, Plugin.Decisions);
  if (Compiled.Stock && !Plugin.Resources.empty())
    Stock.Resources =
        haveSameContents(Compiled.Plugin.Code, Compiled.Stock->Code)
            ? Plugin.Resources
            : measure(Machine, *Compiled.Stock, Stock.Decisions);
  return Error::success();
}

Kernel Analyzer::describe(Function &F, const convergent_unroll::Target &T,
                          const Locator &Places, const SourceLoops &Loops) {
  Kernel K;
  K.Name = getFunctionName(F.getName());
  K.Where = Places.locate(F);
  K.Input = Input;
  K.Arch = J.Arch.empty() ? J.Triple : J.Arch;
  const ModelChoice Nearest = chooseMemoryModel(F, T);
  K.Model = S.Model ? S.Model : Nearest.Model;
  if (!S.Model && !Nearest.Fits)
    note("no memory model is known for " + K.Arch + " with waves of " +
         Twine(K.Model->WarpSize) +
         " lanes; the bank conflicts are those of '" + K.Model->Name +
         "', and may be wrong");
  K.Loops = Loops.describe(F, Plugin.Decisions,
                           Compiled.Stock ? &Stock.Decisions : nullptr);

  report::Instance &I = K.Instances.emplace_back();
  I.Name = K.Name;
  I.Symbol = F.getName();
  I.Stock = lookup(Stock.Resources, I.Symbol);
  I.Plugin = lookup(Plugin.Resources, I.Symbol);
  if (StringRef(J.Arch).starts_with("gfx") && !I.Plugin &&
      J.Source != Language::OpenMP)
    note("no registers or occupancy for '" + I.Name +
         "': it calls a function that has no body");
  Result.LacksCosts |= !J.Arch.empty() && !(I.Stock && I.Plugin);
  Result.LacksPluginCosts |= !J.Arch.empty() && !I.Plugin;

  I.Block = chooseBlock(F, T, S.Block);
  addOccupancy(K, T);
  return K;
}

/// Adds what the analyses find to each kernel. Changes \p M.
void Analyzer::inspect(Module &M, const Locator &Places,
                       const SourceLoops &Loops) {
  // Inspecting changes a kernel, which another may call.
  std::vector<std::unique_ptr<convergent_unroll::Target>> Targets;
  Targets.reserve(Result.Kernels.size());
  const auto GetCode = [&](const Kernel &K) -> Function & {
    return *M.getFunction(K.Instances.front().Symbol);
  };
  for (const Kernel &K : Result.Kernels)
    Targets.push_back(convergent_unroll::Target::create(GetCode(K)));
  Inspector Analyses(M, Places, Loops);
  for (auto [K, T] : zip(Result.Kernels, Targets))
    Analyses.inspect(GetCode(K), *T, K);
}

void Analyzer::askAutomaticMode(const Locator &Places) {
  if (J.Arch.empty() || none_of(Result.Kernels, hasLoopWithoutPragma))
    return;
  Expected<Build> Automatic =
      reoptimize(J, S.Tools, {"-convergent-unroll-auto"}, Compiled);
  Expected<Records> Choices = Automatic
                                  ? readRecordsAt(Automatic->Records, Places)
                                  : Automatic.takeError();
  if (Choices)
    adviseOnUnrolling(*Choices, Result.Kernels);
  else
    note("no advice on unrolling: " + toString(Choices.takeError()));
}

/// Specialises each kernel for aligned arrays and, if that widens nothing, for
/// aligned rows too.
Error Analyzer::tryExpectations(const Locator &Places,
                                const SourceLoops &Loops) {
  if (J.Arch.empty() || J.Source == Language::OpenMP ||
      any_of(J.PluginOptions,
             [](StringRef Option) { return Option.contains("-expect="); }))
    return Error::success();
  LLVMContext Context;
  std::unique_ptr<Module> General;
  if (Error Err = readModule(Compiled.After, Context).moveInto(General))
    return Err;
  Inspector GeneralCode(*General, Places, Loops);
  DenseMap<const Kernel *, WideAccesses> GeneralCounts;

  SmallVector<Kernel *> Open(make_pointer_range(Result.Kernels));
  for (const bool WithRows : {false, true}) {
    SmallMapVector<Kernel *, Expectation, 4> Tried;
    Arguments Options = {"-convergent-unroll-check-launches=false"};
    for (Kernel *K : Open) {
      const Function &F = *General->getFunction(K->Instances.front().Symbol);
      Expectation Facts = expectAlignment(F, WithRows);
      if (K->Model &&
          Facts.Facts.size() >
              (WithRows ? expectAlignment(F, false).Facts.size() : 0)) {
        Options.push_back("-convergent-unroll-expect=" + Facts.str());
        Tried[K] = std::move(Facts);
      }
    }
    if (Tried.empty())
      break;
    Expected<Build> Built = reoptimize(J, S.Tools, Options, Compiled);
    std::unique_ptr<Module> Special;
    if (Error Err = Built ? readModule(Built->Code, Context).moveInto(Special)
                          : Built.takeError())
      return Err;
    Inspector SpecialCode(*Special, Places, Loops);
    for (const auto &[K, Facts] : Tried) {
      const auto [Before, IsNew] = GeneralCounts.try_emplace(K);
      if (IsNew)
        Before->second =
            GeneralCode.countWideAccesses(*General->getFunction(Facts.Kernel));
      const WideAccesses After =
          SpecialCode.countWideAccesses(*Special->getFunction(Facts.Kernel));
      if (const unsigned Gained = countUsefulGain(Before->second, After)) {
        adviseOnExpectation(Facts, Gained, *K);
        llvm::erase(Open, K);
      }
    }
  }
  return Error::success();
}

/// The file that the compile uses wins over that of --tuning.
Error Analyzer::readTuning() {
  Tuned = S.Tuned;
  for (StringRef Option : J.PluginOptions) {
    Option = Option.ltrim('-');
    if (!Option.consume_front("convergent-unroll-tuning="))
      continue;
    Tuned = {resolvePath(J.Directory, Option), {}, /*IsApplied=*/true};
    if (Error Err = TuningFile::read(Tuned->Path).moveInto(Tuned->Contents))
      return Err;
  }
  return Error::success();
}

void Analyzer::compareWithNvcc() {
  if (!S.WithNvcc || J.Source != Language::CUDA || Result.Kernels.empty())
    return;
  if (const std::optional<std::string> Nvcc = findNvcc(J))
    if (Error Err = addNvccRegisters(J, S.Tools, *Nvcc, Result.Kernels))
      note("no registers from nvcc: " + toString(std::move(Err)));
}

Expected<Report> Analyzer::run() {
  if (J.Source == Language::IR)
    if (Error Err = prepareIR(J, Compiled))
      return Err;
  if (Error Err = compile(J, S.Tools, S.StockPatience, Compiled))
    return Err;
  for (const std::string &Text : Compiled.Notes)
    note(Text);

  auto Context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> M;
  if (Error Err = readModule(Compiled.Before, *Context).moveInto(M))
    return Err;
  const Triple Machine(M->getTargetTriple());
  if (!convergent_unroll::Target::isDevice(*M))
    return createStringError("host code only: its target is '" + Machine.str() +
                             "'");
  J.Triple = Machine.str();
  for (const Function &F : *M)
    if (J.Arch == "native" && F.hasFnAttribute("target-cpu"))
      J.Arch = F.getFnAttribute("target-cpu").getValueAsString();
  const Locator Places(*M, J.Directory, {Input});
  const SourceLoops Loops(*M, Places);
  // Free the first module, and assemble before the second takes up memory.
  M.reset();
  Context = std::make_unique<LLVMContext>();
  if (Error Err = readSides(Machine, Places))
    return Err;
  if (Error Err = readModule(Compiled.After, *Context).moveInto(M))
    return Err;

  const FpgaSource Dialect(*M, J.Directory);
  const bool IsForFpga = S.IsForFpga || (Dialect.usesDialect() && !S.Model);
  bool HasPipelinedLoops = false;
  for (Function &F : *M)
    if (auto T = convergent_unroll::Target::create(F);
        !F.isDeclaration() && T->isKernel() &&
        !convergent_unroll::Target::getKernelOfBody(F)) {
      Kernel &K = Result.Kernels.emplace_back(describe(F, *T, Places, Loops));
      K.Pipelined = IsForFpga ? Pipeline::WorkItems : Pipeline::None;
      HasPipelinedLoops |= !K.Loops.empty() && isSingleWorkItemKernel(F, *T);
    }

  // Jump threading merges unrelated tests, so that a counter seems to wait for
  // the guard of a store. A pipeline has no jumps to save.
  if (HasPipelinedLoops) {
    Expected<Build> Plain =
        reoptimize(J, S.Tools, {"-jump-threading-threshold=0"}, Compiled);
    if (!Plain)
      return Plain.takeError();
    if (Error Err = readModule(Plain->Code, *Context).moveInto(M))
      return Err;
  }
  if (J.Source != Language::OpenMP)
    inspect(*M, Places, Loops);
  askAutomaticMode(Places);
  if (Error Err = tryExpectations(Places, Loops))
    note("no advice on expectations: " + toString(std::move(Err)));
  compareWithNvcc();
  if (Error Err = readTuning())
    return Err;
  for (Kernel &K : Result.Kernels) {
    Dialect.annotate(K);
    adviseOnFindings(K);
    if (Tuned)
      adviseFromTuning(*Tuned, K);
  }

  for (const auto &[Where, Here] : Plugin.Decisions)
    for (const Record &R : Here)
      if (R.Pass == PassName && !R.Arguments.contains("Form") &&
          !is_contained({"Loop", "Chosen", "PassedOver"}, StringRef(R.Name)))
        note(R.Text, Where, /*IsDetail=*/R.Name == "Batched");
  if (!S.Model && mayTargetFpga(*M) &&
      any_of(Result.Kernels, [](const Kernel &K) { return K.Model; }))
    note("NDRange kernels are counted as on an NVIDIA GPU; for an FPGA, add "
         "--model=fpga");
  for (const Note &N : Dialect.findUnmodelled(Result.Kernels))
    note(N.Text, N.Where);
  if (any_of(Result.Kernels, [](const Kernel &K) { return !K.Model; }))
    for (const Note &N : findIgnoredDirectives(Compiled.Log, J.Directory))
      note(N.Text, N.Where);
  Result.Kernels = fold(std::move(Result.Kernels));
  return std::move(Result);
}

Expected<Report> report::analyze(Job J, const Settings &S) {
  return Analyzer(std::move(J), S).run();
}
