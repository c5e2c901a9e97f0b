//===- Fingerprint.cpp - Whether a kernel has changed ---------------------===//
//
// LLVM's StructuralHash will not do: it leaves out callees' bodies, variables
// and pragmas, and its values change between releases. Flags that only permit
// an optimisation, such as those for aliasing, are left out here, so that one
// entry serves both a build with clang and one through unroll-nvcc.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Tuning/Fingerprint.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace convergent_unroll;

SetVector<const Constant *>
convergent_unroll::getReachable(const Function &Kernel) {
  SetVector<const Constant *> Found;
  const auto AddOperands = [&](const User &U) {
    for (const Value *Operand : U.operand_values())
      if (const auto *C = dyn_cast_or_null<Constant>(Operand))
        Found.insert(C);
  };
  Found.insert(&Kernel);
  for (size_t I = 0; I < Found.size(); ++I) {
    AddOperands(*Found[I]);
    if (const auto *F = dyn_cast<Function>(Found[I]))
      for_each(instructions(*F), AddOperands);
  }
  return Found;
}

namespace {
/// Writes code as text in which values and types go by their structure, and by
/// the order in which they are met.
class Describer {
public:
  explicit Describer(raw_ostream &OS) : OS(OS) {}
  void describeAll(const Function &Kernel);

private:
  void describe(const Type &T);
  void describe(const Value &V);
  void describe(const Instruction &I);
  void describePragmas(const MDNode &Properties);
  void describeDefinition(const Function &F);
  void describeDefinition(const GlobalVariable &V);

  raw_ostream &OS;
  DenseMap<const Value *, unsigned> Numbers;
  SetVector<const GlobalValue *> Globals;
};
} // namespace

void Describer::describe(const Type &T) {
  const auto *Struct = dyn_cast<StructType>(&T);
  if (!Struct && !T.isArrayTy() && !T.isFunctionTy()) {
    OS << T;
    return;
  }
  OS << (Struct && Struct->isPacked() ? '<' : '{');
  if (T.isArrayTy())
    OS << T.getArrayNumElements();
  for (const Type *Part : T.subtypes())
    describe(*Part);
  OS << '}';
}

void Describer::describe(const Value &V) {
  OS << ' ';
  if (const auto *Global = dyn_cast<GlobalValue>(&V))
    Globals.insert(Global);
  if (isa<GlobalValue, Instruction, Argument, BasicBlock>(V)) {
    OS << '%' << Numbers.try_emplace(&V, Numbers.size()).first->second;
    return;
  }
  describe(*V.getType());
  OS << ':' << V.getValueID() << ':';
  if (const auto *Asm = dyn_cast<InlineAsm>(&V))
    OS << Asm->getAsmString() << Asm->getConstraintString()
       << Asm->hasSideEffects();
  else if (const auto *Integer = dyn_cast<ConstantInt>(&V))
    OS << Integer->getValue();
  else if (const auto *Float = dyn_cast<ConstantFP>(&V))
    OS << Float->getValueAPF().bitcastToAPInt();
  else if (const auto *Data = dyn_cast<ConstantDataSequential>(&V))
    OS << Data->getRawDataValues();
  else if (const auto *Expression = dyn_cast<ConstantExpr>(&V))
    OS << Expression->getOpcodeName();
  if (const auto *Address = dyn_cast<GEPOperator>(&V))
    describe(*Address->getSourceElementType());
  if (const auto *Whole = dyn_cast<Constant>(&V))
    for (const Value *Part : Whole->operand_values())
      describe(*Part);
}

/// Whether \p U is the file, the line or the function that a call came from.
static bool isSourcePlace(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Call->isArgOperand(&U) || !isa<Constant>(U))
    return false;
  if (is_contained({Intrinsic::annotation, Intrinsic::ptr_annotation,
                    Intrinsic::var_annotation},
                   Callee->getIntrinsicID()))
    return U.getOperandNo() == 2 || U.getOperandNo() == 3;
  return Callee->getName().contains("__assert_fail") ||
         Callee->getName() == "__assertfail";
}

