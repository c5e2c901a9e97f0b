//===- CostFigures.cpp - A kernel's cost in words and figures -------------===//

#include "Findings.h"
#include "unroll-report/Model/Blocks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static std::string getOccupancy(const Cost &C) {
  return C.MaxWarps ? utostr(divideNearest(100 * C.Warps, C.MaxWarps)) + "%"
                    : "unknown";
}

std::string report::describeLoss(const Instance &I) {
  SmallVector<std::string> Losses;
  if (I.losesOccupancy())
    Losses.push_back(formatv("occupancy from {0} to {1}{2}",
                             getOccupancy(*I.Stock), getOccupancy(*I.Plugin),
                             I.BlockThreads && I.Block.isGuess()
                                 ? " (for a " + describeBlock(I.Block) + ")"
                                 : ""));
  if (I.losesBlockSize())
    Losses.push_back(formatv("largest block from {0} to {1} threads",
                             I.Stock->LargestBlock, I.Plugin->LargestBlock));
  return formatv("needs {0} registers instead of {1}, which lowers its {2}",
                 I.Plugin->Registers, I.Stock->Registers,
                 join(Losses, " and its "));
}

std::vector<Figure> report::getFigures(const Instance &I) {
  std::vector<Figure> Figures;
  const auto Add = [&](StringRef Name, auto Get, bool IsLoss = false) {
    const auto Show = [&](const std::optional<Cost> &C) {
      return C ? formatv("{0}", std::invoke(Get, *C)).str() : "";
    };
    Figures.push_back({Name, Show(I.Stock), Show(I.Plugin), IsLoss});
  };
  Add("registers", &Cost::Registers);
  Add("spill bytes", &Cost::SpillBytes);
  Add("stack bytes", &Cost::StackBytes);
  Add("code bytes", &Cost::CodeBytes);
  Add("occupancy", getOccupancy, I.losesOccupancy());
  Add("largest block", &Cost::LargestBlock, I.losesBlockSize());
  return Figures;
}

static std::string describeRange(ArrayRef<unsigned> Numbers) {
  const auto [Least, Most] =
      std::minmax_element(Numbers.begin(), Numbers.end());
  return *Least == *Most ? utostr(*Least)
                         : utostr(*Least) + " to " + utostr(*Most);
}

std::string report::describeCostRange(const Kernel &K) {
  SmallVector<unsigned> Ours;
  SmallVector<unsigned> Nvcc;
  for (const Instance &I : K.Instances) {
    if (I.Plugin)
      Ours.push_back(I.Plugin->Registers);
    if (I.NvccRegisters)
      Nvcc.push_back(*I.NvccRegisters);
  }
  std::string Text = "registers " + describeRange(Ours);
  if (!Nvcc.empty())
    Text += " (nvcc: " + describeRange(Nvcc) + ")";
  const auto AddCount = [&](StringRef What, auto Has) {
    if (const size_t Count = count_if(K.Instances, std::mem_fn(Has)))
      Text += formatv("; {0} in {1}", What, pluralize(Count, "instance"));
  };
  AddCount("occupancy or block size lost", &Instance::loses);
  AddCount("spills", &Instance::spills);
  AddCount("a stack frame", &Instance::usesStack);
  return Text;
}

bool report::hasCostProblem(const Instance &I) {
  return I.loses() || I.spills() || I.usesStack();
}

std::vector<std::vector<unsigned>> report::groupByCost(const Kernel &K) {
  std::vector<std::vector<unsigned>> Groups;
  StringMap<size_t> Positions;
  for (const auto [Index, I] : enumerate(K.Instances)) {
    if (!I.Plugin)
      continue;
    std::string Figures =
        describeBlock(I.Block) + utostr(I.NvccRegisters.value_or(0));
    for (const Figure &F : getFigures(I))
      Figures += " " + F.Stock + ">" + F.Plugin;
    const auto [Position, IsNew] =
        Positions.try_emplace(Figures, Groups.size());
    if (IsNew)
      Groups.emplace_back();
    Groups[Position->second].push_back(Index);
  }
  sort(Groups, [&](ArrayRef<unsigned> A, ArrayRef<unsigned> B) {
    return std::pair(!hasCostProblem(K.Instances[A.front()]), A.front()) <
           std::pair(!hasCostProblem(K.Instances[B.front()]), B.front());
  });
  return Groups;
}
