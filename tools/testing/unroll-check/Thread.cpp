//===- Thread.cpp - Runs one thread until it needs others -----------------===//

#include "Thread.h"
#include "Arithmetic.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace convergent_unroll::check {

Thread::Thread(Machine &Host, const Routine &Kernel, ArrayRef<Scalar> Arguments,
               unsigned Block, unsigned Index)
    : Index(Index),
      Time{Block, Index, Index / Host.WarpSize, Index % Host.WarpSize},
      Host(Host) {
  enter(Kernel, Arguments);
  fillCoordinateVariables();
}

Error Thread::blame(Error E) const {
  return locate(std::move(E),
                formatv(", in thread {0} of block {1} at {2}", Index,
                        Time.Block, describe(*Current->Source)));
}

Error Thread::run() {
  while (!Stack.empty() && Waiting.empty()) {
    Frame &Top = Stack.back();
    Current = &Top.Code->Steps[Top.Next++];
    if (Host.StepsLeft-- == 0)
      return blame(undefined("no end within the step limit"));
    if (Current->HasPromises)
      if (Error E = checkArguments())
        return blame(std::move(E));
    if (Error E = execute())
      return blame(std::move(E));
    if (Current->HasPromises && Current->What != Step::Call && !Stack.empty() &&
        Waiting.empty())
      if (Error E = checkResult())
        return blame(std::move(E));
  }
  return Error::success();
}

Error Thread::execute() {
  const Instruction &I = *Current->Source;
  const auto Elements = seq(Current->Result.Count);
  switch (Current->What) {
  case Step::Binary:
    for (const unsigned N : Elements)
      if (Error E = evaluateBinary(I, getOperand(0, N), getOperand(1, N),
                                   getResult(N)))
        return E;
    break;
  case Step::Compare:
    for (const unsigned N : Elements)
      evaluateCompare(cast<ICmpInst>(I), getOperand(0, N), getOperand(1, N),
                      getResult(N));
    break;
  case Step::Cast:
    for (const unsigned N : Elements)
      evaluateCast(cast<CastInst>(I), getOperand(0, N), getResult(N));
    break;
  case Step::Select:
    for (const unsigned N : Elements) {
      const Scalar &Condition = getOperand(0, N % Current->Operands[0].Count);
      getResult(N) = getOperand(Condition.get() ? 1 : 2, N);
      getResult(N).Poison |= Condition.Poison;
    }
    break;
  case Step::Freeze:
    // Threads need not agree on a frozen value, so here they never do.
    for (const unsigned N : Elements) {
      getResult(N) = getOperand(0, N);
      if (getResult(N).Poison)
        getResult(N).set(Index * 0x9E3779B97F4A7C15);
    }
    break;
  case Step::Address:
    computeAddress();
    break;
  case Step::Load:
  case Step::Store:
    return transfer(Current->What == Step::Store);
  case Step::Update:
    return update();
  case Step::Branch:
    return branch();
  case Step::Call:
    enter(*Current->Callee, gatherOperands());
    break;
  case Step::Return:
    return leave();
  case Step::Unreachable:
    return undefined("unreachable code is reached");
  case Step::RunBuiltin:
    return runBuiltin();
  case Step::Fold:
    return fold();
  }
  return Error::success();
}

SmallVector<Scalar> Thread::gatherOperands() const {
  SmallVector<Scalar> Values;
  for (const Slots &Operand : Current->Operands)
    append_range(Values, ArrayRef(Registers + Operand.First, Operand.Count));
  return Values;
}

void Thread::enter(const Routine &Callee, ArrayRef<Scalar> Arguments) {
  Stack.push_back({&Callee, Callee.Registers,
                   SmallVector<unsigned, 4>(Callee.MaxLoopDepth)});
  Registers = Stack.back().Registers.data();
  copy(Arguments, Registers);
}

Error Thread::leave() {
  const SmallVector<Scalar> Returned = gatherOperands();
  Stack.pop_back();
  if (Stack.empty())
    return Error::success();
  Frame &Caller = Stack.back();
  Registers = Caller.Registers.data();
  Current = &Caller.Code->Steps[Caller.Next - 1];
  copy(Returned, Registers + Current->Result.First);
  return checkResult();
}

