"""Statements whose results depend on what a version may assume of its launch.

Without them, a version that ran for the wrong launch would often still give the
right result.
"""

from callees import LOCALS
from headers import TYPES
from model import I32, INPUT_SIZE, LAUNCHES, Integer, Kernel, Parameter, indent
from pointers import restrict
from pragmas import counted_loop

# The integers of the prelude's `Fields`, by their offsets. A pointer is at 0.
FIELDS = {
    8: I32,
    12: Integer(16, True),
    14: Integer(8, False),
    15: Integer(8, True),
    16: Integer(64, True),
}
SIZES = ["BLOCK_SIZE", "BLOCK_SIZE_Y", "BLOCK_SIZE_Z", "GRID_SIZE", "GRID_SIZE_Y"]
LONGEST_ROW = 12


def round_number(k: Kernel, kind: Integer) -> int:
    """Often a multiple of something, and at times at a limit of its type."""
    multiple = k.random.randint(-9, 9) * k.pick(1, 2, 3, 4, 8, 12, 16, 1 << 32)
    return kind.wrap(k.pick(*[multiple] * 6, kind.least, kind.most))


def mix(expression: str) -> str:
    """Lets every bit of a 64-bit value reach the result."""
    return f"acc = acc * 5 + (u32)((u64)({expression}) % 4294967291UL);"


def use_sizes(k: Kernel) -> list[str]:
    return [mix(f"{size} + acc / {size}") for size in SIZES] + [mix("TID + TID_Y")]


def use_number(k: Kernel) -> list[str]:
    kind = k.pick(*TYPES)
    n = k.number(kind, [round_number(k, kind) for _ in range(LAUNCHES)])
    return [mix(n), mix(f"{n} % {k.pick(3, 4, 12)}"), mix(f"{n} / {k.pick(3, 6, 8)}")]


def copy_rows(k: Kernel) -> list[str]:
    """Neighbouring words, which are aligned if the buffer and the length are."""
    lengths = [k.pick(4, 8, 12, k.random.randint(0, 12)) for _ in range(LAUNCHES)]
    sizes = [f"i32[{k.threads * k.grid * LONGEST_ROW}]"] * LAUNCHES
    source = k.buffer("const u32", sizes, restrict(k, 50))
    copy = k.buffer("u32", sizes, restrict(k, 50))
    length, j = k.number(I32, lengths), k.fresh("j")
    body = [
        f"acc = acc * 7 + {source}[id * {length} + {j}];",
        f"{copy}[id * {length} + {j}] = acc;",
    ]
    return counted_loop(k, j, length, k.pick(2, 3, 4, 4), body)


def spell_fields(k: Kernel) -> str:
    """`Fields` as the checker takes it, with a pointer into `in`."""
    bits = sum(
        round_number(k, kind) % (1 << kind.bits) << 8 * (offset - 8)
        for offset, kind in FIELDS.items()
    )
    return f"i64[3]=@2+{k.pick(0, 0, 16, 8, 4)},{bits % (1 << 64)},{bits >> 64}"


def use_fields(k: Kernel) -> list[str]:
    """Reads a struct in place, from a copy, in a callee, or after changing it."""
    name = k.fresh("s")
    arguments = [spell_fields(k) for _ in range(LAUNCHES)]
    k.parameters.append(Parameter("Fields", name, arguments))

    def read(struct: str) -> list[str]:
        words = [f"{struct}.at0[me * 4 % {INPUT_SIZE // 2} + {n}]" for n in range(4)]
        return [mix(text) for text in [*words, *(f"{struct}.at{n}" for n in FIELDS)]]

    lines = []
    if k.chance(25):
        change = k.pick("at0 += 1", *(f"at{offset} ^= 1" for offset in FIELDS))
        lines += [*read(name), f"if (me % 2) {name}.{change};"]
    match k.pick("in place", "in place", "copy", "callee"):
        case "in place":
            return lines + read(name)
        case "copy":
            return [*lines, f"Fields {name}c = {name};", *read(f"{name}c")]
    callee, attribute = f"{k.name}_{k.fresh('f')}", k.pick("", "", "NOINLINE ")
    k.callees += [
        f"DEVICE {attribute}u32 {callee}(u32 acc, const Fields *s) {{",
        *indent([*LOCALS, *read("(*s)"), "return acc;"]),
        "}",
    ]
    return [*lines, f"acc = {callee}(acc, &{name});"]


def use_launch(k: Kernel) -> list[str]:
    uses = [use_sizes, use_number, copy_rows, use_fields]
    return [line for use in uses if k.chance(50) for line in use(k)]
