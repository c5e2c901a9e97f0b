"""Loads and stores without races, of which only some may move."""

from model import I32, INPUT_SIZE, LAUNCHES, ROW, Kernel, Level, Place, Pointer, Scope
from operations import barrier
from pointers import (
    address,
    block_array,
    common_array,
    load,
    read_only,
    restrict,
    store,
)

OUT, TWIN = Pointer("out", "GLOBAL"), Pointer("((GLOBAL u32 *)twin)", "GLOBAL")


def use(k: Kernel, word: str) -> str:
    """Adds a loaded word to `acc`, or else what it points to in a table."""
    if k.chance(35):
        word = f"in[{word} % {INPUT_SIZE}]"
    return f"acc = acc * 11 + {word};"


def plain_load(k: Kernel, place: Place) -> list[str]:
    index = k.pick(f"(u32){place.index} + me", place.iteration, "acc")
    if place.scope > Scope.THREAD and place.has_whole_warps and k.chance(40):
        index = f"SHUFFLE(~0U, {k.pick('me * 7', 'acc')}, {place.iteration} % 8)"
    word = load(k, read_only("in"), f"(u32)({index}) % {INPUT_SIZE}")
    return [f"acc = acc * 9 + {word};"]


def strided_load(k: Kernel, place: Place) -> list[str]:
    """Walks an array by a stride that may be known only at run time."""
    strides = [k.pick(1, 3, k.threads) for _ in place.trips]
    stride = k.number(I32, strides)
    if k.chance(30):
        strides, stride = [strides[0]] * LAUNCHES, str(strides[0])
    width = k.pick(1, 1, 1, 2)
    sizes = [
        f"i32[{(max(trips - 1, 0) * size + k.threads) * width}]"
        for trips, size in zip(place.trips, strides, strict=True)
    ]
    array = read_only(k.buffer("const u32", sizes, restrict(k, 50)))
    index = f"(i32){place.iteration} * {stride} + (i32)me"
    if width == 1:
        return [f"acc = acc * 9 + {load(k, array, index)};"]
    pair, at = k.fresh("x"), address(k, array, f"({index}) * 2")
    return [f"Pair {pair} = load_pair({at}); acc = acc * 9 + {pair}.x * 3 + {pair}.y;"]


def load_to_the_end(k: Kernel, place: Place) -> list[str]:
    """One more iteration's load would be out of bounds."""
    sizes = [f"i32[{max(trips, 1)}]" for trips in place.trips]
    name = k.buffer("const u32", sizes, restrict(k, 50))
    return [f"acc = acc * 9 + {load(k, read_only(name), place.iteration)};"]


def checked_load(k: Kernel, place: Place) -> list[str]:
    sizes = [k.random.randint(1, k.threads + 2 * trips) for trips in place.trips]
    name = k.buffer("const u32", [f"i32[{size}]" for size in sizes], restrict(k, 50))
    index = f"me + {place.iteration} * 2"
    test = f"{index} < {k.number(I32, sizes)}"
    word = load(k, read_only(name), index)
    return k.pick(
        [f"if ({test}) acc = acc * 9 + {word};"],
        [f"acc = acc * 9 + ({test} ? {word} : 1);"],
    )


def checked_group(k: Kernel, place: Place) -> list[str]:
    """Loads under one check, without which their division is undefined."""
    sizes = [k.random.randint(1, k.threads + 2 * trips) for trips in place.trips]
    name = k.buffer("const u32", [f"i32[{2 * n}]" for n in sizes], restrict(k, 50))
    # In one launch nobody passes the check.
    idle = k.random.randrange(LAUNCHES)
    limits, widths, flips = [*sizes], [k.pick(1, 2, 7) for _ in sizes], [0] * LAUNCHES
    limits[idle], widths[idle], flips[idle] = 0, k.pick(0, -1), I32.least
    limit, width, flip = (k.number(I32, v) for v in (limits, widths, flips))
    index, kind = f"(i32)(me + {place.iteration} * 2)", k.pick("i32", "i32", "u32")
    divisor = k.pick(width, width, f"({limit} - {index})")
    at = f"({kind})({index} ^ {flip}) {k.pick('/', '%')} {divisor} * 2"
    x, y = k.fresh("x"), k.fresh("y")
    second = k.pick(f"{name}[{at} + 1]", f"{name}[{index}]", f"in[{x}]")
    third = k.pick("1", f"in[{y}]", f"({x} & 1 ? {name}[{index} * 2] : 1)")
    return [
        f"if ({index} < {limit}) {{",
        f"  u32 {x} = {name}[{at}], {y} = {second};",
        f"  acc = acc * 9 + {x} * 3 + {y} + {third};",
        "}",
    ]


