//===- Patch.cpp - The choices as a diff of pragmas -----------------------===//

#include "Patch.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include "Options.h"
#include "Prepared.h"
#include "common/Clang/Records.h"
#include "common/Process/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

namespace {
/// What the kernels that hold one loop of the source want of it.
struct Wishes {
  /// Each a pragma, or empty for the loop as it is.
  std::set<std::string> Pragmas;
  std::string Obstacle;
};

/// Puts a pragma before a line, in place of the line above if \p Replaces.
struct Edit {
  size_t Line;
  bool Replaces;
  std::string Text;
};
} // namespace

static std::map<tools::Location, Wishes> getWishes(const TuningFile &Tuning) {
  std::map<tools::Location, Wishes> Places;
  for (const TunedKernel &Kernel : Tuning.Kernels) {
    if (Kernel.MaxRegisters)
      warning() << "the patch leaves out " << getShortName(Kernel.Name)
                << ": no pragma expresses its register cap\n";
    else if (!Kernel.Facts.empty())
      warning() << "the patch leaves out " << getShortName(Kernel.Name)
                << ": no pragma expresses what it assumes\n";
    else if (!Kernel.Options.empty())
      warning() << "the patch leaves out " << getShortName(Kernel.Name)
                << ": no pragma expresses its options\n";
    for (const TunedLoop &Loop : Kernel.Loops) {
      std::string File = tools::resolvePath(Tuning.Directory, Loop.Source);
      if (!sys::fs::exists(File))
        File = Loop.Source;
      Wishes &W = Places[{File, unsigned(Loop.Line), unsigned(Loop.Column)}];
      if (!Loop.Choice || Kernel.MaxRegisters || !Kernel.Facts.empty() ||
          !Kernel.Options.empty()) {
        W.Pragmas.insert("");
        continue;
      }
      const LoopChoice &Choice = *Loop.Choice;
      W.Pragmas.insert(Choice.Count
                           ? "#pragma unroll " + std::to_string(Choice.Count)
                           : "#pragma clang loop unroll(full)");
      if (!Loop.SourceHash.empty() && Loop.SourceHash != hashSourceFile(File))
        W.Obstacle = "the file has changed since this loop was tuned";
      if (!Choice.BatchLoads)
        W.Obstacle = "no pragma turns batching off";
    }
  }
  return Places;
}

/// Whether it is plain that no pragma is in force after \p Lines. Clang refuses
/// a second one, and the first may hide in a macro or under a condition.
static bool leavesRoomForPragma(ArrayRef<StringRef> Lines) {
  const Regex Head("^(} *)?(else|do|(else +)?(if|for|while)[ (].*\\))$");
  for (const StringRef Line : reverse(Lines)) {
    const StringRef Code = Line.split("//").first.trim();
    if (Code.empty() || (Code.starts_with("/*") && Code.ends_with("*/")))
      continue;
    return !Code.starts_with("#") &&
           (StringRef(";{}").contains(Code.back()) || Head.match(Code));
  }
  return true;
}

static Expected<Edit> getEdit(const tools::Location &Where, const Wishes &W,
                              ArrayRef<StringRef> Lines) {
  if (!W.Obstacle.empty())
    return createStringError(W.Obstacle);
  if (W.Pragmas.size() > 1)
    return createStringError("the kernels that hold it need different choices");
  if (sys::path::is_absolute(Where.File))
    return createStringError("the file is outside the current directory");
  if (!Where.Line || Where.Line > Lines.size())
    return createStringError("the file is missing or has changed");

  const size_t Line = Where.Line - 1;
  const StringRef Statement = Lines[Line].ltrim(" \t");
  const StringRef Indent = Lines[Line].drop_back(Statement.size());
  const StringRef Above = Line ? Lines[Line - 1].trim() : "";
  if (Indent.size() + 1 != Where.Column || Above.ends_with("\\") ||
      !Regex("^(for|while|do)([^A-Za-z0-9_]|$)").match(Statement))
    return createStringError("the loop does not start a line of its own");

  const bool Replaces = Regex("^# *pragma +((no)?unroll.*|clang +loop "
                              "+unroll(_count)?\\([^)]*\\))$")
                            .match(Above);
  if (!Replaces && !leavesRoomForPragma(Lines.take_front(Line)))
    return createStringError(
        "it may have a pragma that is not on the line above it");
  const StringRef Ending = Lines.front().ends_with("\r\n") ? "\r\n" : "\n";
  return Edit{Line, Replaces, (Indent + *W.Pragmas.begin() + Ending).str()};
}

