"""Puts headers, operations and accesses together into a kernel.

The generator tracks which threads really agree, so that most kernels are
defined. It need not be perfect: the checker sets the others aside.
"""

import random
from collections.abc import Callable
from dataclasses import replace

from accesses import ACCESSES, strided_load
from bounds import bound_in_memory
from callees import LOCALS, define, in_lambda
from hazards import HAZARDS, choose_hazard
from headers import HEADERS, Request, strided
from helpers import helper_calls
from launch_uses import use_launch
from model import (
    INPUT_SIZE,
    LAUNCHES,
    ROW,
    Case,
    Kernel,
    Launch,
    Level,
    Parameter,
    Place,
    Scope,
    Target,
    Value,
    Versions,
    indent,
)
from operations import operation
from pragmas import pragma
from promises import promise
from roles import roles
from spellings import choose_spelling, spell_continue, spell_jump, spell_loop
from values import small_value
from vanishing import ended_from_within, late_trips
from versions import choose_versions
from walks import walk
from wild import wild

RESULT = f"out[id * {ROW}] = acc;"


def agreement_needed(k: Kernel, place: Place) -> Level:
    """Who must branch alike for the place's operations to stay possible."""
    if place.scope == Scope.BLOCK:
        return Level.BLOCK if k.chance(90) else Level.THREAD
    return k.pick(Level.THREAD, Level.THREAD, Level.WARP, Level.BLOCK)


def condition(k: Kernel, place: Place, floor: Level) -> Value:
    value, when = small_value(k, place, floor), place.iteration
    text = k.pick(
        f"{when} == {value.text} + {k.pick(0, 2, 5)}",
        f"{when} > {value.text} + {k.small_number(0, 9)}",
        f"({when} + {value.text}) % {k.pick(3, 4, 7)} == 2",
        f"in[({when} * 4 + {value.text}) % {INPUT_SIZE}] < 20",
    )
    return Value(text, value.level)


def branch(k: Kernel, place: Place) -> list[str]:
    test = condition(k, place, agreement_needed(k, place))
    inside = replace(place, control=min(place.control, test.level))
    nested = place.depth < 2 and k.chance(25)
    taken = loop(k, inside)[0] if nested else statement(k, inside)
    other = ["} else {", *indent(statement(k, inside))] if k.chance(25) else []
    return [f"if ({test.text}) {{", *indent(taken), *other, "}"]


def call(k: Kernel, place: Place) -> list[str]:
    """Moves a statement or a loop into a function, called once or twice."""
    floor = agreement_needed(k, place)
    arguments = [small_value(k, place, floor) for _ in range(k.pick(1, 1, 2))]
    given = Value("given", min(value.level for value in arguments))
    inside = Place(place.scope, place.control, place.presence, (given,) * 3)
    inside = replace(inside, depth=place.depth, in_callee=True)
    nested = place.depth == 0 or (place.depth == 1 and k.chance(30))
    body = loop(k, inside)[0] if nested else operation(k, inside, place.scope)
    name = define(k, body, 50)
    return [f"acc = {name}(acc, {value.text}, ARGUMENTS);" for value in arguments]


def statement(k: Kernel, place: Place) -> list[str]:
    if k.chance(65):
        return k.pick(*ACCESSES)(k, place)
    return operation(k, place, Scope(k.random.randint(0, place.scope)))


def part_of_body(
    k: Kernel, place: Place, write: Callable[[Kernel, Place], list[str]]
) -> list[str]:
    if k.chance(10):
        return in_lambda(k, write(k, replace(place, in_lambda=True)))
    return write(k, place)


def loop_body(k: Kernel, place: Place) -> list[list[str]]:
    parts = [[f"acc = acc * 3 + (u32){place.index};"]]
    if k.chance(40 if k.automatic or k.sparse else 90):
        parts.append(operation(k, place, place.scope))
    if k.automatic and k.chance(70):
        parts.append(strided_load(k, place))
    if k.sparse:
        parts.append(k.pick(*ACCESSES)(k, place))
    for _ in range(0 if k.sparse else k.pick(0, 1, 1, 2)):
        parts.append(
            part_of_body(k, place, k.pick(*[statement] * 6, branch, branch, call))
        )
    if place.depth < 2 and k.chance(15):
        parts.append(part_of_body(k, place, lambda k, place: loop(k, place)[0]))
    if place.depth == 1 and k.chance(2):
        parts.append(helper_calls(k, place))
    k.random.shuffle(parts)
    return parts


