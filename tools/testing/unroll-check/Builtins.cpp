//===- Builtins.cpp - The intrinsics and built-ins that can run -----------===//
//
// This table shares nothing with lib/Target, whose mistakes it has to expose.
//
//===----------------------------------------------------------------------===//

#include "Builtins.h"
#include "Assembly.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace convergent_unroll::check {
namespace {

struct Entry {
  StringLiteral Prefix;
  Action Does;
  Meeting Meets = Meeting::Alone;
};

constexpr Entry Functions[] = {
    {"llvm.assume", Action::Assume},
    {"llvm.trap", Action::Trap},
    {"llvm.annotation.", Action::Copy},
    {"llvm.expect.", Action::Copy},
    {"llvm.memcpy.", Action::CopyMemory},
    {"llvm.memmove.", Action::CopyMemory},
    {"llvm.memset.", Action::SetMemory},
    {"llvm.lifetime.", Action::Nothing},
    {"llvm.prefetch", Action::Nothing},
    {"llvm.fake.use", Action::Nothing},
    {"llvm.experimental.noalias.scope.decl", Action::Nothing},
    {"llvm.experimental.convergence.", Action::Nothing},

    {"llvm.nvvm.read.ptx.sreg.tid.", Action::ThreadIndex},
    {"llvm.nvvm.read.ptx.sreg.ctaid.", Action::BlockIndex},
    {"llvm.nvvm.read.ptx.sreg.ntid.", Action::BlockSize},
    {"llvm.nvvm.read.ptx.sreg.nctaid.", Action::GridSize},
    {"llvm.nvvm.read.ptx.sreg.laneid", Action::LaneIndex},
    {"llvm.nvvm.read.ptx.sreg.warpsize", Action::WarpSize},
    {"llvm.nvvm.exit", Action::Exit},
    {"llvm.nvvm.membar.", Action::Fence},
    {"llvm.nvvm.mbarrier.init", Action::MbarrierInit},
    {"llvm.nvvm.mbarrier.inval", Action::MbarrierInvalidate},
    {"llvm.nvvm.mbarrier.arrive.drop", Action::MbarrierArriveAndDrop},
    {"llvm.nvvm.mbarrier.arrive", Action::MbarrierArrive},
    {"llvm.nvvm.mbarrier.test.wait.parity", Action::MbarrierTestParity},
    {"llvm.nvvm.mbarrier.try.wait.parity", Action::MbarrierTestParity},
    {"llvm.nvvm.mbarrier.test.wait", Action::MbarrierTest},
    {"llvm.nvvm.mbarrier.try.wait", Action::MbarrierTest},
    {"llvm.nvvm.bar.warp.sync", Action::Barrier, Meeting::ByMask},
    {"llvm.nvvm.shfl.sync.idx.", Action::ShuffleIndex, Meeting::ByMask},
    {"llvm.nvvm.shfl.sync.up.", Action::ShuffleUp, Meeting::ByMask},
    {"llvm.nvvm.shfl.sync.down.", Action::ShuffleDown, Meeting::ByMask},
    {"llvm.nvvm.shfl.sync.bfly.", Action::ShuffleXor, Meeting::ByMask},
    {"llvm.nvvm.vote.ballot.sync", Action::Ballot, Meeting::ByMask},
    {"llvm.nvvm.vote.all.sync", Action::All, Meeting::ByMask},
    {"llvm.nvvm.vote.any.sync", Action::Any, Meeting::ByMask},
    {"llvm.nvvm.match.any.sync.", Action::Match, Meeting::ByMask},
    {"llvm.nvvm.activemask", Action::Ballot, Meeting::InWarp},
    {"llvm.nvvm.barrier0.popc", Action::Count, Meeting::InBlock},
    {"llvm.nvvm.barrier0.and", Action::All, Meeting::InBlock},
    {"llvm.nvvm.barrier0.or", Action::Any, Meeting::InBlock},
    {"llvm.nvvm.barrier0", Action::Barrier, Meeting::InBlock},
    {"llvm.nvvm.barrier.cta.sync.", Action::Barrier, Meeting::ByName},
    {"llvm.nvvm.barrier.cta.arrive.", Action::Arrive, Meeting::ByName},
    {"llvm.nvvm.barrier.cta.red.popc.", Action::Count, Meeting::ByName},
    {"llvm.nvvm.barrier.cta.red.and.", Action::All, Meeting::ByName},
    {"llvm.nvvm.barrier.cta.red.or.", Action::Any, Meeting::ByName},
    // LLVM 19's names. It also has plain llvm.nvvm.barrier.
    {"llvm.nvvm.barrier.sync", Action::Barrier, Meeting::ByName},
    {"llvm.nvvm.barrier.n", Action::Barrier, Meeting::InBlock},
    {"llvm.nvvm.bar.sync", Action::Barrier, Meeting::InBlock},

    {"llvm.amdgcn.workitem.id.", Action::ThreadIndex},
    {"llvm.amdgcn.workgroup.id.", Action::BlockIndex},
    {"llvm.amdgcn.wavefrontsize", Action::WarpSize},
    {"llvm.amdgcn.dispatch.ptr", Action::DispatchPacket},
    {"llvm.amdgcn.implicitarg.ptr", Action::ImplicitArguments},
    {"llvm.amdgcn.mbcnt.lo", Action::CountLowLanesBelow},
    {"llvm.amdgcn.mbcnt.hi", Action::CountHighLanesBelow},
    {"llvm.amdgcn.ballot.", Action::Ballot, Meeting::InWarp},
    {"llvm.amdgcn.ds.bpermute", Action::Permute, Meeting::InWarp},
    {"llvm.amdgcn.readlane", Action::ReadLane, Meeting::InWarp},
    {"llvm.amdgcn.readfirstlane", Action::ReadFirstLane, Meeting::InWarp},
    {"llvm.amdgcn.wave.barrier", Action::Barrier, Meeting::InWarp},
    {"llvm.amdgcn.s.barrier", Action::Barrier, Meeting::InBlock},

    {"_Z12get_local_idj", Action::ThreadIndex},
    {"_Z13get_global_idj", Action::GlobalIndex},
    {"_Z12get_group_idj", Action::BlockIndex},
    {"_Z14get_local_sizej", Action::BlockSize},
    {"_Z14get_num_groupsj", Action::GridSize},
    {"_Z15get_global_sizej", Action::GlobalSize},
    {"_Z22get_sub_group_local_idv", Action::LaneIndex},
    {"_Z16get_sub_group_idv", Action::WarpIndex},
    {"_Z22get_max_sub_group_sizev", Action::WarpSize},
    {"_Z9mem_fencej", Action::Fence},
    {"_Z21__spirv_MemoryBarrier", Action::Fence},
    {"_Z17sub_group_barrierj", Action::Barrier, Meeting::InWarp},
    {"_Z19sub_group_broadcast", Action::ReadLane, Meeting::InWarp},
    {"_Z17sub_group_shuffle", Action::ReadLane, Meeting::InWarp},
    {"_Z13sub_group_alli", Action::All, Meeting::InWarp},
    {"_Z13sub_group_anyi", Action::Any, Meeting::InWarp},
    {"_Z20sub_group_reduce_addj", Action::Sum, Meeting::InWarp},
    {"_Z32sub_group_non_uniform_reduce_addj", Action::Sum, Meeting::InWarp},
    {"_Z7barrierj", Action::Barrier, Meeting::InBlock},
    {"_Z18work_group_barrierj", Action::Barrier, Meeting::InBlock},
    {"_Z14work_group_alli", Action::All, Meeting::InBlock},
    {"_Z14work_group_anyi", Action::Any, Meeting::InBlock},
    {"_Z21work_group_reduce_addj", Action::Sum, Meeting::InBlock},
};

/// Whole statements, so that no other use of their operands can match.
constexpr Entry Assembly[] = {
    {"", Action::Copy},
    {"mov.b32 $0, $1;", Action::Copy},
    {"add.u32 $0, $1, $2;", Action::Add},
    {"mov.u32 $0, %laneid;", Action::LaneIndex},
    {"bar.warp.sync $0;", Action::Barrier, Meeting::ByMask},
    {"shfl.sync.bfly.b32 $0, $2, $3, $4, $1;", Action::ShuffleXor,
     Meeting::ByMask},
    {"activemask.b32 $0;", Action::Ballot, Meeting::InWarp},
    {"mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 "
     "{$0, $1}, {$2}, {$3}, {$4, $5};",
     Action::MultiplyMatrices, Meeting::InWarp},
    {"v_add_u32 $0, $1, $2", Action::Add},
    {"s_barrier", Action::Barrier, Meeting::InBlock},
};

} // namespace

