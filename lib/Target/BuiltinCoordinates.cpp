//===- BuiltinCoordinates.cpp - Library calls that read a coordinate ------===//

#include "ConvergentUnroll/Target/Builtins.h"
#include "OperationTable.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;

std::optional<Coordinate>
convergent_unroll::getBuiltinCoordinate(const CallBase &Call) {
  struct Names {
    Coordinate::Kind What;
    StringRef OpenCL, SPIRV, Intrinsic;
  };
  static constexpr Names Queries[] = {
      {Coordinate::ThreadIndex, "get_local_id", "LocalInvocationId",
       "llvm.spv.thread.id.in.group"},
      {Coordinate::GlobalIndex, "get_global_id", "GlobalInvocationId",
       "llvm.spv.thread.id"},
      {Coordinate::BlockIndex, "get_group_id", "WorkgroupId",
       "llvm.spv.group.id"},
      {Coordinate::BlockSize, "get_local_size", "WorkgroupSize",
       "llvm.spv.workgroup.size"},
      {Coordinate::GridSize, "get_num_groups", "NumWorkgroups",
       "llvm.spv.num.workgroups"},
      {Coordinate::GlobalSize, "get_global_size", "GlobalSize",
       "llvm.spv.global.size"},
      {Coordinate::LaneIndex, "get_sub_group_local_id",
       "SubgroupLocalInvocationId", "llvm.spv.subgroup.local.invocation.id"},
  };

  StringRef Name = getBuiltinName(Call);
  if (Name.empty() || !Call.getType()->isIntegerTy())
    return std::nullopt;
  if (Name == "__kmpc_get_hardware_thread_id_in_block")
    return Coordinate{Coordinate::ThreadIndex};
  if (Name == "__kmpc_get_hardware_num_threads_in_block")
    return Coordinate{Coordinate::BlockSize};

  if (Name.ends_with(".i32") || Name.ends_with(".i64"))
    Name = Name.rsplit('.').first;
  Name.consume_front("__ockl_");
  bool IsSPIRV =
      Name.consume_front("__spirv_BuiltIn") || Name.consume_front("__spirv_");
  std::optional<uint64_t> Dimension = getConstantArgument(Call, 0);
  if (IsSPIRV && Call.arg_empty()) {
    Dimension = parseDimension(Name.split('_').second);
    Name = Name.split('_').first;
  }

  for (const Names &Query : Queries) {
    if (IsSPIRV ? Name != Query.SPIRV
                : Name != Query.OpenCL && Name != Query.Intrinsic)
      continue;
    if (Query.What == Coordinate::LaneIndex)
      return Coordinate{Query.What};
    if (Dimension && *Dimension < 3)
      return Coordinate{Query.What, static_cast<unsigned>(*Dimension)};
  }
  return std::nullopt;
}

Value *convergent_unroll::emitOpenCLCoordinate(IRBuilderBase &Builder,
                                               Coordinate Which, Type *SizeType,
                                               CallingConv::ID Convention) {
  // The query is convergent, so here it would need a token.
  if (any_of(instructions(Builder.GetInsertBlock()->getParent()),
             IsaPred<ConvergenceControlInst>))
    return nullptr;
  StringRef Name = Which.What == Coordinate::ThreadIndex
                       ? "_Z12get_local_idj"
                       : "_Z14get_local_sizej";
  Module &M = *Builder.GetInsertBlock()->getModule();
  auto *Signature = FunctionType::get(SizeType, Builder.getInt32Ty(), false);
  if (!M.getNamedValue(Name))
    Function::Create(Signature, GlobalValue::ExternalLinkage, Name, M)
        ->setCallingConv(Convention);
  Function *Query = M.getFunction(Name);
  if (!Query || !Query->isDeclaration() ||
      Query->getFunctionType() != Signature)
    return nullptr;

  CallInst *Call = Builder.CreateCall(Query, Builder.getInt32(Which.Dimension));
  Call->setCallingConv(Query->getCallingConv());
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Builder.CreateZExtOrTrunc(Call, Builder.getInt32Ty());
}
