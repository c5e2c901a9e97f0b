"""Loops that stop being loops while the plugin is at work on their nest."""

from dataclasses import replace

from headers import Header, Request
from model import INPUT_SIZE, LAUNCHES, Kernel, Level, Place
from operations import operation
from pragmas import counted_loop


def late_constant(k: Kernel, value: int) -> tuple[list[str], str]:
    """A number that LLVM knows only after its early unroller has run."""
    table, at = k.fresh("known"), k.pick(0, 1)
    fill = f"for (i32 w = 0; w < 2; ++w) {table}[w] = {value - at} + w;"
    return [f"i32 {table}[2]; {fill}"], f"{table}[{at}]"


def late_trips(k: Kernel, _: Place, request: Request) -> Header:
    i = k.fresh("j")
    trips = k.pick(0, 1, 1, 2, request.count, max(request.trips))
    setup, bound = late_constant(k, trips)
    test = f"{i} {k.pick('<', '<', '!=')} {bound}"
    return Header(
        f"i32 {i} = 0", test, f"++{i}", i, Level.BLOCK, [trips] * LAUNCHES, setup
    )


def ended_from_within(k: Kernel, place: Place, request: Request) -> Header:
    """It runs once, but only unrolling its inner loop shows that."""
    k.features.add("loops that vanish")
    i, inner, more = k.fresh("j"), k.fresh("j"), k.fresh("more")
    trips = k.pick(1, 2, 2, 3)
    setup, bound = late_constant(k, trips)
    clear = k.pick(
        f"{more} &= {inner};",
        f"{more} *= {inner};",
        f"{more} = {inner} == {trips - 1} ? 0 : {more} + 1;",
    )
    work = operation(k, replace(place, index=inner, iteration=inner), place.scope)
    opening = [
        f"{more} = in[({place.iteration} + {i}) % {INPUT_SIZE}];",
        *counted_loop(k, inner, bound, k.pick(trips, 4), [clear, *work]),
    ]

    # A second exit, whose test only some copies need.
    last = k.pick(request.count * 4, 50, 101)
    limit = k.pick(str(last), str(last), f"{k.small_number(1, 3)} * {request.count}")
    test = more
    if k.chance(60):
        opening.insert(0, f"if ({i} == {limit}) {{ acc = ~acc; break; }}")
    elif k.chance(70):
        test = f"{more} && {i} < {limit}"
    setup.append(f"u32 {more} = 1;")
    return Header(
        f"i32 {i} = 0", test, f"++{i}", i, Level.BLOCK, [1] * LAUNCHES, setup, opening
    )
