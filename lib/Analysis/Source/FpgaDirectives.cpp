//===- FpgaDirectives.cpp - What an FPGA kernel's source asks for ---------===//

#include "ConvergentUnroll/Analysis/Source/FpgaDirectives.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr StringLiteral ListName = "convergent_unroll.fpga";

void convergent_unroll::writeFpgaDirectives(
    Module &M, ArrayRef<FpgaDirective> Directives) {
  LLVMContext &Context = M.getContext();
  auto Text = [&](StringRef S) { return MDString::get(Context, S); };
  auto Number = [&](unsigned N) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), N));
  };
  for (const FpgaDirective &D : Directives)
    M.getOrInsertNamedMetadata(ListName)->addOperand(
        MDNode::get(Context, {Text(D.Name), Text(D.Arguments), Text(D.Subject),
                              Text(D.File), Number(D.Line), Number(D.Column)}));
}

static std::string getText(const MDOperand &Operand) {
  const auto *Text = dyn_cast_or_null<MDString>(Operand);
  return Text ? Text->getString().str() : "";
}

static unsigned getNumber(const MDOperand &Operand) {
  const auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
  return Number ? Number->getLimitedValue(INT_MAX) : 0;
}

std::vector<FpgaDirective>
convergent_unroll::readFpgaDirectives(const Module &M) {
  std::vector<FpgaDirective> Directives;
  if (const NamedMDNode *List = M.getNamedMetadata(ListName))
    for (const MDNode *Entry : List->operands())
      if (ArrayRef<MDOperand> Fields = Entry->operands(); Fields.size() == 6)
        Directives.push_back({getText(Fields[0]), getText(Fields[1]),
                              getText(Fields[2]), getText(Fields[3]),
                              getNumber(Fields[4]), getNumber(Fields[5])});
  return Directives;
}

MemoryAttributes convergent_unroll::getMemoryAttributes(const Value *Array) {
  auto Read = [&](StringRef Attribute) -> std::optional<unsigned> {
    const std::string Name = (MemoryAttributePrefix + Attribute).str();
    const MDNode *Node = nullptr;
    if (const auto *Global = dyn_cast_or_null<GlobalVariable>(Array))
      Node = Global->getMetadata(Name);
    else if (const auto *Slot = dyn_cast_or_null<AllocaInst>(Array))
      Node = Slot->getMetadata(Name);
    if (!Node || Node->getNumOperands() != 1 || !getNumber(Node->getOperand(0)))
      return std::nullopt;
    return getNumber(Node->getOperand(0));
  };
  MemoryAttributes Asked;
  Asked.InRegisters = Read("register").has_value();
  Asked.IsDoublePumped = Read("doublepump").has_value();
  Asked.ReadPorts = Read("numreadports");
  Asked.WritePorts = Read("numwriteports");
  Asked.MaxReplicates = Read("max_replicates");
  Asked.InMemory = Asked.IsDoublePumped || Asked.ReadPorts ||
                   Asked.WritePorts || Asked.MaxReplicates || Read("memory") ||
                   Read("singlepump") || Read("numbanks") || Read("bankwidth");
  return Asked;
}
