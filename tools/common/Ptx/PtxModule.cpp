//===- PtxModule.cpp - The declarations of a PTX file ---------------------===//

#include "PtxModule.h"
#include "common/Process/Files.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

static bool isNamePart(char C) { return isAlnum(C) || C == '_' || C == '$'; }

/// Takes a string, one punctuation mark, or a word. A word holds its dots, as
/// in `ld.shared::cta.u32`, `%tid.x` and `.align`. It is empty at the end.
static StringRef takeToken(StringRef &Rest) {
  Rest = Rest.ltrim();
  size_t End = 1;
  if (Rest.starts_with("\"")) {
    while (End < Rest.size() && Rest[End] != '"')
      End += Rest[End] == '\\' ? 2 : 1;
    ++End;
  } else if (!Rest.empty() &&
             (isNamePart(Rest[0]) || Rest[0] == '%' || Rest[0] == '.')) {
    // Directives need no space between them.
    const bool TakesDots = Rest[0] != '.';
    while (End < Rest.size()) {
      if (Rest.substr(End).starts_with("::"))
        End += 2;
      else if (isNamePart(Rest[End]) || (TakesDots && Rest[End] == '.'))
        ++End;
      else
        break;
    }
  }
  const StringRef Token = Rest.take_front(End);
  Rest = Rest.drop_front(Token.size());
  return Token;
}

static bool isName(StringRef Token) {
  return !Token.empty() && !isDigit(Token[0]) && all_of(Token, isNamePart);
}

/// Takes the rest of a bracket that has been opened. Fails if it never closes.
static bool skipBracket(StringRef &Rest, StringRef Open, StringRef Close) {
  for (int Depth = 1; Depth;) {
    const StringRef Token = takeToken(Rest);
    if (Token.empty())
      return false;
    Depth += (Token == Open) - (Token == Close);
  }
  return true;
}

static void blankComments(MutableArrayRef<char> Code) {
  for (StringRef Rest(Code.data(), Code.size());
       !(Rest = Rest.substr(Rest.find_first_of("/\""))).empty();) {
    size_t End = 0;
    if (Rest.starts_with("//"))
      End = std::min(Rest.find('\n'), Rest.size());
    else if (Rest.starts_with("/*"))
      End = std::min(Rest.find("*/", 2), Rest.size() - 2) + 2;
    else
      takeToken(Rest);
    std::fill_n(Code.begin() + (Rest.data() - Code.data()), End, ' ');
    Rest = Rest.drop_front(End);
  }
}

/// The size of a type such as ".b32" or ".f16x2"; 0 for any other word.
static uint64_t getTypeBytes(StringRef Token) {
  uint64_t Bits = 0;
  if (!Token.consume_front("."))
    return 0;
  Token = Token.ltrim("bsuf");
  if (Token.consumeInteger(10, Bits))
    return 0;
  return Token == "x2" ? Bits / 4 : Bits / 8;
}

PtxStorage PtxStorage::parse(StringRef Rest) {
  PtxStorage Result;
  uint64_t Lanes = 1;
  // After .ptr, a space and an alignment are those of the memory pointed to.
  bool IsPointer = false;
  for (StringRef Token; !(Token = takeToken(Rest)).empty() && Token != "=";) {
    if (Token == ".ptr") {
      IsPointer = true;
    } else if (Token == ".align" && !IsPointer) {
      to_integer(takeToken(Rest), Result.Alignment);
    } else if (Result.Space.empty() &&
               is_contained(
                   {".global", ".const", ".shared", ".local", ".param"},
                   Token)) {
      Result.Space = Token;
    } else if (Token == ".v2" || Token == ".v4") {
      Lanes = Token.back() - '0';
    } else if (const uint64_t Bytes = getTypeBytes(Token)) {
      Result.Bytes = Bytes * Lanes;
      Result.Alignment = Result.Alignment ? Result.Alignment : Result.Bytes;
    } else if (Token == "[") {
      uint64_t Length = 0;
      to_integer(takeToken(Rest), Length);
      Result.Bytes *= Length;
    } else if (isName(Token) && Result.Name.empty()) {
      Result.Name = Token;
    }
  }
  return Result;
}

std::vector<PtxStorage> PtxItem::getParameters() const {
  std::vector<PtxStorage> Parameters;
  for (const StringRef Declaration :
       split(getHeader().split('(').second.split(')').first, ','))
    if (!Declaration.trim().empty())
      Parameters.push_back(PtxStorage::parse(Declaration));
  return Parameters;
}

std::map<StringRef, std::string> PtxItem::getDirectives() const {
  std::map<StringRef, std::string> Directives;
  StringRef Rest = getHeader().split(')').second;
  for (StringRef Token, Last; !(Token = takeToken(Rest)).empty();) {
    if (Token.starts_with("."))
      Directives[Last = Token];
    else
      Directives[Last] += Token;
  }
  // nvcc writes all three dimensions, and clang only those that are given.
  for (std::string &Operands : make_second_range(Directives))
    while (StringRef(Operands).ends_with(",1"))
      Operands.resize(Operands.size() - 2);
  return Directives;
}

