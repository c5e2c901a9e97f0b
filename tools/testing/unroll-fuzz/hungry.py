"""Kernels that need many registers, or come to need them once unrolled.

They are compiled and never run, so they may use floating point.
"""

import random

from model import Case, Kernel, Target, indent

WAITS = "a wait for other blocks"
COUNTED = "a count"


def quotients(k: Kernel) -> list[str]:
    k.features.add("division")
    return [f"sum += a[i] / b[i]{k.pick('', ' + b[i] / first')};"]


def products(k: Kernel) -> list[str]:
    index = k.pick("me * 4096L + i", "i * 1024 + me")
    return [f"sum += a[{index} + {n * 64}] * b[i];" for n in range(k.pick(1, 1, 2, 4))]


def window(k: Kernel) -> list[str]:
    """Copies share their loads from shared memory, which then stay in registers."""
    k.prologue += ["SHARED real w[2048];", "w[me] = out[me];", "BARRIER();"]
    taps = [f"sum = sum * x + w[me + i + {2 * n}];" for n in range(k.pick(8, 16, 24))]
    return ["real x = a[i * 1024 + me];", *taps]


def gathered(k: Kernel) -> list[str]:
    """The results of many shuffles are live together, after wide loads."""
    lanes = range(k.pick(12, 20, 28))
    return [
        "Quad p = ((const Quad *)a)[i * 1024 + me], q = ((const Quad *)b)[i * 1024 + me];",
        "u32 dot = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w, all = 0;",
        *(f"u32 t{n} = SHUFFLE(~0U, dot, {n}); all |= t{n};" for n in lanes),
        *(f"sum = sum * (t{n} - all) + 1;" for n in lanes),
    ]


def generate_hungry(number: int, target: Target, automatic: bool) -> Case:
    chooser = random.Random(number)
    k = Kernel(f"k{number}", target, chooser, (1024, 1), 1, automatic, sparse=True)
    body = k.pick(quotients, products, products, window, gathered)(k)
    kept = range(k.pick(0, 0, 0, 4, 6, 8, 12, 16, 24, 40))
    before = [f"real kept{n} = out[me + {n * 1024}];" for n in kept]
    after = [f"out[me + {(n + 1) * 1024}] = kept{n} * sum;" for n in kept]
    for feature, line in [
        ("assert", "ASSERT(n >= 0);"),
        ("printf", "if (n == 7) PRINT(n);"),
    ]:
        if target.language == "cuda" and k.chance(20):
            k.features.add(feature)
            before.append(line)
    if k.chance(25):
        k.features.add(WAITS)
        after += ["wait_for_grid(arrived);", "out[me] += out[me ^ 1024];"]
    pragma = []
    if k.chance(20 if automatic else 100):
        k.features.add(COUNTED)
        pragma = [f"#pragma unroll {k.pick(2, 4, 4, 8)}"]
    head = k.pick(
        "i32 i = 0; i < n; ++i",
        "i32 i = 0; i < 4096; ++i",
        "i32 i = me; i < n; i += BLOCK_SIZE",
    )
    real, only = k.pick("float", "double"), k.pick("", "__restrict ")
    shape = f"SHAPE({k.pick(256, 1024)}, 1) " if k.chance(15) else ""
    statements = [
        f"typedef {real} real;",
        "const i32 me = TID;",
        "real sum = 0, first = out[me];",
        *k.prologue,
        *before,
        "BARRIER();",
        *pragma,
        f"for ({head}) {{",
        *indent(body),
        "}",
        "BARRIER();",
        "out[me] = sum;",
        *after,
    ]
    arrays = f"const {real} *{only}a, const {real} *{only}b, {real} *{only}out"
    lines = [
        f"KERNEL {shape}void {k.name}({arrays}, u32 *arrived, i32 n) {{",
        *indent(statements),
        "}",
    ]
    return Case(k.name, lines, features=k.features)
