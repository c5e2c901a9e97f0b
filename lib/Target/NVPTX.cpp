//===- NVPTX.cpp - NVIDIA GPUs --------------------------------------------===//

#include "AsmNames.h"
#include "ConvergentUnroll/Support/LLVMCompat.h"
#include "ConvergentUnroll/Support/Versions.h"
#include "ConvergentUnroll/Target/InlineAsm.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "ConvergentUnroll/Target/PTXAddressSpace.h"
#include "GenericTarget.h"
#include "OperationTable.h"
#include "PTX.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr unsigned WarpSize = Multiprocessor::WarpSize;
static constexpr unsigned MaxThreads = Multiprocessor::MaxBlockThreads;
static constexpr unsigned MaxRegisters = 255;
static constexpr unsigned MaxWarps = 64;

/// Whether lanes are scheduled independently, as they are from sm_70 on.
static bool hasNamedLanes(const Function &F) {
  StringRef CPU = F.getFnAttribute("target-cpu").getValueAsString();
  return Multiprocessor::getCapability(CPU) >= 70;
}

bool convergent_unroll::isProvidedByPtxas(StringRef Name) {
  return is_contained({"vprintf", "__assertfail", "malloc", "free"}, Name);
}

/// Whether a register cap could break \p I. wgmma and tcgen05 have a hard
/// minimum of registers, and ptxas ignores setmaxnreg until there is a cap. It
/// fits the callees that it sees to the cap, but one from another file that
/// needs more is an error.
static bool mayClashWithCap(const Instruction &I,
                            SmallPtrSetImpl<const Function *> &Seen) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (!Call->isInlineAsm() && !isa<IntrinsicInst>(Call)) {
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration())
      return !Callee || !isProvidedByPtxas(Callee->getName());
    return Seen.insert(Callee).second &&
           any_of(instructions(Callee), [&](const Instruction &Inner) {
             return mayClashWithCap(Inner, Seen);
           });
  }
  StringRef Text =
      Call->isInlineAsm()
          ? StringRef(cast<InlineAsm>(Call->getCalledOperand())->getAsmString())
          : getDeclaredCallee(*Call);
  return any_of(std::array{"wgmma", "tcgen05", "setmaxnreg", "call"},
                [&](StringRef Name) { return Text.contains(Name); });
}

namespace {

class NVPTXTarget final : public GenericTarget {
public:
  explicit NVPTXTarget(const Function &F)
      : GenericTarget(F, /*IsDevice=*/true), HasNamedLanes(hasNamedLanes(F)) {}

  MemorySpace getMemorySpace(unsigned AddressSpace) const override {
    switch (AddressSpace) {
    case ptx::Global:
      return MemorySpace::Global;
    case ptx::Shared:
      return MemorySpace::Shared;
    case ptx::Constant:
      return MemorySpace::Constant;
    case ptx::Local:
      return MemorySpace::Private;
    case ptx::Parameter:
      return isKernel() ? MemorySpace::Constant : MemorySpace::Private;
    default:
      return MemorySpace::Generic;
    }
  }

  std::optional<Operation> describe(const CallBase &Call) const override {
    StringRef Name = getDeclaredCallee(Call);
    if (!Call.isInlineAsm() && !Name.consume_front("llvm.nvvm."))
      return GenericTarget::describe(Call);
    Operation Op = Call.isInlineAsm() ? ptx::describeAsm(Call)
                                      : ptx::describeIntrinsic(Name, Call);
    if (Op.Ties == Scope::NamedLanes && !HasNamedLanes)
      Op.Ties = Scope::Warp;
    Op.HasPartOnNamedLanes &= HasNamedLanes;
    return Op;
  }

  std::optional<Coordinate> getCoordinate(const CallBase &Call) const override {
    if (Call.isInlineAsm())
      return ptx::getAsmCoordinate(Call);
    StringRef Name = getDeclaredCallee(Call);
    if (Name.consume_front("llvm.nvvm.read.ptx.sreg."))
      return ptx::getRegisterCoordinate(Name);
    return GenericTarget::getCoordinate(Call);
  }

  bool endsThread(const CallBase &Call) const override {
    return Call.isInlineAsm() ? ptx::isTrapOrExit(Call)
                              : getDeclaredCallee(Call) == "__assertfail";
  }

  std::optional<std::string> findFixedAsmName(StringRef Asm) const override {
    return findFixedName(Asm, AsmSyntax::PTX);
  }

