//===- Kernels.cu - The GPU's part in checking and timing -----------------===//
//
// Compiled to PTX without CUDA's headers. The tests' mock driver includes this
// file, and runs each kernel as one thread.
//
//===----------------------------------------------------------------------===//

using Word = unsigned long long;

#ifdef __CUDA__
#define KERNEL extern "C" __attribute__((global))
#define ON_GPU __attribute__((device))

ON_GPU static Word getThread() {
  return Word(__nvvm_read_ptx_sreg_ctaid_x()) * __nvvm_read_ptx_sreg_ntid_x() +
         __nvvm_read_ptx_sreg_tid_x();
}

ON_GPU static Word getThreadCount() {
  return Word(__nvvm_read_ptx_sreg_nctaid_x()) * __nvvm_read_ptx_sreg_ntid_x();
}

ON_GPU static void raiseTo(Word *Most, Word Value) {
  __atomic_fetch_max(Most, Value, __ATOMIC_RELAXED);
}

/// Keeps the GPU busy while the host queues what is to be timed.
KERNEL void delay(long long Cycles) {
  const long long Start = __nvvm_read_ptx_sreg_clock64();
  while (__nvvm_read_ptx_sreg_clock64() - Start < Cycles) {
  }
}
#endif

/// Word \p I of a range that may be unaligned, or end within that word.
ON_GPU static Word getWord(const unsigned char *Start, Word Bytes, Word I) {
  if (Word(Start) % 8 == 0 && 8 * I + 8 <= Bytes)
    return reinterpret_cast<const Word *>(Start)[I];
  Word Result = 0;
  for (Word Byte = 0; Byte < 8 && 8 * I + Byte < Bytes; ++Byte)
    Result |= Word(Start[8 * I + Byte]) << 8 * Byte;
  return Result;
}

/// Adds a hash of the range to \p Sum. A change to one word always changes it.
KERNEL void hash(const unsigned char *Start, Word Bytes, Word *Sum) {
  Word Mine = 0;
  for (Word I = getThread(); 8 * I < Bytes; I += getThreadCount()) {
    Word X = getWord(Start, Bytes, I) + (I + 1) * 0x9e3779b97f4a7c15;
    X = (X ^ X >> 32) * 0xd6e8feb86659fd93;
    X = (X ^ X >> 32) * 0xd6e8feb86659fd93;
    Mine += X ^ X >> 32;
  }
  if (Mine)
    __atomic_fetch_add(Sum, Mine, __ATOMIC_RELAXED);
}

/// Raises \p Most, the bits of two doubles, to the largest absolute and
/// relative differences. Doubles that are not negative are ordered as their
/// bits are.
template <class Number, class Bits>
ON_GPU static void compareNumbers(const Bits *A, const Bits *B, Word Count,
                                  Word *Most) {
  double Absolute = 0;
  double Relative = 0;
  for (Word I = getThread(); I < Count; I += getThreadCount()) {
    if (A[I] == B[I])
      continue;
    Number X;
    Number Y;
    __builtin_memcpy(&X, &A[I], sizeof X);
    __builtin_memcpy(&Y, &B[I], sizeof Y);
    // A small integer, such as an index, reads as a denormal number or a NaN.
    if ((A[I] << 1 && !__builtin_isnormal(X)) ||
        (B[I] << 1 && !__builtin_isnormal(Y))) {
      Absolute = Relative = __builtin_inf();
      break;
    }
    const double Gap = __builtin_fabs(double(X) - Y);
    Absolute = __builtin_fmax(Absolute, Gap);
    Relative = __builtin_fmax(
        Relative, Gap / __builtin_fmax(__builtin_fabs(X), __builtin_fabs(Y)));
  }
  const double Mine[] = {Absolute, Relative};
  for (int I = 0; I < 2; ++I) {
    Word Value = 0;
    __builtin_memcpy(&Value, &Mine[I], sizeof Value);
    if (Value)
      raiseTo(&Most[I], Value);
  }
}

KERNEL void compare(const void *A, const void *B, Word Count, Word NumberBytes,
                    Word *Most) {
  if (NumberBytes == sizeof(double))
    compareNumbers<double>(static_cast<const Word *>(A),
                           static_cast<const Word *>(B), Count, Most);
  else
    compareNumbers<float>(static_cast<const unsigned *>(A),
                          static_cast<const unsigned *>(B), Count, Most);
}

template <class Number>
ON_GPU static void encloseNumbers(const void *Numbers, void *Lowest,
                                  void *Highest, Word Count) {
  for (Word I = getThread(); I < Count; I += getThreadCount()) {
    const Number X = static_cast<const Number *>(Numbers)[I];
    if (Number &Low = static_cast<Number *>(Lowest)[I]; X < Low)
      Low = X;
    if (Number &High = static_cast<Number *>(Highest)[I]; X > High)
      High = X;
  }
}

KERNEL void enclose(const void *Numbers, void *Lowest, void *Highest,
                    Word Count, Word NumberBytes) {
  if (NumberBytes == sizeof(double))
    encloseNumbers<double>(Numbers, Lowest, Highest, Count);
  else
    encloseNumbers<float>(Numbers, Lowest, Highest, Count);
}
