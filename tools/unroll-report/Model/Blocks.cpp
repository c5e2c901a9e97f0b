//===- Blocks.cpp - The block that a kernel's figures are for -------------===//

#include "Blocks.h"
#include "ConvergentUnroll/Analysis/Source/Launches.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static constexpr unsigned DefaultThreads = 256;

static bool readsSecondDimension(const Function &Kernel, const Target &T) {
  return any_of(instructions(Kernel), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const std::optional<Coordinate> Which =
        Call ? T.getCoordinate(*Call) : std::nullopt;
    return Which && Which->Dimension != 0 &&
           (Which->What == Coordinate::ThreadIndex ||
            Which->What == Coordinate::GlobalIndex);
  });
}

BlockChoice report::chooseBlock(const Function &Kernel, const Target &T,
                                std::optional<BlockShape> Asked) {
  if (const std::optional<BlockShape> Required = T.getRequiredBlockSize())
    return {*Required, BlockSource::Required, countThreads(*Required)};

  const Launches Seen = readLaunches(Kernel);
  const auto Largest =
      max_element(Seen.Blocks, [](const BlockShape &A, const BlockShape &B) {
        return countThreads(A) < countThreads(B);
      });
  const unsigned Launched = Seen.Blocks.empty() ? 0 : countThreads(*Largest);
  if (Asked)
    return {*Asked, BlockSource::Option,
            std::max(countThreads(*Asked), Launched)};
  if (Launched && !Seen.HasOthers)
    return {*Largest, BlockSource::Launch, Launched};

  BlockChoice Guess = {{DefaultThreads, 1, 1}, BlockSource::Default};
  const bool IsFlat = !readsSecondDimension(Kernel, T);
  const unsigned Permitted =
      T.getMaxBlockThreads().value_or(Multiprocessor::MaxBlockThreads);
  if (Launched)
    Guess = {*Largest, BlockSource::SomeLaunches};
  else if (IsFlat && Seen.TemplateThreads >= Multiprocessor::WarpSize &&
           Seen.TemplateThreads <= Permitted)
    Guess = {{Seen.TemplateThreads, 1, 1}, BlockSource::TemplateArgument};
  // A launch bound mostly names the very size that is launched.
  else if (Permitted < Multiprocessor::MaxBlockThreads ||
           Kernel.hasFnAttribute("nvvm.maxntid"))
    Guess = {{Permitted, 1, 1}, BlockSource::LaunchBound};
  Guess.HasDoubtfulLanes = !IsFlat;
  return Guess;
}

bool report::hasSeveralBlocks(const Kernel &K) {
  const BlockChoice &First = K.Instances.front().Block;
  return any_of(K.Instances, [&](const Instance &I) {
    return I.Block.Shape != First.Shape || I.Block.Source != First.Source;
  });
}

StringRef report::getName(BlockSource Source) {
  static constexpr StringLiteral Names[] = {
      "required",          "option",       "launch", "some-launches",
      "template-argument", "launch-bound", "default"};
  return Names[to_underlying(Source)];
}

std::string report::describeBlock(const BlockChoice &Block) {
  static constexpr StringLiteral Origins[] = {"",
                                              "",
                                              " as launched",
                                              " from some of its launches",
                                              " from a template argument",
                                              " from its launch bound",
                                              ""};
  return formatv("{0}block of {1}x{2}x{3}{4}",
                 Block.isGuess() ? "guessed " : "", Block.Shape[0],
                 Block.Shape[1], Block.Shape[2],
                 Origins[to_underlying(Block.Source)]);
}
