//===- LoopMetadata.h - A loop's request and markers ------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_PLAN_LOOPMETADATA_H
#define CONVERGENTUNROLL_PLAN_LOOPMETADATA_H

#include "ConvergentUnroll/Plan/UnrollRequest.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace llvm {
class BasicBlock;
class DominatorTree;
class Function;
class Loop;
class LoopInfo;
class MDNode;
} // namespace llvm

namespace convergent_unroll {

/// Unlike LLVM's own look-ups, this one survives malformed metadata.
const llvm::MDNode *findLoopProperty(const llvm::MDNode *LoopID,
                                     llvm::StringRef Name);

/// The ID of \p L in clang's unoptimised code, where a `continue` that leaves a
/// scope gives a back edge without one.
llvm::MDNode *findWrittenLoopID(const llvm::Loop &L, const llvm::LoopInfo &LI);

/// Gives \p L a single latch that ends in a plain branch and holds its ID.
void unifyLatches(llvm::Loop &L, llvm::DominatorTree &DT, llvm::LoopInfo &LI);

/// Whether a pragma or a flag keeps \p L rolled, and the plugin has no part in
/// that.
bool isKeptRolledByAuthor(const llvm::Loop &L);

/// The request in \p LoopID, which may be null, whether deferred or not.
std::optional<UnrollRequest> readRequest(const llvm::MDNode *LoopID);
bool hasRequests(const llvm::Function &F);

/// Whether a loop is the plugin's business: in device code, or convergent.
bool isOurs(llvm::ArrayRef<llvm::BasicBlock *> Blocks);
bool isOurs(const llvm::Loop &L);

/// Hides \p Request from LLVM's unroller, which is told to leave \p L alone.
/// \p Ordinal is the loop's number in its function, once that is final.
void deferRequest(llvm::Loop &L, UnrollRequest Request, unsigned Ordinal = 0);
bool isDeferred(const llvm::Loop &L);
/// 0 if the loop has not been numbered.
unsigned getOrdinal(const llvm::Loop &L);

/// Gives a loop ID that asks nothing of any unroller, with \p Added added.
llvm::MDNode *withoutRequest(llvm::MDNode &LoopID,
                             llvm::ArrayRef<llvm::MDNode *> Added = {});

/// Drops the request of \p L and forbids all further unrolling, ptxas's too.
void markFinished(llvm::Loop &L, llvm::StringRef FollowUp = "");
bool isFinished(const llvm::Loop &L);
/// The same for a remainder, which is not worth vectorising either.
void markRemainder(llvm::Loop &L);

/// Notes that \p L is made of copies.
void markUnrolled(llvm::Loop &L);
bool isMarkedUnrolled(const llvm::Loop &L);

/// Drops the request of \p L and forbids unrolling until removeMarkers().
void hold(llvm::Loop &L);

/// LoopSimplify can turn a loop with a `continue` into a nest in which both
/// loops have its ID. Holds \p L if it is such an inner loop.
void dropInheritedRequest(llvm::Loop &L);

/// Moves the ID of \p L to a new latch, which ends in a plain branch.
void splitLatch(llvm::Loop &L, llvm::DominatorTree &DT, llvm::LoopInfo &LI);

bool hasMarkers(const llvm::Function &F);
/// Leaves held loops as if they had never had a pragma, so that ptxas may still
/// unroll them.
void removeMarkers(llvm::Function &F);

} // namespace convergent_unroll

#endif
