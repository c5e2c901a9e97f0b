//===- PTXAsm.cpp - What inline PTX means ---------------------------------===//
//
// An asm statement does what its instructions do together. Without branches
// they run in order, so one pass also finds who gets the same outputs.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Target/InlineAsm.h"
#include "ConvergentUnroll/Target/PTXParser.h"
#include "OperationTable.h"
#include "PTX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace convergent_unroll;

/// Which threads get the same value from an instruction, given that for its two
/// operands.
static Sameness meet(Sameness A, Sameness B) {
  if (A == Sameness::Block || A == B)
    return B;
  return B == Sameness::Block ? A : Sameness::None;
}

namespace {

/// What is known of each register at a point of an asm statement.
class Registers {
public:
  explicit Registers(const CallBase &Call) {
    unsigned Argument = 0;
    for (const InlineAsm::ConstraintInfo &Info :
         cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints()) {
      if (Info.Type == InlineAsm::isClobber)
        continue;
      Content &C = Numbered.emplace_back();
      C.IsOutput = Info.Type == InlineAsm::isOutput;
      if (!C.IsOutput || Info.hasMatchingInput())
        C.Same = Sameness::SameOperands;
      if (Info.hasArg()) {
        C.Argument = Argument;
        C.Constant = getConstantArgument(Call, Argument++);
      }
    }
  }

  std::optional<uint64_t> getConstant(const ptx::Operand &Tokens) const {
    int64_t Value = 0;
    if (!StringRef(join(Tokens, "")).rtrim('U').getAsInteger(0, Value))
      return Value;
    std::optional<unsigned> Number = findNumber(Tokens.front());
    if (Tokens.size() != 1 || !Number)
      return std::nullopt;
    return Numbered[*Number].Constant;
  }

  /// Which of the call's arguments \p Word is.
  std::optional<unsigned> getArgument(StringRef Word) const {
    std::optional<unsigned> Number = findNumber(Word);
    return Number ? Numbered[*Number].Argument : std::nullopt;
  }

  bool isOutput(StringRef Word) const {
    std::optional<unsigned> Number = findNumber(Word);
    return Number && Numbered[*Number].IsOutput;
  }

  Sameness read(ArrayRef<ptx::Operand> Sources) const {
    Sameness Same = Sameness::Block;
    for (const ptx::Operand &Source : Sources)
      for (StringRef Word : make_filter_range(Source, ptx::isWord))
        Same = meet(Same, readWord(Word));
    return Same;
  }

  void write(const ptx::Operand &Destination, Sameness Same) {
    for (StringRef Word : make_filter_range(Destination, ptx::isWord)) {
      // A selector such as `.x` leaves the rest of the register as it was.
      StringRef Name = Word.split('.').first;
      Content New;
      New.Same = Name == Word ? Same : Sameness::None;
      if (std::optional<unsigned> Number = findNumber(Name)) {
        New.IsOutput = Numbered[*Number].IsOutput;
        Numbered[*Number] = New;
      } else {
        Named[Name] = New.Same;
        WritesElsewhere |= !isOwn(Name);
      }
    }
  }

  void declare(const ptx::Operand &Name) { Declared.insert(Name.front()); }

  void forgetNames() { Named = {}; }

  Sameness readOutputs() const {
    // This asm writes a register that other asm reads. If its result were
    // known, it would count as pure and could be moved away from that reader.
    if (WritesElsewhere)
      return Sameness::None;
    std::optional<Sameness> Same;
    for (const Content &C : Numbered)
      if (C.IsOutput)
        Same = meet(Same.value_or(C.Same), C.Same);
    return Same.value_or(Sameness::None);
  }

private:
  struct Content {
    Sameness Same = Sameness::None;
    std::optional<uint64_t> Constant;
    std::optional<unsigned> Argument;
    bool IsOutput = false;
  };

  std::optional<unsigned> findNumber(StringRef Word) const {
    std::optional<unsigned> Number = parseAsmOperand(Word);
    return Number && *Number < Numbered.size() ? Number : std::nullopt;
  }

