//===- Collectives.cpp - What partners get from an operation --------------===//

#include "Collectives.h"

using namespace llvm;

namespace convergent_unroll::check {

using Lanes = std::array<const Thread *, MaxWarpSize>;

/// The predicate of a vote or the operand of a reduction; true if it has none.
static Scalar getContribution(const Thread &T) {
  const unsigned Count = T.getStep().Operands.size();
  return Count ? T.getOperand(Count - 1) : Scalar{APInt(1, 1)};
}

static void reduce(Action Does, ArrayRef<Thread *> Partners) {
  std::uint64_t Ballot = 0;
  std::uint64_t Sum = 0;
  unsigned Count = 0;
  bool Poison = false;
  for (const Thread *T : Partners) {
    const Scalar Value = getContribution(*T);
    Poison |= Value.Poison;
    Sum += Value.get();
    if (Value.get()) {
      Ballot |= std::uint64_t{1} << T->Time.Lane;
      ++Count;
    }
  }
  std::uint64_t Result = Count;
  if (Does == Action::Ballot)
    Result = Ballot;
  else if (Does == Action::Sum)
    Result = Sum;
  else if (Does == Action::All)
    Result = Count == Partners.size();
  else if (Does == Action::Any)
    Result = Count != 0;
  for (const Thread *T : Partners)
    T->getResult().set(Result, Poison);
}

static void match(const Thread &T, ArrayRef<Thread *> Partners) {
  std::uint64_t Equal = 0;
  bool Poison = false;
  for (const Thread *Other : Partners) {
    Poison |= Other->getOperand(1).Poison;
    if (Other->getOperand(1).Bits == T.getOperand(1).Bits)
      Equal |= std::uint64_t{1} << Other->Time.Lane;
  }
  T.getResult().set(Equal, Poison);
}

/// The source lane of shfl.sync, as the PTX ISA computes it.
static unsigned getShuffleSource(Action Does, const Thread &T) {
  const unsigned Lane = T.Time.Lane;
  const unsigned Distance = T.getOperand(2).get() & 31;
  const unsigned Clamp = T.getOperand(3).get() & 31;
  const unsigned Segment = T.getOperand(3).get() >> 8 & 31;
  const unsigned Limit = (Lane & Segment) | (Clamp & ~Segment);
  if (Does == Action::ShuffleUp)
    return Lane >= Limit + Distance ? Lane - Distance : Lane;
  unsigned Source = (Lane & Segment) | (Distance & ~Segment);
  if (Does == Action::ShuffleDown)
    Source = Lane + Distance;
  else if (Does == Action::ShuffleXor)
    Source = Lane ^ Distance;
  return Source <= Limit ? Source : Lane;
}

/// Gives \p T the operand \p Number of \p Source, or poison if that is absent.
static void receive(const Thread &T, const Thread *Source, unsigned Number,
                    bool SelectorIsPoison) {
  for (const unsigned N : seq(T.getStep().Result.Count)) {
    if (Source)
      T.getResult(N) = Source->getOperand(Number, N);
    T.getResult(N).Poison |= !Source || SelectorIsPoison;
  }
}

/// mma.m8n8k16 on signed bytes: four lanes hold a row of A, a column of B and
/// a row of the accumulator.
static void multiplyMatrices(const Thread &T, const Lanes &Warp) {
  const unsigned Row = T.Time.Lane / 4;
  for (const unsigned N : seq(2U)) {
    const unsigned Column = T.Time.Lane % 4 * 2 + N;
    Scalar Sum = T.getOperand(2 + N);
    for (const unsigned K : seq(16U)) {
      const Scalar &A = Warp[Row * 4 + K / 4]->getOperand(0);
      const Scalar &B = Warp[Column * 4 + K / 4]->getOperand(1);
      Sum.Bits += A.Bits.extractBits(8, K % 4 * 8).sext(32) *
                  B.Bits.extractBits(8, K % 4 * 8).sext(32);
      Sum.Poison |= A.Poison || B.Poison;
    }
    T.getResult(N) = Sum;
  }
}

static void exchange(Action Does, ArrayRef<Thread *> Partners,
                     unsigned WarpSize) {
  Lanes Warp{};
  for (const Thread *T : Partners)
    Warp[T->Time.Lane] = T;
  for (const Thread *T : Partners) {
    switch (Does) {
    case Action::Match:
      match(*T, Partners);
      break;
    case Action::MultiplyMatrices:
      multiplyMatrices(*T, Warp);
      break;
    case Action::ReadFirstLane:
      receive(*T, Partners.front(), 0, false);
      break;
    case Action::ReadLane:
      receive(*T, Warp[T->getOperand(1).get() % WarpSize], 0,
              T->getOperand(1).Poison);
      break;
    case Action::Permute:
      // An inactive lane reads as zero.
      if (const Thread *Source = Warp[T->getOperand(0).get() / 4 % WarpSize])
        receive(*T, Source, 1, T->getOperand(0).Poison);
      else
        T->getResult().set(0, T->getOperand(0).Poison);
      break;
    default:
      receive(*T, Warp[getShuffleSource(Does, *T)], 1,
              T->getOperand(2).Poison || T->getOperand(3).Poison);
    }
  }
}

static void orderWarp(ArrayRef<Thread *> Partners) {
  History Joined;
  for (Thread *T : Partners)
    T->Time.release(Joined);
  for (Thread *T : Partners)
    T->Time.Past = Joined;
}

Error runCollective(ArrayRef<Thread *> Partners, unsigned WarpSize) {
  const Builtin &Operation = Partners.front()->getStep().Operation;
  const Action Does = Operation.Does;
  if (Does == Action::MultiplyMatrices && Partners.size() != WarpSize)
    return undefined("an operation of the whole warp lacks some lanes");

  if (Operation.Meets == Meeting::InBlock) {
    for (Thread *T : Partners)
      ++T->Time.Barriers;
  } else if ((Does == Action::Barrier || Operation.ServesAsBarrier) &&
             Operation.Meets != Meeting::ByName) {
    orderWarp(Partners);
  }

  if (Operation.isVote() || Does == Action::Count || Does == Action::Sum)
    reduce(Does, Partners);
  else if (Does != Action::Barrier)
    exchange(Does, Partners, WarpSize);
  return Error::success();
}

} // namespace convergent_unroll::check
