//===- AMDGPU.cpp - AMD GPUs ----------------------------------------------===//

#include "AsmNames.h"
#include "ConvergentUnroll/Target/InlineAsm.h"
#include "ConvergentUnroll/Target/Occupancy.h"
#include "GCN.h"
#include "GenericTarget.h"
#include "OperationTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace convergent_unroll;

static constexpr unsigned MaxThreads = 1024;
static constexpr unsigned MaxRegisters = 256;

namespace {

class AMDGPUTarget final : public GenericTarget {
public:
  explicit AMDGPUTarget(const Function &F)
      : GenericTarget(F, /*IsDevice=*/true) {}

  MemorySpace getMemorySpace(unsigned AddressSpace) const override {
    switch (AddressSpace) {
    case AMDGPUAS::GLOBAL_ADDRESS:
      return MemorySpace::Global;
    case AMDGPUAS::LOCAL_ADDRESS:
      return MemorySpace::Shared;
    case AMDGPUAS::CONSTANT_ADDRESS:
    case AMDGPUAS::CONSTANT_ADDRESS_32BIT:
      return MemorySpace::Constant;
    case AMDGPUAS::PRIVATE_ADDRESS:
      return MemorySpace::Private;
    default:
      return MemorySpace::Generic;
    }
  }

  std::optional<Operation> describe(const CallBase &Call) const override {
    if (Call.isInlineAsm())
      return gcn::describeAsm(Call);
    StringRef Name = getDeclaredCallee(Call);
    if (Name.consume_front("llvm.amdgcn."))
      return gcn::describeIntrinsic(Name, Call);
    return GenericTarget::describe(Call);
  }

  std::optional<Coordinate> getCoordinate(const CallBase &Call) const override {
    if (isLaneIndex(Call))
      return Coordinate{Coordinate::LaneIndex};
    auto [Name, Axis] = getDeclaredCallee(Call).rsplit('.');
    if (std::optional<unsigned> Dimension = parseDimension(Axis)) {
      if (Name == "llvm.amdgcn.workitem.id")
        return Coordinate{Coordinate::ThreadIndex, *Dimension};
      if (Name == "llvm.amdgcn.workgroup.id")
        return Coordinate{Coordinate::BlockIndex, *Dimension};
    }
    return GenericTarget::getCoordinate(Call);
  }

  std::optional<std::string> findFixedAsmName(StringRef Asm) const override {
    return findFixedName(Asm, AsmSyntax::GCN);
  }

  std::optional<unsigned> getWarpSize() const override {
    if (hasFeature("+wavefrontsize64"))
      return 64;
    if (hasFeature("+wavefrontsize32"))
      return 32;
    unsigned Generation = getVersion().Major;
    if (Generation == 0 || hasFeature("-wavefrontsize32"))
      return std::nullopt;
    return Generation >= 10 ? 32 : 64;
  }

  std::optional<unsigned> getMaxBlockThreads() const override {
    unsigned Threads = GenericTarget::getMaxBlockThreads().value_or(MaxThreads);
    SmallVector<unsigned, 3> Range = getNumbers("amdgpu-flat-work-group-size");
    if (Range.size() == 2 && Range.back() != 0)
      Threads = std::min(Threads, Range.back());
    return std::min(Threads, MaxThreads);
  }

  std::optional<unsigned> getRegisterBudget() const override {
    std::optional<unsigned> WaveSize = getWarpSize();
    if (!WaveSize)
      return std::nullopt;
    unsigned SIMDs = getVersion().Major >= 10 && hasFeature("+cumode") ? 2 : 4;
    unsigned Waves = divideCeil(getMaxBlockThreads().value_or(MaxThreads),
                                *WaveSize * SIMDs);
    if (SmallVector<unsigned, 3> Asked = getNumbers("amdgpu-waves-per-eu");
        !Asked.empty())
      Waves = std::max(Waves, Asked.front());
    unsigned Budget = getRegistersThatFit(Waves);
    if (SmallVector<unsigned, 3> Limit = getNumbers("amdgpu-num-vgpr");
        !Limit.empty() && Limit.front() != 0)
      Budget = std::min(Budget, Limit.front());
    return Budget;
  }

  unsigned getRegistersAtSameOccupancy(unsigned Registers) const override {
    unsigned Waves =
        getMaxWavesPerSIMD(F.getFnAttribute("target-cpu").getValueAsString());
    while (Waves > 1 && getRegistersThatFit(Waves) < Registers)
      --Waves;
    return getRegistersThatFit(std::max(Waves, 1U));
  }

