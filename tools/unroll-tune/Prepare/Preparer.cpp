//===- Preparer.cpp - Fills a folder with candidates ----------------------===//

#include "Preparer.h"
#include "Candidates.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "KernelCode.h"
#include "Measure/Options.h"
#include "Measure/Progress.h"
#include "NvccCode.h"
#include "Parameters.h"
#include "common/Clang/KernelBitcode.h"
#include "common/Ptx/KernelPtx.h"
#include "common/Splice/Splice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;
using tools::KernelCompiler;

/// Stock clang's code and the untuned come before the others.
static constexpr size_t FirstTuned = 2;
/// A large kernel gets fewer candidates: as many as its PTX goes into this, and
/// no fewer than LeastCandidates.
static constexpr size_t CandidateBytes = 4 << 20;
static constexpr size_t LeastCandidates = 10;
/// Code that grows beyond this keeps ptxas busy for long, and fits in no cache.
static constexpr size_t MostCodeBytes = 1 << 18;

std::string Preparer::createFile(StringRef Extension) {
  const std::scoped_lock Lock(Mutex);
  return Files.create(Extension);
}

Error Preparer::parse(SourceFile &Source, KernelCompiler &Clang,
                      std::vector<Unit> &Into) {
  tools::Job &J = Clang.J;
  const bool IsParsed = J.Source == tools::Language::IR;
  std::string Bitcode;
  if (Error Err = Source.parse().moveInto(Bitcode))
    return Err;
  LLVMContext Context, StockContext;
  std::unique_ptr<Module> M, Stock;
  if (Error Err = tools::readModule(Bitcode, Context).moveInto(M))
    return Err;
  const std::vector<const Function *> Kernels = tools::getKernels(*M);
  if (IsParsed && !Kernels.empty()) {
    J.Source = tools::Language::CUDA;
    J.File = tools::resolvePath("", M->getSourceFileName());
    J.Arch = Kernels[0]->getFnAttribute("target-cpu").getValueAsString();
    J.Flags.emplace_back("-xcuda");
    if (!StringRef(J.Arch).starts_with("sm_"))
      return createStringError("this is not code for an NVIDIA GPU");
  }
  if (!IsParsed && hasMarkers(*M)) {
    Bitcode = createFile("bc");
    if (Error Err = Clang.parse(Bitcode, /*WithPlugin=*/false))
      return Err;
    if (Error Err = tools::readModule(Bitcode, StockContext).moveInto(Stock))
      return Err;
  }

  const auto Save = [&](const Module &Whole, StringRef Symbol) {
    const std::string Path = createFile("bc");
    ExitOnError("unroll-tune: error: ")(tools::writeKernels(
        S.Builds.empty()
            ? std::vector<const Function *>{Whole.getFunction(Symbol)}
            : tools::getKernels(Whole),
        Path));
    return Path;
  };
  std::optional<size_t> Open;
  for (const Function *F : Kernels) {
    if (!S.Selects(F->getName()))
      continue;
    PreparedKernel K;
    K.Arch = J.Arch;
    K.Files = {J.File};
    K.Clang = LLVM_VERSION_STRING;
    K.IsBuiltWithNvcc = !J.Nvcc.empty();
    K.Ptxas = J.Ptxas;
    K.PtxasFlags = J.PtxasFlags;
    describeSource(*F, K);
    K.Parameters = getParameters(*F);
    if (!S.ExpectsFacts && !hasLoop(*F))
      K.Skipped = "it has no loop";
    if (!K.Skipped.empty()) {
      Into.push_back({&Clang, "", "", {K}});
      continue;
    }
    if (!Open || S.Builds.empty()) {
      Open = Into.size();
      const std::string Path = Save(*M, K.Symbol);
      Into.push_back({&Clang, Path, Stock ? Save(*Stock, K.Symbol) : Path, {}});
    }
    Into[*Open].Kernels.push_back(std::move(K));
  }
  return Error::success();
}

