"""Loops that update an array in place, so that only distance parts accesses.

A few threads each walk a row of their own. Whether a load may pass an earlier
iteration's store depends on the stride, the offsets, the widths and wrapping.
"""

from headers import TYPES
from model import I32, LAUNCHES, Integer, Kernel, Pointer, indent
from pointers import block_array, load, restrict, store
from pragmas import pragma

WALKERS = 4
MOST_TRIPS = 11
MOST_STRIDE = 3
MOST_OFFSET = 3
# Where a walk starts, so that it stays positive in any type. A row has room
# for twice any position that a byte can hold.
MIDDLE = 64
WORDS = 2 * (256 + 2 * MOST_OFFSET)


def given_or_constant(k: Kernel, kind: Integer, values: list[int]) -> str:
    """May make all of `values` the same."""
    if k.chance(60):
        return k.number(kind, values)
    values[:] = [values[0]] * LAUNCHES
    return f"({kind}){kind.literal(values[0])}"


def by_counter(k: Kernel, position: str, trips: list[int]) -> str:
    """The head of a loop whose own counter is the position."""
    kind, sign = k.pick(*TYPES), k.pick(1, 1, -1)
    strides = [k.random.randint(1, MOST_STRIDE) for _ in trips]
    stride = given_or_constant(k, kind, strides)
    ends = [MIDDLE + sign * n * size for n, size in zip(trips, strides, strict=True)]
    start = given_or_constant(k, kind, [MIDDLE] * LAUNCHES)
    test = f"{position} {k.pick(*['<' if sign > 0 else '>'] * 3, '!=')}"
    advance = f"{position} {'+=' if sign > 0 else '-='} {stride}"
    return f"{kind} {position} = {start}; {test} {k.number(kind, ends)}; {advance}"


def beside_counter(k: Kernel, position: str, trips: list[int]) -> tuple[str, str]:
    """A declaration and a head, for a position that may stand still or wrap."""
    kind, i = k.pick(*TYPES), k.fresh("j")
    strides = [k.random.randint(-MOST_STRIDE, MOST_STRIDE) for _ in trips]
    starts = [MIDDLE] * LAUNCHES
    if kind == Integer(8, False):
        strides = [k.pick(size, 64, 128) for size in strides]
        starts = [k.pick(MIDDLE, 1, 254) for _ in trips]
    stride = given_or_constant(k, kind, strides)
    return (
        f"{kind} {position} = {given_or_constant(k, kind, starts)};",
        f"i32 {i} = 0; {i} < {k.number(I32, trips)}; ++{i}, {position} += {stride}",
    )


def access(k: Kernel, row: Pointer, element: str, is_store: bool) -> str:
    offset = k.pick(*[str(k.random.randint(-MOST_OFFSET, MOST_OFFSET))] * 2, "0", "0")
    if k.chance(10):
        offset = k.small_number(-MOST_OFFSET, MOST_OFFSET)
    index = f"{element} + {offset}"
    if k.chance(15):
        part = f"((GLOBAL u8 *){row.text})[({index}) * 4 + {k.pick(0, 3, 4, -1)}]"
        text = f"{part} = acc;" if is_store else f"acc = acc * 9 + {part};"
    elif is_store:
        text = store(k, row, index, "acc")
    else:
        text = f"acc = acc * 9 + {load(k, row, index)};"
    return (
        f"if ({k.pick('acc & 1', element + ' % 3')}) {text}" if k.chance(10) else text
    )


def walk(k: Kernel) -> list[str]:
    k.features.add("updates in place")
    array, _ = block_array(k, WALKERS * WORDS, [""] * LAUNCHES, restrict(k, 50))
    row, position = Pointer(k.fresh("row"), "GLOBAL"), k.fresh("j")
    lines = [
        f"GLOBAL u32 *{row.text} = {array.text} + me * {WORDS} + {MOST_OFFSET + 1};"
    ]
    trips = [k.random.randint(least, MOST_TRIPS) for least in (0, 4, 8)]
    if k.chance(60):
        head = by_counter(k, position, trips)
    else:
        declaration, head = beside_counter(k, position, trips)
        lines.append(declaration)

    element = k.pick(position, position, f"{position} * 2")
    stores = [False, True, *(k.chance(40) for _ in range(k.pick(0, 0, 1, 2)))]
    k.random.shuffle(stores)
    body = [access(k, row, element, is_store) for is_store in stores]
    if k.chance(15):
        body.insert(k.pick(0, 1, 2), f"if ({position} == {MIDDLE + 6}) break;")
    lines += [*pragma(k, k.pick(2, 3, 4, 4, 8)), f"for ({head}) {{", *indent(body), "}"]
    return [f"if (me < {WALKERS}) {{", *indent(lines), "}"]
