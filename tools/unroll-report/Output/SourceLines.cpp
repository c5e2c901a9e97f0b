//===- SourceLines.cpp - The lines of the users' files --------------------===//

#include "SourceLines.h"
#include "common/Process/Files.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

ArrayRef<std::string> SourceLines::get(StringRef Path) {
  const auto [Entry, IsNew] = Files.try_emplace(Path);
  std::vector<std::string> &Lines = Entry->second;
  if (!IsNew)
    return Lines;
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer || (*Buffer)->getBuffer().contains('\0'))
    return Lines;
  for (StringRef Text = tools::getText(**Buffer); !Text.empty();) {
    const StringRef Line = Text.take_front(Text.find_first_of("\r\n"));
    Lines.push_back(makePrintable(Line));
    Text = Text.drop_front(Line.size());
    if (!Text.consume_front("\r\n"))
      Text = Text.substr(1);
  }
  return Lines;
}

std::string report::makePrintable(StringRef Text) {
  std::string Result = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  for (char &C : Result)
    if (static_cast<unsigned char>(C) < ' ' && C != '\t')
      C = ' ';
  return Result;
}
