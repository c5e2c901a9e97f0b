//===- FpgaSource.cpp - Reports what an FPGA kernel asks for --------------===//

#include "FpgaSource.h"
#include "ConvergentUnroll/Target/Fpga.h"
#include "common/Process/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static Location getPlace(const FpgaDirective &D) {
  return {D.File, D.Line, D.Column};
}

static std::optional<unsigned> getNumber(const FpgaDirective &D) {
  unsigned Number = 0;
  if (!to_integer(StringRef(D.Arguments).trim("()").rtrim("uUlL"), Number))
    return std::nullopt;
  return Number;
}

FpgaSource::FpgaSource(const Module &M, StringRef Directory) {
  if (mayTargetFpga(M))
    Directives = readFpgaDirectives(M);
  for (FpgaDirective &D : Directives)
    D.File = resolvePath(Directory, D.File);
}

void FpgaSource::annotate(Kernel &K) const {
  for (const FpgaDirective &D : Directives) {
    for (LoopRow &Loop : K.Loops) {
      if (D.Name == "ii" && Loop.Where == getPlace(D))
        Loop.RequestedInterval = getNumber(D);
      if (D.Name == "disable_loop_pipelining" && Loop.Where == getPlace(D))
        Loop.Interval.reset();
    }
    for (ChannelRow &Operation : K.Channels)
      if (D.Name == "depth" && D.Subject == Operation.Channel)
        Operation.Depth = getNumber(D);
    K.IsAutorun |= D.Name == "autorun" && D.Subject == K.Name;
  }
}

static bool isChecked(const FpgaDirective &Interval, ArrayRef<Kernel> Kernels) {
  return any_of(Kernels, [&](const Kernel &K) {
    return any_of(K.Loops, [&](const LoopRow &Loop) {
      return Loop.Where == getPlace(Interval) && Loop.Interval &&
             Loop.RequestedInterval;
    });
  });
}

static bool isModelled(const FpgaDirective &D, ArrayRef<Kernel> Kernels) {
  if (D.Name == "ii")
    return isChecked(D, Kernels);
  if (D.Name == "num_simd_work_items" || D.Name == "num_compute_units")
    return getNumber(D) == 1U;
  if (D.Name == "max_global_work_dim")
    return getNumber(D) == 0U;
  return is_contained({"autorun", "bankwidth", "cl_altera_channels",
                       "cl_intel_channels", "doublepump", "max_replicates",
                       "memory", "numbanks", "numreadports", "numwriteports",
                       "register", "singlepump"},
                      StringRef(D.Name));
}

static StringRef getConsequence(const FpgaDirective &D) {
  return StringSwitch<StringRef>(D.Name)
      .Case("ii", getNumber(D) ? ": its loop has no estimate to check"
                               : ": only a plain number is checked")
      .Case("depth", ": channels are taken never to stall")
      .Case("num_simd_work_items",
            ": the figures are for one work-item a cycle")
      .Case("num_compute_units", ": the figures are for one compute unit")
      .Case("__fpga_reg", ": its register adds no cycle to a recurrence")
      .Case("disable_loop_pipelining", ": its loop gets no estimate")
      .Case("cl_intel_arbitrary_precision_integers",
            ": an operation takes as long as on an int")
      .Case("bank_bits", ": consecutive words lie in consecutive banks")
      .Default("");
}

/// Makes the first of the notes that say the same stand for the others.
static std::vector<Note> foldRepeats(ArrayRef<Note> All) {
  StringMap<unsigned> Counts;
  for (const Note &N : All)
    ++Counts[N.Text];
  std::vector<Note> Folded;
  for (const Note &N : All)
    if (const unsigned Count = std::exchange(Counts[N.Text], 0))
      Folded.push_back(
          {N.Where,
           N.Text +
               (Count > 1 ? formatv(" (and {0} more)", Count - 1).str() : "")});
  return Folded;
}

std::vector<Note> FpgaSource::findUnmodelled(ArrayRef<Kernel> Kernels) const {
  std::vector<Note> Notes;
  for (const FpgaDirective &D : Directives)
    if (!isModelled(D, Kernels))
      Notes.push_back(
          {getPlace(D), formatv("'{0}' is accepted but not modelled{1}", D.Name,
                                getConsequence(D))});
  return foldRepeats(Notes);
}

std::vector<Note> report::findIgnoredDirectives(StringRef Log,
                                                StringRef Directory) {
  static const Regex Warning(
      "^(.*):([0-9]+):([0-9]+): warning: ([^[]*ignored[^[]*)");
  std::vector<Note> Notes;
  for (const StringRef Line : split(Log, '\n')) {
    SmallVector<StringRef> Parts;
    if (!Warning.match(Line, &Parts))
      continue;
    Location Where = {resolvePath(Directory, Parts[1])};
    to_integer(Parts[2], Where.Line);
    to_integer(Parts[3], Where.Column);
    Notes.push_back({Where, Parts[4].rtrim().str()});
  }
  return foldRepeats(Notes);
}
