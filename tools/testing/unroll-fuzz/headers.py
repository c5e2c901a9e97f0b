"""How a loop counts, with arguments that keep it short even near overflow."""

from dataclasses import dataclass, field

from model import I32, INPUT_SIZE, LAUNCHES, Integer, Kernel, Level, Place, Value
from values import small_value

TYPES = [I32] * 5 + [Integer(32, False)] * 2 + [Integer(64, True), Integer(64, False)]
TYPES += [Integer(bits, signed) for bits in (8, 16) for signed in (True, False)]


@dataclass(frozen=True)
class Request:
    count: int
    # For each launch, about how many iterations to run.
    trips: list[int]
    # The threads that must agree on the trip count.
    floor: Level
    may_return: bool


@dataclass
class Header:
    declaration: str
    test: str
    advance: str
    index: str
    level: Level
    # For each launch, the most iterations that a thread is meant to run.
    trips: list[int]
    setup: list[str] = field(default_factory=list)
    # Statements that each iteration must begin with.
    opening: list[str] = field(default_factory=list)


def skew(k: Kernel, place: Place, request: Request, percent: int) -> Value | None:
    return small_value(k, place, request.floor) if k.chance(percent) else None


def lowest(*values: Value | None) -> Level:
    return min((v.level for v in values if v), default=Level.BLOCK)


def constant_trips(k: Kernel, place: Place, request: Request) -> Header:
    i, trips = k.fresh("j"), max(request.trips)
    step, first = k.pick(1, 1, 1, 2, 3), k.pick(0, 0, 1, 5)
    extra = skew(k, place, request, 20)
    test = f"{i} < {first + trips * step}"
    if extra:
        test += f" && {i} < {k.small_number(0, trips * step)} + {extra.text}"
    declaration = f"{k.pick(*TYPES[:9])} {i} = {first}"
    return Header(
        declaration, test, f"{i} += {step}", i, lowest(extra), [trips] * LAUNCHES
    )


def place_range(k: Kernel, least: int, most: int, span: int) -> int:
    """Where a range starts: at zero, at either limit, or across the middle."""
    middle = (least + most) // 2 - span // 2
    low = k.pick(0, 0, k.random.randrange(9), least, middle, most - span, most - span)
    return max(least, min(low, most - span))


def general(k: Kernel, place: Place, request: Request) -> Header:
    i, kind = k.fresh("j"), k.pick(*TYPES)
    bound_kind = k.pick(*TYPES) if k.chance(25) else kind
    least, most = max(kind.least, bound_kind.least), min(kind.most, bound_kind.most)
    up, test = k.chance(75), k.pick("<", "<", "<", "<=", "!=")
    extra = skew(k, place, request, 55)
    on_low = test != "!=" and k.chance(40)

    widest = (most - least) // (max(request.trips) + 6)
    steps = [
        max(1, min(widest, k.pick(1, 1, 1, 2, 3, 4, 7, 16, 32, widest)))
        for _ in range(LAUNCHES)
    ]
    if k.chance(65):
        steps = [steps[0]] * LAUNCHES
        step = kind.literal(steps[0])
    else:
        step = k.number(kind, steps)
    step_extra = skew(k, place, request, 8) if test != "!=" and up else None
    scaled = test == "!=" or k.chance(50)

    lows, highs = [], []
    for trips, size in zip(request.trips, steps, strict=True):
        span = trips * size - (0 if test == "!=" else k.random.randrange(size))
        span -= test == "<="
        # The room that the skews and the last step need. `<` can do with less.
        beyond = size - (test != "<=") + 3 * bool(step_extra)
        above = (3 * size if scaled else 3) * bool(extra) + beyond * up
        low = place_range(k, least + beyond * (not up), most - above, max(span, 0))
        if test == "!=" and not kind.signed and bound_kind == kind and k.chance(30):
            low = most - span // 2
        high = low + span if test == "!=" else max(least, low + span)
        if trips == 0 and test != "!=" and k.chance(50):
            low, high = most - above, least + k.random.randrange(3)
        lows.append(low)
        highs.append(high)

    low_kind, high_kind = (kind, bound_kind) if up else (bound_kind, kind)
    if k.chance(35) and all(
        abs(h - lo) < (most - least) // 2 for lo, h in zip(lows, highs, strict=True)
    ):
        first = k.pick(0, 0, 1, 3) + (0 if up or kind.signed else max(steps))
        highs = [max(least, first + h - lo) for lo, h in zip(lows, highs, strict=True)]
        low_text = low_kind.literal(first)
    else:
        low_text = k.number(low_kind, lows)
    high_text = k.number(high_kind, highs)
    if extra:
        term = f" + {extra.text}" + (f" * {step}" if scaled else "")
        if on_low:
            low_text = f"({low_kind})({low_text}{term})"
        else:
            high_text = f"({high_kind})({high_text}{term})"
    if step_extra:
        step += f" + {step_extra.text}"

    start, end = (low_text, high_text) if up else (high_text, low_text)
    return Header(
        f"{kind} {i} = {start}",
        f"{i} {test if up else test.replace('<', '>')} {end}",
        f"{i} {'+=' if up else '-='} {step}",
        i,
        lowest(extra, step_extra),
        [trips + 3 * bool(extra and not on_low) for trips in request.trips],
    )


