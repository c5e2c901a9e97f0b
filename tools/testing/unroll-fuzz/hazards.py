"""Kernels that work with stock clang, but rely on more than LLVM promises.

Each is a whole kernel, since any other statement could hide the fault by making
the plugin more careful.
"""

from collections.abc import Callable
from dataclasses import dataclass

from model import INPUT_SIZE, LAUNCHES, Kernel, Target, indent
from pragmas import counted_loop

MOST_TRIPS = 20


def array(k: Kernel, words: int, qualifier: str = "") -> str:
    """A block's part of a buffer that has no other name."""
    name = k.buffer("u32", [f"i32[{words * k.grid}]"] * LAUNCHES, qualifier)
    return f"({name} + BLOCK * {words})"


def long_loop(k: Kernel, body: list[str]) -> list[str]:
    trips = k.small_number(9, MOST_TRIPS)
    return counted_loop(k, "i", trips, k.pick(2, 4, 4, 8), body)


def asm_reloads(k: Kernel) -> list[str]:
    """LLVM takes such asm for a function of the address, as with `__ldcg`."""
    a = array(k, k.threads)
    read = f"u32 v = load_unordered({a} + (me ^ 1));"
    write = ["BARRIER();", f"{a}[me] = v + 1;", "BARRIER();"]
    if k.chance(50):
        return long_loop(k, [read, *write])
    # Here only the inner loop keeps the copies of the outer one apart.
    work = f"v += SHUFFLE(~0U, v, LANE ^ 1) * 2 * in[j % {INPUT_SIZE}];"
    inner = counted_loop(k, "j", str(k.pick(48, 64)), 4, [work])
    head = f"for (i32 i = 0; i < {k.pick(2, 3)}; ++i) {{"
    return [head, *indent([read, *inner, *write]), "}"]


def restrict_exchange(k: Kernel) -> list[str]:
    """Once the inner loop is gone, its loads seem the same in each round."""
    reach, rounds = k.pick(16, 18, 20), k.pick(50, 64)
    # More threads would take the checker too long.
    k.block = (4, 1)
    # With less work or fewer rounds, stock LLVM unrolls and goes wrong by itself.
    work = [f"v ^= v >> {shift}; v *= 0x7feb352dU;" for shift in range(11, 17)]
    body = ["v += p[j + 1];", *work]
    exchange = ["BARRIER();", "p[0] = v;", "BARRIER();"]
    return [
        f"GLOBAL u32 *p = {array(k, k.threads + reach, '__restrict ')} + me;",
        f"for (i32 round = 0; round < {rounds}; ++round) {{",
        *indent(["u32 v = 0;", *counted_loop(k, "j", str(reach), 4, body), *exchange]),
        "}",
    ]


def shuffle_as_barrier(k: Kernel) -> list[str]:
    """A lane reads what its neighbour wrote before the last shuffle."""
    k.lockstep = True
    lanes, width = k.target.warp_size, 128
    a = array(k, (lanes + 1) * width)
    meet = "acc += SHUFFLE(~0U, v, 0);"
    if k.chance(50):
        start = f"{a} + me"
        body = [f"u32 v = p[i * {width} + 1];", f"p[(i + 1) * {width}] = v + acc;"]
    else:
        # Two iterations read each word, and it changes in between.
        start = f"{a} + me * {width}"
        body = ["u32 v = p[i] + p[i + 2];", meet, f"p[i + {width + 1}] = v + acc;"]
    lines = [f"GLOBAL u32 *p = {start};", *long_loop(k, [*body, meet])]
    return [f"if (me < {lanes}) {{", *indent(lines), "}"]


def volatile_lockstep(k: Kernel) -> list[str]:
    """A scan through volatile memory, by lanes whose trip counts differ."""
    k.lockstep = True
    lanes = k.target.warp_size
    k.prologue.append(f"SHARED volatile u32 s[{lanes}];")
    words = MOST_TRIPS * lanes
    source, result = (array(k, words, "__restrict ") for _ in range(2))
    end = f"{k.pick(4, 8, 16) * lanes} - {k.small_number(1, lanes - 1)}"
    body = [
        f"s[me] = {source}[i];",
        f"for (u32 d = 1; d < {lanes}; d *= 2) if (me >= d) s[me] += s[me - d];",
        f"{result}[i] = s[me];",
    ]
    loop = counted_loop(k, "i", end, 4, body, "me", k.small_number(lanes, lanes))
    return [f"if (me < {lanes}) {{", *indent(loop), "}"]


