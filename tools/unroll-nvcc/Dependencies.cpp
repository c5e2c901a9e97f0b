//===- Dependencies.cpp - Edits make's dependency rules -------------------===//

#include "Dependencies.h"
#include "llvm/ADT/Twine.h"
#include <vector>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::launcher;

/// The first of \p Characters that no backslash escapes.
static size_t findUnescaped(StringRef Text, StringRef Characters) {
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] == '\\')
      ++I;
    else if (Characters.contains(Text[I]))
      return I;
  }
  return Text.size();
}

static std::vector<StringRef> getPrerequisites(StringRef Rule) {
  std::vector<StringRef> Words;
  for (StringRef Rest = Rule.split(": ").second;
       !(Rest = Rest.ltrim()).empty();) {
    if (Rest.consume_front("\\\n"))
      continue;
    Words.push_back(Rest.take_front(findUnescaped(Rest, " \n")));
    Rest = Rest.drop_front(Words.back().size());
  }
  return Words;
}

DependencyRule::DependencyRule(StringRef Text, bool WantsPhonyTargets)
    : First(Text.take_front(findUnescaped(Text, "\n"))),
      Rest(Text.substr(First.size() + 1)),
      WantsPhonyTargets(WantsPhonyTargets) {
  for (const StringRef Word : getPrerequisites(First))
    Known.insert(Word);
}

/// \p Path as make reads it.
static std::string escape(StringRef Path) {
  std::string Escaped;
  for (const char Next : Path) {
    if (Next == ' ' || Next == '#')
      Escaped += '\\';
    else if (Next == '$')
      Escaped += '$';
    Escaped += Next;
  }
  return Escaped;
}

void DependencyRule::addFile(StringRef Path) {
  const std::string Word = escape(Path);
  if (!Known.insert(Word).second)
    return;
  First += " \\\n    " + Word;
  if (WantsPhonyTargets)
    Rest += "\n" + Word + ":\n";
}
