//===- TwoBodies.cpp - Our version beside nvcc's code ---------------------===//
//
// Each body has a scope of its own, so their registers and labels stay apart. A
// launch runs only one of them, so any static shared array of nvcc's can lie in
// any one of ours that is large enough. What is not paired stays as it is.
//
//===----------------------------------------------------------------------===//

#include "TwoBodies.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// Whether \p Text declares one static shared variable and nothing else.
static bool isSharedArray(StringRef Text) {
  Text = Text.trim();
  return Text.starts_with(".shared") && Text.ends_with(";") &&
         Text.count(';') == 1 && !Text.contains(',') &&
         PtxStorage::parse(Text).Bytes;
}

/// Takes the declarations of shared arrays out of \p Body, into \p Arrays. One
/// in an inner scope is asm's, and its name may not be the only one.
static std::string takeSharedArrays(StringRef Body,
                                    std::vector<StringRef> &Arrays) {
  std::string Rest;
  int Depth = 0;
  for (const StringRef Line : split(Body, '\n')) {
    if (Depth == 1 && isSharedArray(Line))
      Arrays.push_back(Line);
    else
      Rest += (Line + "\n").str();
    Depth += int(Line.count('{')) - int(Line.count('}'));
  }
  return Rest;
}

std::string tools::joinBodies(StringRef Ours, StringRef Theirs,
                              ArrayRef<std::string> Variables) {
  // Ours move to the outer scope, under names that cannot hide one of nvcc's.
  std::vector<StringRef> Free;
  takeSharedArrays(Ours, Free);
  StringMap<std::string> NewNames;
  const auto GetNewName = [&](StringRef Name) {
    return NewNames.contains(Name) ? NewNames[Name] : Name.str();
  };
  for (const StringRef Array : Free) {
    const StringRef Name = PtxStorage::parse(Array).Name;
    NewNames[Name] = ("$unroll$" + Name).str();
  }
  const std::string Renamed = renamePtx(Ours, GetNewName);
  Free.clear();
  const std::string Version = takeSharedArrays(Renamed, Free);
  std::string Result = "{\n" + join(Free, "\n") + "\n";
  copy_if(Variables, std::back_inserter(Free), isSharedArray);
  stable_sort(Free, [](StringRef A, StringRef B) {
    return PtxStorage::parse(A).Bytes < PtxStorage::parse(B).Bytes;
  });

  std::vector<StringRef> Wanted;
  const std::string General = takeSharedArrays(Theirs, Wanted);
  std::string Unpaired;
  NewNames.clear();
  for (const StringRef Array : Wanted) {
    const PtxStorage Needs = PtxStorage::parse(Array);
    const auto Home = find_if(Free, [&](StringRef Other) {
      const PtxStorage Has = PtxStorage::parse(Other);
      return Has.Bytes >= Needs.Bytes && Has.Alignment >= Needs.Alignment;
    });
    if (Home == Free.end()) {
      Unpaired += (Array + "\n").str();
      continue;
    }
    NewNames[Needs.Name] = PtxStorage::parse(*Home).Name;
    Free.erase(Home);
  }
  // Our code may end in a call that does not return, with nothing after it.
  return Result + Version + "\tret;\n" + MissLabel.str() + ":\n{\n" + Unpaired +
         renamePtx(General, GetNewName) + "}\n}";
}
