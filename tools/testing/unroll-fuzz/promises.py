"""Loops whose `#pragma ivdep` holds for each execution, and no further.

An execution has a `key`, which decides the words that an iteration owns. With
another key, they belong to other iterations. Each access carries its condition
on its own line, so that reducing a kernel cannot make the promise false.
"""

from dataclasses import replace

from model import INPUT_SIZE, LAUNCHES, ROW, Kernel, Place, Scope, indent
from operations import barrier, operation

MOST_TRIPS = 8


def access(k: Kernel, word: str, condition: str, is_store: bool) -> str:
    text = f"acc = acc * 9 + {word};"
    if is_store:
        text = f"{word} = {k.pick('acc', 'round * 8 + i')};"
    return f"if ({condition}) {text}"


def bare_loop(k: Kernel, space: str) -> list[str]:
    """The first copy's word is fixed, and the second copy seems to spare it.

    That tempts LLVM to keep the word in a register from round to round. Any
    further access or operation would stop it.
    """
    body = [
        access(k, "a[word]", "key > i", is_store=False),
        access(k, "a[word]", "i > key && i < 2", is_store=True),
    ]
    if space == "private" and k.chance(80):
        body = [access(k, "a[word]", "(key || i) && i < 2", is_store=True)]
    # With 3, the main loop runs once, and stops being a loop.
    return [
        f"#pragma ivdep{k.pick('', '', ' array(a)', ' safelen(2)')}",
        k.pick("#pragma unroll", *["#pragma unroll 2"] * 3),
        f"for (i32 i = 0; i < {k.pick(2, 2, 3)}; ++i) {{",
        *indent(["i32 word = key * i;", *body]),
        "}",
    ]


def ownership(k: Kernel) -> tuple[list[str], str, str]:
    """The words that iteration `i` may use, on what condition, and the clause."""
    distance = k.pick(2, 2, 3, 4)
    safelen = f" safelen({distance})"
    # Without a stride, all iterations have one word, so only one may use it.
    alone = f"(key || i == {k.pick(0, 1, 'round % 2')})"
    return k.pick(
        *[(["key * i"], alone, ""), (["round + i"], "1", "")] * 2,
        (["(i ^ key) * 2", "(i ^ key) * 2 + 1"], "1", ""),
        ([f"(i + (i32)in[round]) % {ROW}"], "1", ""),
        ([f"(i + key) % {distance}"], "1", safelen),
        (["round + i", f"round + i + {distance}"], "1", safelen),
    )


def busy_loop(k: Kernel, space: str, place: Place) -> list[str]:
    words, condition, clause = ownership(k)
    body = []
    for _ in range(k.pick(2, 3, 4)):
        more = k.pick("", "", "", " && i", " && i % 2 == 0", " && acc % 4")
        word = f"{k.pick(*'aab')}[{k.pick(*words)}]"
        body.append(access(k, word, condition + more, k.chance(50)))
    if k.chance(30):
        clause += " array(a)"
        word = f"b[{k.pick('i + 1', 'key', '0')}]"
        body.insert(k.pick(0, 1, 2), access(k, word, "1", k.chance(50)))
    if space != "private" and place.scope == Scope.BLOCK and k.chance(60):
        # The promise says nothing of other threads.
        word = f"a[(me & 1 ? -{ROW} : {ROW}) + {k.pick(*words)}]"
        body.append(f"{barrier(k, place)} acc = acc * 13 + {word}; BARRIER();")
    elif k.chance(30):
        body += operation(k, place, min(place.scope, Scope.WARP))

    count = k.pick(2, 2, 3, 4)
    bound = k.pick(count, count + 1, 2 * count, "trips", "trips")
    unroll = k.pick("#pragma unroll", *[f"#pragma unroll {count}"] * 4, "")
    lambdas: list[str] = []
    if k.target.language != "cl" and k.chance(35):
        k.features.add("lambdas under ivdep")
        # As Kokkos and RAJA write loops.
        lambdas = ["auto body = [=](i32 i, u32 acc) {", *indent(body)]
        lambdas += ["  return acc;", "};"]
        body = ["acc = body(i, acc);"]
    return [
        *lambdas,
        f"#pragma ivdep{clause}",
        "" if k.automatic and k.chance(85) else unroll,
        f"for (i32 i = 0; i < {bound}; ++i) {{",
        *indent(body),
        "}",
    ]


def rows(k: Kernel) -> tuple[str, str, str]:
    """The address space of a row for each thread, and two pointers to it."""
    name, space = k.fresh("row"), k.pick("global", "local", "private")
    if space == "global":
        own = f"i32[{k.threads * k.grid * ROW}]"
        name = k.buffer("u32", [own] * LAUNCHES)
        same = f"@{len(k.parameters) - 1}"
        alias = k.buffer("u32", [same, same, own])
        return "global", f"{name} + id * {ROW}", f"{alias} + id * {ROW}"
    if space == "private":
        k.prologue.append(f"u32 {name}[{ROW}] = {{0}};")
    else:
        k.prologue.append(f"SHARED u32 {name}[{k.threads * ROW}];")
        name = f"{name} + me * {ROW}"
        k.prologue.append(f"for (i32 w = 0; w < {ROW}; ++w) ({name})[w] = w;")
    return space, name, f"{name} + {k.small_number(0, 0)}"


def promise(k: Kernel, place: Place) -> list[str]:
    """Runs such a loop for some rounds. The whole block must come to `place`."""
    space, a, b = rows(k)
    pointer = f"{space} u32 *" if k.target.language == "cl" else "u32 *"
    inner = replace(place, index="i", iteration="i")
    run = bare_loop(k, space) if k.chance(40) else busy_loop(k, space, inner)
    if k.chance(50):
        name = f"{k.name}_{k.fresh('f')}"
        k.callees += [
            f"DEVICE u32 {name}({pointer}a, {pointer}b, GLOBAL const u32 *in, u32 acc,"
            " u32 me, i32 round, i32 key, i32 trips) {",
            *indent([*run, "return acc;"]),
            "}",
        ]
        run = [f"acc = {name}(a, b, in, acc, me, round, key, trips);"]
    choice = k.pick("round", *["round + me"] * 4)
    run = [f"i32 key = in[({choice}) % {INPUT_SIZE}] % {k.pick(2, 2, 2, 3)};", *run]
    if k.chance(10):
        run.append(f"acc += a[{k.pick(0, 1, 'round')}];")

    rounds = k.pick(2, *[k.small_number(2, 4)] * 6)
    trips = k.small_number(2, MOST_TRIPS)
    lines = [
        f"{pointer}a = {a}; {pointer}b = {b}; i32 trips = {trips};",
        k.pick("acc += a[0];", "acc += a[0];", "a[0] = acc;"),
        k.pick("", *["#pragma nounroll"] * 3, "#pragma unroll 2"),
        f"for (i32 round = 0; round < {rounds}; ++round) {{",
        *indent(run),
        "}",
    ]
    if space != "global":
        lines.append(f"for (i32 w = 0; w < {ROW}; ++w) acc = acc * 3 + a[w];")
    return ["{", *indent(lines), "}"]