  std::optional<unsigned> getWarpSize() const override { return WarpSize; }

  std::optional<std::array<unsigned, 3>> getRequiredBlockSize() const override {
    if (std::optional<std::array<unsigned, 3>> Shape = getShape("reqntid"))
      return Shape;
    return GenericTarget::getRequiredBlockSize();
  }

  std::optional<unsigned> getMaxBlockThreads() const override {
    unsigned Threads = GenericTarget::getMaxBlockThreads().value_or(MaxThreads);
    // Only the product of the three is a limit.
    if (std::optional<std::array<unsigned, 3>> Shape = getShape("maxntid"))
      Threads = std::min(Threads, countThreads(*Shape));
    return std::min(Threads, MaxThreads);
  }

  std::optional<unsigned> getRegisterBudget() const override {
    uint64_t Warps =
        divideCeil(getMaxBlockThreads().value_or(MaxThreads), WarpSize) *
        uint64_t{getBound("minctasm").value_or(1)};
    uint64_t Fit = Multiprocessor::getRegistersThatFit(
        std::min<uint64_t>(Warps, MaxWarps));
    return std::min<uint64_t>(
        {Fit, MaxRegisters, getBound("maxnreg").value_or(MaxRegisters)});
  }

  Value *emitCoordinate(IRBuilderBase &Builder,
                        Coordinate Which) const override {
    static constexpr Intrinsic::ID Index[] = {
        Intrinsic::nvvm_read_ptx_sreg_tid_x,
        Intrinsic::nvvm_read_ptx_sreg_tid_y,
        Intrinsic::nvvm_read_ptx_sreg_tid_z};
    static constexpr Intrinsic::ID Size[] = {
        Intrinsic::nvvm_read_ptx_sreg_ntid_x,
        Intrinsic::nvvm_read_ptx_sreg_ntid_y,
        Intrinsic::nvvm_read_ptx_sreg_ntid_z};
    static constexpr Intrinsic::ID Blocks[] = {
        Intrinsic::nvvm_read_ptx_sreg_nctaid_x,
        Intrinsic::nvvm_read_ptx_sreg_nctaid_y,
        Intrinsic::nvvm_read_ptx_sreg_nctaid_z};
    const Intrinsic::ID *Reads = Which.What == Coordinate::ThreadIndex ? Index
                                 : Which.What == Coordinate::BlockSize ? Size
                                                                       : Blocks;
    return Builder.CreateIntrinsic(Builder.getInt32Ty(), Reads[Which.Dimension],
                                   {});
  }

  void emitUse(IRBuilderBase &Builder, Value *V) const override {
    Type *Ty = V->getType();
    StringRef Register = Ty->isFloatTy()       ? "f"
                         : Ty->isDoubleTy()    ? "d"
                         : Ty->isIntegerTy(32) ? "r"
                                               : "";
    if (!compat::tryCreateFakeUse(Builder, V) && !Register.empty())
      Builder.CreateCall(
          InlineAsm::get(FunctionType::get(Builder.getVoidTy(), Ty, false), "",
                         Register, /*hasSideEffects=*/true),
          V);
  }

  Value *emitOpaqueCopy(IRBuilderBase &Builder, Value *V) const override {
    return emitAsmCopy(Builder, V, V->getType()->isIntegerTy(64) ? "l" : "r");
  }

  bool addressesByPointer() const override { return true; }
  bool hasMeasuredCostModel() const override { return true; }

  unsigned getRegistersAtSameOccupancy(unsigned Registers) const override {
    auto SM =
        Multiprocessor::get(F.getFnAttribute("target-cpu").getValueAsString());
    unsigned Warps = SM ? SM->MaxWarps : MaxWarps;
    while (Warps > 1 && Multiprocessor::getRegistersThatFit(Warps) < Registers)
      --Warps;
    return Multiprocessor::getRegistersThatFit(Warps);
  }

  bool hasLaunchBounds() const override {
    return getShape("maxntid") || getRequiredBlockSize() || getBound("maxnreg");
  }

  unsigned getWarpsAtRisk() const override {
    bool IsBound = getShape("maxntid") || getShape("reqntid");
    return IsBound ? 0 : divideCeil(*getMaxBlockThreads(), WarpSize);
  }

