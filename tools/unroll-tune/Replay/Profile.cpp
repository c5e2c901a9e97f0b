//===- Profile.cpp - How long the program's launches take -----------------===//

#include "Profile.h"
#include "llvm/Support/MathExtras.h"
#include <csignal>
#include <map>
#include <mutex>
#include <unistd.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

namespace {
/// Launches of one kernel and one shape that take about as long as each other.
struct Group {
  /// How many launches of that kernel and shape came before the first of these.
  int64_t Index = 0;
  int64_t Count = 0;
  uint64_t Nanoseconds = 0;
};
} // namespace

static constexpr size_t BufferBytes = 1 << 20;
static void (*SendMessage)(Message);

static void CUPTIAPI provideBuffer(uint8_t **Buffer, size_t *Bytes,
                                   size_t *MostRecords) {
  *Buffer = static_cast<uint8_t *>(std::malloc(BufferBytes));
  *Bytes = BufferBytes;
  *MostRecords = 0;
}

static void CUPTIAPI readBuffer(CUcontext, uint32_t, uint8_t *Buffer, size_t,
                                size_t Bytes) {
  // Never destroyed, since the last buffer comes while the program exits.
  static auto &Mutex = *new std::mutex;
  static auto &Seen = *new std::map<std::pair<std::string, Shape>, int64_t>;
  const std::scoped_lock Lock(Mutex);

  std::map<std::tuple<std::string, Shape, bool, unsigned>, Group> Groups;
  CUpti_Activity *Record = nullptr;
  while (cuptiActivityGetNextRecord(Buffer, Bytes, &Record) == CUPTI_SUCCESS) {
    const auto &K = *reinterpret_cast<const CUpti_ActivityKernel9 *>(Record);
    if (Record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL || !K.name)
      continue;
    const Shape S = {K.gridX, K.gridY, K.gridZ, K.blockX, K.blockY, K.blockZ};
    const bool IsInGraph = K.graphId != 0;
    const uint64_t Taken = K.end > K.start ? K.end - K.start : 1;
    Group &G = Groups[{K.name, S, IsInGraph, Log2_64(Taken)}];
    const int64_t Index = Seen[{K.name, S}]++;
    if (!G.Count++)
      G.Index = Index;
    G.Nanoseconds += Taken;
  }
  std::free(Buffer);

  json::Array Launches;
  for (const auto &[Key, G] : Groups)
    Launches.push_back(json::Object{{"symbol", std::get<0>(Key)},
                                    {"shape", json::Array(std::get<1>(Key))},
                                    {"graph", std::get<2>(Key)},
                                    {"index", G.Index},
                                    {"count", G.Count},
                                    {"us", double(G.Nanoseconds) / 1000}});
  SendMessage({{"event", "profile"}, {"launches", std::move(Launches)}});
}

/// A crash would lose the latest launches, and so skew the kernels' shares.
/// CUPTI is not safe in a signal handler, so an alarm ends the wait if it
/// hangs.
static void flushAndDie(int Signal) {
  std::signal(Signal, SIG_DFL);
  std::signal(SIGALRM, SIG_DFL);
  alarm(5);
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  std::raise(Signal);
}

CUptiResult tune::startProfile(void (*Send)(Message)) {
  SendMessage = Send;
  if (const CUptiResult Failure =
          cuptiActivityRegisterCallbacks(provideBuffer, readBuffer))
    return Failure;
  std::atexit([] { cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); });
  for (const int Signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV})
    if (struct sigaction Old = {};
        sigaction(Signal, nullptr, &Old) == 0 && Old.sa_handler == SIG_DFL)
      std::signal(Signal, flushAndDie);
  return cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
}
