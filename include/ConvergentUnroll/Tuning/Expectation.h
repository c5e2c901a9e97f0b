//===- Expectation.h - What a kernel's launches are like --------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TUNING_EXPECTATION_H
#define CONVERGENTUNROLL_TUNING_EXPECTATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace convergent_unroll {

/// One thing that holds for a whole launch, such as `arg2=4096`.
struct LaunchFact {
  enum Subject : std::uint8_t { Argument, Block, Grid };
  Subject Of = Argument;
  /// The argument's position from 0, or 0, 1 or 2 for x, y or z.
  unsigned Index = 0;
  /// Where a field lies in an argument that is passed by value, in bytes.
  std::optional<unsigned> Offset;
  /// Whether Number is a divisor or an alignment, and not the value.
  bool IsMultiple = false;
  /// In two's complement if IsNegative.
  uint64_t Number = 0;
  bool IsNegative = false;

  /// Such as `arg1@8` or `block.x`.
  std::string getSubject() const;
  std::string str() const;
  auto getFields() const {
    return std::tie(Of, Index, Offset, IsMultiple, Number, IsNegative);
  }
  bool operator==(const LaunchFact &Other) const {
    return getFields() == Other.getFields();
  }
  bool operator<(const LaunchFact &Other) const {
    return getFields() < Other.getFields();
  }
};

using LaunchFacts = std::vector<LaunchFact>;

/// Reads `FACT,...`. An error names the fact that is malformed.
llvm::Expected<LaunchFacts> parseFacts(llvm::StringRef List);
std::string formatFacts(llvm::ArrayRef<LaunchFact> Facts);

/// `KERNEL(FACT,...)`: a version of the kernel for launches like this.
struct Expectation {
  /// An error names the fact that is malformed.
  static llvm::Expected<Expectation> parse(llvm::StringRef Text);
  std::string str() const;

  /// A plain or a mangled name.
  std::string Kernel;
  llvm::SmallVector<LaunchFact> Facts;
};

} // namespace convergent_unroll

#endif
