//===- Swap.cpp - Chooses and compiles the kernels to swap ----------------===//

#include "Swap.h"
#include "ConvergentUnroll/Tuning/Fingerprint.h"
#include "common/Ptx/KernelPtx.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;
using namespace convergent_unroll::tools;

Swap::Swap(const DeviceCode &Code, const PtxModule &Nvcc,
           const TuningFile *Tuning, Outcome &Result)
    : Code(Code), Nvcc(Nvcc), Tuning(Tuning), Result(Result) {
  for (const PtxItem &Item : Nvcc.getItems())
    if (Item.What == PtxItem::Kernel && !Item.Body.empty()) {
      NvccKernels.add(Item.Name);
      if (!Tuning)
        Wanted.insert(&Item);
    }
}

void Swap::record(const PtxItem &Kernel, StringRef Arch, const Twine &Refusal,
                  bool IsOutdated) {
  Result.Kernels.push_back(
      {Kernel.Name.str(), Arch.str(), Refusal.str(), IsOutdated});
  Wanted.remove(&Kernel);
}

const PtxItem &Swap::getCounterpart(const Function &Kernel) const {
  return *Nvcc.find(NvccKernels.find(Kernel.getName()));
}

/// The tuner measures code that is assembled for what it was compiled for.
bool Swap::isMeasured(StringRef Arch) const {
  return isSameArch(Arch, Code.Arch) && Code.hasOwnCubin();
}

static bool wonInFormat1(const TunedKernel &Entry) {
  return Entry.Fingerprint.empty() && Entry.Measured &&
         Entry.Measured->ChosenMicroseconds <
             Entry.Measured->ProgramMicroseconds;
}

void Swap::findTunedKernels() {
  StringSet<> OnlyInFormat1;
  for (const TunedKernel &Entry : Tuning->Kernels) {
    if (!isMeasured(Entry.Arch) || (Entry.Code.empty() && !wonInFormat1(Entry)))
      continue;
    if (const PtxItem *Kernel = Nvcc.find(NvccKernels.find(Entry.Name));
        Kernel && !Entry.Code.empty())
      Wanted.insert(Kernel);
    for (const StringRef Symbol : Tuning->findSubjects(
             Entry.Name, Entry.File, Code.Source, NvccKernels)) {
      Subjects.insert(Nvcc.find(Symbol));
      if (Entry.Code.empty())
        OnlyInFormat1.insert(Symbol);
    }
  }
  for (const PtxItem *Kernel : Subjects)
    if (!Wanted.contains(Kernel))
      record(*Kernel, Code.Arch,
             OnlyInFormat1.contains(Kernel->Name)
                 ? "its entry is of format 1, which records no check against "
                   "nvcc's result"
                 : "its parameters have changed since it was tuned",
             /*IsOutdated=*/true);
}

Expected<const PtxModule *> Swap::finish(const KernelCompiler &Clang,
                                         ArrayRef<const Function *> Kernels,
                                         std::vector<TunedKernel> Choices,
                                         Arguments Flags) {
  KernelCompiler::Request R = {Files.create("bc")};
  R.Choices = std::move(Choices);
  R.ChecksLaunches = !Tuning;
  R.Remarks = &errs();
  R.Flags = std::move(Flags);
  if (Error Err = writeKernels(Kernels, R.Bitcode))
    return Err;
  Expected<std::string> Text = Clang.finish(R);
  if (!Text)
    return Text.takeError();
  Expected<PtxModule> Module = PtxModule::parse(*Text);
  if (!Module)
    return Module.takeError();
  for (const Function *Kernel : Kernels)
    if (!Module->find(Kernel->getName()))
      return createStringError("clang has renamed a kernel");
  return &Modules.emplace_back(std::move(*Module));
}

Error Swap::compileAll(const KernelCompiler &Clang,
                       ArrayRef<const Function *> Kernels) {
  Expected<const PtxModule *> From = finish(Clang, Kernels, {});
  if (!From)
    return From.takeError();
  for (const Function *Kernel : Kernels) {
    const PtxItem &Theirs = getCounterpart(*Kernel);
    const PtxItem &Ours = *(*From)->find(Kernel->getName());
    Expected<Replacement> R =
        Joiner->plan(Theirs, **From, Ours, getInterface(*Kernel));
    if (!R) {
      record(Theirs, Code.Arch, toString(R.takeError()));
      continue;
    }
    to_integer(Ours.getDirectives()[".maxnreg"], R->MaxRegisters);
    if (Theirs.getDirectives().count(".maxnreg"))
      R->MaxRegisters = 0;
    Replacements.push_back(std::move(*R));
  }
  return Error::success();
}

