"""Expectations for a kernel, which some of its launches meet and some just miss.

Whether a fact holds is worked out here, so that the summary can say which
versions ran without taking the plugin's word for it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from headers import TYPES
from launch_uses import FIELDS
from model import I32, LAUNCHES, Integer, Kernel, Parameter, Versions

MOST_VERSIONS = 4
INTEGERS = {str(kind): kind for kind in TYPES}
DIVISORS = [2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 1 << 30, 1 << 32]
ALIGNMENTS = [4, 8, 16, 16, 16, 32, 256]


@dataclass(frozen=True)
class Subject:
    """What a fact can be about."""

    name: str
    # For the summary.
    kind: str
    # For each launch. A pointer's is its distance from an aligned address.
    values: list[int]
    # None for a pointer.
    type: Integer | None = None
    is_size: bool = False


@dataclass(frozen=True)
class Fact:
    subject: Subject
    is_multiple: bool
    number: int

    def holds(self, launch: int) -> bool:
        # The IR does not say whether an argument has a sign. It is taken to.
        signed = Integer(self.subject.type.bits if self.subject.type else 64, True)
        value = signed.wrap(self.subject.values[launch])
        if self.is_multiple:
            return value % self.number == 0
        return value == signed.wrap(self.number)

    @property
    def kind(self) -> str:
        relation = "divisor" if self.is_multiple else "value"
        return f"{self.subject.kind}'s {relation if self.subject.type else 'alignment'}"

    def spell(self, k: Kernel) -> str:
        number = hex(self.number) if k.chance(20) else str(self.number)
        return f"{self.subject.name}{'%' if self.is_multiple else '='}{number}"


def misalign_buffers(k: Kernel) -> None:
    def shift(argument: str) -> str:
        return argument.replace("]", k.pick(*["]"] * 5, "]+4", "]+8", "]+16"))

    k.parameters = [
        replace(p, arguments=[shift(a) for a in p.arguments]) if "*" in p.type else p
        for p in k.parameters
    ]


def find_offset(k: Kernel, argument: str, launch: int) -> int:
    """How far a pointer is from the aligned start of the checker's object."""
    place, _, offset = argument.partition("=")[0].partition("+")
    if not place.startswith("@"):
        return int(offset or 0)
    buffer = k.parameters[int(place[1:])].arguments[launch]
    return find_offset(k, buffer, launch) + int(offset or 0)


def find_subjects(k: Kernel, name: str, parameter: Parameter) -> Iterator[Subject]:
    def offsets(arguments: list[str]) -> list[int]:
        return [find_offset(k, text, launch) for launch, text in enumerate(arguments)]

    if "*" in parameter.type:
        yield Subject(name, "a pointer", offsets(parameter.arguments))
        return
    if kind := INTEGERS.get(parameter.type):
        yield Subject(name, "an integer", list(map(int, parameter.arguments)), kind)
        return
    words = [re.split("[=,]", text)[1:] for text in parameter.arguments]
    if parameter.type == "Record":
        for index, column in enumerate(zip(*words, strict=True)):
            yield Subject(f"{name}@{4 * index}", "a field", list(map(int, column)), I32)
        return
    yield Subject(f"{name}@0", "a field", offsets([row[0] for row in words]))
    bits = [int(low) + (int(high) << 64) for _, low, high in words]
    for offset, kind in FIELDS.items():
        values = [kind.wrap(number >> 8 * (offset - 8)) for number in bits]
        yield Subject(f"{name}@{offset}", "a field", values, kind)


def list_subjects(k: Kernel) -> list[Subject]:
    subjects = [
        subject
        for index, parameter in enumerate(k.parameters)
        for subject in find_subjects(k, f"arg{index}", parameter)
    ]
    # OpenCL 2.0 allows a partial last block, so the plugin cannot test its sizes.
    if k.target.language == "cl":
        return subjects
    return subjects + [
        Subject(
            f"{name}.{axis}", f"a {name} size", [size] * LAUNCHES, I32, is_size=True
        )
        for name, shape in (("block", (*k.block, 1)), ("grid", (k.grid, 1, 1)))
        for axis, size in zip("xyz", shape, strict=True)
    ]


def list_facts(k: Kernel, subject: Subject, launch: int) -> list[Fact]:
    """Facts of one form that are true of the launch, or nearly so."""
    kind, value = subject.type, subject.values[launch]
    if not kind:
        return [Fact(subject, True, alignment) for alignment in ALIGNMENTS]
    if k.chance(40):
        return [Fact(subject, True, n) for n in DIVISORS if n < 1 << kind.bits - 1]
    if subject.is_size:
        sizes = (value, value + 1, value * 2, value // 2)
        return [Fact(subject, False, size) for size in sizes if size]
    # Either sign may spell a value. One that differs only in its high bits shows
    # a test that is too narrow.
    spelling = Integer(kind.bits, k.chance(50))
    errors = (0, 1, -1, 1 << kind.bits - 1, 1 << kind.bits // 2)
    return [Fact(subject, False, spelling.wrap(value + error)) for error in errors]


def choose_facts(k: Kernel, subjects: list[Subject], launch: int) -> list[Fact]:
    """All hold for the launch, or all but one."""
    facts: list[Fact] = []
    count, needs_miss = k.pick(1, 2, 3, 5, 8, len(subjects)), k.chance(45)
    for subject in k.random.sample(subjects, len(subjects)):
        candidates = list_facts(k, subject, launch)
        fitting = [fact for fact in candidates if fact.holds(launch) != needs_miss]
        if fitting and len(facts) < count:
            facts.append(k.pick(*fitting))
            needs_miss = False
    k.random.shuffle(facts)
    # Every buffer is aligned to its words.
    return facts or [Fact(subjects[0], True, 4)]


def describe_launch(versions: list[list[Fact]], launch: int) -> set[str]:
    events: set[str] = set()
    for number, facts in enumerate(versions, 1):
        false = [fact for fact in facts if not fact.holds(launch)]
        if not false:
            assumed = {f"ran a version that assumes {fact.kind}" for fact in facts}
            return events | assumed | {f"ran version {number}"}
        if len(false) == 1:
            events.add(f"missed a version only by {false[0].kind}")
    return events | {"ran the general code"}


def choose_versions(k: Kernel) -> Versions:
    """Also moves some of the kernel's buffers off their alignment."""
    misalign_buffers(k)
    subjects, first = list_subjects(k), k.random.randrange(LAUNCHES)
    versions = [
        choose_facts(k, subjects, (first + number) % LAUNCHES)
        for number in range(k.random.randint(1, MOST_VERSIONS))
    ]
    return Versions(
        [f"{k.name}({','.join(f.spell(k) for f in facts)})" for facts in versions],
        [describe_launch(versions, launch) for launch in range(LAUNCHES)],
    )