  Value *emitCoordinate(IRBuilderBase &Builder,
                        Coordinate Which) const override {
    if (Which.What != Coordinate::ThreadIndex)
      return emitSize(Builder, Which);
    static constexpr std::pair<Intrinsic::ID, StringRef> Axes[] = {
        {Intrinsic::amdgcn_workitem_id_x, "amdgpu-no-workitem-id-x"},
        {Intrinsic::amdgcn_workitem_id_y, "amdgpu-no-workitem-id-y"},
        {Intrinsic::amdgcn_workitem_id_z, "amdgpu-no-workitem-id-z"}};
    auto [Read, Unread] = Axes[Which.Dimension];
    if (F.hasFnAttribute(Unread))
      return nullptr;
    return Builder.CreateIntrinsic(Builder.getInt32Ty(), Read, {});
  }

  Value *emitOpaqueCopy(IRBuilderBase &Builder, Value *V) const override {
    return emitAsmCopy(Builder, V, "v");
  }

  bool hasActiveLaneVote() const override { return true; }

  Value *emitAllActiveLanes(IRBuilderBase &Builder,
                            Value *Condition) const override {
    // A 64-bit ballot is valid for either wave size.
    Value *Dissent = Builder.CreateIntrinsic(
        Builder.getIntNTy(getWarpSize().value_or(64)), Intrinsic::amdgcn_ballot,
        {Builder.CreateNot(Condition)});
    return Builder.CreateIsNull(Dissent);
  }

  /// The vector registers, at the least, that each of \p Waves on a SIMD can
  /// have.
  unsigned getRegistersThatFit(unsigned Waves) const override {
    AMDGPU::IsaVersion Version = getVersion();
    bool HasUnifiedFile =
        Version.Major == 9 && (Version.Minor >= 4 || Version.Stepping == 10);
    unsigned File = HasUnifiedFile ? 512 : 256;
    if (Version.Major >= 10)
      File = getWarpSize() == 32U ? 1024 : 512;
    unsigned Granule = File / 64;
    return std::min(File / Waves / Granule * Granule, MaxRegisters);
  }

private:
  AMDGPU::IsaVersion getVersion() const {
    StringRef CPU = F.getFnAttribute("target-cpu").getValueAsString();
    // "generic" would be taken for the oldest generation.
    return CPU.starts_with("gfx") ? AMDGPU::getIsaVersion(CPU)
                                  : AMDGPU::IsaVersion{};
  }

  bool hasFeature(StringRef Feature) const {
    return is_contained(
        split(F.getFnAttribute("target-features").getValueAsString(), ','),
        Feature);
  }

  /// Matches mbcnt.hi(~0, mbcnt.lo(~0, 0)), or its low half in a wave of 32.
  bool isLaneIndex(const CallBase &Call) const {
    auto CountsAll = [](const CallBase *Half, Intrinsic::ID ID) {
      return Half && Half->getIntrinsicID() == ID &&
             getConstantArgument(*Half, 0) == UINT32_MAX;
    };
    bool HasHigh = CountsAll(&Call, Intrinsic::amdgcn_mbcnt_hi);
    const CallBase *Low =
        HasHigh ? dyn_cast<CallBase>(Call.getArgOperand(1)) : &Call;
    return CountsAll(Low, Intrinsic::amdgcn_mbcnt_lo) &&
           getConstantArgument(*Low, 1) == 0U &&
           (HasHigh || getWarpSize() == 32U);
  }

  /// Reads hidden_group_size or hidden_block_count, implicit arguments from
  /// code object version 5 on. A partial last block is smaller than that, so
  /// all blocks must be known to be whole.
  Value *emitSize(IRBuilderBase &Builder, Coordinate Which) const {
    const auto *Version = mdconst::dyn_extract_or_null<ConstantInt>(
        F.getParent()->getModuleFlag("amdhsa_code_object_version"));
    if (!Version || Version->getValue().ult(500) ||
        F.getFnAttribute("uniform-work-group-size").getValueAsString() !=
            "true" ||
        F.hasFnAttribute("amdgpu-no-implicitarg-ptr"))
      return nullptr;
    Value *Arguments =
        Builder.CreateIntrinsic(Builder.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS),
                                Intrinsic::amdgcn_implicitarg_ptr, {});
    constexpr unsigned GroupSizeOffset = 12;
    bool IsBlock = Which.What == Coordinate::BlockSize;
    Value *Address = Builder.CreateConstInBoundsGEP1_32(
        Builder.getInt8Ty(), Arguments,
        IsBlock ? GroupSizeOffset + (2 * Which.Dimension)
                : 4 * Which.Dimension);
    return Builder.CreateZExt(
        Builder.CreateLoad(Builder.getIntNTy(IsBlock ? 16 : 32), Address),
        Builder.getInt32Ty());
  }
};

} // namespace

std::unique_ptr<Target>
convergent_unroll::createAMDGPUTarget(const Function &F) {
  return std::make_unique<AMDGPUTarget>(F);
}
