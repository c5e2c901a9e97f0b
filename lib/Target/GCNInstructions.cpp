//===- GCNInstructions.cpp - What AMDGPU instructions mean ----------------===//

#include "ConvergentUnroll/Target/InlineAsm.h"
#include "GCN.h"
#include "OperationTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::meaning;

static const OperationTable &getIntrinsicTable() {
  static const OperationTable Table = {
      {"{workitem.id,mbcnt}", PerThread},
      {"wave.id", WarpValue},
      {"{workgroup.id,cluster.id,cluster.workgroup,dispatch.id,dispatch.ptr,"
       "implicitarg.ptr,kernarg.segment.ptr,queue.ptr,wavefrontsize,"
       "groupstaticsize,lds.kernel.id}",
       BlockValue},

      {"{readfirstlane,readlane}", WarpVote.shuffles()},
      {"{ballot,icmp,fcmp,wave.reduce}", WarpVote},
      {"{ds.bpermute,ds.permute,ds.swizzle,mov.dpp,mov.dpp8,update.dpp,"
       "permlane*,wave.shuffle}",
       AcrossWarp.shuffles()},
      // Matrix instructions are defined whichever lanes are active.
      {"{mfma,smfmac,wmma,swmmac,writelane,inverse.ballot,set.inactive,"
       "strict.wwm,wwm,cvt.scale,ds.read.tr*,ds.load.tr*,global.load.tr*}",
       AcrossWarp},
      {"wave.barrier", WarpBarrier},

      // Barrier -3 is the cluster's, and an operand chooses the barrier.
      {"s.barrier.{signal,wait,init,join,leave}", WideBarrier},
      {"s.barrier", FullBarrier},
      {"{s.cluster.barrier,ds.gws}", WideBarrier},

      // The scheduling hints are there to keep accesses on their side.
      {"{s.waitcnt,s.wait,buffer.wbinvl1,s.dcache,sched.barrier,"
       "sched.group.barrier,iglp.opt}",
       Acquire},
      {"{s.sleep,s.nop,s.setprio,*.prefetch}", PerThread},
      // One of the hardware registers counts cycles.
      {"{s.memtime,s.memrealtime,s.getreg}", PerThread.readsClock()},
      {"{global,flat}.atomic", Acquire.writes(Writes::PointerArguments)},
      {"{raw,struct,image}.*atomic", Atomic},
      // The lanes that run one together share a base address in LDS.
      {"{global.load,load.to,raw.*.load,struct.*.load}.lds",
       AcrossWarp.publishes(Publication::Anyone).writes(Writes::Shared)},
      {"{raw,struct,image}.*store", Store},
      // A cache policy operand can make these poll.
      {"{raw.*,struct.*,image.*,s.buffer.}load", Acquire},

      {"{alignbyte,bitop3,class,cos,cube*,cvt,div,dot4,exp2,fdiv,fdot2*,fma,"
       "fmad,fmed3,fmul,fract,frexp,is,lerp,log,*sad,mul,mulhi,perm,rcp,rsq,"
       "[su]bfe,[su]dot?,sudot?,sffbh,sin,sqrt,tanh,trig,make.buffer.rsrc}",
       Pure},
  };
  return Table;
}

static const OperationTable &getInstructionTable() {
  static const OperationTable Table = {
      {"s_barrier", FullBarrier},
      {"s_waitcnt", Acquire},
      {"s_nop", PerThread},
      {"v_{*dpp*,cvt_scale_*}", Unknown},
      {"v_{,pk_}{add,sub,subrev,mul,mac,mad,fma,fmac,min,max,lshlrev,lshrrev,"
       "ashrrev,mov}_*",
       PerThread},
      {"v_{add3,alignbit,and,bfe,bfi,bfrev,ceil,cos,cvt,dot*,exp,floor,fract,"
       "log,lshl,max3,med3,min3,not,or,or3,pack,perm,rcp,rndne,rsq,sad,sin,"
       "sqrt,trunc,xor}_*",
       PerThread},
  };
  return Table;
}

Operation gcn::describeIntrinsic(StringRef Name, const CallBase &Call) {
  return resolveIntrinsic(getIntrinsicTable().lookup(Name), Call);
}

/// Whether a word after the mnemonic keeps the instruction within its lane.
/// Named registers and the DPP controls do not.
static bool isLaneLocal(StringRef Word) {
  static const OperationTable Modifiers = {
      {"{abs,clamp,div,mul,neg,neg_hi,neg_lo,op_sel,op_sel_hi,sext,dst_sel,"
       "dst_unused,src[01]_sel,BYTE_?,WORD_?,DWORD,UNUSED_*,vmcnt,lgkmcnt,"
       "expcnt}",
       PerThread}};
  bool IsNumber = isDigit(Word.front()) && all_of(Word, isAlnum);
  return IsNumber || parseAsmOperand(Word) || Modifiers.lookup(Word);
}

/// Scalar registers belong to the wave, so only vector ones will do.
static bool isLaneLocal(const InlineAsm::ConstraintInfo &Info) {
  return all_of(Info.Codes, [](StringRef Code) {
    return isDigit(Code.front()) ||
           is_contained({"v", "a", "i", "n", "{memory}"}, Code);
  });
}

Operation gcn::describeAsm(const CallBase &Call) {
  const auto &Asm = *cast<InlineAsm>(Call.getCalledOperand());
  if (!all_of(Asm.ParseConstraints(),
              [](const auto &Info) { return isLaneLocal(Info); }))
    return Unknown;

  Operation Whole = PerThread;
  SmallVector<StringRef> Lines;
  SplitString(Asm.getAsmString(), Lines, "\r\n");
  for (StringRef Line : Lines) {
    SmallVector<StringRef> Words;
    SplitString(Line.split(';').first.split("//").first, Words,
                " \t,:[]()|&-.");
    if (Words.empty())
      continue;
    std::optional<Operation> Op = getInstructionTable().lookup(Words.front());
    if (!Op || !all_of(drop_begin(Words),
                       [](StringRef Word) { return isLaneLocal(Word); }))
      return Unknown;
    appendInstruction(Whole, *Op);
  }
  return applyConstraints(Whole, Asm);
}