/// Before sm_70, the lanes in a mask must run the same instruction together.
static bool schedulesLanesIndependently(const Function &F) {
  StringRef CPU = F.getFnAttribute("target-cpu").getValueAsString();
  unsigned Version = 0;
  return CPU.consume_front("sm_") && !CPU.consumeInteger(10, Version) &&
         Version >= 70;
}

/// InstCombine's spelling of a ballot of true.
static bool readsExecMask(const CallBase &Call) {
  if (Call.getIntrinsicID() != Intrinsic::read_register)
    return false;
  const auto *Register =
      cast<MDNode>(cast<MetadataAsValue>(Call.getArgOperand(0))->getMetadata());
  return cast<MDString>(Register->getOperand(0))
      ->getString()
      .starts_with("exec");
}

std::optional<Action> findBuiltinVariable(StringRef Name) {
  return StringSwitch<std::optional<Action>>(Name)
      .Case("__spirv_BuiltInLocalInvocationId", Action::ThreadIndex)
      .Case("__spirv_BuiltInLocalInvocationIndex", Action::LinearThreadIndex)
      .Case("__spirv_BuiltInGlobalInvocationId", Action::GlobalIndex)
      .Case("__spirv_BuiltInGlobalOffset", Action::GlobalOffset)
      .Case("__spirv_BuiltInGlobalSize", Action::GlobalSize)
      .Case("__spirv_BuiltInWorkgroupId", Action::BlockIndex)
      .Case("__spirv_BuiltInWorkgroupSize", Action::BlockSize)
      .Case("__spirv_BuiltInEnqueuedWorkgroupSize", Action::BlockSize)
      .Case("__spirv_BuiltInNumWorkgroups", Action::GridSize)
      .Case("__spirv_BuiltInSubgroupLocalInvocationId", Action::LaneIndex)
      .Case("__spirv_BuiltInSubgroupId", Action::WarpIndex)
      .Case("__spirv_BuiltInSubgroupMaxSize", Action::WarpSize)
      .Case("__spirv_BuiltInSubgroupSize", Action::LanesInWarp)
      .Case("__spirv_BuiltInNumSubgroups", Action::WarpsInBlock)
      .Default(std::nullopt);
}

