//===- Program.cpp - A kernel, decoded once for all its threads -----------===//

#include "Program.h"
#include "Arithmetic.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace convergent_unroll::check {

std::string describe(const Instruction &I) {
  if (const DILocation *Where = I.getDebugLoc(); Where && Where->getLine())
    return (Where->getFilename() + ":" + Twine(Where->getLine())).str();
  std::string Text;
  raw_string_ostream(Text) << I;
  return ("'" + StringRef(Text).trim().split('\n').first + "'").str();
}

static Step::Kind classify(const Instruction &I) {
  if (isBinary(I))
    return Step::Binary;
  switch (I.getOpcode()) {
  case Instruction::ICmp:
    return Step::Compare;
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
    return Step::Cast;
  case Instruction::Select:
    return Step::Select;
  case Instruction::Freeze:
    return Step::Freeze;
  case Instruction::GetElementPtr:
    return I.getType()->isVectorTy() ? Step::Fold : Step::Address;
  case Instruction::Load:
    return Step::Load;
  case Instruction::Store:
    return Step::Store;
  case Instruction::AtomicRMW:
    return Step::Update;
  case Instruction::Br:
  case Instruction::Switch:
    return Step::Branch;
  case Instruction::Ret:
    return Step::Return;
  case Instruction::Unreachable:
    return Step::Unreachable;
  case Instruction::Fence:
    return Step::RunBuiltin;
  default:
    return Step::Fold;
  }
}

static Ordering getOrdering(const Instruction &Access) {
  const auto *Load = dyn_cast<LoadInst>(&Access);
  if (Access.isAtomic() || Access.isVolatile())
    return getAtomicOrdering(isStrongerThanMonotonic(
        Load ? Load->getOrdering() : cast<StoreInst>(Access).getOrdering()));
  return Access.hasMetadata(LLVMContext::MD_invariant_load)
             ? Ordering::Invariant
             : Ordering::Plain;
}

static bool needsStep(const Instruction &I) {
  return !isa<PHINode, AllocaInst>(I);
}

namespace {

class Decoder {
public:
  Decoder(Program &Whole, Function &F, Routine &Result)
      : Whole(Whole), F(F), Result(Result), Loops(DominatorTree(F)) {}
  Error run();

private:
  Error assignSlots(const Value &V);
  Error decode(Instruction &I, Step &S);
  Error decodeCall(CallInst &Call, Step &S);
  bool needsMeeting(const Instruction &I) const {
    return Whole.InLockstep && I.isVolatile();
  }
  void insertMeeting();
  Edge decodeEdge(const BasicBlock *From, const BasicBlock *To);

  Program &Whole;
  Function &F;
  Routine &Result;
  LoopInfo Loops;
  DenseMap<const Value *, Slots> Values;
  DenseMap<const BasicBlock *, unsigned> FirstSteps;
};

} // namespace

Error Decoder::assignSlots(const Value &V) {
  if (!V.getType()->isSized() || Values.contains(&V))
    return Error::success();
  std::vector<Scalar> &Registers = Result.Registers;
  const unsigned First = Registers.size();
  if (const auto *C = dyn_cast<Constant>(&V)) {
    if (Error E = Whole.Constants.append(*C, Registers))
      return E;
  } else {
    for (const Field &Part : getFields(V.getType(), Whole.Layout))
      Registers.push_back({APInt(Part.Width, 0), true});
  }
  Values[&V] = {First, static_cast<unsigned>(Registers.size() - First)};

  if (const auto *Alloca = dyn_cast<AllocaInst>(&V)) {
    const auto Size = Alloca->getAllocationSize(Whole.Layout);
    if (!Size)
      return cannotRun("unsupported alloca of variable size");
    Expected<std::uint64_t> Address =
        Whole.Mem.allocate("a local variable", Space::Private, *Size);
    if (!Address)
      return Address.takeError();
    Registers[First].set(*Address);
  }
  return Error::success();
}

Edge Decoder::decodeEdge(const BasicBlock *From, const BasicBlock *To) {
  Edge E;
  E.Target = FirstSteps.lookup(To);
  if (Loops.isLoopHeader(To)) {
    E.LoopDepth = Loops.getLoopDepth(To);
    E.IsBackedge = Loops.getLoopFor(To)->contains(From);
    Result.MaxLoopDepth = std::max(Result.MaxLoopDepth, E.LoopDepth);
  }
  for (const PHINode &Phi : To->phis()) {
    const Slots Destination = Values.lookup(&Phi);
    const Slots Source = Values.lookup(Phi.getIncomingValueForBlock(From));
    for (const unsigned Index : seq(Source.Count))
      E.Moves.emplace_back(Destination.First + Index, Source.First + Index);
  }
  return E;
}

/// The back end runs asm that claims to touch no memory only once in a block
/// for the same operands. Gives the call whose result \p Call then gets.
static const CallInst *findEarlierTwin(const CallInst &Call) {
  const auto SeemsPure = [](const CallInst &Asm) {
    return Asm.isInlineAsm() && Asm.doesNotAccessMemory();
  };
  if (!SeemsPure(Call) || Call.getType()->isAggregateType())
    return nullptr;
  for (const Instruction &I :
       make_range(Call.getParent()->begin(), Call.getIterator()))
    if (const auto *Twin = dyn_cast<CallInst>(&I);
        Twin && SeemsPure(*Twin) &&
        equal(Twin->operand_values(), Call.operand_values()))
      return Twin;
  return nullptr;
}

