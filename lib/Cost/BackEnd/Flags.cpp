//===- Flags.cpp - What the rest of the build is told ---------------------===//
//
// Clang's driver runs ptxas after the compiler has exited, and tells the
// compiler nothing of ptxas's flags. A pass plugin has no hook in the driver,
// so it reads the driver's command line from the system.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Cost/BackEnd/Flags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include <unistd.h>

using namespace llvm;
using namespace convergent_unroll;

/// ptxas raises a lower limit to at least this.
static constexpr unsigned FewestRegisters = 16;

/// With the contents of its response and configuration files.
static std::vector<std::string> readCommandLine(const Twine &Process) {
  auto File = MemoryBuffer::getFileAsStream("/proc/" + Process + "/cmdline");
  if (!File)
    return {};
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  for (StringRef Word : split((*File)->getBuffer(), '\0')) {
    bool IsFile = (!Words.empty() && StringRef(Words.back()) == "--config") ||
                  Word.consume_front("--config=");
    // A saved string ends in a null.
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    Words.push_back(Saver.save((IsFile ? "@" : "") + Word).data());
  }
  // The driver has read these files already, and reported what is wrong.
  consumeError(cl::ExpansionContext(Memory, cl::tokenizeConfigFile)
                   .setRelativeNames(true)
                   .expandResponseFiles(Words));
  return {Words.begin(), Words.end()};
}

static std::string findPtxas(StringRef Toolkit) {
  std::string Bin = (Toolkit + "/bin").str();
  if (!Toolkit.empty())
    if (auto Path = sys::findProgramByName("ptxas", {Bin}))
      return *Path;
  if (auto Path = sys::findProgramByName("ptxas"))
    return *Path;
  auto Path = sys::findProgramByName("ptxas", {"/usr/local/cuda/bin"});
  return Path ? *Path : "";
}

BackEndFlags BackEndFlags::ofThisProcess(ArrayRef<std::string> ForPtxas) {
  std::vector<std::string> Words = readCommandLine("self");
  bool IsStepOfDriver = is_contained(Words, "-cc1");
  if (IsStepOfDriver)
    append_range(Words, readCommandLine(Twine(getppid())));

  BackEndFlags Flags;
  StringRef Toolkit, Previous;
  for (StringRef Word : Words) {
    if (std::exchange(Previous, Word) == "-Xcuda-ptxas")
      Flags.PtxasFlags.push_back(Word.str());
    else if (Word.consume_front("--ptxas-path="))
      Flags.Ptxas = Word;
    else if (Word.consume_front("--cuda-path="))
      Toolkit = Word;
    else if (Word.consume_front("-ffp-contract="))
      Flags.FusesFreely = Word == "fast";
    bool IsOff = Word.consume_front("-fno-");
    if (!IsOff && !Word.consume_front("-f"))
      continue;
    if (Word == "gpu-rdc" || Word == "cuda-rdc")
      Flags.IsRelocatable = !IsOff;
    else if (Word == "vectorize")
      Flags.VectorizesLoops = !IsOff;
    else if (Word == "slp-vectorize")
      Flags.VectorizesStraightCode = !IsOff;
  }
  append_range(Flags.PtxasFlags, ForPtxas);
  if (Flags.Ptxas.empty())
    Flags.Ptxas = findPtxas(Toolkit);
  if (!sys::fs::can_execute(Flags.Ptxas))
    Flags.Ptxas.clear();
  return Flags;
}

std::optional<unsigned> BackEndFlags::getUsersRegisterLimit() const {
  std::optional<unsigned> Limit;
  for (auto [Position, Flag] : enumerate(PtxasFlags)) {
    auto [Name, Value] = StringRef(Flag).ltrim('-').split('=');
    if (Name != "maxrregcount")
      continue;
    if (Value.empty() && Position + 1 < PtxasFlags.size())
      Value = PtxasFlags[Position + 1];
    unsigned Number = Value == "archmin" ? FewestRegisters : 0;
    to_integer(Value, Number);
    // Neither 0 nor `archmax` limits anything.
    Limit = Number ? std::optional(Number) : std::nullopt;
  }
  return Limit;
}
