//===- HTMLOutput.cpp - The report as one self-contained page -------------===//

#include "ConvergentUnroll/Analysis/Source/Launches.h"
#include "Output.h"
#include "SourceLines.h"
#include "Summary.h"
#include "unroll-report/Advice/Advice.h"
#include "unroll-report/Advice/Findings.h"
#include "unroll-report/Model/Blocks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// The lines shown before and after one that has findings.
static constexpr unsigned ContextLines = 3;
/// The suggestions, and the rows of a table of costs, that show without a
/// click.
static constexpr size_t OpenSuggestions = 10;
static constexpr size_t OpenCosts = 5;

/// Hides the kernels and suggestions that lack one of the words typed.
static constexpr StringLiteral FilterHandler =
    "const words = value.toLowerCase().split(' ');"
    "for (const part of document.querySelectorAll('[data-words]'))"
    " part.hidden = !words.every(word =&gt; "
    "part.dataset.words.toLowerCase().includes(word));"
    "for (const more of document.querySelectorAll('#advice details'))"
    " more.open = value != ''";

static constexpr StringLiteral Style =
#include "PageStyle.inc"
    ;

static std::string escape(StringRef Text) {
  std::string Result;
  raw_string_ostream OS(Result);
  printHTMLEscaped(makePrintable(Text), OS);
  return Result;
}

/// The attribute by which the filter finds what belongs to \p K.
static std::string getWords(const Kernel &K, StringRef More = "") {
  std::string Words = K.Name + " " + K.Input + " " + K.Arch + " " + More.str();
  if (More.empty())
    for (const Suggestion &S : K.Suggestions)
      Words += " " + getName(S.Kind).str() + " " + S.Object;
  return " data-words=\"" + escape(Words) + "\"";
}

static void printInstanceNames(raw_ostream &OS, const Kernel &K,
                               ArrayRef<unsigned> Alike) {
  const auto GetName = [&](unsigned Index) {
    return "<code>" + escape(K.Instances[Index].Name) + "</code>";
  };
  if (Alike.size() == 1) {
    OS << GetName(Alike.front());
    return;
  }
  OS << "<details><summary>" << GetName(Alike.front()) << " and "
     << Alike.size() - 1 << " more</summary>"
     << join(map_range(Alike.drop_front(), GetName), "<br>") << "</details>";
}

static void printCostTable(raw_ostream &OS, const Kernel &K,
                           ArrayRef<std::vector<unsigned>> Groups) {
  const bool HasNvcc =
      any_of(K.Instances, [](const Instance &I) { return I.NvccRegisters; });
  const bool HasBlocks = hasSeveralBlocks(K);
  OS << "<div class=scroll><table><tr><th>stock clang &rarr; plugin"
     << (HasBlocks ? "<th>block" : "")
     << (HasNvcc ? "<th>nvcc's registers" : "");
  for (const Figure &F : getFigures(K.Instances.front()))
    OS << "<th>" << F.Name;
  for (const std::vector<unsigned> &Alike : Groups) {
    const Instance &I = K.Instances[Alike.front()];
    printInstanceNames(OS << "\n<tr><td>", K, Alike);
    if (HasBlocks)
      OS << "<td title=\"" << describeBlock(I.Block) << "\">"
         << countThreads(I.Block.Shape)
         << (I.Block.isGuess() ? " (guess)" : "");
    if (HasNvcc)
      OS << "<td>" << (I.NvccRegisters ? utostr(*I.NvccRegisters) : "?");
    for (const Figure &F : getFigures(I)) {
      OS << (F.IsLoss ? "<td class=bad>" : "<td>");
      if (F.Stock != F.Plugin)
        OS << "<span class=faint>" << (F.Stock.empty() ? "?" : F.Stock)
           << " &rarr;</span> ";
      OS << F.Plugin;
    }
  }
  OS << "</table></div>\n";
}

static void printCosts(raw_ostream &OS, const Kernel &K) {
  const std::vector<std::vector<unsigned>> Groups = groupByCost(K);
  if (Groups.empty())
    return;
  const bool IsFolded = Groups.size() > OpenCosts;
  if (IsFolded)
    OS << "<details class=more><summary>" << describeCostRange(K)
       << "</summary>";
  printCostTable(OS, K, Groups);
  if (IsFolded)
    OS << "</details>\n";
  for (const auto [Index, I] : enumerate(K.Instances))
    if (I.Measured)
      OS << "<p>"
         << escape(describeTimes(*I.Measured) + describeInstances(K, Index))
         << "</p>\n";
}