Error Swap::compileTuned(const KernelCompiler &Clang, const Function &Kernel) {
  const PtxItem &Theirs = getCounterpart(Kernel);
  const std::string Fingerprint = getFingerprint(Kernel);
  const auto Entry = find_if(Tuning->Kernels, [&](const TunedKernel &K) {
    return K.Fingerprint == Fingerprint && isMeasured(K.Arch);
  });
  if (Entry == Tuning->Kernels.end() && Subjects.contains(&Theirs))
    record(Theirs, Code.Arch, "its code has changed since it was tuned",
           /*IsOutdated=*/true);
  if (Entry == Tuning->Kernels.end() || Entry->Code.empty()) {
    Wanted.remove(&Theirs);
    return Error::success();
  }

  const bool IsVersion = !Entry->Facts.empty();
  if (IsVersion &&
      Entry->MissCode != hashCode(Nvcc, Theirs, Clang.J.PtxasFlags)) {
    record(Theirs, Code.Arch,
           Entry->MissCode.empty()
               ? "its version was measured beside clang's code, and not nvcc's"
               : "it was tuned with other flags, or another nvcc",
           /*IsOutdated=*/true);
    return Error::success();
  }
  Expected<const PtxModule *> From =
      finish(Clang, &Kernel, {*Entry},
             IsVersion ? getFlagsToSpliceVersion() : Arguments());
  if (!From)
    return From.takeError();
  const PtxItem &Ours = *(*From)->find(Kernel.getName());
  if (hashCode(**From, Ours, Clang.J.PtxasFlags) != Entry->Code) {
    record(Theirs, Code.Arch,
           "it was tuned with other flags, or another clang or plugin",
           /*IsOutdated=*/true);
    return Error::success();
  }
  Expected<Replacement> R =
      Joiner->planTuned(Theirs, **From, Ours, getInterface(Kernel), IsVersion);
  if (!R)
    return R.takeError();
  if (!R->MaxRegisters)
    R->MaxRegisters = Entry->MaxRegisters;
  Replacements.push_back(std::move(*R));
  return Error::success();
}

/// The numbers of the lambdas in \p Symbol, each with a comma after it.
static std::string getLambdaNumbers(StringRef Symbol) {
  const std::string Name = getPortableName(Symbol);
  std::string Numbers;
  for (const StringRef Rest : drop_begin(split(Name, "'lambda")))
    Numbers += Rest.take_while(isDigit).str() + ',';
  return Numbers;
}

/// A lambda is named by its number. If the compilers count differently, nvcc
/// has a number left over, and names that match may be of different lambdas.
/// Names that are only spelled differently leave the same number on both sides.
static bool countLambdasAlike(const PtxModule &Nvcc,
                              const SymbolIndex &NvccKernels, const Module &M,
                              const SymbolIndex &ClangKernels) {
  StringSet<> LeftOver;
  LeftOver.insert("");
  for (const Function *Kernel : getKernels(M))
    if (NvccKernels.find(Kernel->getName()).empty())
      LeftOver.insert(getLambdaNumbers(Kernel->getName()));
  return all_of(Nvcc.getItems(), [&](const PtxItem &Item) {
    return Item.What != PtxItem::Kernel || Item.Body.empty() ||
           !ClangKernels.find(Item.Name).empty() ||
           LeftOver.contains(getLambdaNumbers(Item.Name));
  });
}

Error Swap::compile(const KernelCompiler &Clang) {
  const std::string Bitcode = Files.create("bc");
  if (Error Err = Clang.parse(Bitcode, /*WithPlugin=*/true))
    return Err;
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = readModule(Bitcode, Context);
  if (!M)
    return M.takeError();
  SymbolIndex ClangKernels;
  for (const Function *Kernel : getKernels(**M))
    ClangKernels.add(Kernel->getName());

  const bool CountsLambdasAlike =
      countLambdasAlike(Nvcc, NvccKernels, **M, ClangKernels);
  std::vector<const Function *> Kernels;
  for (const PtxItem *Theirs : to_vector(Wanted)) {
    const Function *Ours = (*M)->getFunction(ClangKernels.find(Theirs->Name));
    if (!Ours || NvccKernels.find(Theirs->Name).empty() ||
        (!CountsLambdasAlike && !getLambdaNumbers(Theirs->Name).empty()))
      record(*Theirs, Code.Arch,
             "its name cannot be matched with one of clang's");
    else
      Kernels.push_back(Ours);
  }

  Joiner.emplace(Nvcc);
  if (!Tuning)
    return Kernels.empty() ? Error::success() : compileAll(Clang, Kernels);
  for (const Function *Kernel : Kernels)
    if (Error Err = compileTuned(Clang, *Kernel))
      record(getCounterpart(*Kernel), Code.Arch,
             getFirstError(toString(std::move(Err))));
  return Error::success();
}

bool Swap::run(CompilerSource GetCompiler) {
  if (Tuning)
    findTunedKernels();
  if (Wanted.empty())
    return false;
  Expected<KernelCompiler> Clang = GetCompiler();
  if (Error Err = Clang ? compile(*Clang) : Clang.takeError()) {
    const std::string Log = toString(std::move(Err));
    for (const PtxItem *Kernel : to_vector(Wanted))
      record(*Kernel, Code.Arch, getFirstError(Log));
    return false;
  }
  return !Replacements.empty() && install(Clang->J);
}