Error Thread::branch() {
  unsigned Taken = 0;
  if (!Current->Operands.empty()) {
    const Scalar &Condition = getOperand(0);
    if (Condition.Poison)
      return undefined("branch on poison");
    if (const auto *Switch = dyn_cast<SwitchInst>(Current->Source)) {
      for (const auto &Case : Switch->cases())
        if (Case.getCaseValue()->getValue() == Condition.Bits)
          Taken = Case.getSuccessorIndex();
    } else {
      Taken = Condition.get() ? 0 : 1;
    }
  }

  const Edge &E = Current->Edges[Taken];
  SmallVector<Scalar, 16> Incoming;
  for (const auto &Move : E.Moves)
    Incoming.push_back(Registers[Move.second]);
  for (auto [Move, Value] : zip(E.Moves, Incoming))
    Registers[Move.first] = std::move(Value);
  Frame &Top = Stack.back();
  Top.Next = E.Target;
  if (E.LoopDepth) {
    unsigned &Iteration = Top.Iterations[E.LoopDepth - 1];
    Iteration = E.IsBackedge ? Iteration + 1 : 0;
  }
  return Error::success();
}

Error Thread::fold() {
  Instruction &I = *Current->Source;
  const SmallVector<Scalar> Values = gatherOperands();
  ArrayRef<Scalar> Rest = Values;
  auto *Call = dyn_cast<CallBase>(&I);
  SmallVector<Constant *> Operands;
  for (const Value *Operand : Call ? Call->args() : I.operands())
    if (Operand->getType()->isSized())
      Operands.push_back(takeConstant(Operand->getType(), Rest));
  if (Call && Call->getCalledFunction())
    Operands.push_back(Call->getCalledFunction());

  const bool Foldable =
      Operands.size() == I.getNumOperands() && I.getType()->isSized();
  const Constant *Folded =
      Foldable ? ConstantFoldInstOperands(&I, Operands, Host.Code.Layout)
               : nullptr;
  std::vector<Scalar> Result;
  if (Folded) {
    if (Error E = Host.Code.Constants.append(*Folded, Result))
      return E;
    copy(Result, &getResult());
  } else if (Foldable && !I.mayReadOrWriteMemory() &&
             any_of(Values, [](const Scalar &S) { return S.Poison; })) {
    for (const unsigned N : seq(Current->Result.Count))
      getResult(N).Poison = true;
  } else {
    return cannotRun("unsupported operation");
  }
  return Error::success();
}

Error Thread::checkArguments() const {
  const auto *Call = dyn_cast<CallBase>(Current->Source);
  for (const unsigned N : seq<unsigned>(Call ? Current->Operands.size() : 0))
    if (Current->Operands[N].Count && getOperand(N).Poison &&
        Call->isPassingUndefUB(N))
      return undefined("poison is passed as a noundef argument");
  return Error::success();
}

Error Thread::checkResult() const {
  const Instruction &I = *Current->Source;
  const auto *Call = dyn_cast<CallBase>(&I);
  std::optional<ConstantRange> Range = Call ? Call->getRange() : std::nullopt;
  if (const MDNode *Node = I.getMetadata(LLVMContext::MD_range))
    Range = getConstantRangeFromMetadata(*Node);
  for (const unsigned N : seq(Current->Result.Count)) {
    Scalar &Result = getResult(N);
    Result.Poison |= Range && !Range->contains(Result.Bits);
    if (Result.Poison && (I.hasMetadata(LLVMContext::MD_noundef) ||
                          (Call && Call->hasRetAttr(Attribute::NoUndef))))
      return undefined("a noundef result is poison");
  }
  return Error::success();
}

void Thread::wait() {
  for (const Frame &Call : Stack) {
    const unsigned At = Call.Next - 1;
    for (const auto [Header, Iteration] :
         zip(Call.Code->Steps[At].Loops, Call.Iterations))
      Waiting.append({Header, Iteration});
    Waiting.push_back(At);
  }
}

} // namespace convergent_unroll::check
