"""Loops whose condition reads its bound from memory, which may change."""

from headers import Header, Request
from model import I32, Kernel, Level, Place, Scope
from pointers import address, block_array, restrict, shared_array


def bound_words(
    k: Kernel, place: Place, trips: list[int], qualifier: str
) -> tuple[str, str]:
    """A word for each thread of the block: the names to write and read it by."""
    if place.in_callee or k.chance(50):
        fillings = [f"={n}" for n in trips]
        written, read = block_array(k, k.threads, fillings, qualifier, "i32")
    else:
        written = read = shared_array(k, k.threads, "i32")[0]
        k.prologue.append(f"{written.text}[me] = {k.number(I32, trips)}; BARRIER();")
    return address(k, written, "0"), address(k, read, "0")


def bound_in_memory(k: Kernel, place: Place, request: Request) -> Header:
    changes = ["never", "own"]
    if place.scope == Scope.BLOCK and place.control == Level.BLOCK:
        k.portable &= place.presence >= Level.WARP
        changes += ["before", "inside", "inside", "late"]
        changes += ["leaver"] * (request.may_return and k.threads > k.target.warp_size)
    i, how = k.fresh("j"), k.pick(*changes)
    # LLVM takes `restrict` to rule out other threads' stores.
    qualifier = restrict(k, 70 if how in ("never", "own") else 0)
    written, read = bound_words(k, place, request.trips, qualifier)
    others = [max(0, trips + k.pick(-2, -1, 1, 2)) for trips in request.trips]
    other = k.number(I32, others)
    trips = [max(pair) for pair in zip(request.trips, others, strict=True)]
    header = Header(f"i32 {i} = 0", f"{i} < {read}[0]", f"++{i}", i, Level.BLOCK, trips)

    store, when = f"{written}[0] = {other}", f"{i} == {k.pick(0, 1, 2)}"
    match how:
        case "own":
            header.test = f"{i} < {read}[me]"
            header.advance = f"{when} && ({written}[me] = {other}), ++{i}"
        case "before":
            header.setup = ["BARRIER();", f"if (me == 0) {store};", "BARRIER();"]
        case "inside":
            change = f"me == 0 && {when} && ({store})"
            header.advance = f"BARRIER(), {change}, BARRIER(), ++{i}"
        case "late":
            # Only the loop's own barrier publishes the store.
            header.setup = ["BARRIER();", f"if (me == 0) {store};"]
            header.test = f"(BARRIER(), {header.test})"
        case "leaver":
            writer = f"if (me == {k.threads - 1}) {store};"
            leaves = f"me >= {k.target.warp_size}"
            header.setup = ["BARRIER();", f"if ({leaves}) {{ {writer} return; }}"]
            header.test = f"(BARRIER(), {header.test})"
    return header
