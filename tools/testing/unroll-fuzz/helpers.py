"""Small functions with short loops, called again and again in one kernel.

Once they are inlined and unrolled completely, their loads lie side by side in
straight code, and the addresses and conditions of some depend on others.
"""

from dataclasses import replace

from accesses import ACCESSES
from callees import define
from model import INPUT_SIZE, LAUNCHES, Kernel, Place, Scope, indent
from operations import operation
from pointers import load, read_only, restrict
from pragmas import counted_loop

# Keys are below this, and a helper looks up to as far again past its key.
KEYS = 128


def lookup(k: Kernel, table: str, counter: str) -> str:
    index = f"given + {counter} * {k.pick(1, 1, 2, 16)} + {k.pick(0, 0, 1, 32)}"
    return f"acc {k.pick('+=', '^=')} {load(k, read_only(table), index)};"


def helper(k: Kernel, place: Place, table: str) -> str:
    counter, trips = k.fresh("j"), k.pick(2, 2, 3, 4)
    body = [lookup(k, k.pick("in", table), counter) for _ in range(k.pick(1, 2, 2, 3))]
    if k.chance(60):
        test = k.pick(
            f"given + {counter}", f"given + {counter}", f"(i32)me + {counter}"
        )
        body = [f"if ({test} < {k.small_number(0, KEYS)}) {{", *indent(body), "}"]
    if k.chance(25):
        inside = replace(
            Place(place.scope, place.control, place.presence),
            depth=2,
            in_callee=True,
            index=counter,
            iteration=counter,
            trips=(trips,) * LAUNCHES,
        )
        body += k.pick(*ACCESSES)(k, inside)
    return define(k, counted_loop(k, counter, str(trips), trips, body), 95)


def interlude(k: Kernel, place: Place, result: str) -> list[str]:
    """Something between two calls, which a load may or may not pass."""
    search = f"while (in[{result} % {INPUT_SIZE}] > {k.pick(40, 90)}) ++{result};"
    return k.pick(
        [],
        [],
        [search],
        [search],
        [f"if ({result} & 1) {result} += in[{result} % {INPUT_SIZE}];"],
        operation(k, place, Scope(k.random.randint(0, place.scope))),
    )


def helper_calls(k: Kernel, place: Place) -> list[str]:
    k.features.add("helpers called again")
    table = k.buffer("const u32", [f"i32[{2 * KEYS}]"] * LAUNCHES, restrict(k, 30))
    names = [helper(k, place, table) for _ in range(k.pick(1, 2, 2, 3))]
    calls = names * 2 if k.chance(50) else [k.pick(*names) for _ in range(k.pick(3, 5))]
    lines: list[str] = []
    results: list[str] = []
    for name in calls:
        key = k.pick("me", f"me + {k.pick(1, 32)}", *results[-1:] * 2, *results[-2:])
        results.append(k.fresh("r"))
        lines.append(f"u32 {results[-1]} = {name}(0, ({key}) % {KEYS}, ARGUMENTS);")
        lines += interlude(k, place, results[-1])
    return [*lines, *(f"acc = acc * 3 + {result};" for result in results)]