static std::optional<PtxItem> takeItem(StringRef &Rest) {
  const StringRef Start = Rest;
  PtxItem Item;
  StringRef Token = takeToken(Rest);
  if (!Token.starts_with("."))
    return std::nullopt;
  if (is_contained({".version", ".target", ".address_size", ".file"}, Token)) {
    Rest = Rest.substr(Rest.find('\n'));
    Item.Text = Start.drop_back(Rest.size());
    return Item;
  }

  for (bool IsInitialised = false; Token != ";"; Token = takeToken(Rest)) {
    if (Token.empty() || (Token == "(" && !skipBracket(Rest, "(", ")")))
      return std::nullopt;
    IsInitialised |= Token == "=";
    if (Token == "{" && !IsInitialised) {
      if (!skipBracket(Rest, "{", "}"))
        return std::nullopt;
      Item.Body = Start.slice(Token.begin() - Start.begin(),
                              Rest.begin() - Start.begin());
      break;
    }
    if (Token == ".entry")
      Item.What = PtxItem::Kernel;
    else if (Token == ".func")
      Item.What = PtxItem::Function;
    else if (is_contained({".global", ".const", ".shared", ".local"}, Token))
      Item.What = PtxItem::Variable;
    else if (Item.What != PtxItem::Directive && Item.Name.empty() &&
             isName(Token))
      Item.Name = Token;
  }
  Item.Text = Start.drop_back(Rest.size());
  if (Item.What != PtxItem::Directive && Item.Name.empty())
    return std::nullopt;
  return Item;
}

Expected<PtxModule> PtxModule::parse(StringRef Text) {
  PtxModule M;
  M.Original = Text;
  M.Code.assign(Text.begin(), Text.end());
  blankComments(M.Code);
  for (StringRef Rest(M.Code.data(), M.Code.size());
       !(Rest = Rest.ltrim()).empty();) {
    const StringRef Line = Rest.split('\n').first;
    const std::optional<PtxItem> Item = takeItem(Rest);
    if (!Item)
      return createStringError("the PTX is of an unknown form at '" +
                               Line.take_front(40).rtrim() + "'");
    if (!Item->Name.empty() && (!Item->Body.empty() || !M.find(Item->Name)))
      M.ByName[Item->Name] = M.Items.size();
    M.Items.push_back(*Item);
  }
  return M;
}

Expected<PtxModule> PtxModule::read(StringRef Path) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  return parse((*Buffer)->getBuffer());
}

const PtxItem *PtxModule::find(StringRef Name) const {
  const auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : &Items[Found->second];
}

std::vector<const PtxItem *>
PtxModule::getClosure(const PtxItem &Root,
                      function_ref<bool(const PtxItem &)> IsOpaque) const {
  SetVector<const PtxItem *> Found;
  Found.insert(&Root);
  for (size_t I = 0; I < Found.size(); ++I)
    if (!IsOpaque || !IsOpaque(*Found[I]))
      forEachPtxName(Found[I]->Text, [&](StringRef Name, bool) {
        if (const PtxItem *Item = find(Name))
          Found.insert(Item);
      });
  return {Found.begin(), Found.end()};
}

void tools::forEachPtxName(StringRef Code,
                           function_ref<void(StringRef, bool)> Visit) {
  bool StartsStatement = true;
  bool AwaitsCallee = false;
  for (StringRef Token; !(Token = takeToken(Code)).empty();) {
    if (Token == ".loc") {
      Code = Code.substr(Code.find('\n'));
      continue;
    }
    if (Token == "@") {
      while (takeToken(Code) == "!") {
      }
      continue;
    }
    // A variable may be named `ret` or `call`, so the place must tell. A name
    // that starts a statement is a label, or else an item in braces.
    const StringRef Next = Code.ltrim().take_front();
    const bool IsOpcode = StartsStatement && isAlpha(Token[0]) &&
                          !is_contained({":", ",", "}", "+"}, Next);
    StartsStatement = is_contained({";", "{", "}", ":"}, Token);
    if (IsOpcode) {
      AwaitsCallee = Token.split('.').first == "call";
    } else if (AwaitsCallee && Token == "(") {
      skipBracket(Code, "(", ")");
    } else if (Token != ",") {
      if (isName(Token) && !(Token == "generic" && Next == "("))
        Visit(Token, AwaitsCallee);
      AwaitsCallee = false;
    }
  }
}

std::string tools::renamePtx(StringRef Code,
                             function_ref<std::string(StringRef)> GetNewName) {
  std::string Result;
  const char *Copied = Code.begin();
  forEachPtxName(Code, [&](StringRef Name, bool) {
    Result.append(Copied, Name.begin());
    Result += GetNewName(Name);
    Copied = Name.end();
  });
  return Result.append(Copied, Code.end());
}
