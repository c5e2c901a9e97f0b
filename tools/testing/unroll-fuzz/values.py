"""Small values that make bounds and branches uniform, or only seem to."""

from collections.abc import Callable

from model import LAUNCHES, Kernel, Level, Parameter, Place, Scope, Value

# Each is a function of a thread's x, its y and its linear index.
COORDINATES: dict[str, Callable[[int, int, int], int]] = {
    "TID % 4": lambda x, y, me: x % 4,
    "TID % 3": lambda x, y, me: x % 3,
    "(TID & 1)": lambda x, y, me: x & 1,
    "(TID == 5)": lambda x, y, me: x == 5,
    "(TID < 32)": lambda x, y, me: x < 32,
    "(TID <= 32)": lambda x, y, me: x <= 32,
    "TID / 16 % 4": lambda x, y, me: x // 16 % 4,
    "TID / 32": lambda x, y, me: x // 32,
    "(TID >> 5)": lambda x, y, me: x >> 5,
    "TID / 48": lambda x, y, me: x // 48,
    "TID / 64": lambda x, y, me: x // 64,
    "(TID + 8) / 32 % 4": lambda x, y, me: (x + 8) // 32 % 4,
    "(130 - TID) / 40": lambda x, y, me: (130 - x) // 40,
    "(TID * 3 + 7) / 100": lambda x, y, me: (x * 3 + 7) // 100,
    "(u8)(TID + 230) / 64": lambda x, y, me: (x + 230) % 256 // 64,
    "TID_Y / 2": lambda x, y, me: y // 2,
    "TID_Y % 4": lambda x, y, me: y % 4,
    "me / 32 % 4": lambda x, y, me: me // 32 % 4,
    "me / 64": lambda x, y, me: me // 64,
    "LANE % 4": lambda x, y, me: me % 4,
}


def coordinate(k: Kernel, _: Place) -> Value:
    text = k.pick(*COORDINATES)
    width, size = k.block[0], k.target.warp_size
    seen = [COORDINATES[text](me % width, me // width, me) for me in range(k.threads)]
    if len(set(seen)) == 1:
        return Value(text, Level.BLOCK)
    by_warp = all(value == seen[me - me % size] for me, value in enumerate(seen))
    return Value(text, Level.WARP if by_warp else Level.THREAD)


def uniform(k: Kernel, _: Place) -> Value:
    text = k.pick("BLOCK", "BLOCK_SIZE % 3", "GRID_SIZE", None)
    return Value(text or k.small_number(0, 3), Level.BLOCK)


def shifted(k: Kernel, _: Place) -> Value:
    offset, index = k.small_number(0, 60), k.pick("TID", "me")
    by = f"({k.small_number(48, 64)})"
    text = k.pick(
        f"({offset} + {index}) / 64U",
        f"({offset} + 128 - {index}) / 48U",
        f"({offset} + (i32){index}) / {by}",
        f"({offset} + (u32){index}) / {by}",
        f"({offset} - 60 + (i32){index}) / 64",
        f"(({offset} - 64 + (i32){index}) >> 6) + 1",
        f"({offset} + (i32){index} < 35 ? {offset} + (i32){index} : 35) / 9",
    )
    return Value(text, Level.THREAD)


def loaded(k: Kernel, place: Place) -> Value:
    index = k.pick(coordinate, uniform)(k, place)
    pointer = k.pick("in", "in", "((GLOBAL const volatile u32 *)in)")
    return Value(f"{pointer}[{index.text}] % 4", index.level)


def combined(k: Kernel, place: Place) -> Value:
    a, b = (k.pick(coordinate, uniform, loaded)(k, place) for _ in range(2))
    form = k.pick("(({0}) < ({1}) ? {0} : {1})", "(({0}) ^ ({1}))", "({0}) / ({1} + 1)")
    return Value(form.format(a.text, b.text), min(a.level, b.level))


def earlier(k: Kernel, place: Place) -> Value:
    return k.pick(*place.values) if place.values else coordinate(k, place)


def from_lanes(k: Kernel, place: Place) -> Value:
    if place.scope == Scope.THREAD or not place.has_whole_warps:
        return Value("acc % 4", Level.THREAD)
    return k.pick(
        Value("SHUFFLE(~0U, acc, 0) % 4", Level.WARP),
        Value("SHUFFLE(~0U, acc, LANE ^ 1) % 4", Level.THREAD),
        Value("FIRST(~0U, acc) % 4", Level.WARP),
        Value("COUNT(~0U, acc & 1) % 4", Level.WARP),
    )


def disguised(k: Kernel, place: Place) -> Value:
    """A value made at the kernel's start, whose operands all look uniform."""
    source = k.pick(coordinate, coordinate, uniform)(k, place)
    if place.in_callee:
        return source
    v, zero = k.fresh("v"), k.small_number(0, 0)
    forms = ["join", "counter", "private", "shared"]
    if k.target.language != "cl":
        forms += ["record", "atomic"]
    match k.pick(*forms):
        case "join":
            k.prologue += [
                f"i32 {v} = {zero};",
                f"if ({source.text}) {v} = in[{zero}] % 3 + 1;",
            ]
        case "counter":
            k.prologue += [
                f"i32 {v} = {zero};",
                "#pragma nounroll",
                f"while (in[{v}] != 128 && {v} < (i32)({source.text})) ++{v};",
            ]
        case "private":
            k.prologue += [
                f"i32 {v}a[2] = {{0, 0}};",
                f"{v}a[{k.small_number(0, 0)}] = {source.text};",
                f"i32 {v} = {v}a[{zero}];",
            ]
        case "shared":
            k.prologue += [
                f"SHARED i32 {v}s;",
                f"if (me == 1) {v}s = {source.text};",
                "BARRIER();",
                f"i32 {v} = {v}s;",
            ]
            return Value(v, Level.BLOCK)
        case "record":
            k.parameters.append(
                Parameter("Record", f"{v}r", ["i32[4]=2,0,3,1"] * LAUNCHES)
            )
            if k.chance(50):
                return Value(f"{v}r.v[{k.small_number(0, 3)}]", Level.BLOCK)
            k.prologue += [
                f"{v}r.v[{k.small_number(0, 0)}] = {source.text};",
                f"i32 {v} = {v}r.v[{zero}];",
            ]
        case _:
            k.portable = False
            ticket = k.buffer("u32", ["i32[1]"] * LAUNCHES)
            k.prologue.insert(
                0, f"i32 {v} = __atomic_fetch_add({ticket}, 1, __ATOMIC_RELAXED) % 4;"
            )
            return Value(v, Level.THREAD)
    return Value(v, source.level)


SOURCES = (
    *[coordinate] * 4,
    *[earlier] * 3,
    *[disguised] * 2,
    uniform,
    shifted,
    loaded,
    combined,
    from_lanes,
)


def small_value(k: Kernel, place: Place, floor: Level) -> Value:
    """A value on which at least the threads of `floor` agree."""
    while True:
        parameters, prologue, portable = [*k.parameters], [*k.prologue], k.portable
        value = k.pick(*SOURCES)(k, place)
        # Values that only a warp shares are rare, so wait for one.
        if value.level == floor or (
            value.level > floor and (floor != Level.WARP or k.chance(15))
        ):
            return Value(f"(i32)({value.text})", value.level)
        k.parameters, k.prologue, k.portable = parameters, prologue, portable
