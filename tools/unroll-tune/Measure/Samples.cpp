//===- Samples.cpp - Which launches stand for the rest --------------------===//

#include "Samples.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr double WantedCoverage = 0.9;
/// Each sample costs a check and a timing of the candidates.
static constexpr size_t MostSamples = 16;
/// Launches that take this much of their kernel's time get a sample even when
/// the others cover enough.
static constexpr double LeastShare = 0.05;

/// In doublings of the grid, the block or the time, whichever differs most.
/// Blocks of another size are always told apart.
double KernelProfile::Group::getDistance(const Group &Other) const {
  const auto Doublings = [](double A, double B) {
    return std::abs(std::log2(A / B));
  };
  const double Threads = Doublings(getThreads(Size), getThreads(Other.Size));
  return std::max(
      {Threads > 0 ? 1 + Threads : 0,
       Doublings(getBlocks(Size), getBlocks(Other.Size)),
       Doublings(Microseconds / Count, Other.Microseconds / Other.Count)});
}

void KernelProfile::add(const Message &Launches) {
  const Group New = {Launches.shape(), int64_t(Launches.number("index")),
                     Launches.number("count"), Launches.number("us"),
                     Launches.flag("graph")};
  Microseconds += New.Microseconds;
  Groups.push_back(New);
}

void KernelProfile::noteCapture(const Message &Change) {
  if (Change.flag("beside"))
    OutOfReachFrom[Change.shape()] = Change.number("index");
  else
    OutOfReachFrom.erase(Change.shape());
}

bool KernelProfile::leaveOutGraphs() {
  const size_t InGraphs = count_if(Groups, std::mem_fn(&Group::IsInGraph));
  if (!InGraphs || InGraphs == Groups.size())
    return false;
  erase_if(Groups, std::mem_fn(&Group::IsInGraph));
  return true;
}

std::vector<Sample> KernelProfile::chooseSamples() const {
  struct Cluster {
    /// Its heaviest group, whose first launch is the one to replay.
    Group Centre;
    double Microseconds;
    /// Without the launches that are unlike it and have no sample.
    double Covered = 0;
  };
  const auto IsHeavier = [](const auto &A, const auto &B) {
    return A.Microseconds > B.Microseconds;
  };
  std::vector<Cluster> Clusters;
  const auto FindNearest = [&](const Group &G) {
    return min_element(Clusters, [&](const Cluster &A, const Cluster &B) {
      return G.getDistance(A.Centre) < G.getDistance(B.Centre);
    });
  };

  std::vector<Group> Sorted = Groups;
  erase_if(Sorted, [&](const Group &G) {
    const auto Found = OutOfReachFrom.find(G.Size);
    return Found != OutOfReachFrom.end() && G.Index >= Found->second;
  });
  stable_sort(Sorted, IsHeavier);
  double Total = 0;
  for (const Group &G : Sorted) {
    Total += G.Microseconds;
    const auto Nearest = FindNearest(G);
    if (Nearest != Clusters.end() && G.getDistance(Nearest->Centre) < 1)
      Nearest->Microseconds += G.Microseconds;
    else
      Clusters.push_back({G, G.Microseconds});
  }
  stable_sort(Clusters, IsHeavier);
  size_t Count = 0;
  double Covered = 0;
  for (Cluster &C : Clusters) {
    if (Count == MostSamples || (Covered >= WantedCoverage * Total &&
                                 C.Microseconds < LeastShare * Total))
      break;
    C.Covered = C.Microseconds;
    Covered += C.Covered;
    ++Count;
  }
  while (Clusters.size() > Count) {
    const Cluster Light = Clusters.back();
    Clusters.pop_back();
    FindNearest(Light.Centre)->Microseconds += Light.Microseconds;
  }

  std::vector<Sample> Samples;
  Samples.reserve(Clusters.size());
  for (const auto &[Centre, Share, Alike] : Clusters)
    Samples.push_back(
        {Centre.Size, Centre.Index,
         Share / Total * Microseconds / (Centre.Microseconds / Centre.Count),
         Alike / Microseconds});
  return Samples;
}

std::string tune::describeCoverage(ArrayRef<Sample> Samples) {
  double Coverage = 0;
  for (const Sample &S : Samples)
    Coverage += S.Coverage;
  if (Coverage == 0)
    return "";
  return formatv(" at {0} {1} {2:f1}% of its time", Samples.size(),
                 Samples.size() == 1 ? "launch, whose shape covers"
                                     : "launches, whose shapes cover",
                 100 * Coverage);
}
