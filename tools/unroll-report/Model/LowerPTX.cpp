//===- LowerPTX.cpp - The accesses of PTX instructions --------------------===//

#include "ConvergentUnroll/Target/InlineAsm.h"
#include "ConvergentUnroll/Target/PTXAddressSpace.h"
#include "ConvergentUnroll/Target/PTXParser.h"
#include "Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

/// The width that qualifiers such as `.v4.f32` or `.f16x2` give; zero if none.
static unsigned getBytes(ArrayRef<StringRef> Qualifiers) {
  unsigned Elements = 1;
  unsigned Bits = 0;
  for (StringRef Word : Qualifiers) {
    unsigned Number = 0;
    if (Word.consume_front("v") && to_integer(Word, Number))
      Elements = Number;
    else if (Word = Word.ltrim("bfsu"); !Word.consumeInteger(10, Number))
      Bits = Word == "x2" ? 2 * Number : Number;
  }
  return Elements * Bits / 8;
}

/// Adds the accesses of one instruction before \p Call. They are volatile, so
/// that none merges with another. Gives the value that is read, if any.
static Value *addAccesses(CallBase &Call, StringRef Opcode,
                          ArrayRef<Value *> Addresses, unsigned Copied) {
  SmallVector<StringRef> Words;
  SplitString(Opcode, Words, ".:");
  const bool IsCopy = Opcode.starts_with("cp.async.c") && Addresses.size() == 2;
  // Each lane names one row of 16 bytes, but with fewer matrices not all do.
  const bool IsMatrix = is_contained({"ldmatrix", "stmatrix"}, Words[0]) &&
                        is_contained(Words, "x4");
  const unsigned Bytes = IsCopy ? Copied : IsMatrix ? 16 : getBytes(Words);
  if (Addresses.empty() || !isPowerOf2_32(Bytes) || Bytes > 32 ||
      is_contained(Words, "local") || is_contained(Words, "const") ||
      is_contained(Words, "param"))
    return nullptr;

  IRBuilder<> Builder(&Call);
  Type *Data = Builder.getIntNTy(8 * Bytes);
  const auto InSpace = [&](Value *Address, ptx::AddressSpace Space) {
    Type *Pointer = Builder.getPtrTy(Space);
    if (Address->getType()->isIntegerTy())
      return Builder.CreateIntToPtr(Address, Pointer);
    return Space == ptx::Generic
               ? Address
               : Builder.CreateAddrSpaceCast(Address, Pointer);
  };
  const auto Load = [&](Value *From) {
    return Builder.CreateAlignedLoad(Data, From, Align(Bytes), true);
  };
  Value *First =
      InSpace(Addresses[0], is_contained(Words, "shared")   ? ptx::Shared
                            : is_contained(Words, "global") ? ptx::Global
                                                            : ptx::Generic);
  Value *Stored = IsCopy ? Load(InSpace(Addresses[1], ptx::Global))
                         : cast<Value>(Constant::getNullValue(Data));

  if (Words[0] == "ld" || Words[0] == "ldu" ||
      (IsMatrix && Words[0] == "ldmatrix"))
    return Load(First);
  if (Words[0] == "atom" || Words[0] == "red")
    return Builder.CreateAtomicRMW(AtomicRMWInst::Add, First, Stored,
                                   Align(Bytes), AtomicOrdering::Monotonic);
  if (Words[0] == "st" || IsMatrix || IsCopy)
    Builder.CreateAlignedStore(Stored, First, Align(Bytes), true);
  return nullptr;
}

/// The argument that is passed for an operand such as `$1`, or null.
static Value *findArgument(CallBase &Call, StringRef Word) {
  const std::optional<unsigned> Number = parseAsmOperand(Word);
  unsigned Argument = 0;
  for (const auto [Index, Info] :
       enumerate(cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints()))
    if (Info.hasArg()) {
      if (Index == Number)
        return Call.getArgOperand(Argument);
      ++Argument;
    }
  return nullptr;
}

/// The value of a literal or of an immediate operand, or else zero.
static int64_t getNumber(CallBase &Call, ArrayRef<StringRef> Tokens) {
  int64_t Number = 0;
  if (Tokens.empty() || to_integer(join(Tokens, ""), Number))
    return Number;
  const auto *Immediate =
      dyn_cast_or_null<ConstantInt>(findArgument(Call, Tokens.back()));
  return Immediate ? Immediate->getSExtValue() : 0;
}

/// Computes `[$1]` or `[$1+16]`; null for any other operand.
static Value *getAddress(CallBase &Call, ArrayRef<StringRef> Tokens) {
  Value *Base = Tokens.size() >= 3 && Tokens.front() == "["
                    ? findArgument(Call, Tokens[1])
                    : nullptr;
  if (!Base || !Base->getType()->isIntOrPtrTy())
    return nullptr;
  IRBuilder<> Builder(&Call);
  Value *Offset = Builder.getInt64(
      getNumber(Call, Tokens.drop_back().drop_front(Tokens[2] == "+" ? 3 : 2)));
  return Base->getType()->isPointerTy()
             ? Builder.CreatePtrAdd(Base, Offset)
             : Builder.CreateAdd(
                   Builder.CreateZExtOrTrunc(Base, Offset->getType()), Offset);
}

static Value *lowerAsm(CallBase &Call, const InlineAsm &Asm) {
  const std::optional<std::vector<ptx::Statement>> Statements =
      ptx::parse(Asm.getAsmString());
  if (!Statements)
    return nullptr;
  Value *Read = nullptr;
  for (const ptx::Statement &S : *Statements) {
    SmallVector<Value *, 2> Addresses;
    for (const ptx::Operand &Tokens : S.Operands)
      if (Value *Address = getAddress(Call, Tokens))
        Addresses.push_back(Address);
    Read =
        addAccesses(Call, S.Opcode, Addresses,
                    S.Operands.size() > 2 ? getNumber(Call, S.Operands[2]) : 0);
  }
  return Read;
}

static Value *lowerIntrinsic(CallBase &Call, StringRef Name) {
  SmallVector<Value *, 2> Addresses;
  copy_if(Call.args(), std::back_inserter(Addresses),
          [](const Value *V) { return V->getType()->isPointerTy(); });
  // Neither has its width among PTX's qualifiers.
  if (Name.starts_with("atomic."))
    return addAccesses(Call,
                       "atom.b" + utostr(Call.getType()->getScalarSizeInBits()),
                       Addresses, 0);
  unsigned Copied = 0;
  Name.split(".global.").second.consumeInteger(10, Copied);
  return addAccesses(Call, Name, Addresses, Copied);
}

void report::lowerPTXAccesses(CallBase &Call) {
  Value *Read = nullptr;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    Read = lowerAsm(Call, *Asm);
  else if (StringRef Name = Call.getCalledOperand()->getName();
           Name.consume_front("llvm.nvvm."))
    Read = lowerIntrinsic(Call, Name);

  // An index that comes from here is data, and a recurrence may run through it.
  Type *Result = Call.getType();
  if (!Read || !(Result->isIntOrPtrTy() || Result->isFloatingPointTy()))
    return;
  IRBuilder<> Builder(&Call);
  Read = Builder.CreateZExtOrTrunc(
      Read, Builder.getIntNTy(Call.getDataLayout().getTypeSizeInBits(Result)));
  Call.replaceAllUsesWith(Builder.CreateBitOrPointerCast(Read, Result));
  Call.eraseFromParent();
}
