//===- Records.cpp - Reads a compile's optimisation records ---------------===//

#include "Records.h"
#include "common/Process/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

std::optional<unsigned> Record::getNumber(StringRef Key) const {
  unsigned Number = 0;
  if (StringRef(get(Key)).getAsInteger(10, Number))
    return std::nullopt;
  return Number;
}

/// The remark parser only drops the single quotes around a YAML scalar, and
/// leaves escapes and double quotes as they are.
static std::string unescape(StringRef Value) {
  if (!Value.empty() && Value.data()[-1] == '\'')
    Value = StringRef(Value.data() - 1, Value.size() + 2);
  else if (!Value.starts_with("\""))
    return Value.str();
  SourceMgr Sources;
  yaml::Stream Stream(Value, Sources);
  SmallString<64> Storage;
  const auto *Scalar =
      dyn_cast_or_null<yaml::ScalarNode>(Stream.begin()->getRoot());
  return (Scalar ? Scalar->getValue(Storage) : Value).str();
}

Expected<Records> tools::readRecords(StringRef Path, PlaceMapper Map) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  Records Result;
  if ((*Buffer)->getBuffer().empty())
    return Result;
  auto Parser = remarks::createRemarkParser(remarks::Format::YAML,
                                            (*Buffer)->getBuffer());
  if (!Parser)
    return Parser.takeError();

  const auto Locate = [&](const std::optional<remarks::RemarkLocation> &Place) {
    if (!Place)
      return Location();
    const Location Spelled = {unescape(Place->SourceFilePath),
                              Place->SourceLine, Place->SourceColumn};
    return Map ? Map(Spelled) : Spelled;
  };
  while (true) {
    auto Next = (*Parser)->next();
    if (!Next) {
      if (Error Err = handleErrors(Next.takeError(),
                                   [](const remarks::EndOfFileError &) {}))
        return Err;
      return Result;
    }
    const remarks::Remark &Remark = **Next;
    Record &R = Result[Locate(Remark.Loc)].emplace_back();
    R.Pass = Remark.PassName;
    R.Name = Remark.RemarkName;
    R.Function = unescape(Remark.FunctionName);
    for (const remarks::Argument &Argument : Remark.Args) {
      const Note Value = {Locate(Argument.Loc), unescape(Argument.Val)};
      R.Text += Value.Text;
      R.Arguments[Argument.Key] = Value;
    }
  }
}
