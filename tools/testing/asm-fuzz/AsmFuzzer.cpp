//===- AsmFuzzer.cpp - Fuzzes the inline asm readers ----------------------===//
//
// No text may hide an instruction that is put before or after it.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Target/Target.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace convergent_unroll;

namespace {

/// Reads asm with one output, one unknown input and one of all ones.
class Reader {
public:
  Reader(LLVMContext &Context, StringRef TT, StringRef CPU,
         StringRef Constraints)
      : M("fuzz", Context), Builder(Context), Constraints(Constraints) {
    // The triple is a string in some versions of LLVM.
    M.setTargetTriple(std::decay_t<decltype(M.getTargetTriple())>(TT));
    Type *Int = Builder.getInt32Ty();
    F = Function::Create(FunctionType::get(Int, {Int, Int}, false),
                         GlobalValue::ExternalLinkage, "f", M);
    F->addFnAttr("target-cpu", CPU);
    Builder.SetInsertPoint(BasicBlock::Create(Context, "", F));
  }

  Operation operator()(const Twine &Text) {
    CallInst *Call = Builder.CreateCall(
        InlineAsm::get(F->getFunctionType(), Text.str(), Constraints, true),
        {F->getArg(0), Builder.getInt32(UINT32_MAX)});
    std::unique_ptr<Target> T = Target::create(*F);
    T->getCoordinate(*Call);
    return T->describe(*Call).value();
  }

private:
  Module M;
  IRBuilder<> Builder;
  StringRef Constraints;
  Function *F;
};

} // namespace

static void require(bool Holds, const char *Invariant) {
  if (!Holds)
    report_fatal_error(Invariant);
}

static void checkPTX(LLVMContext &Context, StringRef Text) {
  Reader Read(Context, "nvptx64-nvidia-cuda", "sm_80", "=r,r,r");
  Reader ReadOld(Context, "nvptx64-nvidia-cuda", "sm_60", "=r,r,r");
  Operation Op = Read(Text);

  require(Read(Text + "\nbar.sync 0;").Ties == Scope::Block &&
              Read("bar.sync 0;" + Text).Ties == Scope::Block,
          "a barrier ties the block");
  require(Read(Text + "\nst.u32 [$1], $2;").Memory == Writes::Anything,
          "a store writes");
  // Without the semicolon, these words could be another instruction's operand.
  require(Read(Text + "\n;membar.gl;").Publishes == Publication::Anyone,
          "a fence publishes");
  require(!Read(Text + "\n;trap;").Continues, "a trap stops");
  require(Read(Text + "\nadd.u32 $0, $0, %laneid;").Result == Sameness::None,
          "a value made from the lane differs between lanes");
  require(ReadOld(Text).Ties ==
              (Op.Ties == Scope::NamedLanes ? Scope::Warp : Op.Ties),
          "sm_60 differs only in having no named lanes");
  if (!Op.Continues)
    return;
  require(Read(Text + "\nactivemask.b32 $0;").Ties >=
              std::max(Op.Ties, Scope::Warp),
          "another instruction does not narrow the scope");
  Operation Wrapped = Read("{ /* ; */ " + Text + "\n} // }");
  require(Wrapped.Ties == Op.Ties && Wrapped.Result == Op.Result &&
              Wrapped.Memory == Op.Memory && Wrapped.Publishes == Op.Publishes,
          "braces and comments change nothing");
  require(Read("{" + Text).Ties == Scope::Block &&
              Read(Text + "\n}").Ties == Scope::Block,
          "an unmatched brace ties the block");
}

static void checkGCN(LLVMContext &Context, StringRef Text) {
  Reader Read(Context, "amdgcn-amd-amdhsa", "gfx90a", "=v,v,v");
  require(Read(Text + "\ns_barrier").Ties == Scope::Block,
          "a barrier ties the block");
  require(Read(Text + "\nv_mov_b32 $0, $1 row_shr:1").Ties >= Scope::Warp &&
              Read(Text + "\nv_mov_b32 $0, exec_lo").Ties >= Scope::Warp,
          "DPP and EXEC tie the wave");
}

// LLVM is not instrumented, so it would not undo the poisoning that its inline
// allocators do in our code.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  LLVMContext Context;
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  checkPTX(Context, Text);
  checkGCN(Context, Text);
  return 0;
}