static void printFinding(raw_ostream &OS, const Finding &F, const Kernel &K) {
  const bool IsWarning = F.Level == Severity::Warning;
  const bool HasPicture = F.Access && F.Access->Cost;
  OS << "<div class=\"finding "
     << (IsWarning                     ? "warning"
         : F.Level == Severity::Detail ? "detail"
                                       : "remark")
     << "\">";
  if (HasPicture)
    OS << (IsWarning ? "<details open><summary>" : "<details><summary>");
  OS << (IsWarning ? "<b>warning:</b> " : "") << escape(F.Text);
  if (HasPicture) {
    OS << "</summary>";
    drawLanes(OS, *F.Access, *K.Model);
    OS << "</details>";
  }
  for (const Note &N : F.Notes) {
    OS << "<div class=note>";
    if (N.Where.File != F.Where.File)
      OS << escape(sys::path::filename(N.Where.File)) << ", ";
    if (N.Where.Line && !(N.Where == F.Where))
      OS << "line " << N.Where.Line << ": ";
    OS << escape(N.Text) << "</div>";
  }
  OS << "</div>\n";
}

/// \p Findings are those of one file, in its order.
static void printListing(raw_ostream &OS, ArrayRef<Finding> Findings,
                         const Kernel &K, SourceLines &Sources) {
  const StringRef File = Findings.front().Where.File;
  const ArrayRef<std::string> Lines = Sources.get(File);
  OS << "<div class=listing><div class=file>" << escape(File) << "</div>\n";

  unsigned Printed = 0;
  const auto PrintLines = [&](unsigned First, unsigned Last) {
    if (Printed && First > Printed + 2)
      OS << "<div class=gap>&#8942;</div>\n";
    else if (Printed)
      First = Printed + 1;
    for (unsigned Line = First; Line <= Last; Printed = Line++)
      OS << "<div class=line><span>" << Line << "</span><code>"
         << (Line <= Lines.size() ? escape(Lines[Line - 1]) : "")
         << "</code></div>\n";
  };
  for (const auto [Index, F] : enumerate(Findings)) {
    const unsigned Line = F.Where.Line;
    unsigned First = std::max(Line, ContextLines + 1) - ContextLines;
    if (!Printed && File == K.Where.File && K.Where.Line &&
        K.Where.Line < First)
      PrintLines(K.Where.Line, K.Where.Line);
    PrintLines(Lines.empty() ? std::max(Line, 1U) : First, Line);
    printFinding(OS, F, K);
    unsigned Last = std::min<size_t>(Line + ContextLines, Lines.size());
    if (Index + 1 < Findings.size())
      Last = std::min(Last, Findings[Index + 1].Where.Line);
    if (Line)
      PrintLines(Line + 1, Last);
  }
  OS << "</div>\n";
}

static void printListings(raw_ostream &OS, ArrayRef<Finding> Findings,
                          const Kernel &K, SourceLines &Sources) {
  while (!Findings.empty()) {
    const ArrayRef<Finding> InFile = Findings.take_while([&](const Finding &F) {
      return F.Where.File == Findings[0].Where.File;
    });
    printListing(OS, InFile, K, Sources);
    Findings = Findings.drop_front(InFile.size());
  }
}

static void printKernel(raw_ostream &OS, const Kernel &K, size_t Number,
                        SourceLines &Sources) {
  OS << "<section id=k" << Number << getWords(K) << "><h2><code>"
     << escape(K.Name) << "</code></h2><p class=faint>" << escape(K.Input)
     << ": " << escape(describeSetting(K)) << "</p>\n";
  printCosts(OS, K);
  std::vector<Finding> Problems;
  std::vector<Finding> Fine;
  for (Finding &F : getFindings(K))
    (F.Level >= Severity::Remark ? Problems : Fine).push_back(std::move(F));
  printListings(OS, Problems, K, Sources);
  if (!Fine.empty()) {
    OS << "<details class=more><summary>"
       << pluralize(Fine.size(), "other finding") << "</summary>\n";
    printListings(OS, Fine, K, Sources);
    OS << "</details>";
  }
  OS << "</section>\n";
}

