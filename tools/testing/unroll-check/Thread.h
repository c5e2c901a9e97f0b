//===- Thread.h - Runs one thread until it needs others ---------*- C++ -*-===//

#ifndef UNROLL_CHECK_THREAD_H
#define UNROLL_CHECK_THREAD_H

#include "Launch.h"
#include "Program.h"
#include "Signals.h"
#include "llvm/ADT/DenseSet.h"

namespace convergent_unroll::check {

/// What all threads of a launch share.
struct Machine {
  Program &Code;
  Shape Block;
  Shape Grid;
  unsigned WarpSize;
  std::uint64_t StepsLeft;
  /// Where AMDGPU kernels read the launch's shape.
  std::uint64_t DispatchPacket = 0;
  std::uint64_t ImplicitArguments = 0;
  /// Of the block that is running.
  Signals InBlock = Signals();
};

/// Names one dynamic instance of an instruction: for each active call, each
/// enclosing loop with its iteration, and then the step. A thread's position
/// only ever grows, and threads at equal positions are converged.
using Position = llvm::SmallVector<unsigned, 8>;

class Thread {
public:
  Thread(Machine &Host, const Routine &Kernel, llvm::ArrayRef<Scalar> Arguments,
         unsigned Block, unsigned Index);

  /// Runs until the thread exits, comes to a convergent operation, or polls in
  /// vain.
  llvm::Error run();
  bool hasExited() const { return Stack.empty(); }
  bool isWaiting() const { return !Waiting.empty(); }
  /// Whether it waits only to give others the time to send it a signal.
  bool isPolling() const {
    return isWaiting() && Current->Operation.Meets == Meeting::Alone;
  }

  /// \name While the thread waits
  /// @{
  const Step &getStep() const { return *Current; }
  const Position &getPosition() const { return Waiting; }
  Scalar &getOperand(unsigned Number, unsigned Element = 0) const {
    return Registers[Current->Operands[Number].First + Element];
  }
  Scalar &getResult(unsigned Element = 0) const {
    return Registers[Current->Result.First + Element];
  }
  /// Lets the thread go on, once it has been given the operation's result.
  void release() { Waiting.clear(); }
  /// @}

  /// Adds the thread and its instruction to an error's message.
  llvm::Error blame(llvm::Error E) const;

  /// The thread's linear index in its block.
  const unsigned Index;
  Clock Time;

private:
  struct Frame {
    const Routine *Code;
    std::vector<Scalar> Registers;
    /// For each depth, the iteration of the loop that the thread is in.
    llvm::SmallVector<unsigned, 4> Iterations;
    unsigned Next = 0;
  };

  // Thread.cpp
  llvm::Error execute();
  void enter(const Routine &Callee, llvm::ArrayRef<Scalar> Arguments);
  llvm::Error leave();
  llvm::Error branch();
  llvm::Error fold();
  llvm::Error checkArguments() const;
  llvm::Error checkResult() const;
  llvm::SmallVector<Scalar> gatherOperands() const;
  void wait();

  // ThreadMemory.cpp
  void computeAddress();
  llvm::Expected<Place> access(const Request &What);
  llvm::Error transfer(bool IsWrite);
  llvm::Error transferByBuiltin(bool IsWrite);
  llvm::Error update();
  llvm::Error fill(bool FromMemory);

  // ThreadBuiltins.cpp
  llvm::Error runBuiltin();
  std::uint64_t readCoordinate(Action Which, std::uint64_t Dimension) const;
  void fillCoordinateVariables();

  // ThreadSignals.cpp
  void fence();
  void sendFlag(std::uint64_t Address, Ordering Order);
  void receiveFlag(std::uint64_t Address, Ordering Order);
  llvm::Error useMbarrier();
  llvm::Error arrive(Mbarrier &Barrier);
  void testPhase(const Mbarrier &Barrier);

  Machine &Host;
  llvm::SmallVector<Frame, 1> Stack;
  /// Those of the innermost frame.
  Scalar *Registers = nullptr;
  const Step *Current = nullptr;
  Position Waiting;
  /// What a relaxed store releases, and what the next fence acquires.
  History BeforeFence, SeenSinceFence;
  /// The flags that the thread has read since the block sent `SignalsSeen`.
  llvm::SmallDenseSet<std::uint64_t> Polled;
  std::uint64_t SignalsSeen = 0;
};

} // namespace convergent_unroll::check

#endif
