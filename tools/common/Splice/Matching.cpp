//===- Matching.cpp - Whether our kernel can replace nvcc's ---------------===//

#include "Splice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

Splicer::Splicer(const PtxModule &Nvcc) : Nvcc(Nvcc) {
  for (const PtxItem &Item : Nvcc.getItems())
    if (Item.What == PtxItem::Variable && Nvcc.find(Item.Name) == &Item)
      Variables.add(Item.Name);
}

static Error checkParameters(const PtxItem &Theirs, const PtxItem &Ours,
                             const KernelInterface &Needs) {
  const std::vector<PtxStorage> Given = Theirs.getParameters();
  const std::vector<PtxStorage> Taken = Ours.getParameters();
  bool Agree = Given.size() == Taken.size();
  for (size_t I = 0; Agree && I < Given.size(); ++I)
    Agree = Given[I].Alignment >= Taken[I].Alignment &&
            (is_contained(Needs.PaddedParameters, I)
                 ? Given[I].Bytes > Taken[I].Bytes
                 : Given[I].Bytes == Taken[I].Bytes);
  return Agree ? Error::success()
               : createStringError(
                     "the compilers lay out its parameters differently");
}

/// A pointer to one of our functions could reach nvcc's code, or the reverse,
/// and the two have different copies of a function's shared memory.
static Error checkCalls(const PtxModule &From, const PtxItem &Item) {
  if (Item.What == PtxItem::Function && Item.Body.empty() &&
      !is_contained({"vprintf", "__assertfail", "malloc", "free"}, Item.Name))
    return createStringError("it calls '" + demangle(Item.Name) +
                             "', which is in another file");
  bool UsesPointers = Item.Body.contains(".callprototype");
  forEachPtxName(Item.What == PtxItem::Variable ? Item.Text : Item.Body,
                 [&](StringRef Name, bool IsCalled) {
                   const PtxItem *Used = From.find(Name);
                   UsesPointers |=
                       Used && Used->What != PtxItem::Variable && !IsCalled;
                 });
  return UsesPointers ? createStringError("it uses pointers to functions")
                      : Error::success();
}

/// nvcc's variable that \p Ours stands for, or null if a copy of ours will do.
Expected<const PtxItem *>
Splicer::findVariable(const PtxItem &Ours, const KernelInterface &Needs) const {
  const PtxStorage Mine = PtxStorage::parse(Ours.Text);
  // Static shared memory belongs to one launch, in which only our code runs.
  // clang's threadIdx and its kin are objects with nothing in them.
  if ((Mine.Space == ".shared" && !Ours.isExternal()) ||
      is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, Ours.Name))
    return nullptr;
  const bool IsDynamicShared = Mine.Space == ".shared" && !Mine.Bytes;
  const bool HoldsState =
      (Ours.isExternal() && !IsDynamicShared) ||
      any_of(Needs.Variables, [&](StringRef Name) {
        // The back end spells a dot in a name in its own way.
        return Name == Ours.Name ||
               (Name.contains('.') && Ours.Name.contains("_$_"));
      });
  // Strings and tables that a compiler makes are only numbered.
  if (!HoldsState && !IsDynamicShared && !Ours.Name.starts_with("_Z"))
    return nullptr;

  if (const PtxItem *Theirs = Nvcc.find(Variables.find(Ours.Name))) {
    const PtxStorage Other = PtxStorage::parse(Theirs->Text);
    const bool CanAlign =
        !Theirs->isExternal() && Theirs->Text.contains(".align");
    if (Other.Space == Mine.Space &&
        (Other.Bytes == Mine.Bytes ||
         (Ours.isExternal() && !Mine.Bytes && !IsDynamicShared)) &&
        (Other.Alignment >= Mine.Alignment || CanAlign))
      return Theirs;
  }
  if (!HoldsState)
    return nullptr;
  return createStringError("its variable '" + demangle(Ours.Name) +
                           "' cannot be matched with one of nvcc's");
}

Expected<Replacement> Splicer::plan(const PtxItem &Theirs,
                                    const PtxModule &From, const PtxItem &Ours,
                                    const KernelInterface &Needs) const {
  if (!Needs.Obstacle.empty())
    return createStringError(Needs.Obstacle);
  if (Error Err = checkParameters(Theirs, Ours, Needs))
    return Err;

  Replacement Result = {&Theirs, &From, &Ours};
  Error Problem = Error::success();
  const auto IsNvccs = [&](const PtxItem &Item) {
    const PtxItem *Counterpart = nullptr;
    if (!Problem)
      Problem = Item.What == PtxItem::Variable
                    ? findVariable(Item, Needs).moveInto(Counterpart)
                    : Error::success();
    if (!Problem && !Counterpart)
      Problem = checkCalls(From, Item);
    if (Counterpart)
      Result.Shared[Item.Name] = Counterpart;
    else if (&Item != &Ours)
      Result.Private.push_back(&Item);
    return Counterpart != nullptr;
  };
  From.getClosure(Ours, IsNvccs);
  if (Problem)
    return Problem;
  return Result;
}

Expected<Replacement> Splicer::planTuned(const PtxItem &Theirs,
                                         const PtxModule &From,
                                         const PtxItem &Ours,
                                         const KernelInterface &Needs,
                                         bool IsVersion) const {
  Expected<Replacement> R = plan(Theirs, From, Ours, Needs);
  if (!R)
    return R;
  if (IsVersion)
    R->ForMisses = Nvcc.getClosure(Theirs);
  // Our kernel gets nvcc's directives, and only a cap beside them.
  auto Measured = Ours.getDirectives();
  to_integer(Measured[".maxnreg"], R->MaxRegisters);
  Measured.erase(".maxnreg");
  if (Measured != Theirs.getDirectives())
    return createStringError(
        "clang does not give it the bounds that nvcc does");
  return R;
}
