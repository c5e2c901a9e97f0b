//===- Memo.h - Does each piece of work once --------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_MEMO_H
#define CONVERGENTUNROLL_UNROLL_TUNE_MEASURE_MEMO_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <mutex>

namespace convergent_unroll::tune {

/// Results by their keys, for any number of threads.
template <typename Key, typename Value> class Memo {
public:
  /// Whether the result for \p K is here, or is being made.
  bool has(const Key &K) const {
    const std::scoped_lock Lock(Mutex);
    return Entries.count(K);
  }

  /// The first caller for \p K runs \p Make, and the others wait for it.
  const Value &get(const Key &K, llvm::function_ref<Value()> Make) {
    std::unique_lock Lock(Mutex);
    Entry &Found = Entries[K];
    Lock.unlock();
    std::call_once(Found.Once, [&] { Found.Result = Make(); });
    return Found.Result;
  }

private:
  struct Entry {
    std::once_flag Once;
    Value Result;
  };
  mutable std::mutex Mutex;
  std::map<Key, Entry> Entries;
};

} // namespace convergent_unroll::tune

#endif
