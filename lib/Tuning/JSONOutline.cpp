//===- JSONOutline.cpp - Large JSON files in pieces -----------------------===//

#include "ConvergentUnroll/Tuning/JSONOutline.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;

/// The objects and arrays that lie two levels below the top of \p Text.
static std::vector<StringRef> findPieces(StringRef Text) {
  constexpr int DepthOfPiece = 3;
  std::vector<StringRef> Pieces;
  size_t Start = 0;
  int Depth = 0;
  bool IsInString = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    const char Next = Text[At];
    IsInString ^= Next == '"';
    if (IsInString)
      At += Next == '\\';
    else if ((Next == '{' || Next == '[') && ++Depth == DepthOfPiece)
      Start = At;
    else if ((Next == '}' || Next == ']') && Depth-- == DepthOfPiece)
      Pieces.push_back(Text.slice(Start, At + 1));
  }
  return Pieces;
}

Expected<JSONOutline> JSONOutline::parse(StringRef Text) {
  JSONOutline Result;
  Result.Pieces = findPieces(Text);
  std::string Rest;
  const char *Copied = Text.begin();
  bool IsValid = true;
  for (const auto [Index, Piece] : enumerate(Result.Pieces)) {
    IsValid = IsValid && !errorToBool(json::parse(Piece).takeError());
    Rest.append(Copied, Piece.begin()).append("[" + utostr(Index) + "]");
    Copied = Piece.end();
  }
  Rest.append(Copied, Text.end());
  // Only a parse of the whole text can say where in it a fault is.
  if (!IsValid || errorToBool(json::parse(Rest).moveInto(Result.Root)))
    return json::parse(Text).takeError();
  return Result;
}

json::Value JSONOutline::expand(const json::Value &Item) const {
  const json::Array *Number = Item.getAsArray();
  if (!Number)
    return Item;
  return cantFail(json::parse(Pieces[*Number->front().getAsInteger()]));
}
