//===- HostInterface.cpp - What host and device code share ----------------===//

#include "Dialect.h"
#include "common/Clang/DialectMarks.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace convergent_unroll;

template <typename Attribute> static bool isWritten(const Decl &D) {
  const auto *Found = D.getAttr<Attribute>();
  return Found && !Found->isImplicit();
}

/// Whether \p Code names a constant of the function around \p Closure. clang
/// need not capture one, and nvcc does so in some cases and not in others.
static bool usesLocalConstant(const Stmt *Code, const CXXRecordDecl &Closure) {
  if (!Code)
    return false;
  if (const auto *Use = dyn_cast<DeclRefExpr>(Code))
    if (const auto *V = dyn_cast<VarDecl>(Use->getDecl());
        V && V->hasLocalStorage() && !Closure.Encloses(V->getDeclContext()) &&
        V->isUsableInConstantExpressions(V->getASTContext()))
      return true;
  return any_of(Code->children(), [&](const Stmt *Part) {
    return usesLocalConstant(Part, Closure);
  });
}

/// nvcc appends a pointer to the captures of a `__host__ __device__` lambda.
static bool isPadded(const CXXRecordDecl *Class) {
  return Class && Class->isLambda() && !Class->field_empty() &&
         isWritten<CUDAHostAttr>(*Class->getLambdaCallOperator());
}

static bool hasUnsureLayout(QualType T, bool MayBePadded,
                            llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  const Type *Bare = T->getBaseElementTypeUnsafe();
  if (!Bare->getPointeeType().isNull())
    return hasUnsureLayout(Bare->getPointeeType(), false, Seen);
  const CXXRecordDecl *Class = Bare->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return false;
  if (isPadded(Class) && !MayBePadded)
    return true;
  if (!Seen.insert(Class).second)
    return false;
  if (Class->isLambda() &&
      usesLocalConstant(Class->getLambdaCallOperator()->getBody(), *Class))
    return true;
  const auto IsUnsure = [&](QualType Part) {
    return hasUnsureLayout(Part, false, Seen);
  };
  return any_of(Class->fields(),
                [&](const FieldDecl *F) { return IsUnsure(F->getType()); }) ||
         any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           return IsUnsure(Base.getType());
         });
}

static void markParameters(FunctionDecl &Kernel) {
  const auto Mark = [&](const Twine &Text) {
    Kernel.addAttr(AnnotateAttr::CreateImplicit(Kernel.getASTContext(),
                                                Text.str(), nullptr, 0));
  };
  llvm::SmallPtrSet<const Decl *, 16> Seen;
  for (const auto [Index, Parameter] : enumerate(Kernel.parameters())) {
    const QualType T = Parameter->getType();
    if (hasUnsureLayout(T, /*MayBePadded=*/true, Seen))
      Mark(tools::UnsureLayoutMark);
    else if (isPadded(T->getAsCXXRecordDecl()))
      Mark(tools::PaddedParameterMark + Twine(Index));
  }
}

static void visit(Decl &D) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
    for (Decl *Member : cast<DeclContext>(D).decls())
      visit(*Member);
  } else if (auto *F = dyn_cast<FunctionDecl>(&D)) {
    if (F->hasAttr<CUDAGlobalAttr>() && !F->isTemplated())
      markParameters(*F);
  } else if (const auto *V = dyn_cast<VarDecl>(&D)) {
    // clang takes a static variable for a constant unless it sees the host use
    // it, and it sees no code under `#ifndef __CUDA_ARCH__`.
    if ((isWritten<CUDADeviceAttr>(*V) || isWritten<CUDAConstantAttr>(*V)) &&
        !V->getType().isConstant(V->getASTContext()))
      V->getASTContext().CUDADeviceVarODRUsedByHost.insert(V);
  }
}

namespace {
struct HostInterfaceKeeper final : ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      visit(*D);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *V) override { visit(*V); }
};
} // namespace

std::unique_ptr<ASTConsumer> tools::createHostInterfaceKeeper() {
  return std::make_unique<HostInterfaceKeeper>();
}