  /// `t<4>` declares t0 to t3.
  bool isOwn(StringRef Name) const {
    return Name == "_" || Declared.contains(Name) ||
           Declared.contains(Name.rtrim("0123456789"));
  }

  Sameness readWord(StringRef Word) const {
    if (isDigit(Word.front()) || Word == "WARP_SZ")
      return Sameness::Block;
    StringRef Name = Word.split('.').first;
    if (std::optional<unsigned> Number = findNumber(Name))
      return Numbered[*Number].Same;
    if (auto It = Named.find(Name); It != Named.end())
      return It->second;
    // Any other name was set elsewhere.
    return Word.consume_front("%") ? ptx::getRegisterSameness(Word)
                                   : Sameness::None;
  }

  SmallVector<Content, 8> Numbered;
  StringMap<Sameness> Named;
  StringSet<> Declared;
  /// Whether a register that other asm declared was written.
  bool WritesElsewhere = false;
};

} // namespace

/// Whether the statement names no register that the compiler cannot see.
static bool usesOnlyAsmOperands(const ptx::Statement &S) {
  return all_of(S.Operands, [](const ptx::Operand &Tokens) {
    return all_of(make_filter_range(Tokens, ptx::isWord), [](StringRef Word) {
      return isDigit(Word.front()) || parseAsmOperand(Word);
    });
  });
}

static Operation describeStatement(const ptx::Statement &S,
                                   const Registers &State) {
  SmallVector<std::optional<uint64_t>, 8> Constants;
  for (const ptx::Operand &Tokens : S.Operands)
    Constants.push_back(State.getConstant(Tokens));
  Operation Op =
      ptx::describeInstruction(S.Opcode, Constants).value_or(meaning::Unknown);
  if (S.IsGuarded) {
    Op.Result = Sameness::None;
    Op.NeedsWholeWarp = Op.IsShuffle = false;
  }
  // The member mask comes last.
  Op.MeetsIrregularly =
      S.IsGuarded || (Op.Ties == Scope::NamedLanes &&
                      (Constants.empty() || !Constants.back()));
  for (const ptx::Operand &Tokens : S.Operands)
    for (StringRef Token : Tokens)
      Op.ReadsClock |= Token.consume_front("%") && ptx::isClockRegister(Token);
  return Op;
}

/// The size that the qualifiers of a load or a store give, as in `v4.f32`.
static unsigned getAccessBytes(ArrayRef<StringRef> Qualifiers) {
  unsigned Bits = 0, Elements = 1;
  for (StringRef Qualifier : Qualifiers) {
    unsigned Number = 0;
    if (!Qualifier.drop_front().getAsInteger(10, Number))
      (Qualifier.front() == 'v' ? Elements : Bits) = Number;
  }
  return Elements * Bits / 8;
}

