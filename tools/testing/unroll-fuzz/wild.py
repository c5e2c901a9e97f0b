"""Loops of any types and values, of which C's rules say that they end soon."""

import operator
from dataclasses import dataclass

from headers import TYPES, Header, Request, lowest, skew
from model import I32, Integer, Kernel, Place

TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "!=": operator.ne,
}


def common_type(a: Integer, b: Integer) -> Integer:
    promoted = (kind if kind.bits >= I32.bits else I32 for kind in (a, b))
    return max(promoted, key=lambda kind: (kind.bits, not kind.signed))


@dataclass(frozen=True)
class Shape:
    counter: Integer
    bound: Integer
    step: Integer
    test: str

    def count_trips(self, start: int, bound: int, step: int, most: int) -> int | None:
        """Nothing if the loop runs longer than `most`, or overflows."""
        compared = common_type(self.counter, self.bound)
        added = common_type(self.counter, self.step)
        i, end = self.counter.wrap(start), compared.wrap(self.bound.wrap(bound))
        for trips in range(most + 1):
            if not TESTS[self.test](compared.wrap(i), end):
                return trips
            total = i + self.step.wrap(step)
            if added.signed and added.wrap(total) != total:
                break
            i = self.counter.wrap(total)
        return None


def near_a_limit(k: Kernel, kind: Integer) -> int:
    limit = k.pick(0, 1 << kind.bits - 1, 1 << k.pick(7, 8, 15, 16, 31, 32))
    return limit + k.random.randint(-12, 12)


def wild(k: Kernel, place: Place, request: Request) -> Header:
    counter = k.pick(*TYPES)
    bound_kind, step_kind = (k.pick(counter, k.pick(*TYPES)) for _ in range(2))
    shape = Shape(counter, bound_kind, step_kind, k.pick(*TESTS))
    extra = skew(k, place, request, 40)
    on_start = k.chance(50)
    offsets = [(n, 0) if on_start else (0, n) for n in range(4 if extra else 1)]

    def draw_step() -> int:
        large = (1 << counter.bits) // k.random.randint(3, 40)
        return k.pick(1, 1, 2, 3, 8, large) * k.pick(1, -1)

    def draw(fixed_step: int | None, wanted: int) -> tuple[int, int, int, int] | None:
        for attempt in range(60):
            step, edge = fixed_step or draw_step(), near_a_limit(k, counter)
            start = edge - step * k.pick(0, wanted, wanted // 2)
            bound = start + step * wanted + k.pick(0, 0, 1, -1)
            bound = near_a_limit(k, bound_kind) if k.chance(25) else bound
            counts = [
                shape.count_trips(start + a, bound + b, step, wanted + 4)
                for a, b in offsets
            ]
            ending = [count for count in counts if count is not None]
            if ending == counts and (max(ending) >= wanted or attempt > 40):
                return max(ending), start, bound, step
        return None

    fixed_step = draw_step() if k.chance(60) else None
    drawn = [found for wanted in request.trips if (found := draw(fixed_step, wanted))]
    if len(drawn) < len(request.trips):
        return wild(k, place, request)
    trips, starts, bounds, steps = (list(column) for column in zip(*drawn, strict=True))

    i, start, bound = (
        k.fresh("j"),
        k.number(counter, starts),
        k.number(bound_kind, bounds),
    )
    if extra and on_start:
        start = f"({counter})({start} + (u64){extra.text})"
    elif extra:
        bound = f"({bound_kind})({bound} + (u64){extra.text})"
    step = k.number(step_kind, steps)
    if fixed_step:
        step = f"({step_kind}){step_kind.literal(fixed_step)}"
    test = f"{i} {shape.test} {bound}"
    return Header(
        f"{counter} {i} = {start}", test, f"{i} += {step}", i, lowest(extra), trips
    )
