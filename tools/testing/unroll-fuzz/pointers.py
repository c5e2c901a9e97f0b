"""Other ways to name the same memory, and to load and store it."""

from model import LAUNCHES, Kernel, Place, Pointer

# Half of what a launch may have, which leaves room for the static arrays.
DYNAMIC_SHARED_WORDS = 6 << 10


def restrict(k: Kernel, percent: int) -> str:
    return "__restrict " if k.chance(percent) else ""


def shared_array(
    k: Kernel, words: int, element: str = "u32"
) -> tuple[Pointer, Pointer]:
    """A block's array, and another name for it.

    LLVM takes two `extern __shared__` names for two arrays. So a barrier must
    part the uses of the two names, or each word must be used once by each.
    """
    first = k.dynamic_shared_words
    fits = first + words <= DYNAMIC_SHARED_WORDS
    if k.target.language != "cl" and fits and k.chance(60):
        k.features.add("dynamic shared memory")
        k.dynamic_shared_words += words
        one, other = (
            Pointer(f"(({element} *)dynamic_{name} + {first})", "SHARED_SPACE", element)
            for name in ("a", k.pick(*"abbc"))
        )
        return one, other
    name = k.fresh("tile")
    k.prologue.append(f"SHARED {element} {name}[{words}];")
    array = Pointer(name, "SHARED_SPACE", element)
    return array, array


def block_array(
    k: Kernel, words: int, fillings: list[str], qualifier: str, element: str = "u32"
) -> tuple[Pointer, Pointer]:
    """A block's part of a global buffer, and perhaps another name for it."""
    sizes = [f"i32[{words * k.grid}]{filling}" for filling in fillings]
    name = alias = k.buffer(element, sizes, qualifier)
    if not qualifier and k.chance(50):
        alias = k.buffer(element, [f"@{len(k.parameters) - 1}"] * len(sizes))
    one, other = (
        Pointer(f"({text} + BLOCK * {words})", "GLOBAL", element)
        for text in (name, alias)
    )
    return one, other


def address(k: Kernel, base: Pointer, index: str) -> str:
    """`base + index`, at times by a way that hides where it came from."""
    if k.chance(80):
        return f"({base.text} + ({index}))"
    k.features.add("pointers from calls")
    name, pointer = f"{k.name}_{k.fresh('at')}", f"{base.space} {base.element} *"
    head = f"DEVICE NOINLINE {pointer}{name}({pointer}p, u32 n)"
    result = f"{name}({base.text}, {index})"
    match k.pick("returned", "returned", "twice", "given", "integer", "chosen"):
        case "returned":
            k.callees.append(f"{head} {{ return p + n; }}")
        case "twice":
            k.callees.append(f"{head} {{ return p + n; }}")
            result = f"{name}({name}({base.text}, 0), {index})"
        case "given":
            k.callees += [
                f"DEVICE NOINLINE void {name}_set({pointer}*to, {pointer}p) {{ *to = p; }}",
                f"{head.replace('NOINLINE ', '')} "
                f"{{ {pointer}q; {name}_set(&q, p + n); return q; }}",
            ]
        case "integer":
            k.callees.append(f"{head} {{ return ({pointer})((u64)p + n * 4UL); }}")
        case _:
            k.callees.append(f"{head} {{ return n == ~0U ? 0 : p + n; }}")
    return result


def load(k: Kernel, base: Pointer, index: str) -> str:
    at = address(k, base, index)
    if base.space != "GLOBAL" or k.chance(80):
        return f"*{at}"
    k.features.add("cache hints")
    # LLVM moves asm that is not volatile and clobbers nothing, past any store.
    hints = ["load_streaming", "load_last_use"]
    hints += ["load_unordered", "load_read_only", "load_ldg"] * base.is_read_only
    return f"{k.pick(*hints)}((GLOBAL const u32 *){at})"


def store(k: Kernel, base: Pointer, index: str, value: str) -> str:
    at = address(k, base, index)
    if base.space != "GLOBAL" or k.chance(80):
        return f"*{at} = {value};"
    k.features.add("cache hints")
    hint = k.pick("store_streaming", "store_through")
    return f"{hint}((GLOBAL u32 *){at}, {value});"


def read_only(name: str) -> Pointer:
    return Pointer(name, "GLOBAL", "const u32")


def common_array(
    k: Kernel, place: Place, words: int, restrict_percent: int
) -> tuple[Pointer, Pointer]:
    """Initialised words that a block shares: names to write and read them by."""
    if place.in_callee or k.chance(50):
        return block_array(k, words, [""] * LAUNCHES, restrict(k, restrict_percent))
    written, read = shared_array(k, words)
    k.prologue += [
        f"for (u32 w = me; w < {words}; w += THREADS) {written.text}[w] = w % 128;",
        "BARRIER();",
    ]
    return written, read
