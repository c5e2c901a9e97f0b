//===- GenericTarget.cpp - What all targets have in common ----------------===//

#include "GenericTarget.h"
#include "ConvergentUnroll/Target/Builtins.h"
#include "OperationTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace convergent_unroll;

GenericTarget::GenericTarget(const Function &F, bool IsDevice)
    : F(F), IsDevice(IsDevice) {}

bool GenericTarget::isMarkedAsKernel() const {
  return is_contained({CallingConv::SPIR_KERNEL, CallingConv::PTX_Kernel,
                       CallingConv::AMDGPU_KERNEL},
                      F.getCallingConv());
}

bool GenericTarget::isKernel() const {
  // OpenCL lets one kernel call another, with arguments of each thread's own.
  const Function *Launcher = getKernelOfBody(F);
  return (Launcher || isMarkedAsKernel()) &&
         none_of(F.uses(), [&](const Use &U) {
           const auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && Call->isCallee(&U) && Call->getFunction() != Launcher;
         });
}

MemorySpace GenericTarget::getMemorySpace(unsigned /*AddressSpace*/) const {
  return MemorySpace::Generic;
}

static bool statesOpenCLVersion(const Module &M) {
  const NamedMDNode *Versions = M.getNamedMetadata("opencl.ocl.version");
  // HIP for SPIR-V states version 0.0, and a linked library adds its own.
  return Versions && all_of(Versions->operands(), [](const MDNode *Version) {
           const auto *Major = Version->getNumOperands()
                                   ? mdconst::dyn_extract_or_null<ConstantInt>(
                                         Version->getOperand(0))
                                   : nullptr;
           return Major && !Major->isZero();
         });
}

/// Clang always says when a module is OpenCL. Other producers need not.
static bool isFromClang(const Module &M) {
  return M.getModuleFlag("wchar_size") || M.getNamedMetadata("llvm.ident");
}

/// OpenCL's built-ins have everyday names, which C++, CUDA and HIP programs are
/// free to declare for functions of their own.
bool GenericTarget::mayBeOpenCL(const CallBase &Call) const {
  const Module &M = *F.getParent();
  for (StringRef Flag : {"nvvm-reflect-ftz", "amdgpu_printf_kind", "openmp"})
    if (M.getModuleFlag(Flag))
      return false;
  if (isFromClang(M) || M.getNamedMetadata("opencl.ocl.version"))
    return statesOpenCLVersion(M);
  return IsDevice || Call.isConvergent() || isMarkedAsKernel();
}

std::optional<Operation> GenericTarget::describe(const CallBase &Call) const {
  const Function *Callee = Call.getCalledFunction();
  if (Call.isInlineAsm() || (Callee && Callee->isTargetIntrinsic())) {
    Operation Op =
        Callee ? resolveIntrinsic(std::nullopt, Call) : meaning::Unknown;
    if (!IsDevice && !Call.isConvergent())
      Op.Ties = Scope::Thread;
    return Op;
  }
  if (!Callee || Callee->isIntrinsic() || !Callee->isDeclaration())
    return std::nullopt;
  if (IsDevice)
    if (std::optional<Operation> Op = describeLibraryCall(Call))
      return Op;
  if (std::optional<Operation> Op = describeSPIRVBuiltin(Call))
    return Op;
  std::optional<Operation> Op =
      mayBeOpenCL(Call) ? describeOpenCLBuiltin(Call) : std::nullopt;
  // An OpenCL program can overload `shuffle` too. The real one is `const`.
  if (Op && Op->Result == Sameness::SameOperands &&
      isFromClang(*F.getParent()) && !Call.onlyReadsMemory())
    return std::nullopt;
  return Op;
}

std::optional<Coordinate>
GenericTarget::getCoordinate(const CallBase &Call) const {
  std::optional<Coordinate> Which = getBuiltinCoordinate(Call);
  return Which && describe(Call) ? Which : std::nullopt;
}

std::optional<unsigned> GenericTarget::getWarpSize() const {
  return std::nullopt;
}

std::optional<std::array<unsigned, 3>>
GenericTarget::getRequiredBlockSize() const {
  const MDNode *Node = F.getMetadata("reqd_work_group_size");
  if (!Node || Node->getNumOperands() != 3 || !isKernel())
    return std::nullopt;
  std::array<unsigned, 3> Shape{};
  for (auto [Size, Operand] : zip_equal(Shape, Node->operands())) {
    const auto *C = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
    if (!C || C->isZero())
      return std::nullopt;
    Size = C->getLimitedValue(UINT_MAX);
  }
  return Shape;
}

std::optional<unsigned> GenericTarget::getMaxBlockThreads() const {
  std::optional<std::array<unsigned, 3>> Shape = getRequiredBlockSize();
  return Shape ? std::optional(countThreads(*Shape)) : std::nullopt;
}

unsigned GenericTarget::countThreads(const std::array<unsigned, 3> &Shape) {
  return SaturatingMultiply(SaturatingMultiply(Shape[0], Shape[1]), Shape[2]);
}

std::optional<unsigned> GenericTarget::getRegisterBudget() const {
  return std::nullopt;
}

Value *GenericTarget::emitCoordinate(IRBuilderBase &Builder,
                                     Coordinate Which) const {
  if (Which.What == Coordinate::GridSize)
    return nullptr;
  // A new call of a built-in resolves only if the OpenCL library is still to be
  // linked. An existing declaration shows that it is.
  Module &M = *Builder.GetInsertBlock()->getModule();
  for (StringRef Name : {"_Z12get_local_idj", "_Z13get_global_idj"})
    if (const Function *Query = M.getFunction(Name);
        Query && Query->isDeclaration() &&
        Query->getReturnType()->isIntegerTy())
      return emitOpenCLCoordinate(Builder, Which, Query->getReturnType(),
                                  Query->getCallingConv());
  return nullptr;
}

// Instruction selection would see through this, so GPUs use asm.
Value *GenericTarget::emitOpaqueCopy(IRBuilderBase &Builder, Value *V) const {
  Constant *NoText = ConstantPointerNull::get(Builder.getPtrTy());
  return Builder.CreateIntrinsic(V->getType(), Intrinsic::annotation,
                                 {V, NoText, NoText, Builder.getInt32(0)});
}

bool GenericTarget::hasActiveLaneVote() const { return false; }

Value *GenericTarget::emitAllActiveLanes(IRBuilderBase & /*Builder*/,
                                         Value * /*Condition*/) const {
  llvm_unreachable("the target has no vote of the active lanes");
}

SmallVector<unsigned, 3> GenericTarget::getNumbers(StringRef Attribute) const {
  SmallVector<unsigned, 3> Numbers;
  StringRef List = F.getFnAttribute(Attribute).getValueAsString();
  for (StringRef Text : split(List, ','))
    if (!to_integer(Text.trim(), Numbers.emplace_back()))
      return {};
  return Numbers;
}
