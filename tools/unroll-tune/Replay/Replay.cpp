//===- Replay.cpp - Runs one launch again and again -----------------------===//

#include "Replay.h"
#include "Safety.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr StringLiteral ProgramCode = "program";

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
    if (R.Bytes)
      TRY(checkRestorable(R.Start, Program));
  }
  return Error::success();
}

Expected<Message> Replay::begin(const Message &Kernel) {
  Symbol = Kernel.text("symbol");
  Variables = Kernel.texts("variables");
  if (const json::Array *Padded = Kernel.getArray("padded_parameters"))
    for (const json::Value &Index : *Padded)
      PaddedParameters.push_back(Index.getAsInteger().value_or(-1));
  if (Program.isCapturing())
    return createStringError("it is launched while a graph is being captured");
  if (Kernel.flag("loads_pointers") && Program.sharesMemory())
    return createStringError("it follows pointers, which may lead to the "
                             "program's managed, pinned or shared memory");
  if (Program.sharesUnknownMemory())
    return createStringError("the program shares memory with another process, "
                             "and it is not known which");
  for (const Message &Block : Kernel.list("cooperative"))
    CooperativeBlocks.emplace_back(Block.number("threads"),
                                   Block.number("shared_bytes"));
  if (Original.IsCooperative)
    CooperativeBlocks.push_back(Original.getBlock());

  TRY(getFunction(Original.Function).moveInto(Original.Function));
  Codes[ProgramCode].Function = Original.Function;
  TRY(findProgramVariables());

  const std::vector<CUdeviceptr> Pointers = getPossiblePointers(Original);
  for (const CUdeviceptr Pointer : Pointers)
    TRY(checkRestorable(Pointer, Program));

  CUcontext Context = nullptr;
  TRY(cuCtxGetCurrent(&Context));
  Allocations = Program.getAllocations(Context);
  // Such as another module's variable, or what a graph has allocated.
  for (const CUdeviceptr Pointer : Pointers)
    if (Region R;
        none_of(Allocations,
                [&](const Region &Known) { return Known.contains(Pointer); }) &&
        !cuMemGetAddressRange(&R.Start, &R.Bytes, Pointer) && R.Bytes)
      Allocations.push_back(R);
  size_t Needed = 0;
  for (const Region &R : Allocations) {
    Needed += R.Bytes;
    const auto IsInside = [&](CUdeviceptr P) { return R.contains(P); };
    if (Kernel.flag("warm") && any_of(Pointers, IsInside))
      Warm.push_back(R);
  }
  // The checkpoint would otherwise go to the host, and restoring take seconds.
  size_t Free = 0;
  size_t Total = 0;
  TRY(cuMemGetInfo(&Free, &Total));
  if (Free < Needed)
    return createStringError("too little GPU memory is free");

  TRY(cuCtxSynchronize());
  TRY(Bench.load(Kernel.text("helpers")));
  int MostThreads = 0;
  TRY(cuFuncGetAttribute(&MostThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                         Original.Function));
  return Message{{"most_threads", MostThreads}};
}

Error Replay::checkFits(CUfunction Candidate) const {
  const ParameterLayout Taken = getParameterLayout(Candidate);
  const ParameterLayout Given = getParameterLayout(Original.Function);
  // Parameters that come one by one are each cut to the kernel's own size.
  bool Agree =
      Taken.size() == Given.size() && (!Original.Extra || Taken == Given);
  for (size_t I = 0; Agree && I < Given.size(); ++I)
    Agree = is_contained(PaddedParameters, int64_t(I))
                ? Taken[I].second <= Given[I].second
                : Taken[I].second == Given[I].second;
  if (!Agree)
    return createStringError("its parameters differ from the program's");

  // A cooperative launch may have as many blocks as were resident before.
  for (const auto &[Threads, SharedBytes] : CooperativeBlocks) {
    int Ours = 0;
    int Theirs = 0;
    TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor(&Ours, Candidate, Threads,
                                                    SharedBytes));
    TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor(&Theirs, Original.Function,
                                                    Threads, SharedBytes));
    if (Ours < Theirs)
      return createStringError("fewer of its blocks fit a cooperative launch");
  }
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
  // New code may land in memory that the checkpoint holds, so it is taken anew.
  TRY(finish());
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
  std::vector<Region> Regions = Allocations;
  for (const auto &Entry : Codes)
    append_range(Regions, Entry.second.Variables);
  Saved.emplace();
  if (Error Failure = Program.sharesMemory() ? Saved->saveOnly(Regions)
                                             : Saved->saveEverything()) {
    Saved.reset();
    return Failure;
  }
  return Bench.allocate();
}

Error Replay::finish() {
  if (!Saved)
    return Error::success();
  TRY(Saved->restore());
  Reference.reset();
  Bench.release();
  Saved.reset();
  return Error::success();
}

Expected<double> Replay::launch(const Code &C) {
  // These attributes would tie the replay to the program's events and launches.
  // The first is added below, whichever way the program asked for it.
  std::vector<CUlaunchAttribute> Attributes;
  for (const CUlaunchAttribute &Attribute :
       ArrayRef(Original.Config.attrs, Original.Config.numAttrs))
    if (!is_contained({CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                       CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                       CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT,
                       CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT,
                       CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE},
                      Attribute.id))
      Attributes.push_back(Attribute);
  if (Original.IsCooperative) {
    Attributes.emplace_back().id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    Attributes.back().value.cooperative = 1;
  }
  CUlaunchConfig Config = Original.Config;
  Config.hStream = nullptr;
  Config.attrs = Attributes.data();
  Config.numAttrs = Attributes.size();

  TRY(Bench.setCache(Warm));
  return Bench.time([&] {
    return cuLaunchKernelEx(&Config, C.Function, Original.Parameters,
                            Original.Extra);
  });
}

std::vector<Region> Replay::getRegions(const Code &C) const {
  std::vector<Region> Regions = Allocations;
  append_range(Regions, C.Variables);
  return Regions;
}

Error Replay::keepReference() {
  const Code &Own = Codes[ProgramCode];
  TRY(Saved->restore());
  TRY(launch(Own).takeError());
  return Bench.hash(getRegions(Own)).moveInto(Reference);
}

Expected<bool> Replay::matchesReference(const Code &C) {
  const std::vector<Region> Regions = getRegions(C);
  const std::vector<Region> Theirs = getRegions(Codes[ProgramCode]);
  std::vector<Word> Actual;
  TRY(Bench.hash(Regions).moveInto(Actual));
  for (size_t I = 0; I < Regions.size(); ++I)
    if (Actual[I] != (*Reference)[I] && Regions[I].Bytes && Theirs[I].Bytes)
      return false;
  return true;
}

Expected<Message> Replay::run(StringRef Name, bool Check) {
  if (Check && !Reference)
    TRY(keepReference());
  const Code &C = Codes[Name];
  TRY(Saved->restore());
  double Microseconds = 0;
  TRY(launch(C).moveInto(Microseconds));
  bool IsSame = false;
  if (Check)
    TRY(matchesReference(C).moveInto(IsSame));
  return Message{{"us", Microseconds}, {"same", IsSame}};
}