/// Makes each kernel's part of \p PTX the code of its candidate \p Index.
Error Preparer::store(Unit &U, size_t Index, StringRef PTX) const {
  Expected<tools::PtxModule> Whole = tools::PtxModule::parse(PTX);
  if (!Whole)
    return Whole.takeError();
  for (PreparedKernel &K : U.Kernels) {
    const tools::PtxItem *Kernel = Whole->find(K.Symbol);
    if (!Kernel)
      return createStringError("clang has renamed the kernel");
    Candidate &C = K.Candidates[Index];
    std::string Code = tools::isolateKernel(*Whole, *Kernel);
    if (!C.Facts.empty() && !K.NvccCode.empty()) {
      if (Error Err = Folder.storeCode(Code).moveInto(C.ClangsPart))
        return Err;
      if (Error Err = spliceVersion(Folder, K, C.ClangsPart).moveInto(Code))
        return Err;
    }
    if (Error Err = Folder.storeCode(Code).moveInto(C.Code))
      return Err;
  }
  return Error::success();
}

/// Those of one file that are not skipped.
std::vector<PreparedKernel *>
Preparer::getKernels(const KernelCompiler &Clang) {
  std::vector<PreparedKernel *> Kernels;
  for (Unit &U : Units)
    for (PreparedKernel &K : U.Kernels)
      if (U.Clang == &Clang && K.Skipped.empty())
        Kernels.push_back(&K);
  return Kernels;
}

/// A kernel that nvcc builds can also have options, since the launcher compiles
/// each kernel alone.
void Preparer::addNvccCode(PreparedKernel &K, const tools::PtxModule &Nvcc) {
  if (K.getStock().Name != "stock")
    return;
  if (Error Err = storeNvccCode(Folder, K, Nvcc)) {
    warning() << "unroll-nvcc cannot swap " << getShortName(K.Symbol) << ": "
              << toString(std::move(Err)) << '\n';
  } else if (S.Builds.empty()) {
    const std::vector<Candidate> First = getCandidatesWithOptions(K);
    K.Candidates.insert(K.Candidates.begin() + FirstTuned, First.begin(),
                        First.end());
  }
}

/// Does so for each kernel of one file.
void Preparer::addNvccCode(SourceFile &Source, const KernelCompiler &Clang) {
  const std::vector<PreparedKernel *> Kernels = getKernels(Clang);
  if (Kernels.empty())
    return;
  Expected<const tools::PtxModule &> Nvcc = Source.runNvcc();
  const std::scoped_lock Lock(Mutex);
  if (!Nvcc)
    warning() << "unroll-nvcc may not be able to swap the kernels of '"
              << Clang.J.File << "', and no facts or options are tried: "
              << toString(Nvcc.takeError()) << '\n';
  else
    for (PreparedKernel *K : Kernels)
      addNvccCode(*K, *Nvcc);
}

static tools::Arguments getFlagsToListLoops(const std::string &Path) {
  return {"-mllvm",  "-convergent-unroll-list-loops",
          "-Xclang", "-opt-record-passes",
          "-Xclang", "convergent-unroll",
          "-Xclang", "-opt-record-file",
          "-Xclang", Path};
}

