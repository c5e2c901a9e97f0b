//===- Replay.cpp - Runs one launch again and again -----------------------===//

#include "Replay.h"
#include "ManagedCopies.h"
#include "Rehearsal.h"
#include "Safety.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr StringLiteral ProgramCode = "program";
/// The runs that show how far floating-point atomics move a result.
static constexpr unsigned SpreadRuns = 8;
/// So few runs show too narrow a spread for about one correct candidate in ten.
/// One that is within this many times the spread earns the kernel more runs.
static constexpr double NearMiss = 2;
static constexpr unsigned MostExtraRuns = 48;
static constexpr double MostExtraMicroseconds = 1e6;

Replay::~Replay() {
  Saved.reset();
  for (CUmodule Module : Modules)
    cuModuleUnload(Module);
}

Error Replay::findProgramVariables() {
  Code &Own = Codes[ProgramCode];
  CUmodule Module = nullptr;
  TRY(cuFuncGetModule(&Module, Own.Function));
  for (const std::string &Variable : Variables) {
    Region &R = Own.Variables.emplace_back();
    for (const std::string &Name : Program.getSpellings(Variable))
      if (cuModuleGetGlobal(&R.Start, &R.Bytes, Module, Name.c_str()) ==
          CUDA_SUCCESS)
        break;
    if (R.Bytes && isManaged(R.Start))
      return createStringError("it uses a __managed__ variable");
    if (R.Bytes)
      TRY(checkRestorable(R.Start, Program));
  }
  return Error::success();
}

Error Replay::findAllocations(bool WantsWarm) {
  const std::vector<CUdeviceptr> Pointers = Original.getPossiblePointers();
  CUcontext Context = nullptr;
  TRY(cuCtxGetCurrent(&Context));
  Allocations = Program.getAllocations(Context);
  for (const Buffer &Copy : ManagedCopies)
    Allocations.push_back(*Copy);
  for (const CUdeviceptr Pointer : Pointers) {
    TRY(checkRestorable(Pointer, Program));
    // Such as another module's variable, or what a graph has allocated.
    if (none_of(Allocations,
                [&](const Region &Known) { return Known.contains(Pointer); }))
      if (const Region R = Region::around(Pointer); R.Bytes)
        Allocations.push_back(R);
  }
  size_t Needed = 0;
  for (const Region &R : Allocations) {
    Needed += R.Bytes;
    const auto IsInside = [&](CUdeviceptr P) { return R.contains(P); };
    if (WantsWarm && any_of(Pointers, IsInside))
      Warm.push_back(R);
  }
  // A checkpoint would otherwise go to the host, and restoring take seconds.
  size_t Free = 0;
  size_t Total = 0;
  TRY(cuMemGetInfo(&Free, &Total));
  return Free < Needed ? createStringError("too little GPU memory is free")
                       : Error::success();
}

Expected<Message> Replay::begin(const Message &Kernel) {
  Symbol = Kernel.text("symbol");
  Variables = Kernel.texts("variables");
  AtomicBytes = Kernel.number("atomic_bytes");
  NeedsCheckpoint = Kernel.flag("loads_pointers");
  if (const json::Array *Padded = Kernel.getArray("padded_parameters"))
    for (const json::Value &Index : *Padded)
      PaddedParameters.push_back(Index.getAsInteger().value_or(-1));
  // Another thread may have begun a capture just before it was held.
  if (Program.isCapturing())
    return createStringError("it is launched while a graph is being captured");
  if (NeedsCheckpoint && Program.sharesMemory())
    return createStringError("it follows pointers, which may lead to the "
                             "program's managed, pinned or shared memory");
  if (Program.sharesUnknownMemory())
    return createStringError("the program shares memory with another process, "
                             "and it is not known which");
  IsEverCooperative = Kernel.flag("cooperative") || Original.isCooperative();

  Codes[ProgramCode].Function = Original.Function;
  TRY(findProgramVariables());
  TRY(cuCtxSynchronize());
  TRY(rehearse(Before, Program, BeforeGraph));
  TRY(redirectManagedPointers(Original, Program).moveInto(ManagedCopies));
  TRY(findAllocations(Kernel.flag("warm")));
  TRY(Bench.load(Kernel.text("helpers")));
  int MostThreads = 0;
  TRY(cuFuncGetAttribute(&MostThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                         Original.Function));
  return Message{{"most_threads", MostThreads}};
}