def loop(k: Kernel, place: Place, is_last: bool = False) -> tuple[list[str], Value]:
    """A loop, and the number of iterations that it leaves behind.

    Threads that leave the kernel's last loop exit, so nobody waits for them.
    """
    count = k.pick(2, 2, 3, 4) if place.depth else k.pick(2, 3, 4, 4, 4, 5, 6, 7, 8)
    count = 16 if place.depth == 0 and k.chance(2) else count
    # The plugin's own counts need as many trips to reach the main loop.
    count = k.pick(4, 8) if k.automatic and not place.depth else count
    most = count + 3 if place.depth else 2 * count + 3
    trips = [k.random.randint(least, most) for least in (count, count - 1, 0)]
    k.random.shuffle(trips)
    floor = agreement_needed(k, place)
    floor = k.pick(Level.THREAD, Level.THREAD, Level.WARP) if is_last else floor
    may_return = place.may_return and place.control >= place.presence
    often_chosen = [strided] * 25 * k.automatic
    vanishing = [late_trips, ended_from_within] * (4 if place.depth else 1)
    header = k.pick(
        *HEADERS, *[wild] * 4, *[bound_in_memory] * 3, *vanishing, *often_chosen
    )(k, place, Request(count, trips, floor, may_return))

    iteration = k.fresh("c")
    spelling = choose_spelling(k, header)
    inside = replace(
        place,
        depth=place.depth + 1,
        index=header.index,
        iteration=iteration,
        trips=tuple(header.trips),
        values=(*place.values, Value(f"{iteration} % 4", Level.BLOCK)),
    )
    # A jump's condition must not hold an operation that the jump would split.
    quiet = replace(inside, scope=Scope.THREAD)
    jumps, level, control = [], header.level, place.control
    for _ in range(k.pick(*[0] * 7, 1, 1, 2)):
        jump = k.pick("break;", "break;", "continue;", "return;")
        if jump == "return;" and may_return:
            test = condition(k, quiet, place.presence)
            jump = f"{{ {RESULT} return; }}"
        elif jump == "continue;":
            test = condition(k, quiet, agreement_needed(k, place))
            control, jump = min(control, test.level), spell_continue(spelling, header)
        else:
            test, jump = condition(k, quiet, floor), "break;"
            level = min(level, test.level)
        jumps.append(spell_jump(k, test.text, jump))
    if is_last:
        inside = replace(inside, control=control, presence=min(place.presence, level))
    else:
        inside = replace(inside, control=min(control, level))

    parts = loop_body(k, inside)
    for jump in jumps:
        parts.insert(k.random.randint(0, len(parts)), [jump])
    parts.insert(0, [f"++{iteration};", *header.opening])
    body = [line for part in parts for line in part]
    lines = [*header.setup, f"u32 {iteration} = -1;"]
    lines += spell_loop(k, spelling, header, pragma(k, count), body)
    if k.chance(30):
        lines.append(f"acc += {iteration};")
    return lines, Value(f"{iteration} % 4", level)


