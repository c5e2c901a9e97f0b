//===- Samples.cpp - Which launches stand for the rest --------------------===//

#include "Samples.h"
#include <cmath>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr size_t MostSamples = 3;
/// Launches that take less of their kernel's time get no sample of their own.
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
                     Launches.number("count"), Launches.number("us")};
  Microseconds += New.Microseconds;
  if (!Launches.flag("graph"))
    Groups.push_back(New);
}

std::vector<Sample> KernelProfile::chooseSamples() const {
  struct Cluster {
    /// Its heaviest group, whose first launch is the one to replay.
    Group Centre;
    double Microseconds;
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
  while (Clusters.size() > MostSamples ||
         (Clusters.size() > 1 &&
          Clusters.back().Microseconds < LeastShare * Total)) {
    const Cluster Light = Clusters.back();
    Clusters.pop_back();
    FindNearest(Light.Centre)->Microseconds += Light.Microseconds;
  }

  // Launches in graphs are taken to be like the others.
  std::vector<Sample> Samples;
  Samples.reserve(Clusters.size());
  for (const auto &[Centre, Share] : Clusters)
    Samples.push_back(
        {Centre.Size, Centre.Index,
         Share / Total * Microseconds / (Centre.Microseconds / Centre.Count)});
  return Samples;
}