/// SPIR-V's barrier, and its variables in the form of functions.
static std::optional<Builtin> findSpirvCall(const CallBase &Call,
                                            StringRef Name) {
  unsigned Length = 0;
  if (!Name.consume_front("_Z") || Name.consumeInteger(10, Length))
    return std::nullopt;
  Name = Name.take_front(Length);
  if (const std::optional<Action> Coordinate = findBuiltinVariable(Name))
    return Builtin{*Coordinate};
  if (Name != "__spirv_ControlBarrier" || Call.arg_empty())
    return std::nullopt;
  constexpr unsigned Workgroup = 2;
  constexpr unsigned Subgroup = 3;
  const auto *Scope = dyn_cast<ConstantInt>(Call.getArgOperand(0));
  if (Scope && Scope->equalsInt(Workgroup))
    return Builtin{Action::Barrier, Meeting::InBlock};
  if (Scope && Scope->equalsInt(Subgroup))
    return Builtin{Action::Barrier, Meeting::InWarp};
  return std::nullopt;
}

/// LLVM 19's __ldg, and OpenCL's vloadN and vstoreN.
static std::optional<Builtin> findAccess(const CallBase &Call, StringRef Name) {
  static const Regex VectorAccess("^_Z[678]v(load|store)(2|3|4|8|16)[mjD]");
  const bool IsOpenCL = VectorAccess.match(Name);
  Builtin Result{Action::Load};
  Type *Moved = Call.getType();
  if (Name.starts_with("llvm.nvvm.ldg.global.")) {
    Result.Order = Ordering::Invariant;
    Result.Inputs = {Call.getArgOperand(0),
                     ConstantInt::get(Call.getArgOperand(1)->getType(), 0)};
  } else if (IsOpenCL && Call.arg_size() == 2 && Moved->isVectorTy()) {
    Result.Inputs = {Call.getArgOperand(1), Call.getArgOperand(0)};
  } else if (IsOpenCL && Call.arg_size() == 3 &&
             Call.getArgOperand(0)->getType()->isVectorTy()) {
    Result.Does = Action::Store;
    Result.Inputs = {Call.getArgOperand(2), Call.getArgOperand(1),
                     Call.getArgOperand(0)};
    Moved = Call.getArgOperand(0)->getType();
  } else {
    return std::nullopt;
  }
  const DataLayout &Layout = Call.getModule()->getDataLayout();
  Result.Access.ElementBits = Layout.getTypeSizeInBits(Moved->getScalarType());
  Result.Access.Scale = Layout.getTypeStoreSize(Moved);
  Result.Access.Alignment = Layout.getABITypeAlign(Moved->getScalarType());
  return Result;
}

