//===- TuningFile.cpp - The choices that unroll-tune measured -------------===//

#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "ConvergentUnroll/Tuning/KeySyntax.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using Entry = TuningFile::Entry;

/// Reads the fields that all entries have, and keeps the rest as they are.
static bool readEntry(const json::Value &V, StringLiteral NameField, Entry &E,
                      json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  if (!Fields || !Fields.map(NameField, E.Name) ||
      !Fields.map("arch", E.Arch) || !Fields.map("file", E.File))
    return false;
  // In LLVM 19, copying a json::Object brings back the keys erased from it.
  static constexpr StringLiteral Known[] = {"key",  "name",   "arch",
                                            "file", "choice", "max_registers"};
  for (const auto &[Name, Value] : *V.getAsObject())
    if (!is_contained(Known, StringRef(Name)))
      E.Measured[Name] = Value;
  return true;
}

static bool reject(json::Path Where, StringLiteral Problem) {
  Where.report(Problem);
  return false;
}

namespace convergent_unroll {

static bool fromJSON(const json::Value &V, TuningFile::LoopEntry &Loop,
                     json::Path Where) {
  std::string Text;
  if (!readEntry(V, "key", Loop, Where) ||
      !json::ObjectMapper(V, Where).map("choice", Text))
    return false;
  if (!isLoopKey(Loop.Name))
    return reject(Where.field("key"), "expected a loop's key");
  std::optional<LoopChoice> Choice = parseChoice(Text);
  if (!Choice)
    return reject(Where.field("choice"), "expected a count or 'full'");
  Loop.Choice = *Choice;
  return true;
}

static bool fromJSON(const json::Value &V, TuningFile::KernelEntry &Kernel,
                     json::Path Where) {
  int64_t Cap = 0;
  if (!readEntry(V, "name", Kernel, Where) ||
      !json::ObjectMapper(V, Where).mapOptional("max_registers", Cap))
    return false;
  if (!isUInt<8>(Cap))
    return reject(Where.field("max_registers"), "expected 0 to 255");
  Kernel.MaxRegisters = Cap;
  return true;
}

static bool fromJSON(const json::Value &V, TuningFile &File, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  int64_t Format = 0;
  if (!Fields || !Fields.map("format", Format))
    return false;
  if (Format != TuningFile::Format)
    return reject(Where.field("format"), "this release reads only format 1");
  return Fields.map("loops", File.Loops) &&
         Fields.mapOptional("kernels", File.Kernels);
}

} // namespace convergent_unroll

Expected<TuningFile> TuningFile::read(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  Expected<TuningFile> File = json::parse<TuningFile>(Text, "tuning");
  if (!File)
    return createFileError(Path, File.takeError());
  return File;
}

template <typename T>
static json::Array
toSortedArray(std::vector<T> Entries,
              function_ref<void(const T &, json::Object &)> AddOwnFields) {
  sort(Entries, [](const Entry &A, const Entry &B) {
    return std::tie(A.File, A.Name, A.Arch) < std::tie(B.File, B.Name, B.Arch);
  });
  json::Array Array;
  for (const T &E : Entries) {
    json::Object Fields = E.Measured;
    Fields["arch"] = E.Arch;
    Fields["file"] = E.File;
    AddOwnFields(E, Fields);
    Array.push_back(std::move(Fields));
  }
  return Array;
}

void TuningFile::write(raw_ostream &OS) const {
  json::Value Root = json::Object{
      {"format", Format},
      {"loops", toSortedArray<LoopEntry>(
                    Loops,
                    [](const LoopEntry &Loop, json::Object &Fields) {
                      Fields["key"] = Loop.Name;
                      Fields["choice"] = formatChoice(Loop.Choice);
                    })},
      {"kernels",
       toSortedArray<KernelEntry>(
           Kernels, [](const KernelEntry &Kernel, json::Object &Fields) {
             Fields["name"] = Kernel.Name;
             if (Kernel.MaxRegisters)
               Fields["max_registers"] = Kernel.MaxRegisters;
           })}};
  OS << formatv("{0:2}\n", Root);
}

bool convergent_unroll::isSameArch(StringRef A, StringRef B) {
  auto WithoutFeatures = [](StringRef Arch) {
    return Arch.starts_with("sm_") ? Arch.rtrim("af") : Arch;
  };
  return WithoutFeatures(A) == WithoutFeatures(B);
}

unsigned convergent_unroll::countSharedComponents(StringRef A, StringRef B) {
  unsigned Shared = 0;
  for (auto InA = sys::path::rbegin(A), InB = sys::path::rbegin(B);
       InA != sys::path::rend(A) && InB != sys::path::rend(B) && *InA == *InB;
       ++InA, ++InB)
    ++Shared;
  return Shared;
}