def strided(k: Kernel, place: Place, request: Request) -> Header:
    """Threads share out a range: by lane, across the block or across the grid."""
    if request.floor > Level.THREAD:
        starts = [("BLOCK", "GRID_SIZE", k.grid), ("0", "BLOCK_SIZE", k.block[0])]
    else:
        whole = k.block[0] * k.grid
        starts = [
            ("TID", "BLOCK_SIZE", k.block[0]),
            ("TID", str(k.block[0]), k.block[0]),
            ("TID % 32", "32", 32),
            ("BLOCK * BLOCK_SIZE + TID", "BLOCK_SIZE * GRID_SIZE", whole),
        ]
    start, step, size = k.pick(*starts)
    i, kind = k.fresh("j"), k.pick(*TYPES[:9])
    spans = [trips * size - k.random.randrange(size) for trips in request.trips]
    spans = [max(span, kind.least) for span in spans]
    if k.chance(35):
        lows = [place_range(k, kind.least, kind.most - size, max(s, 0)) for s in spans]
        start = f"{k.number(kind, lows)} + ({start})"
        spans = [low + max(span, 0) for low, span in zip(lows, spans, strict=True)]
    bound = k.number(kind, spans) if k.chance(85) else None
    level = Level.THREAD if "TID" in start else Level.BLOCK
    trips = request.trips if bound else [request.trips[0]] * LAUNCHES
    if not bound:
        start, bound = start.partition(" + (")[2][:-1] or start, str(trips[0] * size)
    return Header(
        f"{kind} {i} = {start}", f"{i} < {bound}", f"{i} += {step}", i, level, trips
    )


