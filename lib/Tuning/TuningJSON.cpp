//===- TuningJSON.cpp - Reads and writes the tuning file ------------------===//

#include "ConvergentUnroll/Tuning/JSONOutline.h"
#include "ConvergentUnroll/Tuning/KeySyntax.h"
#include "ConvergentUnroll/Tuning/TuningFile.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <cmath>
#include <map>

using namespace llvm;
using namespace convergent_unroll;

static constexpr int64_t NewestFormat = 2;

static bool reject(json::Path Where, StringLiteral Problem) {
  Where.report(Problem);
  return false;
}

static bool readKey(json::ObjectMapper &Fields, std::string &Key,
                    json::Path Where) {
  return Fields.map("key", Key) &&
         (isLoopKey(Key) ||
          reject(Where.field("key"), "expected a loop's key"));
}

static bool readFacts(json::ObjectMapper &Fields, LaunchFacts &Facts,
                      json::Path Where) {
  std::optional<std::string> List;
  return Fields.map("facts", List) &&
         (!List || !errorToBool(parseFacts(*List).moveInto(Facts)) ||
          reject(Where.field("facts"), "expected facts such as 'arg0%16'"));
}

/// Format 1 writes null for a time that was not measured.
static bool readTime(json::ObjectMapper &Fields, StringLiteral Name,
                     double &Microseconds) {
  std::optional<double> Time;
  const bool IsRead = Fields.map(Name, Time);
  Microseconds = Time.value_or(0);
  return IsRead;
}

/// Format 1 keeps the choices apart from the kernels that list their loops.
static void moveChoicesToKernels(TuningFile &File) {
  using Place = std::tuple<std::string, std::string, std::string>;
  std::map<Place, LoopChoice> Choices;
  for (const UnlistedLoop &Loop : File.Loops)
    Choices[{Loop.Key, Loop.Arch, Loop.File}] = Loop.Choice;
  std::map<Place, LoopChoice> Unlisted = Choices;
  for (TunedKernel &K : File.Kernels)
    for (TunedLoop &Loop : K.Loops)
      if (const auto Found = Choices.find({Loop.Key, K.Arch, K.File});
          Found != Choices.end()) {
        Loop.Choice = Found->second;
        Unlisted.erase(Found->first);
      }
  erase_if(File.Loops, [&](const UnlistedLoop &Loop) {
    return !Unlisted.count({Loop.Key, Loop.Arch, Loop.File});
  });
}

namespace convergent_unroll {

static bool fromJSON(const json::Value &V, LoopChoice &Choice,
                     json::Path Where) {
  const std::optional<LoopChoice> Read =
      parseChoice(V.getAsString().value_or(""));
  Choice = Read.value_or(LoopChoice());
  return Read || reject(Where, "expected a count or 'full'");
}

static bool fromJSON(const json::Value &V, Measurements &M, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && Fields.mapOptional("card", M.Card) &&
         Fields.mapOptional("clang", M.Clang) &&
         Fields.mapOptional("ptxas", M.Ptxas) &&
         Fields.mapOptional("cache", M.Cache) &&
         readTime(Fields, "chosen_us", M.ChosenMicroseconds) &&
         readTime(Fields, "default_us", M.DefaultMicroseconds) &&
         readTime(Fields, "stock_us", M.StockMicroseconds) &&
         readTime(Fields, "program_us", M.ProgramMicroseconds);
}

static bool fromJSON(const json::Value &V, TunedLoop &Loop, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && readKey(Fields, Loop.Key, Where) &&
         Fields.map("choice", Loop.Choice) &&
         Fields.mapOptional("source", Loop.Source) &&
         Fields.mapOptional("line", Loop.Line) &&
         Fields.mapOptional("column", Loop.Column) &&
         Fields.mapOptional("source_hash", Loop.SourceHash) &&
         Fields.mapOptional("trips", Loop.Trips);
}

static bool fromJSON(const json::Value &V, UnlistedLoop &Loop,
                     json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && readKey(Fields, Loop.Key, Where) &&
         Fields.map("arch", Loop.Arch) && Fields.map("file", Loop.File) &&
         Fields.map("choice", Loop.Choice);
}

static bool fromJSON(const json::Value &V, TunedKernel &K, json::Path Where) {
  json::ObjectMapper Fields(V, Where);
  return Fields && Fields.map("name", K.Name) && Fields.map("arch", K.Arch) &&
         Fields.map("file", K.File) &&
         Fields.mapOptional("fingerprint", K.Fingerprint) &&
         Fields.mapOptional("code", K.Code) &&
         Fields.mapOptional("loops", K.Loops) &&
         readFacts(Fields, K.Facts, Where) &&
         Fields.mapOptional("assumes", K.Assumes) &&
         Fields.mapOptional("covered_percent", K.CoveredPercent) &&
         Fields.mapOptional("miss_code", K.MissCode) &&
         Fields.mapOptional("options", K.Options) &&
         Fields.map("measurements", K.Measured) &&
         Fields.mapOptional("max_registers", K.MaxRegisters) &&
         (isUInt<8>(K.MaxRegisters) ||
          reject(Where.field("max_registers"), "expected 0 to 255"));
}

} // namespace convergent_unroll