/// Recognises a weak access to global memory through a pointer, as `__ldcs` and
/// `__stcs` write it. Its cache operator changes no more than its speed.
static std::optional<Operation> describeAccess(const ptx::Statement &S,
                                               const CallBase &Call) {
  static const Regex Weak(
      R"(^(ld|st)(\.weak)?\.global(\.(ca|cg|cs|lu|wb|wt|nc|L[12]::[a-zA-Z0-9_]+))*)"
      R"((\.v[248])?\.[bsuf](8|16|32|64|128)$)");
  if (S.IsGuarded || S.Operands.size() != 2 || !usesOnlyAsmOperands(S) ||
      !Weak.match(S.Opcode))
    return std::nullopt;
  SmallVector<StringRef, 6> Qualifiers(split(S.Opcode, '.'));
  bool IsLoad = Qualifiers.front() == "ld";
  const ptx::Operand &Address = S.Operands[IsLoad];
  if (Address.size() < 3 || Address.front() != "[")
    return std::nullopt;
  Registers State(Call);
  if (IsLoad && (Call.getType()->isVoidTy() ||
                 !all_of(make_filter_range(S.Operands[0], ptx::isWord),
                         [&](StringRef Word) { return State.isOutput(Word); })))
    return std::nullopt;
  std::optional<unsigned> Pointer = State.getArgument(Address[1]);
  if (!Pointer || !Call.getArgOperand(*Pointer)->getType()->isPointerTy())
    return std::nullopt;

  // CUDA's headers give a hinted access a memory clobber because they have no
  // other way to say that it touches memory. Any other clobber is meant as a
  // barrier.
  bool IsHinted = any_of(Qualifiers, [&](StringRef Qualifier) {
    return IsLoad ? Qualifier == "lu"
                  : is_contained({"cg", "cs", "wb", "wt"}, Qualifier) ||
                        Qualifier.contains("::");
  });
  for (const InlineAsm::ConstraintInfo &Info :
       cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints())
    if (Info.isIndirect || (is_contained(Info.Codes, "{memory}") && !IsHinted))
      return std::nullopt;

  if (!IsLoad && !IsHinted)
    return std::nullopt;

  Operation Op = meaning::PerThread.writes(IsLoad ? Writes::Nothing
                                                  : Writes::PointerArguments);
  bool HasOffset = Address.size() > 3;
  Op.Access = {IsLoad ? AccessCall::Load : AccessCall::Store, *Pointer,
               HasOffset ? 0 : getAccessBytes(Qualifiers)};
  return Op;
}

Operation ptx::describeAsm(const CallBase &Call) {
  const auto &Asm = *cast<InlineAsm>(Call.getCalledOperand());
  std::optional<std::vector<Statement>> Statements = parse(Asm.getAsmString());
  if (!Statements)
    return meaning::Unknown;

  if (Statements->size() == 1)
    if (std::optional<Operation> Op = describeAccess(Statements->front(), Call))
      return *Op;

  Operation Whole = meaning::PerThread;
  Registers State(Call);
  for (const Statement &S : *Statements) {
    if (S.StartsScope)
      State.forgetNames();
    if (S.isDeclaration()) {
      for (const Operand &Name : S.Operands)
        State.declare(Name);
      continue;
    }
    Operation Op = describeStatement(S, State);
    if (!Op.Continues)
      return meaning::Unknown;
    appendInstruction(Whole, Op);
    Whole.IsFence = Op.IsFence && Statements->size() == 1;
    Whole.IsShuffle =
        Op.IsShuffle && Statements->size() == 1 && usesOnlyAsmOperands(S);
    // An instruction with no destination has no known result either, so
    // taking its first operand for one only loses knowledge.
    if (!S.Operands.empty())
      State.write(S.Operands.front(),
                  Op.Result == Sameness::SameOperands
                      ? State.read(ArrayRef(S.Operands).drop_front())
                      : Op.Result);
  }
  Whole.Result = State.readOutputs();
  return applyConstraints(Whole, Asm);
}

bool ptx::isTrapOrExit(const CallBase &Call) {
  std::optional<std::vector<Statement>> Statements =
      parse(cast<InlineAsm>(Call.getCalledOperand())->getAsmString());
  return Statements && Statements->size() == 1 &&
         !Statements->front().IsGuarded &&
         is_contained({"trap", "exit"}, Statements->front().Opcode);
}

std::optional<Coordinate> ptx::getAsmCoordinate(const CallBase &Call) {
  if (!Call.getType()->isIntegerTy(32))
    return std::nullopt;
  std::optional<std::vector<Statement>> Statements =
      parse(cast<InlineAsm>(Call.getCalledOperand())->getAsmString());
  if (!Statements || Statements->size() != 1)
    return std::nullopt;
  const Statement &S = Statements->front();
  if (S.IsGuarded ||
      !is_contained({"mov.u32", "mov.s32", "mov.b32"}, S.Opcode) ||
      S.Operands.size() != 2 || S.Operands[0].size() != 1 ||
      S.Operands[1].size() != 1 || parseAsmOperand(S.Operands[0][0]) != 0U)
    return std::nullopt;
  StringRef Source = S.Operands[1][0];
  return Source.consume_front("%") ? getRegisterCoordinate(Source)
                                   : std::nullopt;
}