def dividing(k: Kernel, place: Place, request: Request) -> Header:
    """The count divides the trip count, or would but for one detail."""
    i, n, kind = k.fresh("j"), k.fresh("m"), k.pick(*TYPES[:9], *TYPES)
    step = k.pick(1, 1, 1, 2, 3, 16) if kind.bits > 8 else 1
    factor = request.count * step
    factor = k.pick(*[factor] * 8, factor + step, max(2, factor // 2), request.count)
    groups = [-(-trips * step // factor) for trips in request.trips]
    extra = skew(k, place, request, 30) if factor <= 6 * step else None
    more = f" + {extra.text}" if extra else ""
    before: list[str] = []
    setup = []

    form = k.pick(
        *["product"] * 2, "choice", "mask", "rounded", "assumed", "guarded", "quotient"
    )
    if form == "product":
        if (not kind.signed or kind.bits < 32) and k.chance(60):
            groups[0] += -(-(1 << kind.bits) // factor)
        elif kind.signed and k.chance(30):
            groups[0] = -2
        bound = f"({k.number(kind, groups)}{more}) * {factor}"
    elif form == "choice":
        other = k.pick(factor, factor, 2 * factor, factor + step)
        a = f"({k.number(kind, groups)}{more}) * {factor}"
        b = f"{k.number(kind, [g * factor // other for g in groups])} * {other}"
        test = k.pick(
            k.small_number(0, 1), f"{a} < {b}", f"in[{k.small_number(0, 9)}] % 2"
        )
        bound = f"{test} ? {a} : {b}"
    elif form == "quotient" and kind.bits >= 32:
        by, whole = k.pick(2, 3, 16), k.fresh("m")
        stated = k.pick(*[factor * by] * 4, factor)
        values = [g * factor * by + (stated % (factor * by)) for g in groups]
        if kind.signed and k.chance(30):
            values[0] = -2 * factor * by
        before = [
            f"{kind} {whole} = {k.number(kind, values)};",
            f"__builtin_assume({whole} % {stated} == 0);",
        ]
        bound = f"{whole} >> 4" if by == 16 and k.chance(50) else f"{whole} / {by}"
    elif form in ("mask", "rounded"):
        values = [g * factor + k.random.randrange(factor) for g in groups]
        total = f"({k.number(kind, values)}{more})"
        bound = f"{total} / {factor} * {factor}"
        if form == "mask":
            bound = k.pick(f"{total} & ~{factor - 1}", f"{total} - {total} % {factor}")
    else:
        values = [g * factor for g in groups]
        fact = f"{n} % {factor} == 0"
        if form == "guarded" or k.chance(25):
            values[0] += step
        bound = k.number(kind, values) + (f"{more} * {factor}" if extra else "")
        if values[0] % factor == 0:
            setup = [
                k.pick(
                    f"__builtin_assume({fact});", f"if (!({fact})) __builtin_trap();"
                )
            ]
        elif request.may_return and form == "guarded":
            setup = [f"if (!({fact})) return;"]
        else:
            taken = k.number(I32, [0] + [1] * (LAUNCHES - 1))
            setup = [f"if ({taken}) __builtin_assume({fact});"]

    first = k.pick(0, 0, 0, 0, factor, 1)
    last = f"{n} + {first}" if first and k.chance(50) else n
    up = (f"{kind} {i} = {first}", f"{i} += {step}")
    down = (f"{kind} {i} = {n}", f"{i} -= {step}")
    shapes = [(up, f"{i} < {last}")] * 4 + [(up, f"{i} <= {last}")]
    if first == 1 and step == 1:
        shapes += [(up, f"{i} <= {n}")] * 4
    if kind.signed or step == 1:
        shapes += [(down, f"{i} > 0")] * 2
    if step == 1 and first == 0 and min(groups) >= 0:
        shapes += [(up, f"{i} != {n}"), (down, f"{i} != 0")]
    (declaration, advance), test = k.pick(*shapes)
    trips = [t + (5 if extra else 2) * factor // step + 1 for t in request.trips]
    setup = [*before, f"{kind} {n} = {bound};", *setup]
    return Header(declaration, test, advance, i, lowest(extra), trips, setup)


def inclusive(k: Kernel, _: Place, request: Request) -> Header:
    """`j <= n * count - 1`, which never fails if n is 0, so data ends the loop."""
    i, kind = k.fresh("j"), Integer(k.pick(32, 64, 64), False)
    skipped = [k.pick(0, 1) for _ in request.trips]
    groups = [k.pick(0, 1 + trips // request.count) for trips in request.trips]
    first, end = (
        f"({kind}){k.number(Integer(32, False), values)} * {request.count}"
        for values in (skipped, groups)
    )
    ones = [t + s * request.count for t, s in zip(request.trips, skipped, strict=True)]
    table = k.buffer("const i32", [f"i32[{n + 2}]=" + "1," * n + "0,0" for n in ones])
    test = f"{i} <= {end} - 1 && {table}[{i}]"
    return Header(
        f"{kind} {i} = {first}", test, f"++{i}", i, Level.BLOCK, request.trips
    )


def pointer(k: Kernel, place: Place, request: Request) -> Header:
    i, step = k.fresh("j"), k.pick(1, 1, 2, 3)
    extra = skew(k, place, request, 40)
    group = k.pick(1, request.count)
    counts = [min(trips, INPUT_SIZE // 4) // group for trips in request.trips]
    length = f"{k.number(k.pick(*TYPES), counts)} * {group * step}"
    length += f" + {extra.text} * {step}" if extra else ""
    # The range ends where the buffer does, so no pointer may go further.
    end = f"in + {INPUT_SIZE}"
    return Header(
        f"GLOBAL const u32 *{i} = {end} - ({length})",
        f"{i} {k.pick('<', '!=')} {end}",
        f"{i} += {step}",
        f"({i} < {end} ? *{i} : 0)" if k.chance(30) else f"*{i}",
        lowest(extra),
        [count * group + 3 * bool(extra) for count in counts],
    )


def uncountable(k: Kernel, place: Place, request: Request) -> Header:
    i, extra = k.fresh("j"), skew(k, place, request, 50)
    more = f" + {extra.text}" if extra else ""
    trips = [min(trips, 24) for trips in request.trips]
    if k.chance(50):
        start = k.number(I32, [(1 << t) - 1 for t in trips])
        parts = f"i32 {i} = {start}{more}", f"{i} > 0", f"{i} >>= 1"
    else:
        lists = [f"i32[{t + 4}]=" + "1," * t + "0,0,0,0" for t in trips]
        table = k.buffer("const i32", lists)
        parts = f"i32 {i} = 0{more}", f"{table}[{i}]", f"++{i}"
    return Header(*parts, i, lowest(extra), [t + 2 for t in trips])


HEADERS = (
    *[general] * 7,
    *[dividing] * 5,
    *[strided] * 3,
    *[constant_trips] * 2,
    inclusive,
    pointer,
    uncountable,
)