  unsigned getRegistersThatFit(unsigned Warps) const override {
    return std::min(Multiprocessor::getRegistersThatFit(Warps), MaxRegisters);
  }

  bool needsPtxas() const override { return true; }

  std::optional<unsigned> getRegisterCap() const override {
    return getBound("maxnreg");
  }

  bool canCapRegisters() const override {
    SmallPtrSet<const Function *, 4> Seen;
    // A cap on the function that holds an OpenCL kernel's body has no effect.
    return compat::CanCapRegisters && isKernel() && !getKernelOfBody(F) &&
           none_of(instructions(F), [&](const Instruction &I) {
             return mayClashWithCap(I, Seen);
           });
  }

  bool capRegisters(Function &Kernel, unsigned Registers) const override {
    if (!canCapRegisters() ||
        getBound("maxnreg").value_or(UINT_MAX) <= Registers ||
        (getShape("maxntid") && getRegisterBudget() <= Registers))
      return false;
    Kernel.addFnAttr("nvvm.maxnreg", std::to_string(Registers));
    return true;
  }

protected:
  bool isMarkedAsKernel() const override {
    if (GenericTarget::isMarkedAsKernel())
      return true;
    Metadata *Self = getSelf();
    if (!Self)
      return false;
    // Metadata is uniqued, so clang's form is found without a search.
    LLVMContext &Context = F.getContext();
    Metadata *Mark[] = {Self, MDString::get(Context, "kernel"),
                        ConstantAsMetadata::get(
                            ConstantInt::get(Type::getInt32Ty(Context), 1))};
    return MDTuple::getIfExists(Context, Mark) || getAnnotation("kernel") == 1U;
  }

private:
  /// How metadata names the function, if any does.
  Metadata *getSelf() const {
    Function *General = getKernelOfVersion(F);
    return ValueAsMetadata::getIfExists(General ? General
                                                : const_cast<Function *>(&F));
  }

  /// LLVM 19 lists kernels and their bounds in the module, not as attributes.
  std::optional<unsigned> getAnnotation(StringRef Key) const {
    if (!Annotations)
      Annotations = readAnnotations();
    auto It = Annotations->find(Key);
    return It == Annotations->end() ? std::nullopt : std::optional(It->second);
  }

  StringMap<unsigned> readAnnotations() const {
    StringMap<unsigned> Found;
    const NamedMDNode *List =
        F.getParent()->getNamedMetadata("nvvm.annotations");
    const Metadata *Self = getSelf();
    if (!List || !Self)
      return Found;
    for (const MDNode *Node : List->operands()) {
      if (Node->getNumOperands() == 0 || Node->getOperand(0).get() != Self)
        continue;
      for (unsigned I = 1; I + 1 < Node->getNumOperands(); I += 2) {
        const auto *Key = dyn_cast_or_null<MDString>(Node->getOperand(I));
        const auto *Value =
            mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(I + 1));
        if (Key && Value && !Value->isZero())
          Found.try_emplace(Key->getString(), Value->getLimitedValue(UINT_MAX));
      }
    }
    return Found;
  }

  std::optional<unsigned> getBound(StringRef Name) const {
    SmallVector<unsigned, 3> Numbers = getNumbers(("nvvm." + Name).str());
    if (Numbers.size() == 1 && Numbers.front() != 0)
      return Numbers.front();
    return getAnnotation(Name);
  }

  std::optional<std::array<unsigned, 3>> getShape(StringRef Name) const {
    if (!isKernel())
      return std::nullopt;
    SmallVector<unsigned, 3> Numbers = getNumbers(("nvvm." + Name).str());
    std::array<unsigned, 3> Shape = {1, 1, 1};
    bool IsGiven = false;
    for (auto [I, Axis] : enumerate(StringRef("xyz"))) {
      std::optional<unsigned> Size =
          I < Numbers.size() ? Numbers[I]
                             : getAnnotation((Name + Twine(Axis)).str());
      if (Size == 0U)
        return std::nullopt;
      Shape[I] = Size.value_or(1);
      IsGiven |= Size.has_value();
    }
    return IsGiven ? std::optional(Shape) : std::nullopt;
  }

  bool HasNamedLanes;
  mutable std::optional<StringMap<unsigned>> Annotations;
};

} // namespace

std::unique_ptr<Target>
convergent_unroll::createNVPTXTarget(const Function &F) {
  return std::make_unique<NVPTXTarget>(F);
}