static bool readOutline(const JSONOutline &Outline, TuningFile &File,
                        json::Path Where) {
  json::ObjectMapper Fields(Outline.getRoot(), Where);
  int64_t Format = 0;
  if (!Fields || !Fields.map("format", Format))
    return false;
  if (Format != 1 && Format != NewestFormat)
    return reject(Where.field("format"), "this release reads formats 1 and 2");
  if (!Outline.map("loops", File.Loops, /*IsRequired=*/Format == 1, Where) ||
      !Outline.map("kernels", File.Kernels, /*IsRequired=*/Format != 1, Where))
    return false;
  if (Format == 1)
    moveChoicesToKernels(File);
  return true;
}

Expected<TuningFile> TuningFile::read(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  Expected<JSONOutline> Outline = JSONOutline::parse(Text);
  if (!Outline)
    return createFileError(Path, Outline.takeError());
  TuningFile File;
  if (json::Path::Root Root("tuning"); !readOutline(*Outline, File, Root))
    return createFileError(Path, Root.getError());
  File.Directory = sys::path::parent_path(Path);
  return File;
}

static void writeUnlessEmpty(json::OStream &Out, StringRef Name,
                             StringRef Text) {
  if (!Text.empty())
    Out.attribute(Name, Text);
}

/// JSON prints 17 digits of a fraction, so times are whole numbers.
static void writeTime(json::OStream &Out, StringRef Name, double Microseconds) {
  if (Microseconds > 0)
    Out.attribute(Name, std::max<int64_t>(1, std::llround(Microseconds)));
}

static void writeFields(json::OStream &Out, const Measurements &M) {
  writeUnlessEmpty(Out, "card", M.Card);
  writeUnlessEmpty(Out, "clang", M.Clang);
  writeUnlessEmpty(Out, "ptxas", M.Ptxas);
  writeUnlessEmpty(Out, "cache", M.Cache);
  writeTime(Out, "chosen_us", M.ChosenMicroseconds);
  writeTime(Out, "default_us", M.DefaultMicroseconds);
  writeTime(Out, "stock_us", M.StockMicroseconds);
  writeTime(Out, "program_us", M.ProgramMicroseconds);
}

static void writeFields(json::OStream &Out, const TunedLoop &Loop) {
  Out.attribute("key", Loop.Key);
  if (Loop.Choice)
    Out.attribute("choice", formatChoice(*Loop.Choice));
  Out.attribute("source", Loop.Source);
  Out.attribute("line", Loop.Line);
  Out.attribute("column", Loop.Column);
  writeUnlessEmpty(Out, "source_hash", Loop.SourceHash);
  Out.attribute("trips", Loop.Trips);
}

static void writeFields(json::OStream &Out, const UnlistedLoop &Loop) {
  Out.attribute("key", Loop.Key);
  Out.attribute("arch", Loop.Arch);
  Out.attribute("file", Loop.File);
  Out.attribute("choice", formatChoice(Loop.Choice));
}

static void writeFields(json::OStream &Out, const TunedKernel &K) {
  Out.attribute("name", K.Name);
  Out.attribute("arch", K.Arch);
  Out.attribute("file", K.File);
  writeUnlessEmpty(Out, "fingerprint", K.Fingerprint);
  writeUnlessEmpty(Out, "code", K.Code);
  if (K.MaxRegisters)
    Out.attribute("max_registers", K.MaxRegisters);
  if (!K.Facts.empty()) {
    Out.attribute("facts", formatFacts(K.Facts));
    writeUnlessEmpty(Out, "assumes", K.Assumes);
    Out.attribute("covered_percent", K.CoveredPercent);
  }
  writeUnlessEmpty(Out, "miss_code", K.MissCode);
  if (!K.Options.empty())
    Out.attribute("options", K.Options);
  Out.attributeArray("loops", [&] {
    for (const TunedLoop &Loop : K.Loops)
      Out.object([&] { writeFields(Out, Loop); });
  });
  if (K.Measured)
    Out.attributeObject("measurements", [&] { writeFields(Out, *K.Measured); });
}

template <typename Entry, typename KeyGetter>
static void writeSorted(json::OStream &Out, StringRef Name,
                        const std::vector<Entry> &Entries, KeyGetter GetKey) {
  auto Sorted = to_vector(make_pointer_range(Entries));
  sort(Sorted,
       [&](const Entry *A, const Entry *B) { return GetKey(*A) < GetKey(*B); });
  Out.attributeArray(Name, [&] {
    for (const Entry *E : Sorted)
      Out.object([&] { writeFields(Out, *E); });
  });
}

void TuningFile::write(raw_ostream &OS) const {
  json::OStream Out(OS, /*IndentSize=*/2);
  Out.object([&] {
    Out.attribute("format", NewestFormat);
    writeSorted(Out, "kernels", Kernels, [](const TunedKernel &K) {
      return std::tie(K.File, K.Name, K.Arch, K.Fingerprint);
    });
    if (!Loops.empty())
      writeSorted(Out, "loops", Loops, [](const UnlistedLoop &Loop) {
        return std::tie(Loop.File, Loop.Key, Loop.Arch);
      });
  });
  OS << '\n';
}