Error Replay::checkFits(CUfunction Candidate) const {
  const ParameterLayout Taken = getParameterLayout(Candidate);
  const ParameterLayout Given = getParameterLayout(Original.Function);
  // The driver cuts each parameter to the kernel's own size.
  bool Agree = Taken.size() == Given.size();
  for (size_t I = 0; Agree && I < Given.size(); ++I)
    Agree = is_contained(PaddedParameters, int64_t(I))
                ? Taken[I].second <= Given[I].second
                : Taken[I].second == Given[I].second;
  if (!Agree)
    return createStringError("its parameters differ from the program's");

  const auto TakesMore = [&](CUfunction_attribute Resource, int Step) {
    int Ours = 0;
    int Theirs = 0;
    cuFuncGetAttribute(&Ours, Resource, Candidate);
    cuFuncGetAttribute(&Theirs, Resource, Original.Function);
    return alignTo(Ours, Step) > alignTo(Theirs, Step);
  };
  const bool TakesMoreShared =
      TakesMore(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1);
  // Static shared memory counts against the limit on the dynamic.
  if (Original.SharedBytes && TakesMoreShared)
    return createStringError("it leaves less room for dynamic shared memory");
  // A cooperative launch may have as many blocks as were resident before, of
  // any size. Registers are handed out in eights.
  if (IsEverCooperative &&
      (TakesMoreShared || TakesMore(CU_FUNC_ATTRIBUTE_NUM_REGS, 8)))
    return createStringError("fewer of its blocks fit a cooperative launch");
  return Error::success();
}

Expected<Replay::Code> Replay::loadCode(const std::string &Path) {
  CUmodule Module = nullptr;
  TRY(cuModuleLoad(&Module, Path.c_str()));
  Modules.push_back(Module);
  Code C;
  TRY(cuModuleGetFunction(&C.Function, Module, Symbol.c_str()));

  for (const CUfunction_attribute Attribute :
       {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
        CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
        CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE}) {
    int Value = 0;
    int Own = 0;
    if (!cuFuncGetAttribute(&Value, Attribute, Original.Function) &&
        !cuFuncGetAttribute(&Own, Attribute, C.Function) && Own != Value &&
        cuFuncSetAttribute(C.Function, Attribute, Value))
      return createStringError("it cannot have the attributes of the "
                               "program's kernel");
  }
  TRY(checkFits(C.Function));

  // A compiler drops a variable that nothing sets, so either side may lack one.
  for (const auto [Name, Source] :
       zip(Variables, Codes[ProgramCode].Variables)) {
    Region &R = C.Variables.emplace_back();
    if (cuModuleGetGlobal(&R.Start, &R.Bytes, Module, Name.c_str()) ||
        !Source.Bytes)
      continue;
    if (R.Bytes != Source.Bytes)
      return createStringError("'" + Name +
                               "' has another size in the program");
    TRY(cuMemcpyDtoD(R.Start, Source.Start, R.Bytes));
  }
  return C;
}

Expected<Message> Replay::load(ArrayRef<Message> Cubins) {
  // New code may land in memory that a checkpoint holds, so that is taken anew.
  if (NeedsCheckpoint)
    TRY(restoreAndForget());
  // The new code's variables start as copies of these.
  if (Saved)
    TRY(Saved->restore(Codes[ProgramCode].Variables));
  Message Problems;
  for (const Message &Cubin : Cubins) {
    const std::string Name = Cubin.text("name");
    if (Error Problem = loadCode(Cubin.text("path")).moveInto(Codes[Name]))
      Problems[Name] = toString(std::move(Problem));
  }
  TRY(save());
  return Problems;
}

Error Replay::save() {
  TRY(cuCtxSynchronize());
  const bool IsFirst = !Saved;
  if (IsFirst) {
    Saved.emplace();
    TRY(NeedsCheckpoint ? Saved->saveEverything() : Saved->add(Allocations));
  }
  if (!NeedsCheckpoint)
    for (const auto &Entry : Codes)
      TRY(Saved->add(Entry.second.Variables));
  if (!IsFirst)
    return Error::success();
  TRY(Bench.allocate());
  return Bench.hash(getRegions(Codes[ProgramCode])).moveInto(Untouched);
}

Error Replay::restoreAndForget() {
  if (!Saved)
    return Error::success();
  TRY(Saved->restore());
  for (auto &Entry : Codes)
    Entry.second.Result.reset();
  OwnSpread.reset();
  ExtraMicroseconds = ExtraRuns = 0;
  Bench.release();
  Saved.reset();
  return Error::success();
}