static void printDiff(raw_ostream &OS, StringRef File,
                      ArrayRef<StringRef> Lines, ArrayRef<Edit> Edits) {
  constexpr size_t Context = 3;
  // The tab ends a name that has spaces in it.
  const StringRef End = File.contains(' ') ? "\t\n" : "\n";
  OS << "--- a/" << File << End << "+++ b/" << File << End;
  for (size_t Added = 0; !Edits.empty();) {
    size_t Count = 1;
    while (Count < Edits.size() &&
           Edits[Count].Line - Edits[Count - 1].Line <= 2 * Context + 1)
      ++Count;
    ArrayRef<Edit> Hunk = Edits.take_front(Count);
    Edits = Edits.drop_front(Count);

    const size_t Start = Hunk.front().Line - Hunk.front().Replaces;
    const size_t First = Start - std::min(Start, Context);
    const size_t Last = std::min(Lines.size(), Hunk.back().Line + Context);
    const size_t New =
        count_if(Hunk, [](const Edit &E) { return !E.Replaces; });
    OS << formatv("@@ -{0},{1} +{2},{3} @@\n", First + 1, Last - First,
                  First + 1 + Added, Last - First + New);
    Added += New;
    for (size_t I = First; I < Last; ++I) {
      if (!Hunk.empty() && Hunk.front().Line == I) {
        OS << '+' << Hunk.front().Text;
        Hunk = Hunk.drop_front();
      }
      const bool Goes =
          !Hunk.empty() && Hunk.front().Replaces && Hunk.front().Line == I + 1;
      OS << (Goes ? '-' : ' ') << Lines[I];
      if (!Lines[I].ends_with("\n"))
        OS << "\n\\ No newline at end of file\n";
    }
  }
}

static void printPatch(raw_ostream &OS, const TuningFile &Tuning) {
  std::map<std::string, std::map<tools::Location, Wishes>> Files;
  for (const auto &[Where, W] : getWishes(Tuning))
    if (!W.Pragmas.rbegin()->empty())
      Files[Where.File][Where] = W;

  for (const auto &[File, Places] : Files) {
    const auto Buffer = MemoryBuffer::getFile(File);
    std::vector<StringRef> Lines;
    for (StringRef Rest = Buffer ? (*Buffer)->getBuffer() : ""; !Rest.empty();
         Rest = Rest.drop_front(Lines.back().size()))
      Lines.push_back(Rest.take_front(Rest.split('\n').first.size() + 1));

    std::vector<Edit> Edits;
    for (const auto &[Where, W] : Places) {
      Expected<Edit> E = getEdit(Where, W, Lines);
      if (!E)
        warning() << "the patch leaves out " << File << ':' << Where.Line
                  << ": " << toString(E.takeError()) << '\n';
      else if (!E->Replaces ||
               Lines[E->Line - 1].trim() != StringRef(E->Text).trim())
        Edits.push_back(*E);
    }
    if (!Edits.empty())
      printDiff(OS, File, Lines, Edits);
  }
}

Error tune::writePatch(const TuningFile &Tuning) {
  if (options::Patch.empty())
    return Error::success();
  return tools::writeFile(options::Patch,
                          [&](raw_ostream &OS) { printPatch(OS, Tuning); });
}
