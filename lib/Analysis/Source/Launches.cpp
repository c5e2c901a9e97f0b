//===- Launches.cpp - The blocks that a kernel is launched with -----------===//

#include "ConvergentUnroll/Analysis/Source/Launches.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr StringLiteral MetadataName = "convergent_unroll.launches";

bool convergent_unroll::isLaunchable(const BlockShape &Block) {
  constexpr unsigned Most = Multiprocessor::MaxBlockThreads;
  return all_of(Block,
                [](unsigned Size) { return Size >= 1 && Size <= Most; }) &&
         countThreads(Block) <= Most;
}

void convergent_unroll::writeLaunches(Function &Kernel, const Launches &Seen) {
  SmallVector<Metadata *> Numbers;
  auto Add = [&](unsigned Number) {
    Numbers.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Kernel.getContext()), Number)));
  };
  Add(Seen.TemplateThreads);
  for (const BlockShape &Block : Seen.Blocks)
    for_each(Block, Add);
  if (Seen.HasOthers)
    for_each(BlockShape{}, Add);
  Kernel.setMetadata(MetadataName, MDNode::get(Kernel.getContext(), Numbers));
}

Launches convergent_unroll::readLaunches(const Function &Kernel) {
  Launches Seen;
  const MDNode *Node = Kernel.getMetadata(MetadataName);
  if (!Node || Node->getNumOperands() % 3 != 1)
    return Seen;
  auto Read = [&](unsigned Index) -> unsigned {
    const auto *Number =
        mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(Index));
    return Number ? Number->getLimitedValue(UINT_MAX) : 0;
  };
  Seen.TemplateThreads = Read(0);
  for (unsigned First = 1; First < Node->getNumOperands(); First += 3) {
    const BlockShape Block = {Read(First), Read(First + 1), Read(First + 2)};
    if (isLaunchable(Block))
      Seen.Blocks.push_back(Block);
    else
      Seen.HasOthers = true;
  }
  return Seen;
}
