//===- LoopKey.cpp - A lasting name for each loop -------------------------===//

#include "ConvergentUnroll/Plan/LoopKey.h"
#include "ConvergentUnroll/Analysis/SourceNames.h"
#include "ConvergentUnroll/Plan/LoopMetadata.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace convergent_unroll;

/// Writes what \p I does. Constants in calls, stores and switches are left out:
/// they include line numbers and clang's numbering of the function's scopes.
/// Mangled names are left out too, since they number the function's lambdas.
static void describe(const Instruction &I,
                     DenseMap<const Value *, unsigned> &Numbers,
                     raw_ostream &OS) {
  OS << I.getOpcodeName() << I.getType()->getScalarSizeInBits();
  if (const auto *Test = dyn_cast<CmpInst>(&I))
    OS << Test->getPredicate();
  bool ConstantsCount = isa<BinaryOperator, CmpInst, GetElementPtrInst>(I);
  for (const Value *Operand : I.operands()) {
    OS << ' ';
    if (isa<Instruction, Argument, BasicBlock>(Operand))
      OS << '%' << Numbers.try_emplace(Operand, Numbers.size()).first->second;
    else if (const auto *Callee = dyn_cast<Function>(Operand))
      OS << getSourceName(*Callee);
    else if (const auto *Asm = dyn_cast<InlineAsm>(Operand))
      OS << Asm->getAsmString();
    else if (ConstantsCount && isa<ConstantInt>(Operand))
      OS << cast<ConstantInt>(Operand)->getValue();
  }
  OS << '\n';
}

static uint32_t hashLoop(const Loop &L) {
  std::string Text;
  raw_string_ostream OS(Text);
  DenseMap<const Value *, unsigned> Numbers;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (!isa<IntrinsicInst>(I) ||
          !cast<IntrinsicInst>(I).isAssumeLikeIntrinsic())
        describe(I, Numbers, OS);
  return xxh3_64bits(Text);
}

SmallVector<std::pair<Loop *, std::string>>
convergent_unroll::computeLoopKeys(const Function &F, const LoopInfo &LI) {
  SmallVector<std::pair<Loop *, std::string>> Keys;
  StringMap<unsigned> Seen;
  for (const BasicBlock &BB : F) {
    if (!LI.isLoopHeader(&BB))
      continue;
    Loop *L = LI.getLoopFor(&BB);
    std::string Key = F.getName().str() + "@";
    raw_string_ostream(Key)
        << format_hex_no_prefix(hashLoop(*L), KeyHashDigits);
    if (unsigned Number = ++Seen[Key]; Number > 1)
      Key += "." + utostr(Number);
    Keys.push_back({L, std::move(Key)});
  }
  return Keys;
}

void convergent_unroll::setLoopKey(Loop &L, MDNode *LoopID, StringRef Key) {
  LLVMContext &Context = L.getHeader()->getContext();
  MDNode *Property = MDNode::get(Context, {MDString::get(Context, marker::Key),
                                           MDString::get(Context, Key)});
  L.setLoopID(makePostTransformationMetadata(Context, LoopID, {}, Property));
}

StringRef convergent_unroll::getLoopKey(const MDNode *LoopID) {
  const MDNode *Property = findLoopProperty(LoopID, marker::Key);
  const auto *Key = Property && Property->getNumOperands() == 2
                        ? dyn_cast_or_null<MDString>(Property->getOperand(1))
                        : nullptr;
  return Key ? Key->getString() : "";
}
