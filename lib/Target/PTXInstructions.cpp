//===- PTXInstructions.cpp - What PTX instructions mean -------------------===//

#include "OperationTable.h"
#include "PTX.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::meaning;

using Constants = ArrayRef<std::optional<uint64_t>>;

/// Each row is the best case; describeInstruction() checks the operands.
static const OperationTable &getInstructionTable() {
  constexpr Meaning Vote = AmongNamedLanes.gives(Sameness::Warp);
  constexpr Meaning Matrix = AcrossWarp.needsWholeWarp();
  static const OperationTable Table = {
      {"shfl.sync.idx", Vote.shuffles()},
      {"shfl.sync", AmongNamedLanes.shuffles()},
      {"{vote.sync,vote.*.sync,match.all.sync,redux.sync}", Vote},
      {"match.any.sync", AmongNamedLanes},
      {"bar.warp.sync", AmongNamedLanes.publishes(Publication::WithinBlock)},

      {"shfl", AcrossWarp.shuffles()},
      {"activemask", AcrossWarp.readsActiveLanes()},
      {"{vote,elect,movmatrix}", AcrossWarp},
      // The lanes that run it together must give the same address.
      {"ldu", AcrossWarp},
      {"wmma.*store", Matrix.writes(Writes::Anything)},
      {"stmatrix", Matrix.writes(Writes::Shared)},
      {"{mma,wmma,ldmatrix}", Matrix},

      {"barrier.cluster", WideBarrier},
      {"{bar,bar.cta}.sync", FullBarrier},
      {"{bar,bar.cta}.red", FullBarrier.gives(Sameness::Block)},
      {"{barrier,barrier.cta}.sync.aligned", FullBarrier},
      {"{barrier,barrier.cta}.red.*.aligned",
       FullBarrier.gives(Sameness::Block)},
      {"{bar,barrier}{,.cta}.{sync,red,arrive}", PartialBarrier},
      // These tie four warps together.
      {"{wgmma,setmaxnreg}", PartialBarrier},
      // No instruction below has these qualifiers, as far as is known.
      {"*.{sync,aligned}", Unknown},

      {"{membar,fence,fence.sc,fence.acq?rel,fence.acquire,fence.release}.cta",
       BlockFence},
      {"{fence,membar,griddepcontrol.wait}", Acquire},
      {"ld.*{volatile,relaxed,acquire,mmio,cv}", Acquire},
      {"{atom,red}.*shared{,::cta}", Acquire.writes(Writes::Shared)},
      {"{atom,red,sured,multimem}", Atomic},
      // A copy may land as late as the wait for it.
      {"mbarrier.{test,try}?wait", Acquire.writes(Writes::Shared)},
      {"cp.async.wait?{all,group}",
       SharedStore.publishes(Publication::WithinBlock)},
      {"cp.async.bulk.wait?group", Store.publishes(Publication::WithinBlock)},
      {"cp.async{,.bulk}.commit?group", PerThread},
      {"{cp.async.c[ag],cp.async.mbarrier,mbarrier}", SharedStore},
      {"st.*shared{,::cta}", SharedStore},
      {"{st,sust,discard,cp.async.bulk,cp.reduce.async.bulk}", Store},
      {"{ld,tex,tld4,txq,suld,suq,prefetch,prefetchu,applypriority,"
       "createpolicy,nanosleep,griddepcontrol.launch?dependents}",
       PerThread},

      // These use the carry flag or deal in a thread's own addresses.
      {"{add,sub,mad}.*cc", PerThread},
      {"{addc,subc,madc,cvta,mapa,getctarank}", PerThread},
      {"{abs,add,and,bfe,bfi,bfind,bmsk,brev,clz,cnot,copysign,cos,cvt,div,"
       "dp2a,dp4a,ex2,fma,fns,isspacep,lg2,lop3,mad,mad24,max,min,mov,mul,"
       "mul24,neg,not,or,popc,prmt,rcp,rem,rsqrt,sad,selp,set,setp,shf,shl,shr,"
       "sin,slct,sqrt,sub,szext,tanh,testp,xor}",
       Pure},
      {"v{add,sub,absdiff,avrg,min,max,set,shl,shr,mad}{,2,4}", Pure},
  };
  return Table;
}

