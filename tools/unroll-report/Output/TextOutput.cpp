//===- TextOutput.cpp - The report in the style of clang ------------------===//

#include "Output.h"
#include "SourceLines.h"
#include "Summary.h"
#include "unroll-report/Advice/Advice.h"
#include "unroll-report/Advice/Findings.h"
#include "unroll-report/Model/Blocks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// What the brief report shows of the suggestions, and of a template's costs.
static constexpr unsigned BriefSuggestions = 10;
static constexpr unsigned BriefCosts = 3;

namespace {
class TextPrinter {
public:
  TextPrinter(raw_ostream &OS, bool Verbose) : OS(OS), Verbose(Verbose) {}
  void printSuggestions(const Report &R);
  void print(const Kernel &K);
  void printNote(const Location &Where, StringRef Text);

private:
  raw_ostream &start(const Location &Where);
  void printSource(const Location &Where);
  void printCosts(const Kernel &K);

  raw_ostream &OS;
  bool Verbose;
  SourceLines Sources;
};
} // namespace

raw_ostream &TextPrinter::start(const Location &Where) {
  WithColor Bold(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  OS << makePrintable(Where.File) << ':';
  if (Where.Line)
    OS << Where.Line << ':';
  if (Where.Line && Where.Column)
    OS << Where.Column << ':';
  return OS << ' ';
}

void TextPrinter::printNote(const Location &Where, StringRef Text) {
  WithColor::note(start(Where)) << makePrintable(Text) << '\n';
}

void TextPrinter::printSource(const Location &Where) {
  const ArrayRef<std::string> Lines = Sources.get(Where.File);
  if (!Where.Line || Where.Line > Lines.size())
    return;
  std::string Line = Lines[Where.Line - 1];
  std::replace(Line.begin(), Line.end(), '\t', ' ');
  OS << format_decimal(Where.Line, 5) << " | " << Line << '\n';
  const int Indent = sys::unicode::columnWidthUTF8(
      StringRef(Line).take_front(Where.Column - 1));
  if (!Where.Column || Indent < 0)
    return;
  (OS << "      | ").indent(Indent);
  WithColor(OS, raw_ostream::GREEN, /*Bold=*/true) << "^\n";
}

void TextPrinter::printSuggestions(const Report &R) {
  const std::vector<RankedSuggestion> Ranked = rankSuggestions(R);
  const size_t Shown = Verbose
                           ? Ranked.size()
                           : std::min<size_t>(Ranked.size(), BriefSuggestions);
  for (const auto [Rank, Entry] :
       enumerate(ArrayRef(Ranked).take_front(Shown))) {
    const Suggestion &S = *Entry.What;
    WithColor(start(S.Where), raw_ostream::CYAN, /*Bold=*/true)
        << "suggestion " << Rank + 1 << ": ";
    OS << makePrintable(S.Reason + " [in " + describeKernels(Entry) + "]")
       << '\n';
    printSource(S.Where);
    WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << "  try: ";
    OS << makePrintable(S.Change) << '\n';
  }
  if (Shown < Ranked.size())
    OS << "--verbose shows "
       << pluralize(Ranked.size() - Shown, "more suggestion") << ".\n";
  if (Shown)
    OS << '\n';
}

static std::string describeCost(const Instance &I, const Kernel &K) {
  SmallVector<std::string> Parts;
  for (const Figure &F : getFigures(I))
    Parts.push_back(F.Name.str() + " " +
                    (F.Stock == F.Plugin ? ""
                     : F.Stock.empty()   ? "? -> "
                                         : F.Stock + " -> ") +
                    F.Plugin);
  if (I.BlockThreads && hasSeveralBlocks(K))
    Parts.push_back("for a " + describeBlock(I.Block));
  std::string Text = "stock -> plugin: " + join(Parts, ", ");
  if (I.NvccRegisters)
    Text += "; nvcc: registers " + utostr(*I.NvccRegisters);
  return Text;
}

void TextPrinter::printCosts(const Kernel &K) {
  unsigned Shown = 0;
  unsigned Hidden = 0;
  for (const std::vector<unsigned> &Alike : groupByCost(K)) {
    const Instance &I = K.Instances[Alike.front()];
    if (Verbose || (hasCostProblem(I) && ++Shown <= BriefCosts))
      printNote(K.Where, describeCost(I, K) + describeInstances(K, Alike));
    else if (hasCostProblem(I))
      Hidden += Alike.size();
  }
  if (Hidden)
    printNote(K.Where, "--verbose shows the cost of " +
                           pluralize(Hidden, "more instance"));
  for (const auto [Index, I] : enumerate(K.Instances))
    if (Verbose && I.Measured)
      printNote(K.Where,
                describeTimes(*I.Measured) + describeInstances(K, Index));
}

void TextPrinter::print(const Kernel &K) {
  std::vector<Finding> Findings = getFindings(K);
  if (!Verbose) {
    erase_if(Findings,
             [](const Finding &F) { return F.Level < Severity::Remark; });
    if (Findings.empty() && none_of(K.Instances, hasCostProblem))
      return;
  }
  WithColor(start(K.Where), raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << "kernel '" << makePrintable(K.Name) << "'";
  OS << " (" << describeSetting(K) << ")\n";

  Location Quoted;
  for (const Finding &F : Findings) {
    (F.Level == Severity::Warning ? WithColor::warning(start(F.Where))
                                  : WithColor::remark(start(F.Where)))
        << makePrintable(F.Text) << '\n';
    if (F.Where.Column && !(F.Where == Quoted)) {
      printSource(F.Where);
      Quoted = F.Where;
    }
    for (const Note &N : F.Notes)
      printNote(N.Where, N.Text);
  }
  printCosts(K);
  OS << '\n';
}

void report::printText(raw_ostream &OS, const Report &R, bool Verbose) {
  TextPrinter Printer(OS, Verbose);
  Printer.printSuggestions(R);
  for (const Kernel &K : R.Kernels)
    Printer.print(K);
  for (const Message &M : R.Notes)
    if (Verbose || !M.IsDetail)
      Printer.printNote(M.getPlace(), M.Text);
  if (!Verbose)
    for (const Message &M : summarizeWhatIsFine(R))
      Printer.printNote(M.getPlace(), M.Text);
  OS << summarize(R) << '\n';
}
