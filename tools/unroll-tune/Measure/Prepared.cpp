//===- Prepared.cpp - A folder of candidates ------------------------------===//

#include "Prepared.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "ConvergentUnroll/Tuning/Choice.h"
#include "ConvergentUnroll/Tuning/KeySyntax.h"
#include "common/Process/Files.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static constexpr int64_t Format = 3;
static constexpr StringLiteral ListName = "candidates.json";

namespace convergent_unroll::tune {

json::Object toObject(const Choices &Loops) {
  json::Object Fields;
  for (const auto &[Key, Choice] : Loops)
    Fields[Key] = Choice;
  return Fields;
}

json::Value toJSON(const TunableLoop &Loop) {
  return json::Object{{"key", Loop.Key},
                      {"source", Loop.Where.File},
                      {"line", Loop.Where.Line},
                      {"column", Loop.Where.Column},
                      {"innermost", Loop.IsInnermost},
                      {"loads_globals", Loop.LoadsGlobals},
                      {"trips", Loop.Trips},
                      {"source_hash", Loop.SourceHash}};
}

static bool fromJSON(const json::Value &V, TunableLoop &Loop, json::Path P) {
  json::ObjectMapper O(V, P);
  uint64_t Line = 0;
  uint64_t Column = 0;
  const bool IsRead =
      O && O.map("key", Loop.Key) && O.map("source", Loop.Where.File) &&
      O.map("line", Line) && O.map("column", Column) &&
      O.map("innermost", Loop.IsInnermost) &&
      O.map("loads_globals", Loop.LoadsGlobals) && O.map("trips", Loop.Trips) &&
      O.map("source_hash", Loop.SourceHash);
  Loop.Where.Line = Line;
  Loop.Where.Column = Column;
  return IsRead;
}

static json::Value toJSON(const Candidate &C) {
  return json::Object{{"name", C.Name},
                      {"loops", toObject(C.Loops)},
                      {"options", json::Array(C.Options)},
                      {"code", C.Code}};
}

static bool fromJSON(const json::Value &V, Candidate &C, json::Path P) {
  json::ObjectMapper O(V, P);
  std::vector<std::string> Options;
  if (!O || !O.map("name", C.Name) || !O.map("loops", C.Loops) ||
      !O.map("options", Options) || !O.map("code", C.Code))
    return false;
  C.Options = {Options.begin(), Options.end()};
  const bool IsValid =
      !StringRef(C.Code).contains('/') && all_of(C.Loops, [](const auto &Loop) {
        return isLoopKey(Loop.first) && parseChoice(Loop.second);
      });
  if (!IsValid)
    P.report("expected a candidate");
  return IsValid;
}

static json::Value toJSON(const PreparedKernel &K) {
  return json::Object{{"symbol", K.Symbol},
                      {"arch", K.Arch},
                      {"fingerprint", K.Fingerprint},
                      {"files", K.Files},
                      {"clang", K.Clang},
                      {"ptxas", K.Ptxas},
                      {"ptxas_flags", K.PtxasFlags},
                      {"skipped", K.Skipped},
                      {"variables", K.Variables},
                      {"padded_parameters", K.PaddedParameters},
                      {"loads_pointers", K.LoadsPointers},
                      {"prints", K.Prints},
                      {"atomic_bytes", K.AtomicBytes},
                      {"nvcc_code", K.NvccCode},
                      {"bound_registers", K.BoundRegisters},
                      {"loops", K.Loops},
                      {"candidates", K.Candidates}};
}

static bool fromJSON(const json::Value &V, PreparedKernel &K, json::Path P) {
  json::ObjectMapper O(V, P);
  if (!(O && O.map("symbol", K.Symbol) && O.map("arch", K.Arch) &&
        O.map("files", K.Files) && O.map("clang", K.Clang) &&
        O.map("ptxas", K.Ptxas) && O.map("ptxas_flags", K.PtxasFlags) &&
        O.map("skipped", K.Skipped) && O.map("variables", K.Variables) &&
        O.map("padded_parameters", K.PaddedParameters) &&
        O.map("fingerprint", K.Fingerprint) &&
        O.map("loads_pointers", K.LoadsPointers) && O.map("prints", K.Prints) &&
        O.map("atomic_bytes", K.AtomicBytes) &&
        O.map("nvcc_code", K.NvccCode) &&
        O.map("bound_registers", K.BoundRegisters) && O.map("loops", K.Loops) &&
        O.map("candidates", K.Candidates)))
    return false;
  const bool IsComplete = !K.Files.empty() &&
                          (!K.Skipped.empty() || K.Candidates.size() >= 2) &&
                          !StringRef(K.NvccCode).contains('/');
  if (!IsComplete)
    P.report("expected a file and two candidates");
  return IsComplete;
}

static bool fromJSON(const json::Value &V, Prepared &Folder, json::Path P) {
  json::ObjectMapper O(V, P);
  int64_t Found = 0;
  if (!O || !O.map("format", Found))
    return false;
  if (Found != Format)
    P.report("another release prepared this folder");
  return Found == Format && O.map("comparison", Folder.IsComparison) &&
         O.map("origin", Folder.Origin) && O.map("kernels", Folder.Kernels);
}

} // namespace convergent_unroll::tune

