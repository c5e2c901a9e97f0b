//===- Assembly.cpp - The asm statements that can run ---------------------===//

#include "Assembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace convergent_unroll::check {
namespace {

/// One instruction, such as `ld.global.v2.u32 {$0, $1}, [$2+8];`.
class Statement {
public:
  Statement(const CallBase &Call, StringRef Text);

  StringRef Opcode;
  SmallVector<StringRef> Qualifiers;
  /// Without braces and brackets: `$0`, `$1` and `$2+8`.
  SmallVector<StringRef> Operands;

  /// Removes a qualifier, and says whether it was there.
  bool take(StringRef Qualifier);
  /// Whether all the qualifiers that are left change nothing in our model.
  bool hasOnlyHints() const;
  unsigned countOutputs() const;
  /// The argument or number that \p Operand names, or null.
  Value *getInput(StringRef Operand) const;

private:
  const CallBase &Call;
};

} // namespace

Statement::Statement(const CallBase &Call, StringRef Text) : Call(Call) {
  const auto [Mnemonic, Rest] = getToken(Text);
  SplitString(Mnemonic, Qualifiers, ".");
  if (!Qualifiers.empty()) {
    Opcode = Qualifiers.front();
    Qualifiers.erase(Qualifiers.begin());
  }
  SmallVector<StringRef> Pieces;
  SplitString(Rest, Pieces, ",");
  for (const StringRef Piece : Pieces)
    Operands.push_back(Piece.trim(" \t\n{}[]"));
}

bool Statement::take(StringRef Qualifier) {
  const bool IsPresent = is_contained(Qualifiers, Qualifier);
  erase(Qualifiers, Qualifier);
  return IsPresent;
}

bool Statement::hasOnlyHints() const {
  static const Regex Hint("^(global|shared|shared::cta|weak|cta|gpu|sys|gl|"
                          "ca|cg|cs|lu|wb|wt|L[12]::.*)$");
  return all_of(Qualifiers, [](StringRef Name) { return Hint.match(Name); });
}

unsigned Statement::countOutputs() const {
  const Type *Result = Call.getType();
  return Result->isStructTy() ? Result->getStructNumElements()
                              : unsigned{!Result->isVoidTy()};
}

Value *Statement::getInput(StringRef Operand) const {
  Operand = Operand.trim();
  const bool IsArgument = Operand.consume_front("$");
  std::int64_t Number = 0;
  if (!to_integer(Operand, Number))
    return nullptr;
  if (!IsArgument)
    return ConstantInt::getSigned(Type::getInt64Ty(Call.getContext()), Number);
  Number -= countOutputs();
  return Number >= 0 && Number < Call.arg_size() ? Call.getArgOperand(Number)
                                                 : nullptr;
}

static std::optional<Builtin> parseAccess(Statement &S) {
  const bool IsStore = S.Opcode == "st";
  Builtin Result{IsStore ? Action::Store : Action::Load};
  static const Regex Element("^[subf](8|16|32|64)$");
  if (S.Qualifiers.empty() || !Element.match(S.Qualifiers.back()))
    return std::nullopt;
  const StringRef ElementType = S.Qualifiers.pop_back_val();
  to_integer(ElementType.drop_front(), Result.Access.ElementBits);
  Result.Access.IsSigned = ElementType.front() == 's';
  unsigned Count = S.take("v2") ? 2 : 1;
  Count = S.take("v4") ? 4 : Count;
  Result.Access.Alignment = Align(Count * Result.Access.ElementBits / 8);

  if (S.take("nc"))
    Result.Order = Ordering::Invariant;
  if (S.take("volatile") || S.take("relaxed") || S.take("cv"))
    Result.Order = Ordering::Atomic;
  if (S.take(IsStore ? "release" : "acquire"))
    Result.Order = Ordering::Synchronising;
  if (S.Operands.size() != Count + 1 ||
      S.countOutputs() != (IsStore ? 0 : Count))
    return std::nullopt;

  const auto [Base, Offset] = S.Operands[IsStore ? 0 : Count].split('+');
  Result.Inputs = {S.getInput(Base), S.getInput(Offset.empty() ? "0" : Offset)};
  for (const unsigned N : seq(Count)) {
    if (IsStore)
      Result.Inputs.push_back(S.getInput(S.Operands[N + 1]));
    else if (S.Operands[N] != "$" + utostr(N))
      return std::nullopt;
  }
  return Result;
}

