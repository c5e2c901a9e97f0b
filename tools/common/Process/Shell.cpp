//===- Shell.cpp - The words of a line for a shell ------------------------===//

#include "Shell.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// Takes one word, and removes its quotes as a POSIX shell does.
static std::string takeShellWord(StringRef &Line) {
  std::string Word;
  char Quote = 0;
  for (; !Line.empty(); Line = Line.drop_front()) {
    const char Next = Line[0];
    if (!Quote && (isSpace(Next) || StringRef("&|;<>").contains(Next)))
      break;
    const bool Escapes =
        Next == '\\' && Line.size() > 1 &&
        (!Quote || (Quote == '"' && StringRef("\"\\$`").contains(Line[1])));
    if (Escapes) {
      Line = Line.drop_front();
      Word += Line[0];
    } else if (Quote ? Next == Quote : Next == '"' || Next == '\'') {
      Quote = Quote ? 0 : Next;
    } else {
      Word += Next;
    }
  }
  return Word;
}

std::vector<Arguments> tools::splitShellLine(StringRef Line) {
  std::vector<Arguments> Commands(1);
  while (!(Line = Line.ltrim()).empty()) {
    const StringRef AfterDescriptor = Line.ltrim("0123456789");
    if (AfterDescriptor.starts_with(">") || AfterDescriptor.starts_with("<")) {
      Line = AfterDescriptor.ltrim("<>&").ltrim();
      takeShellWord(Line);
    } else if (StringRef("&|;").contains(Line[0])) {
      Line = Line.ltrim("&|;");
      Commands.emplace_back();
    } else {
      Commands.back().push_back(takeShellWord(Line));
    }
  }
  return Commands;
}

std::string tools::joinShellWords(const Arguments &Words) {
  const auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("%+,-./:=@_").contains(C);
  };
  Arguments Quoted;
  for (const std::string &Word : Words)
    Quoted.push_back(!Word.empty() && all_of(Word, IsPlain)
                         ? Word
                         : "'" + join(split(Word, '\''), "'\\''") + "'");
  return join(Quoted, " ");
}
