//===- Channel.h - Messages between tuner and program -----------*- C++ -*-===//
//
// The tuner decides everything; the library in the measured program only obeys.
// They exchange JSON objects, one a line. The program starts each exchange:
//
//   hello        it has started CUDA                  no answer
//   failure      it cannot be measured                no answer
//   profile      how long its launches took           no answer
//   cooperative  it launches a kernel so              no answer
//   values       a launch differs from those before   no answer
//   capture      launches beside one begin or end     no answer
//   hidden       a graph's kernels are out of sight   no answer
//   kernel       it is about to launch a new kernel   the launches to pause at
//   paused       it has reached one of those          commands, up to `resume`
//
// Replay/Injection.cpp lists the commands.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_SHARED_CHANNEL_H
#define CONVERGENTUNROLL_UNROLL_TUNE_SHARED_CHANNEL_H

#include "llvm/Support/JSON.h"
#include <array>
#include <chrono>
#include <optional>

namespace convergent_unroll::tune {

/// The environment variables by which the tuner sets up the library.
inline constexpr const char *SocketVariable = "UNROLL_TUNE_SOCKET";
inline constexpr const char *ProfileVariable = "UNROLL_TUNE_PROFILE";
inline constexpr const char *LockVariable = "UNROLL_TUNE_LOCK";

/// The grid's three sizes, then the block's.
using Shape = std::array<int64_t, 6>;

inline int64_t getBlocks(const Shape &S) { return S[0] * S[1] * S[2]; }
inline int64_t getThreads(const Shape &S) { return S[3] * S[4] * S[5]; }

/// A message whose missing fields read as empty or zero.
struct Message : llvm::json::Object {
  Message() = default;
  Message(std::initializer_list<KV> Fields) : Object(Fields) {}
  explicit Message(Object Fields) : Object(std::move(Fields)) {}

  std::string text(llvm::StringRef Key) const {
    return getString(Key).value_or("").str();
  }
  double number(llvm::StringRef Key) const {
    return getNumber(Key).value_or(0);
  }
  bool flag(llvm::StringRef Key) const {
    return getBoolean(Key).value_or(false);
  }
  std::vector<std::string> texts(llvm::StringRef Key) const;
  std::vector<Message> list(llvm::StringRef Key) const;
  Shape shape() const;
};

/// One end of a local socket. Its name is abstract, so it leaves no file.
class Channel {
public:
  explicit Channel(int Socket) : Socket(Socket) {}
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;
  ~Channel();

  /// These return a descriptor, or -1.
  static int listen(llvm::StringRef Name);
  static int connect(llvm::StringRef Name);

  void send(Message M) const;
  /// Nothing if the other end has gone, or was silent for \p Patience.
  std::optional<Message>
  receive(std::optional<std::chrono::duration<double>> Patience = std::nullopt);

  int getDescriptor() const { return Socket; }
  bool hasMessage() const { return llvm::StringRef(Received).contains('\n'); }
  bool isClosed() const { return Closed; }

private:
  int Socket;
  std::string Received;
  bool Closed = false;
};

} // namespace convergent_unroll::tune

#endif