/// The intrinsics that are not named after their instruction.
static const OperationTable &getIntrinsicTable() {
  static const OperationTable Table = {
      {"barrier0.{and,or,popc}", FullBarrier.gives(Sameness::Block)},
      {"barrier0", FullBarrier},
      {"barrier.n", PartialBarrier},
      {"{reflect,is_explicit_cluster}", BlockValue},
      {"ldg", PerThread},
      {"atomic", Acquire.writes(Writes::PointerArguments)},
      {"{bitcast,ceil,fabs,flo,floor,fmax,fmin,fshl,fshr,idp2a,idp4a,lohi,"
       "mulhi,rotate,round,saturate,sext,trunc,zext}",
       Pure},
      // Conversions.
      {"{d,f,ff,i,ui,ll,ull,bf}2*", Pure},
      {"{ff,f16x2,f32x4,bf16x2,e?m?x2,ue8m0x2}.to", Pure},
  };
  return Table;
}

static bool hasAllOnes(std::optional<uint64_t> Mask) {
  return Mask && static_cast<uint32_t>(*Mask) == UINT32_MAX;
}

/// Whether every lane of the warp gets one result from a vote or a shuffle.
static bool isBroadcast(const Operation &Op, Constants Operands) {
  if (Operands.empty() || !hasAllOnes(Operands.back()))
    return false;
  // shfl.sync.idx d, a, lane, clamp, mask: a clamp of 31 makes one segment.
  return !Op.IsShuffle ||
         (Operands.size() == 5 && Operands[2] && Operands[3] == 31U);
}

/// Whether this is `bar.sync 0` or `bar.red d, 0, p`, with no thread count.
static bool isSyncThreads(const Operation &Op, Constants Operands) {
  if (Op.Result == Sameness::Block)
    return Operands.size() == 3 && Operands[1] == 0U;
  return Operands.size() == 1 && Operands[0] == 0U;
}

std::optional<Operation> ptx::describeInstruction(StringRef Opcode,
                                                  Constants Operands) {
  std::optional<Operation> Op = getInstructionTable().lookup(Opcode);
  if (!Op)
    return std::nullopt;
  if (Op->Result == Sameness::Warp && !isBroadcast(*Op, Operands))
    Op->Result = Sameness::None;
  if (Op->Publishes == Publication::BlockBarrier &&
      !isSyncThreads(*Op, Operands))
    return PartialBarrier;
  return Op;
}

Operation ptx::describeIntrinsic(StringRef Name, const CallBase &Call) {
  if (Name.consume_front("read.ptx.sreg."))
    return isClockRegister(Name) ? PerThread.readsClock()
                                 : PerThread.gives(getRegisterSameness(Name));
  if (Name == "barrier")
    return PartialBarrier;
  if (std::optional<Operation> Op = getIntrinsicTable().lookup(Name)) {
    if (Name.starts_with("ldg."))
      Op->Access = {AccessCall::InvariantLoad, 0};
    return resolveIntrinsic(Op, Call);
  }

  SmallVector<std::optional<uint64_t>, 8> Operands;
  for (unsigned I = 0, E = Call.arg_size(); I != E; ++I)
    Operands.push_back(getConstantArgument(Call, I));
  // These intrinsics take the member mask first; PTX has it last.
  if (!Operands.empty() &&
      is_contained({"shfl", "vote", "match"}, Name.split('.').first))
    std::rotate(Operands.begin(), Operands.begin() + 1, Operands.end());
  if (!Call.getType()->isVoidTy())
    Operands.insert(Operands.begin(), std::nullopt);
  return resolveIntrinsic(describeInstruction(Name, Operands), Call);
}

Sameness ptx::getRegisterSameness(StringRef Register) {
  // %smid and %warpid are missing because they can change while a thread runs.
  static const OperationTable Table = {
      {"{ntid,ctaid,nctaid,gridid,nsmid,nwarpid,warpsize,envreg*,clusterid,"
       "nclusterid,is_explicit_cluster,*_smem_size}",
       BlockValue},
      {"cluster?{,n}{ctaid,ctarank}", BlockValue},
  };
  return Table.lookup(Register).value_or(PerThread).Result;
}

bool ptx::isClockRegister(StringRef Register) {
  static const OperationTable Table = {
      {"{clock,globaltimer,pm[0-7]}*", PerThread}};
  return Table.lookup(Register).has_value();
}

std::optional<Coordinate> ptx::getRegisterCoordinate(StringRef Register) {
  if (Register == "laneid")
    return Coordinate{Coordinate::LaneIndex};
  auto [Vector, Component] = Register.split('.');
  auto What = StringSwitch<std::optional<Coordinate::Kind>>(Vector)
                  .Case("tid", Coordinate::ThreadIndex)
                  .Case("ntid", Coordinate::BlockSize)
                  .Case("ctaid", Coordinate::BlockIndex)
                  .Case("nctaid", Coordinate::GridSize)
                  .Default(std::nullopt);
  std::optional<unsigned> Dimension = parseDimension(Component);
  if (!What || !Dimension)
    return std::nullopt;
  return Coordinate{*What, *Dimension};
}