void Describer::describePragmas(const MDNode &Properties) {
  for (const Metadata *Part : Properties.operands()) {
    if (const auto *Name = dyn_cast_or_null<MDString>(Part)) {
      if (!Name->getString().starts_with("llvm.loop.") ||
          Name->getString() == "llvm.loop.mustprogress")
        return;
      OS << Name->getString();
    } else if (const auto *Number =
                   dyn_cast_or_null<ConstantAsMetadata>(Part)) {
      describe(*Number->getValue());
    } else if (const auto *Inner = dyn_cast_or_null<MDTuple>(Part);
               Inner && Inner != &Properties) {
      describePragmas(*Inner);
    }
  }
}

void Describer::describe(const Instruction &I) {
  describe(static_cast<const Value &>(I));
  OS << '=' << I.getOpcodeName();
  describe(*I.getType());
  if (I.isVolatile())
    OS << " volatile";
  if (I.isAtomic())
    OS << " atomic";
  if (const auto *Test = dyn_cast<CmpInst>(&I))
    OS << Test->getPredicate();
  else if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
    describe(*Address->getSourceElementType());
  else if (const auto *Slot = dyn_cast<AllocaInst>(&I))
    describe(*Slot->getAllocatedType());
  else if (isa<LoadInst, StoreInst>(I))
    OS << getLoadStoreAlignment(const_cast<Instruction *>(&I)).value();
  else if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    OS << AtomicRMWInst::getOperationName(Update->getOperation());
  else if (const auto *Extract = dyn_cast<ExtractValueInst>(&I))
    interleaveComma(Extract->indices(), OS);
  else if (const auto *Insert = dyn_cast<InsertValueInst>(&I))
    interleaveComma(Insert->indices(), OS);
  else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
    interleaveComma(Shuffle->getShuffleMask(), OS);
  else if (const auto *Phi = dyn_cast<PHINode>(&I))
    for (const BasicBlock *From : Phi->blocks())
      describe(*From);

  for (const Use &Operand : I.operands())
    if (!isSourcePlace(Operand))
      describe(*Operand);
  if (const MDNode *LoopID = I.getMetadata(LLVMContext::MD_loop))
    describePragmas(*LoopID);
  OS << '\n';
}

void Describer::describeDefinition(const Function &F) {
  OS << F.getName();
  // LLVM has rewritten libdevice for the architecture before a plugin sees it.
  if (F.isDeclaration() || F.getName().starts_with("__nv_"))
    return;
  for (const StringRef Name : {"target-cpu", "nvvm.maxntid", "nvvm.minctasm"})
    OS << ' ' << F.getFnAttribute(Name).getValueAsString().rtrim("af");
  OS << F.hasFnAttribute(Attribute::NoInline)
     << F.hasFnAttribute(Attribute::AlwaysInline);
  for (const Argument &Parameter : F.args()) {
    describe(Parameter);
    describe(Parameter.hasByValAttr() ? *Parameter.getParamByValType()
                                      : *Parameter.getType());
    OS << Parameter.hasNoAliasAttr();
  }
  for (const BasicBlock &BB : F) {
    describe(BB);
    for (const Instruction &I : BB)
      if (!I.isDebugOrPseudoInst() && !I.isLifetimeStartOrEnd())
        describe(I);
  }
}

void Describer::describeDefinition(const GlobalVariable &V) {
  // Strings are numbered through the whole file.
  if (!V.hasPrivateLinkage())
    OS << V.getName();
  OS << ' ' << V.getAddressSpace();
  describe(*V.getValueType());
  if (V.hasInitializer())
    describe(*V.getInitializer());
}

void Describer::describeAll(const Function &Kernel) {
  describe(Kernel);
  for (size_t I = 0; I < Globals.size(); ++I) {
    if (const auto *F = dyn_cast<Function>(Globals[I]))
      describeDefinition(*F);
    else if (const auto *V = dyn_cast<GlobalVariable>(Globals[I]))
      describeDefinition(*V);
    else
      describe(*Globals[I]->getOperand(0));
    OS << '\n';
  }
}

std::string convergent_unroll::getFingerprint(const Function &Kernel) {
  std::string Text;
  raw_string_ostream OS(Text);
  Describer(OS).describeAll(Kernel);
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, /*Width=*/16);
}
