//===- ThreadBuiltins.cpp - The built-ins that a thread runs alone --------===//

#include "Thread.h"

using namespace llvm;

namespace convergent_unroll::check {

static unsigned getComponent(unsigned Linear, const Shape &Sizes,
                             unsigned Dimension) {
  for (const unsigned Faster : seq(Dimension))
    Linear /= Sizes[Faster];
  return Linear % Sizes[Dimension];
}

std::uint64_t Thread::readCoordinate(Action Which,
                                     std::uint64_t Dimension) const {
  // OpenCL gives further dimensions a size of 1.
  const bool Exists = Dimension < Host.Block.size();
  const std::uint64_t BlockSize = Exists ? Host.Block[Dimension] : 1;
  const std::uint64_t GridSize = Exists ? Host.Grid[Dimension] : 1;
  const unsigned InBlock =
      Exists ? getComponent(Index, Host.Block, Dimension) : 0;
  const unsigned InGrid =
      Exists ? getComponent(Time.Block, Host.Grid, Dimension) : 0;
  switch (Which) {
  case Action::ThreadIndex:
    return InBlock;
  case Action::GlobalIndex:
    return InGrid * BlockSize + InBlock;
  case Action::BlockIndex:
    return InGrid;
  case Action::BlockSize:
    return BlockSize;
  case Action::GridSize:
    return GridSize;
  case Action::GlobalSize:
    return GridSize * BlockSize;
  case Action::LaneIndex:
    return Time.Lane;
  case Action::WarpIndex:
    return Time.Warp;
  case Action::WarpSize:
    return Host.WarpSize;
  case Action::LanesInWarp:
    return std::min(Host.WarpSize,
                    getVolume(Host.Block) - Time.Warp * Host.WarpSize);
  case Action::WarpsInBlock:
    return divideCeil(getVolume(Host.Block), Host.WarpSize);
  case Action::LinearThreadIndex:
    return Index;
  case Action::GlobalOffset:
    return 0;
  default:
    llvm_unreachable("not a coordinate");
  }
}

void Thread::fillCoordinateVariables() {
  for (const CoordinateVariable &Variable :
       Host.Code.Constants.getCoordinateVariables()) {
    const Scalar Pointer{APInt(64, Variable.Address)};
    const Place Own = cantFail(access({Pointer, 0, Align(), /*IsWrite=*/true}));
    for (const auto [Dimension, Part] : enumerate(Variable.Fields))
      Own.Data->write(Part.Offset,
                      {APInt(64, readCoordinate(Variable.Holds, Dimension))
                           .zextOrTrunc(Part.Width)});
  }
}

Error Thread::runBuiltin() {
  const Builtin &Operation = Current->Operation;
  if (Operation.Meets != Meeting::Alone) {
    if (Operation.HasMask &&
        (getOperand(0).Poison || !getOperand(0).Bits[Time.Lane]))
      return undefined("the mask does not name the lane itself");
    wait();
    return Error::success();
  }

  switch (Operation.Does) {
  case Action::Nothing:
    break;
  case Action::Assume:
    if (getOperand(0).Poison || !getOperand(0).get())
      return undefined("an assumption does not hold");
    break;
  case Action::Trap:
    return undefined("trap");
  case Action::Exit:
    Stack.clear();
    break;
  case Action::Copy:
    if (Current->Result.Count > 1 ||
        (Current->Result.Count && Current->Operands.empty()))
      return cannotRun("unsupported operation");
    if (Current->Result.Count)
      getResult() = getOperand(0);
    break;
  case Action::Add:
    getResult().set(getOperand(0).get() + getOperand(1).get(),
                    getOperand(0).Poison || getOperand(1).Poison);
    break;
  case Action::Load:
  case Action::Store:
    return transferByBuiltin(Operation.Does == Action::Store);
  case Action::Fence:
    fence();
    break;
  case Action::MbarrierInit:
  case Action::MbarrierInvalidate:
  case Action::MbarrierArrive:
  case Action::MbarrierArriveAndDrop:
  case Action::MbarrierTest:
  case Action::MbarrierTestParity:
    return useMbarrier();
  case Action::CopyMemory:
  case Action::SetMemory:
    return fill(Operation.Does == Action::CopyMemory);
  case Action::CountLowLanesBelow:
  case Action::CountHighLanesBelow: {
    const std::uint64_t Below =
        maskTrailingOnes<std::uint64_t>(Time.Lane) >>
        (Operation.Does == Action::CountHighLanesBelow ? 32 : 0);
    getResult().set(popcount(Below & getOperand(0).get()) + getOperand(1).get(),
                    getOperand(0).Poison || getOperand(1).Poison);
    break;
  }
  case Action::DispatchPacket:
    getResult().set(Host.DispatchPacket);
    break;
  case Action::ImplicitArguments:
    getResult().set(Host.ImplicitArguments);
    break;
  default:
    getResult().set(readCoordinate(Operation.Does, Current->Operands.empty()
                                                       ? Operation.Dimension
                                                       : getOperand(0).get()));
  }
  return Error::success();
}

} // namespace convergent_unroll::check