def kernel_body(k: Kernel) -> list[str]:
    presence = k.pick(*[Level.BLOCK] * 4, Level.WARP, Level.THREAD)
    if presence == Level.WARP and k.threads <= k.target.warp_size:
        presence = Level.BLOCK
    place = Place(Scope.THREAD, Level.BLOCK, presence)
    lines = roles(k, place) if k.chance(15) else []
    lines += walk(k) if k.chance(12) else []
    # Later statements can hide a fault, by making the plugin more careful.
    if lines and k.chance(60):
        return lines
    if presence < Level.BLOCK:
        guard = small_value(k, place, presence)
        # A guard that all threads take would leave nothing to compare.
        if guard.level < Level.BLOCK:
            lines.append(f"if ({guard.text} == 1) return;")
    for remaining in reversed(range(k.pick(1, 1, 1, 2))):
        place = replace(place, scope=k.pick(*Scope, Scope.WARP, Scope.BLOCK))
        if k.chance(25):
            lines += promise(k, place)
            if k.chance(50):
                continue
        if k.chance(30):
            lines += k.pick(call, call, branch, helper_calls, helper_calls)(k, place)
            if k.chance(50):
                continue
        is_last = remaining == 0 and k.chance(40)
        more, left = loop(k, place, is_last)
        lines += more
        place = replace(place, values=(*place.values, left, left))
        if not is_last:
            lines += operation(k, place, k.pick(Scope.WARP, Scope.WARP, Scope.BLOCK))
    return lines


def generate(
    number: int, target: Target, automatic: bool, hazard: str | None, has_versions: bool
) -> Case:
    """The same arguments always give the same kernel."""
    chooser = random.Random(number)
    warp = target.warp_size
    shapes = [(warp, 1), (warp + 8, 1), (warp + 8, 1), (2 * warp, 1), (warp, 2)]
    shapes += [(16, warp // 8), (24, 3), (40, 2)]
    block = chooser.choice(shapes)
    grid = chooser.choice([1, 1, 1, 2])
    sparse = chooser.random() < (0.8 if automatic else 0.3)
    k = Kernel(f"k{number}", target, chooser, block, grid, automatic, sparse)

    own = f"i32[{k.threads * k.grid * ROW}]"
    twins = [k.pick("@0", "@0", own) for _ in range(LAUNCHES)]
    k.parameters += [
        Parameter("GLOBAL u32 *", "out", [own] * LAUNCHES),
        Parameter("GLOBAL const u32 *", "twin", twins),
        Parameter("GLOBAL const u32 *", "in", [f"i32[{INPUT_SIZE}]"] * LAUNCHES),
    ]
    if k.chance(35):
        k.parameters[:] = [
            Parameter(f"{p.type}__restrict ", p.name, [p.arguments[0]] * LAUNCHES)
            for p in (k.parameters[0], replace(k.parameters[1], arguments=[own]))
        ] + k.parameters[2:]
    if k.chance(50):
        k.parameters[2] = replace(k.parameters[2], type="GLOBAL const u32 *__restrict ")
    if hazard := hazard or choose_hazard(k):
        k.features.add(f"hazard: {hazard}")
    body = HAZARDS[hazard].write(k) if hazard else kernel_body(k)
    shape = f"SHAPE({k.block[0]}, {k.block[1]}) " if k.chance(40) else ""
    # These are drawn last, so that the rest is the same with and without versions.
    if has_versions and not hazard:
        body = use_launch(k) + body
    versions = choose_versions(k) if has_versions else Versions()

    def declare(parameters: list[Parameter]) -> str:
        return ", ".join(f"{p.type} {p.name}".replace("  ", " ") for p in parameters)

    passed = [p for p in k.parameters if p.type not in ("Record", "Fields")]
    lines = [
        *k.callees,
        f"KERNEL {shape}void {k.name}({declare(k.parameters)}) {{",
        *indent([*LOCALS, "u32 acc = id;", *k.prologue, *body, RESULT]),
        "}",
    ]
    lines = [
        line.replace("THREADS", str(k.threads))
        .replace("PARAMETERS", declare(passed))
        .replace("ARGUMENTS", ", ".join(p.name for p in passed))
        for line in lines
    ]
    launches: list[Launch] = [
        {
            "kernel": k.name,
            "block": f"{k.block[0]},{k.block[1]}",
            "grid": str(k.grid),
            "args": [p.arguments[launch] for p in k.parameters],
            "lockstep": k.lockstep,
        }
        for launch in range(LAUNCHES)
    ]
    types = [p.type for p in k.parameters]
    return Case(
        k.name,
        lines,
        launches,
        types,
        k.portable and not (k.lockstep or k.spins or k.other_file),
        k.dynamic_shared_words * 4,
        k.features,
        k.other_file,
        k.spins,
        versions,
    )
