//===- IRInput.cpp - Prepares LLVM IR as an input -------------------------===//
//
// Loops and accesses are known by their locations. IR that has none gets the
// lines of its own text.
//
//===----------------------------------------------------------------------===//

#include "Compile.h"
#include "ConvergentUnroll/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static bool hasOpcode(StringRef Line, StringRef Opcode) {
  Line = Line.ltrim();
  if (Line.starts_with("%"))
    Line = Line.split('=').second.ltrim();
  if (Line.split(' ').first.ends_with("tail"))
    Line = Line.split(' ').second;
  return Line.take_while([](char C) { return isAlpha(C) || C == '_'; }) ==
         Opcode;
}

/// \p Lines[\p Index] is the function's "define" line.
static void locateInstructions(Function &F, ArrayRef<StringRef> Lines,
                               unsigned Index) {
  for (Instruction &I : instructions(F)) {
    for (unsigned Next = Index + 1;
         Next < Lines.size() && Lines[Next].trim() != "}"; ++Next)
      if (hasOpcode(Lines[Next], I.getOpcodeName())) {
        Index = Next;
        break;
      }
    I.setDebugLoc(
        DILocation::get(F.getContext(), Index + 1, 0, F.getSubprogram()));
  }
}

static void locateLoops(Function &F) {
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    SmallVector<Metadata *> Operands = {
        nullptr, L->getHeader()->front().getDebugLoc().get()};
    if (const MDNode *ID = L->getLoopID())
      append_range(Operands, drop_begin(ID->operands()));
    MDNode *ID = MDNode::getDistinct(F.getContext(), Operands);
    ID->replaceOperandWith(0, ID);
    L->setLoopID(ID);
  }
}

static void addLocations(Module &M, StringRef Path, StringRef Text) {
  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n');
  StringMap<unsigned> Definitions;
  for (const auto [Index, Line] : enumerate(Lines))
    if (Line.ltrim().starts_with("define "))
      Definitions[Line.split('@').second.split('(').first.trim("\" ")] = Index;

  DIBuilder Builder(M);
  DIFile *File = Builder.createFile(Path, "");
  Builder.createCompileUnit(dwarf::DW_LANG_C, File, "", true, "", 0, "",
                            DICompileUnit::NoDebug);
  DISubroutineType *Type =
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({}));
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    const unsigned Index = Definitions.lookup(F.getName());
    F.setSubprogram(Builder.createFunction(File, F.getName(), "", File,
                                           Index + 1, Type, Index + 1, {},
                                           DISubprogram::SPFlagDefinition));
    locateInstructions(F, Lines, Index);
    locateLoops(F);
  }
  Builder.finalize();
  if (!M.getModuleFlag("Debug Info Version"))
    M.addModuleFlag(Module::Warning, "Debug Info Version",
                    DEBUG_METADATA_VERSION);
}

/// Triton prints its module before it gives it a target. The intrinsics and the
/// kernels' calling convention still tell which it is.
static StringRef inferTriple(const Module &M) {
  for (const Function &F : M) {
    if (F.getName().starts_with("llvm.nvvm.") ||
        F.getCallingConv() == CallingConv::PTX_Kernel)
      return "nvptx64-nvidia-cuda";
    if (F.getName().starts_with("llvm.amdgcn.") ||
        F.getCallingConv() == CallingConv::AMDGPU_KERNEL)
      return "amdgcn-amd-amdhsa";
  }
  return M.getNamedMetadata("nvvm.annotations") ? "nvptx64-nvidia-cuda" : "";
}

static void takeTarget(Job &J, const Module &M) {
  J.Triple = Triple(M.getTargetTriple()).str();
  const Triple Machine(J.Triple);
  J.Flags.emplace_back("-nogpulib");
  const auto Compiled = find_if(M, [](const Function &F) {
    return !F.isDeclaration() && F.hasFnAttribute("target-cpu");
  });
  if (Compiled != M.end()) {
    J.Arch = Compiled->getFnAttribute("target-cpu").getValueAsString();
    for (const StringRef Feature :
         split(Compiled->getFnAttribute("target-features").getValueAsString(),
               ','))
      if (Feature.starts_with("+ptx"))
        J.Flags.push_back(("--cuda-feature=" + Feature).str());
  }
  if (J.Arch.empty() && !Machine.isSPIR() && !Machine.isSPIRV())
    J.Arch = Machine.isNVPTX() ? DefaultNVIDIAArch : DefaultAMDArch;
  if (Machine.isNVPTX() && none_of(J.Flags, [](StringRef Flag) {
        return Flag.starts_with("--cuda-feature");
      }))
    J.Flags.push_back(getRecentPTXFlag(J));
}

Error report::prepareIR(Job &J, Compilation &Result) {
  auto Buffer = readFile(J.File);
  if (!Buffer)
    return Buffer.takeError();
  std::string Text = getText(**Buffer).str();

  LLVMContext Context;
  SMDiagnostic Diagnostic;
  std::string Problem;
  raw_string_ostream OS(Problem);
  const std::unique_ptr<Module> M =
      parseIR(MemoryBufferRef(Text, J.File), Diagnostic, Context);
  if (!M) {
    Diagnostic.print(nullptr, OS, /*ShowColors=*/false);
    return createStringError(Problem);
  }
  bool HasBrokenLocations = false;
  if (verifyModule(*M, &OS, &HasBrokenLocations))
    return createStringError("invalid IR: " +
                             StringRef(Problem).split('\n').first);
  if (Triple(M->getTargetTriple()).str().empty()) {
    const StringRef Name = J.Triple.empty() ? inferTriple(*M) : J.Triple;
    if (Name.empty())
      return createStringError("the IR names no target; give one with -- "
                               "--target=TRIPLE");
    M->setTargetTriple(std::decay_t<decltype(M->getTargetTriple())>(Name));
  }
  if (!Target::isDevice(*M))
    return createStringError("host code only: its target is '" +
                             Triple(M->getTargetTriple()).str() + "'");
  takeTarget(J, *M);

  if (HasBrokenLocations ||
      getDebugMetadataVersionFromModule(*M) != DEBUG_METADATA_VERSION ||
      none_of(*M, [](const Function &F) { return F.getSubprogram(); })) {
    if (identify_magic(Text) == file_magic::bitcode) {
      Text.clear();
      raw_string_ostream(Text) << *M;
      Result.Notes.emplace_back("lines are those that llvm-dis prints");
    }
    StripDebugInfo(*M);
    addLocations(*M, J.File, Text);
    J.Directory.clear();
  }

  J.File = Result.Files.create("bc");
  return writeToOutput(J.File, [&](raw_ostream &Out) {
    WriteBitcodeToFile(*M, Out);
    return Error::success();
  });
}
