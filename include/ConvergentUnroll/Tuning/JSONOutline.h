//===- JSONOutline.h - Large JSON files in pieces ---------------*- C++ -*-===//
//
// llvm::json takes some kilobytes for each object, which is many times the text
// of a tuning file. So the entries are parsed one at a time.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_TUNING_JSONOUTLINE_H
#define CONVERGENTUNROLL_TUNING_JSONOUTLINE_H

#include "llvm/Support/JSON.h"

namespace convergent_unroll {

/// A JSON object whose arrays hold many objects. Each of those stays text until
/// it is read, and the text must outlive this.
class JSONOutline {
public:
  /// Fails with the line and column of any fault in the syntax.
  static llvm::Expected<JSONOutline> parse(llvm::StringRef Text);

  /// Here, a list with one number stands for each piece.
  const llvm::json::Value &getRoot() const { return Root; }

  /// Reads the array \p Name of the root, which must be an object, as
  /// llvm::json::ObjectMapper would.
  template <typename T>
  bool map(llvm::StringRef Name, std::vector<T> &Items, bool IsRequired,
           llvm::json::Path Where) const {
    const llvm::json::Value *Field = Root.getAsObject()->get(Name);
    llvm::json::Path List = Where.field(Name);
    if (!Field && !IsRequired)
      return true;
    if (!Field || !Field->getAsArray()) {
      List.report("expected array");
      return false;
    }
    Items.resize(Field->getAsArray()->size());
    for (const auto [Index, Item] : llvm::enumerate(*Field->getAsArray()))
      if (!fromJSON(expand(Item), Items[Index], List.index(Index)))
        return false;
    return true;
  }

private:
  llvm::json::Value expand(const llvm::json::Value &Item) const;

  llvm::json::Value Root = nullptr;
  std::vector<llvm::StringRef> Pieces;
};

} // namespace convergent_unroll

#endif