static std::optional<Builtin> parseBarrier(Statement &S) {
  const bool Arrives = S.take("arrive");
  Builtin Result{Arrives ? Action::Arrive : Action::Barrier, Meeting::ByName};
  Result.IsAligned = S.take("aligned") || S.Opcode == "bar";
  Result.HasThreadCount = S.Operands.size() == 2;
  if (!(Arrives || S.take("sync")) || S.countOutputs() ||
      !(Result.HasThreadCount || (S.Operands.size() == 1 && !Arrives)))
    return std::nullopt;
  if (Result.IsAligned && !Result.HasThreadCount)
    Result.Meets = Meeting::InBlock;
  for (const StringRef Operand : S.Operands)
    Result.Inputs.push_back(S.getInput(Operand));
  return Result;
}

static std::optional<Builtin> parseMbarrier(Statement &S) {
  Builtin Result;
  ArrayRef<StringRef> Inputs = S.Operands;
  if (!S.take("b64") || Inputs.empty())
    return std::nullopt;
  if (S.take("init") && Inputs.size() == 2) {
    Result.Does = Action::MbarrierInit;
  } else if (S.take("inval")) {
    Result.Does = Action::MbarrierInvalidate;
  } else if (Inputs.size() < 2) {
    return std::nullopt;
  } else {
    // The first operand takes the result.
    Inputs = Inputs.drop_front();
    if (S.take("arrive"))
      Result.Does = Action::MbarrierArrive;
    else if (S.take("arrive_drop"))
      Result.Does = Action::MbarrierArriveAndDrop;
    else if ((S.take("test_wait") || S.take("try_wait")) && Inputs.size() > 1)
      Result.Does =
          S.take("parity") ? Action::MbarrierTestParity : Action::MbarrierTest;
    else
      return std::nullopt;
  }
  for (const StringRef Default : {"release", "acquire", "noComplete"})
    S.take(Default);
  for (const StringRef Operand : Inputs)
    Result.Inputs.push_back(S.getInput(Operand));
  return Result;
}

static std::optional<Builtin> parseStatement(Statement S) {
  std::optional<Builtin> Result;
  if (S.Opcode == "ld" || S.Opcode == "st")
    Result = parseAccess(S);
  else if (S.Opcode == "bar" || S.Opcode == "barrier")
    Result = parseBarrier(S);
  else if (S.Opcode == "mbarrier")
    Result = parseMbarrier(S);
  else if (S.Opcode == "membar" ||
           (S.Opcode == "fence" && (S.take("sc") || S.take("acq_rel"))))
    Result = Builtin{Action::Fence};
  if (!Result || !S.hasOnlyHints() || is_contained(Result->Inputs, nullptr))
    return std::nullopt;
  return Result;
}

std::optional<Builtin> parseAssembly(const CallBase &Call) {
  const StringRef Text =
      cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  // A test of an mbarrier sets a predicate, which asm cannot return. It either
  // converts the predicate or repeats the test until it holds.
  static const Regex Test(
      R"(^[[:space:]{]*\.reg[[:space:]]+\.pred[^;]*;[[:space:]]*)"
      R"(([^;]*:[[:space:]]+)?(mbarrier\.t[^;]*);[[:space:]]*)"
      R"((selp\.[bu]32 \$0, 1, 0,|@![^;]* bra)[^;]*;[[:space:]}]*$)");
  if (SmallVector<StringRef> Parts; Test.match(Text, &Parts)) {
    std::optional<Builtin> Result = parseStatement({Call, Parts[2]});
    if (Result)
      Result->Repeats = Parts[3].starts_with("@");
    return Result;
  }
  const auto [First, Rest] = Text.split(';');
  if (!Rest.trim().empty())
    return std::nullopt;
  return parseStatement({Call, First});
}

} // namespace convergent_unroll::check