def forward_dependence(k: Kernel) -> list[str]:
    """SIMD execution keeps such a dependence, and GCC's ivdep promises no more."""
    width = MOST_TRIPS + 4
    a, b, c = (
        f"{array(k, k.threads * width, qualifier)} + me * {width}"
        for qualifier in ("", "__restrict ", "__restrict ")
    )
    ivdep, distance = k.pick(
        ("ivdep", str(k.pick(1, 2, 3))),
        ("GCC ivdep", str(k.pick(1, 2, 3))),
        ("GCC ivdep", k.small_number(1, 3)),
    )
    # SPIR is for other compilers, which take a plain ivdep at its word.
    ivdep = "GCC ivdep" if k.target.name == "spir64" else ivdep
    return [
        f"GLOBAL u32 *a = {a}, *b = {b}, *c = {c};",
        f"#pragma {ivdep}",
        *long_loop(k, [f"a[i + {distance}] = b[i];", "c[i] = a[i];"]),
    ]


def shared_elsewhere(k: Kernel) -> list[str]:
    """These look like names of dynamic shared memory, and are two arrays."""
    a, b = f"{k.name}_a", f"{k.name}_b"
    k.callees.append(f"extern SHARED u32 {a}[], {b}[];")
    k.other_file.append(f"SHARED u32 {a}[{k.threads}], {b}[{k.threads}];")
    body = [f"acc = acc * 3 + in[i + me] + {a}[me] - {b}[me ^ 1];"]
    return [f"{a}[me] = me;", f"{b}[me] = ~me;", "BARRIER();", *long_loop(k, body)]


def spinning_partner(k: Kernel) -> list[str]:
    """Lane 1 comes to a shuffle only once it has seen lane 0's signal."""
    k.spins = True
    k.prologue += [
        "SHARED volatile u32 flags[THREADS];",
        "flags[me] = 0;",
        "BARRIER();",
    ]
    trade = "acc = acc * 3 + SHUFFLE(3, acc, me ^ 1);"
    send = "flags[0] = acc << 8 | (i + 1);"
    slots = f"for (i32 s = 0; s < {k.small_number(1, 3)}; ++s)"
    wait = k.pick(
        ["while ((flags[0] & 255) <= i) {}"],
        [
            "for (u32 seen = 0; !seen;) {",
            f"  {slots} seen |= (flags[s] & 255) > i;",
            "}",
        ],
    )
    if k.chance(50):
        trips = k.small_number(4, 9)
        sender = counted_loop(k, "i", trips, k.pick(2, 4), [send, trade])
        receiver = [
            f"for (i32 i = 0; i < {trips}; ++i) {{",
            *indent([*wait, trade]),
            "}",
        ]
    else:
        trades = [f"for (i32 j = 0; j < {k.pick(100, 120)}; ++j) {{", f"  {trade}", "}"]
        rolled = ["#pragma nounroll", *trades]
        k.prologue.append("const i32 i = 0;")
        sender, receiver = [*trades, send, *trades], [*rolled, *wait, *rolled]
    return [
        "if (me == 0) {",
        *indent(sender),
        "} else if (me == 1) {",
        *indent(receiver),
        "}",
    ]


@dataclass(frozen=True)
class Hazard:
    write: Callable[[Kernel], list[str]]
    # Whether such a kernel works on a target.
    suits: Callable[[Target], bool]


HAZARDS = {
    "asm-reloads": Hazard(asm_reloads, lambda t: t.language == "cuda"),
    "restrict-exchange": Hazard(restrict_exchange, lambda _: True),
    # AMDGPU's shuffle has no side effect, so stock LLVM moves accesses past it.
    "shuffle-as-barrier": Hazard(shuffle_as_barrier, lambda t: "gfx" not in t.name),
    "volatile-lockstep": Hazard(
        volatile_lockstep, lambda t: t.name not in ("sm_90", "spir64")
    ),
    "forward-dependence": Hazard(forward_dependence, lambda _: True),
    "shared-elsewhere": Hazard(shared_elsewhere, lambda t: t.language != "cl"),
    "spinning-partner": Hazard(spinning_partner, lambda t: t.name == "sm_90"),
}


def choose_hazard(k: Kernel) -> str | None:
    """Most kernels have none."""
    suitable = [name for name, hazard in HAZARDS.items() if hazard.suits(k.target)]
    return k.style.choice(suitable) if k.style.random() < 0.1 else None
