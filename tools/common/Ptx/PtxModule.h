//===- PtxModule.h - The declarations of a PTX file -------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_PTX_PTXMODULE_H
#define CONVERGENTUNROLL_TOOLS_COMMON_PTX_PTXMODULE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <map>
#include <vector>

namespace convergent_unroll::tools {

/// A variable or a parameter.
struct PtxStorage {
  /// Such as ".global" or ".param".
  llvm::StringRef Space;
  llvm::StringRef Name;
  /// 0 for an array of no stated size.
  uint64_t Bytes = 0;
  uint64_t Alignment = 0;

  static PtxStorage parse(llvm::StringRef Declaration);
};

/// One declaration or definition at the top level.
struct PtxItem {
  enum Kind : std::uint8_t { Directive, Variable, Function, Kernel };

  Kind What = Directive;
  llvm::StringRef Name;
  /// All of it, with spaces in the place of comments.
  llvm::StringRef Text;
  /// The end of Text, with its braces. Empty for a declaration or a variable.
  llvm::StringRef Body;

  llvm::StringRef getHeader() const { return Text.drop_back(Body.size()); }
  bool isExternal() const { return Text.starts_with(".extern"); }
  /// These two are for kernels.
  std::vector<PtxStorage> getParameters() const;
  /// From a name such as ".maxntid" to its operands.
  std::map<llvm::StringRef, std::string> getDirectives() const;
};

/// Reads as much of the PTX that nvcc and clang write as moving a kernel takes.
class PtxModule {
public:
  static llvm::Expected<PtxModule> parse(llvm::StringRef Text);
  static llvm::Expected<PtxModule> read(llvm::StringRef Path);

  /// As it was read, with its comments.
  llvm::StringRef getText() const { return Original; }
  /// Where \p Part of an item stands in that text.
  size_t getOffset(llvm::StringRef Part) const {
    return Part.data() - Code.data();
  }

  const std::vector<PtxItem> &getItems() const { return Items; }
  /// The definition of \p Name, or else its declaration, or null.
  const PtxItem *find(llvm::StringRef Name) const;
  /// \p Root and all that it leads to, but not through the items for which
  /// \p IsOpaque holds.
  std::vector<const PtxItem *> getClosure(
      const PtxItem &Root,
      llvm::function_ref<bool(const PtxItem &)> IsOpaque = nullptr) const;

private:
  std::string Original;
  /// Items point into this, so it must stay in place when the module moves.
  llvm::SmallVector<char, 0> Code;
  std::vector<PtxItem> Items;
  llvm::StringMap<size_t> ByName;
};

/// Visits each name of a symbol or a label in \p Code. \p IsCalled says that it
/// is the target of a direct call.
void forEachPtxName(
    llvm::StringRef Code,
    llvm::function_ref<void(llvm::StringRef Name, bool IsCalled)> Visit);

/// \p Code with each such name replaced.
std::string
renamePtx(llvm::StringRef Code,
          llvm::function_ref<std::string(llvm::StringRef Name)> GetNewName);

} // namespace convergent_unroll::tools

#endif
