//===- AsmNames.cpp - Names that inline asm defines -----------------------===//
//
// LLVM takes asm to be duplicable, but an assembler rejects the second copy of
// a label or a declaration unless braces or `%=` keep the copies apart.
//
//===----------------------------------------------------------------------===//

#include "AsmNames.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;

/// \p Text without comments or scopes, and with `?` for each unique number.
static std::string getOutermostText(StringRef Text, AsmSyntax Syntax) {
  std::string Kept;
  int Depth = 0;
  while (!Text.empty()) {
    char Next = Text.front();
    if (Text.consume_front("${:uid}")) {
      Next = '?';
    } else if (Text.starts_with("/*")) {
      Text = Text.drop_front(2).split("*/").second;
      Next = ' ';
    } else if (Text.starts_with("//") ||
               (Next == ';' && Syntax == AsmSyntax::GCN)) {
      Text = Text.split('\n').second;
      Next = '\n';
    } else {
      Text = Text.drop_front();
    }
    if (Syntax == AsmSyntax::PTX && (Next == '{' || Next == '}')) {
      Depth += Next == '{' ? 1 : -1;
      Next = '\n';
    }
    if (Depth <= 0)
      Kept += Next;
  }
  return Kept;
}

std::optional<std::string> convergent_unroll::findFixedName(StringRef Text,
                                                            AsmSyntax Syntax) {
  static const std::string Start = "(^|[;:\n])[ \t]*",
                           Name = "([A-Za-z_$%][A-Za-z0-9_$]*)";
  static const Regex Label(Start + "(\\.?" + Name + ")[ \t]*:([^:]|$)");
  static const Regex Declaration(
      Start + "\\.(reg|local|shared|param)[^;]*[ \t,]" + Name + "[ \t]*[,;<[]");
  std::string Outermost = getOutermostText(Text, Syntax);
  SmallVector<StringRef, 4> Groups;
  if (Label.match(Outermost, &Groups))
    return Groups[2].str();
  if (Declaration.match(Outermost, &Groups))
    return Groups[3].str();
  return std::nullopt;
}