Error Decoder::decodeCall(CallInst &Call, Step &S) {
  S.HasPromises = true;
  Function *Callee = Call.getCalledFunction();
  if (Callee && !Callee->isDeclaration()) {
    if (Call.hasByValArgument())
      return cannotRun("unsupported call with a byval argument");
    S.What = Step::Call;
    return Whole.decode(*Callee).moveInto(S.Callee);
  }
  if (const std::optional<Builtin> Known = findBuiltin(Call)) {
    S.What = Step::RunBuiltin;
    S.Operation = *Known;
    S.Operation.ServesAsBarrier = Whole.InLockstep;
  }
  if (const CallInst *Twin = findEarlierTwin(Call);
      Twin && S.Operation.Does == Action::Load) {
    S.Operation = {Action::Copy};
    S.Operands = {Values.lookup(Twin)};
    return Error::success();
  }
  if (S.Operation.Inputs.empty())
    return Error::success();
  // The call's attributes number the arguments in another way.
  S.HasPromises = false;
  S.Operands.clear();
  for (const Value *Input : S.Operation.Inputs) {
    if (Error E = assignSlots(*Input))
      return E;
    S.Operands.push_back(Values.lookup(Input));
  }
  return Error::success();
}

/// A call's arguments, or any other instruction's operands.
static User::op_range getInputs(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return Call ? Call->args() : I.operands();
}

Error Decoder::decode(Instruction &I, Step &S) {
  S.Source = &I;
  S.What = classify(I);
  S.Result = Values.lookup(&I);
  S.HasPromises = I.hasMetadata(LLVMContext::MD_range) ||
                  I.hasMetadata(LLVMContext::MD_noundef);
  for (const Value *Operand : getInputs(I))
    if (Operand->getType()->isSized())
      S.Operands.push_back(Values.lookup(Operand));
  for (const Loop *L = Loops.getLoopFor(I.getParent()); L;
       L = L->getParentLoop())
    S.Loops.insert(S.Loops.begin(), FirstSteps.lookup(L->getHeader()));

  if (auto *Call = dyn_cast<CallInst>(&I))
    return decodeCall(*Call, S);
  if (isa<FenceInst>(I)) {
    S.Operation.Does = Action::Fence;
  } else if (S.What == Step::Branch) {
    for (const BasicBlock *Successor : successors(&I))
      S.Edges.push_back(decodeEdge(I.getParent(), Successor));
  } else if (S.What == Step::Load || S.What == Step::Store) {
    Type *T = getLoadStoreType(&I);
    if (T->isVectorTy() && T->getScalarSizeInBits() % 8)
      return cannotRun("unsupported access to a vector of bits");
    S.Fields = getFields(T, Whole.Layout);
    S.Operation.Order = getOrdering(I);
  } else if (S.What == Step::Address) {
    for (auto It = gep_type_begin(I); It != gep_type_end(I); ++It) {
      StructType *Struct = It.getStructTypeOrNull();
      S.Scales.emplace_back(
          Struct ? Whole.Layout.getStructLayout(Struct)->getElementOffset(
                       cast<ConstantInt>(It.getOperand())->getZExtValue())
                 : It.getSequentialElementStride(Whole.Layout),
          Struct != nullptr);
    }
  }
  return Error::success();
}

/// Puts a warp barrier before the last step.
void Decoder::insertMeeting() {
  Step Barrier;
  Barrier.Source = Result.Steps.back().Source;
  Barrier.Loops = Result.Steps.back().Loops;
  Barrier.What = Step::RunBuiltin;
  Barrier.Operation = {Action::Barrier, Meeting::InWarp};
  Result.Steps.insert(std::prev(Result.Steps.end()), std::move(Barrier));
}

Error Decoder::run() {
  ReversePostOrderTraversal<Function *> Order(&F);
  if (containsIrreducibleCFG<BasicBlock *>(Order, Loops))
    return cannotRun("unsupported irreducible control flow in " + F.getName());

  for (const Argument &A : F.args())
    if (Error E = assignSlots(A))
      return E;
  unsigned Count = 0;
  for (BasicBlock *Block : Order) {
    FirstSteps[Block] = Count;
    Count += count_if(*Block, needsStep);
    for (Instruction &I : *Block) {
      Count += needsMeeting(I);
      if (Error E = assignSlots(I))
        return E;
      for (const Value *Operand : getInputs(I))
        if (Error E = assignSlots(*Operand))
          return E;
    }
  }

  Result.Steps.reserve(Count);
  for (BasicBlock *Block : Order) {
    for (Instruction &I : make_filter_range(*Block, needsStep)) {
      if (Error E = decode(I, Result.Steps.emplace_back()))
        return E;
      if (needsMeeting(I))
        insertMeeting();
    }
  }
  Result.IsDecoded = true;
  return Error::success();
}

Expected<const Routine *> Program::decode(Function &F) {
  auto [Entry, IsNew] = Routines.try_emplace(&F);
  if (IsNew)
    if (Error E = Decoder(*this, F, Entry->second).run())
      return E;
  if (!Entry->second.IsDecoded)
    return cannotRun("unsupported recursion in " + F.getName());
  return &Entry->second;
}

} // namespace convergent_unroll::check