def own_word(k: Kernel, place: Place) -> str:
    offset = f"{place.iteration} + {k.pick(0, 0, 1, 2)}"
    if max(place.trips) + 3 >= ROW or k.chance(20):
        offset = f"({offset}) % {k.pick(1, 2, 4)}"
    return f"id * {ROW} + 1 + {offset}"


def own_store(k: Kernel, place: Place) -> list[str]:
    if k.chance(15):
        return [f"((GLOBAL u8 *)out)[({own_word(k, place)}) * 4 + 1] = acc;"]
    if k.chance(10):
        at = address(k, OUT, f"({own_word(k, place)}) & ~1U")
        return [f"store_pair({at}, ((Pair){{acc, acc + 1}}));"]
    return [store(k, OUT, own_word(k, place), "acc")]


def own_load(k: Kernel, place: Place) -> list[str]:
    """Reads what the thread may have stored, perhaps under another name."""
    word = load(k, k.pick(OUT, TWIN, TWIN), own_word(k, place))
    read, write = [use(k, word)], own_store(k, place)
    return k.pick(read, read + write, write + read)


def chain(k: Kernel, place: Place) -> list[str]:
    """Each iteration loads what an earlier one of the same thread has stored."""
    distance = k.pick(1, 1, 2)
    rows = max(place.trips) + distance
    if rows > 2 * ROW:
        return own_load(k, place)
    words = max(rows, 2) * k.threads
    # A shared array suits only a loop that runs once: see `shared_array`.
    if place.depth == 1:
        written, read = common_array(k, place, words, 70)
    else:
        written, read = block_array(k, words, [""] * LAUNCHES, restrict(k, 70))
    index = f"{place.iteration} * {k.threads} + me"
    return [
        use(k, load(k, read, index)),
        store(k, written, f"{index} + {distance * k.threads}", "acc"),
    ]


def either_space(k: Kernel, place: Place) -> list[str]:
    """Loads through a pointer that is global in some threads only."""
    if place.in_callee or k.target.language == "cl":
        return own_load(k, place)
    name, when = k.fresh("mine"), place.iteration
    if k.chance(50):
        k.prologue.append(f"u32 {name}[4] = {{1, 2, 3, 4}};")
    else:
        k.prologue += [
            f"SHARED u32 {name}s[{k.threads * 4}]; u32 *{name} = {name}s + me * 4;",
            f"{name}[0] = {name}[1] = {name}[2] = {name}[3] = me;",
        ]
    k.prologue.append(f"const u32 *{name}p = me & 1 ? {name} : in;")
    return [f"acc = acc * 9 + {name}p[{when} % 4];", f"{name}[({when} + 1) % 4] = acc;"]


def synchronise(k: Kernel, place: Place) -> tuple[list[str], str] | None:
    """Two barriers and a thread that they order, where there can be any."""
    if place.scope == Scope.BLOCK and place.control == Level.BLOCK:
        other = k.pick(f"(me + 33) % {k.threads}", "me ^ 1", f"{k.threads - 1}")
        return [barrier(k, place), barrier(k, place)], other
    if place.scope > Scope.THREAD and place.control >= Level.WARP:
        return ["WARP_BARRIER(~0U);"] * 2, "me ^ 3"
    return None


def exchange(k: Kernel, place: Place) -> list[str]:
    ordering = synchronise(k, place)
    if not ordering:
        return own_load(k, place)
    (first, second), other = ordering
    written, read = common_array(k, place, k.threads, 15)
    write = store(k, written, "me", "acc")
    fetch = use(k, load(k, read, other))
    match k.pick("each", "each", "some", "callee", "early", "leaver"):
        case "some":
            write = f"if ((me + {place.iteration}) % 3 == 0) {write}"
        case "callee":
            put = f"{k.name}_{k.fresh('put')}"
            k.callees.append(
                f"DEVICE NOINLINE void {put}({written.space} u32 *p, u32 v) {{ *p = v; }}"
            )
            write = f"{put}({written.text} + me, acc);"
        case "early" if not place.in_callee:
            # No store is in the loop, but its first barrier publishes one.
            k.prologue.append(write)
            return [first, fetch]
        case "leaver" if not place.in_callee and place.presence < Level.BLOCK:
            # The store is on a path that never comes to the loop.
            leaves = f"me / {k.target.warp_size} == 1"
            k.prologue.append(f"if ({leaves}) {{ {write} return; }}")
            return [first, fetch]
    return [write, first, fetch, second]


ACCESSES = (
    *[plain_load, exchange, chain] * 3,
    *[load_to_the_end, checked_load, checked_group, own_load, strided_load] * 2,
    own_store,
    either_space,
)
