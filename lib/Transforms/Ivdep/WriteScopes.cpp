//===- WriteScopes.cpp - Restates ivdep as alias scopes -------------------===//
//
//   #pragma ivdep safelen(2)         scope.decl(s0), (s1), (s2)
//   #pragma unroll 3                 a[x[i]] = ...     ; in s0, not s1
//   for (...)                   =>   a[x[i + 1]] = ... ; in s1, not s0, s2
//     a[x[i]] = ...;                 a[x[i + 2]] = ... ; in s2, not s1
//
// Such scopes hold for one execution of the unrolled body, but GVN, EarlyCSE
// and LICM carry them round any loop without regard to their declarations. So
// they are written last, and since back ends and links run those passes again,
// only where that would do no harm.
//
//===----------------------------------------------------------------------===//

#include "ConvergentUnroll/Analysis/Memory/Annotations.h"
#include "ConvergentUnroll/Analysis/Memory/IvdepCopies.h"
#include "ConvergentUnroll/Analysis/Threads/OperationInfo.h"
#include "ConvergentUnroll/Transforms/Ivdep/AnnotationPasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace convergent_unroll;

/// Each copy lists the copies it is independent of. Only the nearer ones are
/// listed, so that the metadata grows linearly with the count.
static constexpr unsigned MaxSafelen = 64;

static bool isExecutionScope(const Metadata *Scope) {
  const MDString *Name = getDomainName(Scope);
  return Name && Name->getString().starts_with(IvdepDomainPrefix);
}

static void appendScopes(Instruction &I, unsigned Kind,
                         ArrayRef<Metadata *> Scopes) {
  if (!Scopes.empty())
    I.setMetadata(Kind,
                  MDNode::concatenate(I.getMetadata(Kind),
                                      MDNode::get(I.getContext(), Scopes)));
}

namespace {

class ScopeWriter {
public:
  ScopeWriter(Function &F, FunctionAnalysisManager &FAM, OperationInfo &Ops)
      : F(F), FAM(FAM), Ops(Ops) {}
  void run();

private:
  using Access = std::pair<Instruction *, IvdepCopy>;

  bool mayRunAgain(const Instruction &Declaration, const MDNode &Group);
  void writeScopes(Instruction &Declaration, ArrayRef<Access> Accesses);

  Function &F;
  FunctionAnalysisManager &FAM;
  OperationInfo &Ops;
  bool Synchronizes = false;
};

} // namespace

/// Whether the body may be repeated by anything but its own loop, under a
/// promise without a safelen.
bool ScopeWriter::mayRunAgain(const Instruction &Declaration,
                              const MDNode &Group) {
  const BasicBlock *BB = Declaration.getParent();
  const Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(BB);
  bool IsInOwnLoop =
      L && any_of(IvdepInfo(*L).promises(), [&](const IvdepPromise &Promise) {
        return Promise.Group == &Group &&
               Promise.Safelen == IvdepPromise::Unlimited;
      });
  return !Ops.getTarget(F).isKernel() ||
         FAM.getResult<CycleAnalysis>(F).getCycleDepth(BB) !=
             (IsInOwnLoop ? 1 : 0);
}

/// \p Accesses are those of one promise in one unrolled body.
void ScopeWriter::writeScopes(Instruction &Declaration,
                              ArrayRef<Access> Accesses) {
  const IvdepCopy &Any = Accesses.front().second;
  bool IsRepeated = mayRunAgain(Declaration, *Any.Group);
  SmallVector<Access> Kept(Accesses);
  erase_if(Kept, [&](const Access &Each) {
    // AMDGPU takes a load's scopes to rule out other threads' stores too, and
    // then reads through a cache that those do not update.
    if (Each.first->mayReadFromMemory())
      return IsRepeated || Synchronizes;
    // LICM sinks a store to a fixed place out of the loop around it. That is
    // right only if every execution makes the store, and so vouches for it.
    return IsRepeated && !FAM.getResult<PostDominatorTreeAnalysis>(F).dominates(
                             Each.first->getParent(), Declaration.getParent());
  });

  MDBuilder MDB(F.getContext());
  MDNode *Domain = MDB.createAnonymousAliasScopeDomain("ivdep");
  std::map<unsigned, Metadata *> Scopes;
  for (const auto &[I, Copy] : Kept)
    if (Metadata *&Scope = Scopes[Copy.Number]; !Scope)
      Scope = MDB.createAnonymousAliasScope(Domain);
  if (Scopes.size() < 2 || Any.Safelen < 2)
    return;
  IRBuilder<> Builder(&Declaration);
  for (const auto &[Number, Scope] : reverse(Scopes))
    Builder.CreateNoAliasScopeDeclaration(MDNode::get(F.getContext(), Scope));

  unsigned Reach = std::min(Any.Safelen, MaxSafelen) - 1;
  for (const auto &[I, Copy] : Kept) {
    SmallVector<Metadata *> Others;
    for (const auto &[Number, Scope] : make_range(
             Scopes.lower_bound(Copy.Number - std::min(Copy.Number, Reach)),
             Scopes.upper_bound(Copy.Number + Reach)))
      if (Number != Copy.Number)
        Others.push_back(Scope);
    appendScopes(*I, LLVMContext::MD_alias_scope, Scopes[Copy.Number]);
    appendScopes(*I, LLVMContext::MD_noalias, Others);
  }
}

void ScopeWriter::run() {
  MapVector<const Metadata *, SmallVector<Instruction *, 1>> Declarations;
  MapVector<std::pair<const Metadata *, const MDNode *>, SmallVector<Access>>
      Promises;
  for (Instruction &I : instructions(F)) {
    Synchronizes |= Ops.describe(I).Publishes != Publication::None;
    if (auto *Call = dyn_cast<NoAliasScopeDeclInst>(&I);
        Call && isExecutionScope(Call->getScopeList()->getOperand(0)))
      Declarations[Call->getScopeList()->getOperand(0)].push_back(Call);
    for (const IvdepCopy &Copy : getIvdepCopies(I))
      if (const MDNode *Execution = findExecution(I, Copy.Domain))
        Promises[{Execution, Copy.Group}].push_back({&I, Copy});

    setIvdepCopies(I, {});
    if (const MDNode *List = I.getMetadata(LLVMContext::MD_alias_scope)) {
      SmallVector<Metadata *> Scopes(List->operands());
      erase_if(Scopes, isExecutionScope);
      I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
      appendScopes(I, LLVMContext::MD_alias_scope, Scopes);
    }
  }
  // A body whose declaration has been duplicated has no one start any more.
  for (const auto &[Promise, Accesses] : Promises)
    if (auto Starts = Declarations.lookup(Promise.first); Starts.size() == 1)
      writeScopes(*Starts.front(), Accesses);
  for (const auto &[Scope, Calls] : Declarations)
    for (Instruction *Call : Calls)
      Call->eraseFromParent();
}

PreservedAnalyses WriteScopesPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) const {
  auto IsMarked = [](const Instruction &I) {
    const MDNode *Scopes = I.getMetadata(isa<NoAliasScopeDeclInst>(I)
                                             ? LLVMContext::MD_noalias
                                             : LLVMContext::MD_alias_scope);
    return (Scopes && any_of(Scopes->operands(), isExecutionScope)) ||
           !getIvdepCopies(I).empty();
  };
  if (!F.getParent()->getFunction("llvm.experimental.noalias.scope.decl") ||
      none_of(instructions(F), IsMarked))
    return PreservedAnalyses::all();
  ScopeWriter(F, FAM, getOperationInfo(*F.getParent(), MAM)).run();
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