Error Replay::finish() {
  TRY(restoreAndForget());
  // The driver may not be asked anything during a capture.
  return Before.empty() ? Error::success() : BeforeGraph.restore();
}

/// Runs \p C from the saved memory.
Expected<double> Replay::launch(const Code &C) {
  std::vector<Region> Changed = C.Variables;
  for (const size_t Index : Written)
    Changed.push_back(Allocations[Index]);
  TRY(Saved->restore(Changed));
  TRY(Bench.setCache(Warm));
  return Bench.time([&] { return Original.start(C.Function); });
}

std::vector<Region> Replay::getRegions(const Code &C) const {
  std::vector<Region> Regions = Allocations;
  append_range(Regions, C.Variables);
  return Regions;
}

/// Hashes what \p C has just left, and notes what that has changed.
Expected<std::vector<Word>> Replay::hashResult(const Code &C) {
  std::vector<Word> Hashes;
  TRY(Bench.hash(getRegions(C)).moveInto(Hashes));
  for (size_t Index = 0; Index < Allocations.size(); ++Index)
    if (Hashes[Index] != Untouched[Index])
      Written.insert(Index);
  return Hashes;
}

Error Replay::keepResult(Code &C) {
  TRY(launch(C).takeError());
  TRY(hashResult(C).moveInto(C.Result));
  if (!AtomicBytes || &C != &Codes[ProgramCode])
    return Error::success();
  OwnSpread.emplace(Bench, AtomicBytes);
  for (const auto [Index, R] : enumerate(getRegions(C)))
    if ((*C.Result)[Index] != Untouched[Index])
      TRY(OwnSpread->keep(Index, R));
  for (unsigned Run = 0; Run < SpreadRuns; ++Run) {
    TRY(launch(C).takeError());
    TRY(check(C, C).takeError());
  }
  return Error::success();
}

Expected<bool>
Replay::isWithinSpread(const std::map<size_t, Distance> &Distances) {
  const Code &Own = Codes[ProgramCode];
  while (!OwnSpread->covers(Distances) &&
         OwnSpread->covers(Distances, NearMiss) && ExtraRuns < MostExtraRuns &&
         ExtraMicroseconds < MostExtraMicroseconds) {
    double Microseconds = 0;
    TRY(launch(Own).moveInto(Microseconds));
    TRY(check(Own, Own).takeError());
    ++ExtraRuns;
    ExtraMicroseconds += Microseconds;
  }
  return OwnSpread->covers(Distances);
}

/// Holds what \p C has just left against the result of \p Standard.
Expected<Message> Replay::check(const Code &C, const Code &Standard) {
  const Code &Own = Codes[ProgramCode];
  const bool HasSpread = OwnSpread && &Standard == &Own;
  const std::vector<Region> Mine = getRegions(C);
  const std::vector<Region> Theirs = getRegions(Standard);
  std::vector<Word> Actual;
  TRY(hashResult(C).moveInto(Actual));
  bool IsSame = true;
  std::map<size_t, Distance> Distances;
  for (size_t I = 0; I < Mine.size(); ++I) {
    if (Actual[I] == (*Standard.Result)[I] || !Mine[I].Bytes ||
        !Theirs[I].Bytes)
      continue;
    IsSame = false;
    if (HasSpread && &C == &Own)
      TRY(OwnSpread->widen(I, Mine[I]));
    else if (HasSpread)
      TRY(OwnSpread->measure(I, Mine[I]).moveInto(Distances[I]));
  }
  bool IsClose = false;
  if (HasSpread)
    TRY(isWithinSpread(Distances).moveInto(IsClose));
  // To match one of several results is luck.
  return Message{{"same", IsSame && !(HasSpread && OwnSpread->isWide())},
                 {"close", IsClose}};
}

Expected<Message> Replay::run(StringRef Name, StringRef Against) {
  // The program's own run shows which memory has to be put back.
  for (const StringRef Standard : {StringRef(ProgramCode), Against})
    if (!Standard.empty() && !Codes[Standard].Result)
      TRY(keepResult(Codes[Standard]));
  const Code &C = Codes[Name];
  double Microseconds = 0;
  TRY(launch(C).moveInto(Microseconds));
  Message Answer;
  if (!Against.empty())
    TRY(check(C, Codes[Against]).moveInto(Answer));
  Answer["us"] = Microseconds;
  return Answer;
}