/// Fills in what the intrinsic's name says of a named barrier.
static Builtin describeNamedBarrier(Action Does, StringRef Name) {
  const bool IsOldCounted = Name == "llvm.nvvm.barrier";
  Builtin Result{Does, Meeting::ByName};
  Result.IsAligned = IsOldCounted || Name.contains(".aligned");
  Result.HasThreadCount =
      IsOldCounted || Name.ends_with(".count") || Name.ends_with(".cnt");
  if (Result.IsAligned && !Result.HasThreadCount)
    Result.Meets = Meeting::InBlock;
  return Result;
}

/// Whether an intrinsic does more than the row that its name begins with:
/// split barriers, shuffles that also return a predicate, and mbarriers that
/// count bytes, order nothing or lie in another block.
static bool isUnsupportedVariant(StringRef Name) {
  return Name.contains(".s.barrier.") || Name.ends_with("32p") ||
         Name.contains(".tx.") || Name.contains(".relaxed") ||
         Name.contains(".space.cluster");
}

std::optional<Builtin> findBuiltin(const CallBase &Call) {
  if (readsExecMask(Call))
    return Builtin{Action::Ballot, Meeting::InWarp};

  const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  const StringRef Name =
      Asm ? StringRef(Asm->getAsmString()) : Call.getCalledOperand()->getName();
  const ArrayRef<Entry> Table = Asm ? ArrayRef(Assembly) : ArrayRef(Functions);
  const Entry *Found = find_if(Table, [&](const Entry &E) {
    return Asm ? Name == E.Prefix : Name.starts_with(E.Prefix);
  });
  if (Found == Table.end()) {
    if (Asm)
      return parseAssembly(Call);
    if (Name == "llvm.nvvm.barrier")
      return describeNamedBarrier(Action::Barrier, Name);
    return Name.contains("__spirv_") ? findSpirvCall(Call, Name)
                                     : findAccess(Call, Name);
  }
  if (isUnsupportedVariant(Name))
    return std::nullopt;
  if (Found->Meets == Meeting::ByName)
    return describeNamedBarrier(Found->Does, Name);

  Builtin Result{Found->Does, Found->Meets, Found->Meets == Meeting::ByMask};
  if (Result.HasMask && !schedulesLanesIndependently(*Call.getFunction()))
    Result.Meets = Meeting::InWarp;
  if (Name.ends_with(".y") || Name.ends_with(".z"))
    Result.Dimension = Name.back() - 'x';
  return Result;
}

unsigned getWarpSize(const Function &Kernel) {
  if (!Triple(Kernel.getParent()->getTargetTriple()).isAMDGCN())
    return 32;
  const StringRef Features =
      Kernel.getFnAttribute("target-features").getValueAsString();
  return Features.contains("+wavefrontsize32") ? 32 : 64;
}

} // namespace convergent_unroll::check
