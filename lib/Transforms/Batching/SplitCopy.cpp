//===- SplitCopy.cpp - Makes a load and a store of a copy -----------------===//

#include "ConvergentUnroll/Transforms/Batching/SplitCopy.h"
#include "ConvergentUnroll/Analysis/Memory/PlainAccess.h"
#include "ConvergentUnroll/Support/Markers.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace convergent_unroll;

LoadInst *convergent_unroll::splitCopy(MemCpyInst &Copy) {
  IRBuilder<> Builder(&Copy);
  LoadInst *Words = Builder.CreateAlignedLoad(
      FixedVectorType::get(Builder.getInt32Ty(), VectorCopyBytes / 4),
      Copy.getRawSource(), Align(VectorCopyBytes));
  StoreInst *Store = Builder.CreateAlignedStore(
      Words, Copy.getRawDest(), Copy.getDestAlign().valueOrOne());
  for (Instruction *Half : std::array<Instruction *, 2>{Words, Store})
    Half->copyMetadata(Copy,
                       {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
                        LLVMContext::MD_access_group,
                        Copy.getContext().getMDKindID(marker::Copy)});
  Copy.eraseFromParent();
  return Words;
}