/// Compiles \p U without tuning, which shows its loops, and lists its
/// candidates.
Error Preparer::survey(Unit &U) {
  const std::string Listing = createFile("yaml");
  const std::string Optimized = createFile("bc");
  KernelCompiler::Request R{U.Bitcode};
  R.ChecksLaunches = !S.Builds.empty();
  R.Flags = {"-fplugin=" + Tools.Snapshot,
             "-fpass-plugin=" + Tools.Snapshot,
             "-mllvm",
             "-unroll-report-before=" + createFile("bc"),
             "-mllvm",
             "-unroll-report-after=" + Optimized};
  append_range(R.Flags, getFlagsToListLoops(Listing));
  const auto Start = std::chrono::steady_clock::now();
  Expected<std::string> PTX = U.Clang->finish(R);
  if (!PTX)
    return PTX.takeError();
  U.MostBytes = std::max(MostCodeBytes, 2 * PTX->size());
  // Some counts send the optimiser into a very long compile.
  U.Limit = {std::chrono::duration_cast<std::chrono::milliseconds>(
                 std::chrono::seconds(10) +
                 10 * (std::chrono::steady_clock::now() - Start)),
             0};

  Expected<tools::Records> Records =
      tools::readRecords(Listing, [&](tools::Location Where) {
        Where.File = tools::resolvePath(U.Clang->J.Directory, Where.File);
        return Where;
      });
  if (!Records)
    return Records.takeError();
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = tools::readModule(Optimized, Context);
  if (!M)
    return M.takeError();

  for (PreparedKernel &K : U.Kernels) {
    K.Loops =
        getLoops(*Records, describeOptimized(*(*M)->getFunction(K.Symbol), K));
    for (TunableLoop &Loop : K.Loops)
      Loop.SourceHash = hashSourceFile(Loop.Where.File);
    if (K.Loops.empty() && S.Builds.empty() && !S.ExpectsFacts)
      K.Skipped = "no loop is left in it that can be given a count";
    K.Candidates = {{{}, "stock"}, {{}, "default"}};
    for (const NamedBuild &Build : S.Builds)
      K.Candidates.push_back(
          {{Build.Count ? chooseEverywhere(K.Loops, Build.Count) : Choices()},
           Build.Name});
    if (S.Builds.empty())
      for (Choices &Setting : getSettings(
               K.Loops, std::min(S.MostCandidates,
                                 std::max(LeastCandidates,
                                          CandidateBytes / PTX->size()))))
        K.Candidates.push_back({{std::move(Setting)}});
  }
  return store(U, 1, *PTX);
}

/// Compiles candidate \p Index of the kernels of \p U; huge code is not kept.
Error Preparer::compile(Unit &U, size_t Index) {
  const Candidate &First = U.Kernels.front().Candidates[Index];
  const bool IsStock = First.Name == "stock";
  KernelCompiler::Request R{IsStock ? U.StockBitcode : U.Bitcode, !IsStock};
  R.Limit = U.Limit;
  R.ChecksLaunches = !S.Builds.empty();
  for (const PreparedKernel &K : U.Kernels)
    R.Choices.push_back(K.getEntry(K.Candidates[Index]));
  if (!S.Builds.empty() && Index >= FirstTuned)
    R.Flags = S.Builds[Index - FirstTuned].Flags;
  if (!First.Facts.empty() && !U.Kernels.front().NvccCode.empty())
    R.Flags = tools::getFlagsToSpliceVersion();
  Expected<std::string> PTX = U.Clang->finish(R);
  if (!PTX)
    return PTX.takeError();
  if (First.Name.empty() && PTX->size() > U.MostBytes)
    return Error::success();
  return store(U, Index, *PTX);
}

/// Compiles each candidate that is due, and drops those that fail.
void Preparer::compileAll(StringRef Label) {
  const auto IsDue = [&](const Candidate &C) {
    return C.Code.empty() && (!S.DefersCandidates || !C.Name.empty());
  };
  std::vector<std::pair<Unit *, size_t>> Tasks;
  for (Unit &U : Units)
    if (any_of(U.Kernels, [](const auto &K) { return K.Skipped.empty(); }))
      for (const auto [Index, C] : enumerate(U.Kernels.front().Candidates))
        if (IsDue(C))
          Tasks.emplace_back(&U, Index);
  forEachWithProgress(Cores, Tasks.size(), Label, [&](size_t I) {
    const auto [U, Index] = Tasks[I];
    if (Error Err = compile(*U, Index)) {
      const std::scoped_lock Lock(Mutex);
      const PreparedKernel &K = U->Kernels.front();
      warnOfLeftOut(K, K.Candidates[Index], toString(std::move(Err)));
    }
  });
  for (Unit &U : Units)
    for (PreparedKernel &K : U.Kernels)
      erase_if(K.Candidates, IsDue);
}