static void printSuggestion(raw_ostream &OS, const RankedSuggestion &Entry,
                            size_t Rank, const Report &R,
                            SourceLines &Sources) {
  const Suggestion &S = *Entry.What;
  OS << "<div class=suggestion"
     << getWords(*Entry.In, getName(S.Kind).str() + " " + S.Object) << "><b>"
     << Rank << "</b><div><span class=kind>" << getName(S.Kind) << "</span> "
     << escape(sys::path::filename(S.Where.File)) << ':' << S.Where.Line
     << " in <a href=#k" << Entry.In - R.Kernels.data() << "><code>"
     << escape(describeKernels(Entry)) << "</code></a>";
  if (const ArrayRef<std::string> Lines = Sources.get(S.Where.File);
      S.Where.Line && S.Where.Line <= Lines.size())
    OS << "<pre>" << escape(StringRef(Lines[S.Where.Line - 1]).trim())
       << "</pre>";
  OS << "<div>" << escape(S.Reason) << "</div><div><b>Try:</b> "
     << escape(S.Change) << "</div></div></div>\n";
}

static void printSuggestions(raw_ostream &OS, const Report &R,
                             SourceLines &Sources) {
  const std::vector<RankedSuggestion> Ranked = rankSuggestions(R);
  OS << "<section id=advice><h2>What to try</h2>\n";
  if (Ranked.empty())
    OS << "<p>Nothing to suggest.</p>";
  for (const auto [Index, Entry] : enumerate(Ranked)) {
    if (Index == OpenSuggestions)
      OS << "<details class=more><summary>"
         << pluralize(Ranked.size() - Index, "more suggestion") << "</summary>";
    printSuggestion(OS, Entry, Index + 1, R, Sources);
  }
  OS << (Ranked.size() > OpenSuggestions ? "</details>" : "") << "</section>\n";
}

static void printIndex(raw_ostream &OS, const Report &R) {
  OS << "<nav><input type=search aria-label=Filter "
        "placeholder=\"Filter: kernel, file, kind\" oninput=\""
     << FilterHandler << "\">\n";
  for (const auto [Number, K] : enumerate(R.Kernels)) {
    OS << "<a href=#k" << Number << getWords(K) << "><code>" << escape(K.Name)
       << "</code>";
    if (const size_t Warnings = count_if(getFindings(K), [](const Finding &F) {
          return F.Level == Severity::Warning;
        }))
      OS << " <b title=warnings>" << Warnings << "</b>";
    OS << "<small>" << escape(sys::path::filename(K.Input)) << ", "
       << escape(K.Arch) << "</small></a>\n";
  }
  OS << "</nav>\n";
}

static void printNotes(raw_ostream &OS, const Report &R) {
  std::vector<Message> Notes = summarizeWhatIsFine(R);
  append_range(Notes, R.Notes);
  OS << "<section><h2>Notes</h2>\n";
  for (const Message &M : Notes)
    OS << "<div class=\"finding detail\">" << escape(M.getPlace().File)
       << (M.Where.Line ? ":" + std::to_string(M.Where.Line) : "") << ": "
       << escape(M.Text) << "</div>\n";
  OS << "</section>\n";
}

void report::printHTML(raw_ostream &OS, const Report &R) {
  OS << "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>"
        "<meta name=viewport content=\"width=device-width,initial-scale=1\">"
        "<title>Unroll report</title><style>"
     << Style << "</style>\n<header><h1>Unroll report</h1><p>" << summarize(R)
     << "</p></header>\n";
  printIndex(OS, R);
  OS << "<main>";
  for (const Message &M : R.Errors) {
    OS << "<div class=\"finding warning\"><b>error:</b> " << escape(M.File)
       << "<pre>";
    for (const StringRef Line : split(StringRef(M.Text).rtrim(), '\n'))
      OS << escape(Line) << '\n';
    OS << "</pre></div>\n";
  }
  SourceLines Sources;
  printSuggestions(OS, R, Sources);
  for (const auto [Number, K] : enumerate(R.Kernels))
    printKernel(OS, K, Number, Sources);
  printNotes(OS, R);
  OS << "</main></html>\n";
}
