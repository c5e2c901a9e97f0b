//===- Names.cpp - Source names and places of IR --------------------------===//

#include "Names.h"
#include "common/Process/Files.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

Locator::Locator(const Module &M, StringRef Directory, Location Fallback)
    : Fallback(std::move(Fallback)) {
  DebugInfoFinder Finder;
  Finder.processModule(M);
  const auto Add = [&](const DIScope *Scope) {
    const auto [Entry, IsNew] = Paths.try_emplace(Scope->getFilename());
    if (IsNew)
      Entry->second = resolvePath(resolvePath(Directory, Scope->getDirectory()),
                                  Scope->getFilename());
  };
  for_each(Finder.subprograms(), Add);
  for_each(Finder.scopes(), Add);
}

Location Locator::locate(StringRef File, unsigned Line, unsigned Column) const {
  const auto Path = Paths.find(File);
  return {Path == Paths.end() ? File.str() : Path->second, Line, Column};
}

Location Locator::locate(const DILocation *Place) const {
  return Place ? locate(Place->getFilename(), Place->getLine(),
                        Place->getColumn())
               : Fallback;
}

Location Locator::locate(const Function &F) const {
  const DISubprogram *Definition = F.getSubprogram();
  return Definition
             ? locate(Definition->getFilename(), Definition->getLine(), 0)
             : Fallback;
}

bool Locator::isSystemHeader(StringRef Path) const {
  const StringRef Home = sys::path::parent_path(Fallback.File);
  return (Path.starts_with("/usr/") || Path.starts_with("/opt/")) &&
         Path.contains("/include/") &&
         (Home.empty() || !Path.starts_with(Home));
}

static const DILocation *getOwnPlace(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  return I && I->getDebugLoc() && I->getDebugLoc().getLine()
             ? I->getDebugLoc().get()
             : nullptr;
}

/// Merging or moving an instruction loses its line. Its operands may still have
/// it, or else the code that its value goes to, or a store's value comes from.
static const DILocation *getPlace(const Instruction &I) {
  if (const DILocation *Place = getOwnPlace(I))
    return Place;
  for (const Value *Operand : reverse(I.operand_values()))
    if (const DILocation *Place = getOwnPlace(*Operand))
      return Place;

  SmallSetVector<const Value *, 8> Candidates;
  Candidates.insert(&I);
  for (size_t Next = 0; Next != Candidates.size(); ++Next) {
    const auto *Near = dyn_cast<Instruction>(Candidates[Next]);
    if (!Near)
      continue;
    // A phi has the line of whatever came first in its block.
    if (const DILocation *Place = getOwnPlace(*Near);
        Place && !isa<PHINode>(Near))
      return Place;
    if (I.use_empty())
      Candidates.insert(Near->value_op_begin(), Near->value_op_end());
    else
      Candidates.insert(Near->user_begin(), Near->user_end());
  }
  return nullptr;
}

Location Locator::locateInUserCode(const Instruction &I) const {
  for (const DILocation *Place = getPlace(I); Place;
       Place = Place->getInlinedAt())
    if (Location Where = locate(Place);
        !Place->getInlinedAt() || !isSystemHeader(Where.File))
      return Where;
  return {locate(*I.getFunction()).File};
}

Location Locator::locateOutermost(const Instruction &I) const {
  const DILocation *Place = getPlace(I);
  // clang 22 makes an OpenCL kernel call a copy of itself.
  const Location Kernel = locate(*I.getFunction());
  const auto IsInKernel = [&](const DISubprogram *In) {
    return locate(In->getFilename(), In->getLine(), 0) == Kernel;
  };
  while (Place && Place->getInlinedAt() &&
         !IsInKernel(Place->getScope()->getSubprogram()))
    Place = Place->getInlinedAt();
  return Place ? locate(Place) : Location{Kernel.File};
}

std::string report::getFunctionName(StringRef Symbol) {
  // OpenMP's __omp_offloading_DEVICE_FILE_FUNCTION_lLINE.
  if (Symbol.consume_front("__omp_offloading_")) {
    const StringRef Region = Symbol.split('_').second.split('_').second;
    return "target region of " +
           getFunctionName(Region.take_front(Region.rfind("_l")));
  }
  std::string Name = Symbol.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()) || !Demangler.isFunction())
    return Name;
  const std::unique_ptr<char, void (*)(void *)> Demangled(
      Demangler.getFunctionName(nullptr, nullptr), std::free);
  return Demangled.get();
}

StringRef report::getTemplateName(StringRef Name) {
  return Name.split('<').first;
}