Error Preparer::prepare(ArrayRef<tools::Job> Jobs) {
  Folder.IsComparison = !S.Builds.empty();
  if (const auto Failure = sys::fs::create_directories(Folder.getCodePath("")))
    return createFileError(Folder.Directory, Failure);

  for (const tools::Job &J : Jobs)
    Compilers.emplace_back(Tools, J);
  std::vector<std::vector<Unit>> Parsed(Jobs.size());
  std::vector<SourceFile *> Opened(Jobs.size());
  size_t Failures = 0;
  forEachWithProgress(Cores, Jobs.size(), "files to parse", [&](size_t I) {
    Opened[I] = &Sources.open(Jobs[I]);
    if (Error Err = parse(*Opened[I], Compilers[I], Parsed[I])) {
      const std::scoped_lock Lock(Mutex);
      ++Failures;
      warning() << "'" << Jobs[I].File << "' is left out:\n"
                << StringRef(toString(std::move(Err))).rtrim() << '\n';
    }
  });
  if (Failures == Jobs.size())
    return createStringError("no file compiles");
  for (std::vector<Unit> &OfFile : Parsed)
    std::move(OfFile.begin(), OfFile.end(), std::back_inserter(Units));

  // nvcc is slow, so it runs beside clang.
  std::vector<size_t> ForNvcc;
  for (size_t I = 0; I < Jobs.size(); ++I)
    if (!Jobs[I].Nvcc.empty() && !getKernels(Compilers[I]).empty()) {
      ForNvcc.push_back(I);
      Sources.anticipateNvcc(*Opened[I]);
    }

  forEachWithProgress(Cores, Units.size(), "kernels to look at", [&](size_t I) {
    if (Units[I].Bitcode.empty())
      return;
    if (Error Err = survey(Units[I])) {
      const std::string Log = toString(std::move(Err));
      for (PreparedKernel &K : Units[I].Kernels)
        K.Skipped =
            ("it does not compile: " + StringRef(Log).split('\n').first).str();
    }
  });
  compileAll(S.DefersCandidates ? "builds to compile"
                                : "candidates to compile");
  forEachWithProgress(Cores, ForNvcc.size(), "files for nvcc", [&](size_t I) {
    addNvccCode(*Opened[ForNvcc[I]], Compilers[ForNvcc[I]]);
  });
  compileAll("");
  for (Unit &U : Units)
    for (PreparedKernel &K : U.Kernels) {
      if (K.Skipped.empty() && K.getStock().Name != "stock")
        K.Skipped = "stock clang does not compile it";
      if (!K.Skipped.empty())
        K.Candidates.clear();
      Folder.add(K);
    }
  return Error::success();
}

const Preparer::Unit &Preparer::findUnit(const PreparedKernel &K) const {
  return *find_if(Units, [&](const Unit &U) {
    const PreparedKernel &Own = U.Kernels.front();
    return Own.Symbol == K.Symbol && Own.Arch == K.Arch &&
           Own.Files.front() == K.Files.front();
  });
}

std::vector<TunableLoop> Preparer::findLoops(const PreparedKernel &K,
                                             const LaunchFacts &Facts) {
  const Unit &U = findUnit(K);
  const std::string Listing = createFile("yaml");
  KernelCompiler::Request R{U.Bitcode};
  R.Choices = {K.getEntry(Recipe().withFacts(Facts))};
  R.Flags = getFlagsToListLoops(Listing);
  R.Limit = U.Limit;
  if (K.Loops.empty() || errorToBool(U.Clang->finish(R).takeError()))
    return K.Loops;
  const auto Records = expectedToOptional(
      tools::readRecords(Listing, [](tools::Location Where) { return Where; }));
  return Records ? withLongestTrips(K.Loops, *Records) : K.Loops;
}

Expected<Candidate> Preparer::compileMore(const PreparedKernel &K,
                                          const Recipe &R) {
  Unit Copy = findUnit(K);
  std::vector<Candidate> &New = Copy.Kernels.front().Candidates;
  New = {{R}};
  if (Error Err = compile(Copy, 0))
    return Err;
  return New.front();
}
