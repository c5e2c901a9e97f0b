//===- FpgaDirectives.h - What an FPGA kernel's source asks for -*- C++ -*-===//
//
// The front end lists each attribute and pragma of Intel's dialect in the
// module, where the report finds them:
//
//   !convergent_unroll.fpga = !{!0}
//   !0 = !{!"depth", !"8", !"samples", !"kernel.cl", i32 2, i32 38}
//
// The attributes of a memory are also metadata on its variable, which follows
// the variable through inlining:
//
//   %bins = alloca [16 x i32], !convergent_unroll.register !{i32 1}
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_ANALYSIS_SOURCE_FPGADIRECTIVES_H
#define CONVERGENTUNROLL_ANALYSIS_SOURCE_FPGADIRECTIVES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace convergent_unroll {

/// What the name of a memory attribute's metadata starts with.
inline constexpr llvm::StringLiteral MemoryAttributePrefix =
    "convergent_unroll.";

struct FpgaDirective {
  /// As the source spells it: "autorun", "ii", "__fpga_reg".
  std::string Name;
  /// With constants evaluated: "4, 1, 1".
  std::string Arguments;
  /// The kernel, variable or channel that an attribute is on; else empty.
  std::string Subject;
  /// For a loop's pragma this is the place of the loop.
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
};

void writeFpgaDirectives(llvm::Module &M,
                         llvm::ArrayRef<FpgaDirective> Directives);
/// Skips malformed entries, which only IR from elsewhere can have.
std::vector<FpgaDirective> readFpgaDirectives(const llvm::Module &M);

/// What the attributes of an on-chip array say, apart from its banking.
struct MemoryAttributes {
  bool InRegisters = false;
  /// Whether any attribute asks for a memory with banks and ports.
  bool InMemory = false;
  bool IsDoublePumped = false;
  std::optional<unsigned> ReadPorts;
  std::optional<unsigned> WritePorts;
  std::optional<unsigned> MaxReplicates;
};

/// \p Array may be null, or a value that has no attributes.
MemoryAttributes getMemoryAttributes(const llvm::Value *Array);

} // namespace convergent_unroll

#endif
