//===- SymbolNames.cpp - Symbols across compilers -------------------------===//

#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;

/// In relocatable code each compiler makes its static symbols unique to a file:
/// nvcc with a prefix that states its own length, and clang with a suffix.
static StringRef withoutFileMark(StringRef Symbol) {
  StringRef Rest = Symbol;
  size_t Length = 0;
  if (Rest.consume_front("__nv_static_") && !Rest.consumeInteger(10, Length) &&
      Length + 2 < Rest.size())
    return Rest.drop_front(Length + 2);
  for (const StringRef Suffix : {"__static__", "__intern__"})
    if (const auto [Name, Hash] = Symbol.rsplit(Suffix);
        !Hash.empty() && all_of(Hash, isHexDigit))
      return Name;
  return Symbol;
}

std::string convergent_unroll::getPortableName(StringRef Symbol) {
  Symbol = withoutFileMark(Symbol);
  if (!Symbol.starts_with("_Z"))
    return Symbol.str();
  // Demangling drops the marks of internal linkage, which the compilers spell
  // differently. What remains is nvcc's namespace for static variables, and the
  // list of architectures in the namespaces of CUB and Thrust.
  std::string Name = demangle(Symbol);
  if (StringRef(Name).contains("_INTERNAL_") ||
      StringRef(Name).contains("_SM_")) {
    const Regex Noise("_INTERNAL_[A-Za-z0-9_]*::|_SM_[0-9][0-9_]*");
    while (Noise.match(Name))
      Name = Noise.sub("", Name);
  }
  // It also drops the number that tells a function's variables of one name
  // apart.
  if (Symbol.starts_with("_ZZ"))
    Name += Symbol.substr(Symbol.find_last_not_of("_0123456789") + 1);
  return Name;
}

/// The name and the template arguments of a function, without its scope.
static std::string getUnqualifiedName(StringRef Symbol) {
  std::string Name = withoutFileMark(Symbol).str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()) || !Demangler.isFunction())
    return Name;
  using Text = std::unique_ptr<char, decltype(&std::free)>;
  const Text Qualified(Demangler.getFunctionName(nullptr, nullptr), std::free);
  const Text Scope(Demangler.getFunctionDeclContextName(nullptr, nullptr),
                   std::free);
  StringRef Short = Qualified.get();
  if (Short.consume_front(Scope.get()))
    Short.consume_front("::");
  return Short.str();
}

std::string convergent_unroll::getShortName(StringRef Symbol) {
  constexpr size_t Longest = 48;
  const std::string Name = getUnqualifiedName(Symbol);
  return Name.size() > Longest ? Name.substr(0, Longest - 3) + "..." : Name;
}

void SymbolIndex::add(StringRef Symbol) {
  ByPortableName[getPortableName(Symbol)].push_back(Symbol);
}

StringRef SymbolIndex::find(StringRef Symbol) const {
  const auto Found = ByPortableName.lookup(getPortableName(Symbol));
  return Found.size() == 1 ? Found.front() : "";
}

SmallVector<StringRef, 1> SymbolIndex::findOverloads(StringRef Symbol) const {
  const std::string Name = getUnqualifiedName(Symbol);
  SmallVector<StringRef, 1> Found;
  for (const auto &Entry : ByPortableName)
    if (getUnqualifiedName(Entry.second.front()) == Name)
      append_range(Found, Entry.second);
  return Found;
}
