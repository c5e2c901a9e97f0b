//===- Launch.cpp - A kernel's shape and arguments ------------------------===//

#include "Launch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace convergent_unroll::check {

bool fromJSON(const json::Value &Value, Launch &Result, json::Path Path) {
  json::ObjectMapper Mapper(Value, Path);
  return Mapper && Mapper.map("kernel", Result.Kernel) &&
         Mapper.map("block", Result.Block) && Mapper.map("grid", Result.Grid) &&
         Mapper.map("args", Result.Arguments) &&
         Mapper.mapOptional("lockstep", Result.InLockstep);
}

Expected<Shape> parseShape(StringRef Text, unsigned MaxVolume) {
  Shape Result{1, 1, 1};
  unsigned Dimension = 0;
  for (const StringRef Part : split(Text, ',')) {
    unsigned Size = 0;
    if (Dimension == Result.size() || !to_integer(Part, Size, 10) || !Size ||
        Size > MaxVolume / getVolume(Result))
      return cannotRun("'" + Text + "' is not X[,Y[,Z]] with a product of 1 " +
                       "to " + Twine(MaxVolume));
    Result[Dimension++] = Size;
  }
  return Result;
}

static Expected<Scalar> parseNumber(StringRef Text, Type *T) {
  if (double Real = 0; T->isFloatingPointTy() && to_float(Text, Real))
    return Scalar{cast<ConstantFP>(ConstantFP::get(T, Real))
                      ->getValueAPF()
                      .bitcastToAPInt()};
  StringRef Digits = Text;
  const bool Negative = Digits.consume_front("-");
  APInt Bits;
  if (!T->isIntegerTy() || Digits.getAsInteger(0, Bits) ||
      !Bits.isIntN(T->getIntegerBitWidth()))
    return cannotRun("'" + Text + "' is not a number of the right type");
  Bits = Bits.zextOrTrunc(T->getIntegerBitWidth());
  return Scalar{Negative ? -Bits : Bits};
}

/// What a buffer holds unless it is told: scattered numbers below 128.
static Scalar getFiller(unsigned Argument, unsigned Index, Type *T) {
  const std::uint32_t Seed = (Argument << 12) + Index + 1;
  const std::uint32_t Value = Seed * Seed * 2654435761U >> 25;
  if (T->isIntegerTy())
    return {APInt(T->getIntegerBitWidth(), Value)};
  return {APFloat(T->getFltSemantics(), Value).bitcastToAPInt()};
}

/// @ARGUMENT or @ARGUMENT+BYTES: an address in an earlier argument's buffer.
static Expected<std::uint64_t> makeAlias(const Function &Kernel, StringRef Text,
                                         ArrayRef<Scalar> Earlier) {
  const auto [Name, Bytes] = Text.drop_front().split('+');
  unsigned Index = 0;
  unsigned Offset = 0;
  if (!to_integer(Name, Index, 10) || Index >= Earlier.size() ||
      !Kernel.getArg(Index)->getType()->isPointerTy() ||
      (!Bytes.empty() && !to_integer(Bytes, Offset, 10)))
    return cannotRun("'" + Text + "' does not name an earlier buffer");
  return Earlier[Index].get() + Offset;
}

/// A number, or an address as a struct's field holds one.
static Expected<Scalar> parseElement(const Function &Kernel, StringRef Text,
                                     ArrayRef<Scalar> Earlier, Type *T) {
  if (!Text.starts_with("@") || !T->isIntegerTy(64))
    return parseNumber(Text, T);
  Expected<std::uint64_t> Address = makeAlias(Kernel, Text, Earlier);
  if (!Address)
    return Address.takeError();
  return Scalar{APInt(64, *Address)};
}

/// TYPE[COUNT], then perhaps +BYTES to start that far past an aligned address,
/// then perhaps =A,B,... to repeat those values.
static Expected<std::uint64_t> makeBuffer(const Argument &Parameter,
                                          StringRef Text,
                                          ArrayRef<Scalar> Earlier,
                                          Memory &Mem) {
  static const Regex Syntax(
      R"(^(i8|i16|i32|i64|f32|f64)\[([0-9]+)\](\+[0-9]+)?(=.+)?$)");
  SmallVector<StringRef> Parts;
  unsigned Count = 0;
  unsigned Start = 0;
  if (!Syntax.match(Text, &Parts) || !to_integer(Parts[2], Count, 10) ||
      (Parts[3].consume_front("+") && !to_integer(Parts[3], Start, 10)))
    return cannotRun("'" + Text + "' is not TYPE[COUNT], TYPE[COUNT]+BYTES, " +
                     "either with =VALUES, or @ARGUMENT+BYTES");
  LLVMContext &Context = Parameter.getContext();
  unsigned Width = 0;
  to_integer(Parts[1].drop_front(), Width);
  Type *Element = Type::getIntNTy(Context, Width);
  if (Parts[1].front() == 'f')
    Element =
        Width == 32 ? Type::getFloatTy(Context) : Type::getDoubleTy(Context);

  Space Where = Parameter.hasByValAttr() ? Space::Private : Space::Global;
  if (Parameter.getType()->getPointerAddressSpace() == SharedAddressSpace)
    Where = Space::Shared;
  const std::uint64_t Size = Width / 8;
  Expected<std::uint64_t> Address = Mem.allocate(
      "argument " + Twine(Parameter.getArgNo()), Where, Start + (Count * Size));
  if (!Address)
    return Address;

  std::vector<Scalar> Pattern;
  if (Parts[4].consume_front("="))
    for (const StringRef Number : split(Parts[4], ','))
      if (Error E =
              parseElement(*Parameter.getParent(), Number, Earlier, Element)
                  .moveInto(Pattern.emplace_back()))
        return E;
  Contents &Data = Mem.find(*Address)->Data;
  for (const unsigned Index : seq(Count))
    Data.write(Start + (Index * Size),
               Pattern.empty() ? getFiller(Parameter.getArgNo(), Index, Element)
                               : Pattern[Index % Pattern.size()]);
  return *Address + Start;
}

static Expected<Scalar> bindArgument(const Argument &Parameter, StringRef Text,
                                     ArrayRef<Scalar> Earlier, Memory &Mem) {
  if (!Parameter.getType()->isPointerTy())
    return parseNumber(Text, Parameter.getType());
  const Function &Kernel = *Parameter.getParent();
  Expected<std::uint64_t> Address =
      Text.starts_with("@") ? makeAlias(Kernel, Text, Earlier)
                            : makeBuffer(Parameter, Text, Earlier, Mem);
  if (!Address)
    return Address.takeError();
  const DataLayout &Layout = Kernel.getParent()->getDataLayout();
  return Scalar{APInt(Layout.getTypeSizeInBits(Parameter.getType()), *Address)};
}

Expected<std::vector<Scalar>> bindArguments(const Function &Kernel,
                                            ArrayRef<std::string> Arguments,
                                            Memory &Mem) {
  if (Arguments.size() != Kernel.arg_size())
    return cannotRun("the kernel takes " + Twine(Kernel.arg_size()) +
                     " arguments, not " + Twine(Arguments.size()));
  std::vector<Scalar> Values;
  for (const auto &[Parameter, Text] : zip(Kernel.args(), Arguments)) {
    Expected<Scalar> Value = bindArgument(Parameter, Text, Values, Mem);
    if (!Value)
      return locate(Value.takeError(),
                    " (argument " + Twine(Parameter.getArgNo()) + ")");
    Values.push_back(*Value);
  }
  return Values;
}

} // namespace convergent_unroll::check