Expected<Prepared> Prepared::read(StringRef Directory) {
  const std::string Path = (Directory + "/" + ListName).str();
  auto Buffer = tools::readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  Expected<Prepared> Folder =
      json::parse<Prepared>(tools::getText(**Buffer), "candidates");
  if (!Folder)
    return createFileError(Path, Folder.takeError());
  Folder->Directory = Directory.str();
  return Folder;
}

Error Prepared::write() const {
  const json::Value Root = json::Object{{"format", Format},
                                        {"comparison", IsComparison},
                                        {"origin", Origin},
                                        {"kernels", Kernels}};
  return tools::writeFile(getPath(ListName), [&](raw_ostream &OS) {
    OS << formatv("{0:1}\n", Root);
  });
}

Expected<std::string> Prepared::storeCode(StringRef PTX) const {
  const std::string Name = utohexstr(xxh3_64bits(PTX), true, 16) + ".ptx";
  if (Error Err = tools::writeFile(getCodePath(Name),
                                   [&](raw_ostream &OS) { OS << PTX; }))
    return Err;
  return Name;
}

void Prepared::add(PreparedKernel K) {
  const auto Same = find_if(Kernels, [&](const PreparedKernel &Other) {
    return Other.Symbol == K.Symbol && Other.Arch == K.Arch &&
           Other.Skipped == K.Skipped &&
           (!K.Skipped.empty() || Other.Fingerprint == K.Fingerprint);
  });
  if (Same == Kernels.end()) {
    Kernels.push_back(std::move(K));
    return;
  }
  for (const std::string &File : K.Files)
    if (!is_contained(Same->Files, File))
      Same->Files.push_back(File);
}

TunedKernel PreparedKernel::getEntry(const Recipe &Chosen) const {
  TunedKernel Entry = {Symbol, Arch, *min_element(Files), Fingerprint};
  for (const TunableLoop &Loop : Loops) {
    const auto Found = Chosen.Loops.find(Loop.Key);
    Entry.Loops.push_back({Loop.Key,
                           Found == Chosen.Loops.end()
                               ? std::nullopt
                               : parseChoice(Found->second),
                           Loop.Where.File, Loop.Where.Line, Loop.Where.Column,
                           Loop.SourceHash, Loop.Trips});
  }
  Entry.Facts = Chosen.Facts;
  Entry.Options = {Chosen.Options.begin(), Chosen.Options.end()};
  return Entry;
}

std::string tune::hashSourceFile(StringRef Path) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer ? utohexstr(xxh3_64bits((*Buffer)->getBuffer()), true, 16) : "";
}

std::vector<std::string> tune::getChoices(const TunableLoop &Loop) {
  // More copies than this do not fit in the instruction cache.
  constexpr uint64_t MostTripsInFull = 256;
  std::vector<std::string> Result;
  if (Loop.Trips && Loop.Trips <= MostTripsInFull)
    Result.emplace_back("full");
  for (const unsigned Count : {8, 4, 16, 2, 32, 1})
    if ((!Loop.Trips || Count < Loop.Trips) && (Loop.IsInnermost || Count <= 4))
      Result.push_back(std::to_string(Count));
  return Result;
}

bool tune::runsOn(StringRef Arch, StringRef Card) {
  const unsigned Needs = Multiprocessor::getCapability(Arch);
  const unsigned Has = Multiprocessor::getCapability(Card);
  return Needs == Has ||
         (Needs < Has && Needs / 10 == Has / 10 && !Arch.ends_with("a"));
}
