//===- Markers.h - What passes tell each other through the IR ---*- C++ -*-===//
//
// These are the private markers, and none is left in the output. Other things
// pass between passes, or to the report, as IR that may stay there:
//
// - the zeros of ConditionalLoads.cpp;
// - the promises and memory attributes of Annotations.h, the launches of
//   Launches.h and the directives of FpgaDirectives.h;
// - the bans on unrolling and interleaving of a finished loop, by which a link
//   knows not to apply an override or a tuning entry twice.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_SUPPORT_MARKERS_H
#define CONVERGENTUNROLL_SUPPORT_MARKERS_H

#include "llvm/ADT/StringRef.h"

namespace convergent_unroll {

namespace marker {

/// Loop property: the loop's key. AssignKeysPass writes it, overrides, tuning
/// files and remarks read it, and FinishLoopsPass removes it.
inline constexpr llvm::StringLiteral Key = "convergent_unroll.key";

/// Loop property: what a tuning file chose for the loop in this kernel.
/// AssignKeysPass writes it, Requests reads it, and FinishLoopsPass removes it.
inline constexpr llvm::StringLiteral Tuned = "convergent_unroll.tuned";

/// Loop property: the kind and count of a request that LLVM's early unroller
/// must not see. EarlyUnrollPass writes it. ConvergentUnrollPass adds the
/// loop's number, which its copies must inherit, reads it and removes it.
/// FinishLoopsPass removes any that is left.
inline constexpr llvm::StringLiteral Deferred = "convergent_unroll.shielded";

/// Loop property: LLVM must not unroll the loop, but ptxas may. EarlyUnrollPass
/// and ConvergentUnrollPass write it beside a ban on unrolling, Settings reads
/// it, and FinishLoopsPass removes both.
inline constexpr llvm::StringLiteral Held = "convergent_unroll.held";

/// Loop property: the loop is made of copies. ConvergentUnrollPass writes it,
/// and FinishLoopsPass reads it, to hide the loop's counters, and removes it.
inline constexpr llvm::StringLiteral Unrolled = "convergent_unroll.unrolled";

/// Function attribute: the cost model has unrolled a loop completely, so the
/// kernel needs a register cap. Complete unrolling writes it, and
/// ConvergentUnrollPass reads and removes it.
inline constexpr llvm::StringLiteral WantsCap = "convergent_unroll.wants-cap";

/// Function attribute: its code, or a callee's, is no longer what stock LLVM
/// would make of it. ConvergentUnrollPass reads it, to check that the kernel
/// still launches, and FinishLoopsPass removes it.
inline constexpr llvm::StringLiteral Changed = "convergent_unroll.changed";

/// Function attribute: protectCopies() has dealt with the code around the
/// function's loops. FinishLoopsPass removes it.
inline constexpr llvm::StringLiteral Protected = "convergent_unroll.protected";

/// Attribute of the llvm.sideeffect call that keeps a loop's latch from being
/// folded away. LatchAnchors.h has the passes that add and remove it.
inline constexpr llvm::StringLiteral Anchor = "convergent_unroll.anchor";

/// Function attributes of a kernel's specialised version, and of the copies of
/// its callees: the version's number, and the name of the function that was
/// copied. The version itself also has the text of its expectation, and under
/// that name its reads list the facts that have been built into them.
/// Versions.h reads them, and MergeVersionsPass removes them.
inline constexpr llvm::StringLiteral Version = "convergent_unroll.version";
inline constexpr llvm::StringLiteral CopyOf = "convergent_unroll.copy-of";
inline constexpr llvm::StringLiteral Expects = "convergent_unroll.expects";

/// Metadata of a load: which completely unrolled loop it came from. Complete
/// unrolling writes it, and ConvergentUnrollPass reads it, to batch those loads
/// once inlining is done, and removes it.
inline constexpr llvm::StringLiteral FromLoop = "convergent_unroll.batch";

/// Loop property that names the two llvm.sideeffect calls around an iteration
/// of an ivdep loop, and an attribute of those calls. LowerAnnotationsPass
/// writes them, every user of the promise checks them, and FinishIvdepPass
/// removes them.
inline constexpr llvm::StringLiteral Brackets =
    "convergent_unroll.ivdep.brackets";

/// Metadata of an access, beside an alias scope that no `!noalias` lists: which
/// copy of an ivdep loop's body it is in. Unrolling writes it, LoadMotion reads
/// it, and WriteScopesPass replaces it with ordinary scopes.
inline constexpr llvm::StringLiteral Copy = "convergent_unroll.ivdep.copy";

} // namespace marker

} // namespace convergent_unroll

#endif
