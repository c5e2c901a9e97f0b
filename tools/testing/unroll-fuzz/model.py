"""What the parts of the generator share."""

import enum
import random
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")

# Each kernel is run with this many sets of arguments.
LAUNCHES = 3
# The words of `out` that each thread has to itself.
ROW = 16
INPUT_SIZE = 256


def indent(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


class FuzzError(Exception):
    """A fault of the set-up, and not of the plugin."""


class Level(enum.IntEnum):
    """The widest group whose threads really do agree on something."""

    THREAD = 0
    WARP = 1
    BLOCK = 2


class Scope(enum.IntEnum):
    """Whom a loop's operations may tie together."""

    THREAD = 0
    NAMED_LANES = 1
    WARP = 2
    BLOCK = 3


@dataclass(frozen=True)
class Target:
    name: str
    language: str
    flags: str
    warp_size: int = 32


@dataclass(frozen=True)
class Integer:
    bits: int
    signed: bool

    def __str__(self) -> str:
        return f"{'i' if self.signed else 'u'}{self.bits}"

    @property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def most(self) -> int:
        return self.least + (1 << self.bits) - 1

    def wrap(self, value: int) -> int:
        return (value - self.least) % (1 << self.bits) + self.least

    def literal(self, value: int) -> str:
        value = self.wrap(value)
        return str(value) if 0 <= value < 128 else f"({self}){value % (1 << 64)}UL"


I32 = Integer(32, True)


@dataclass(frozen=True)
class Value:
    """An expression from 0 to 3."""

    text: str
    level: Level


@dataclass(frozen=True)
class Pointer:
    text: str
    # The macro that names its address space.
    space: str
    element: str = "u32"

    @property
    def is_read_only(self) -> bool:
        """Whether nobody writes the memory, by any name."""
        return self.element.startswith("const")


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    # For each launch, as unroll-check takes them.
    arguments: list[str]


# As unroll-check's --launches takes it.
Launch = dict[str, str | bool | list[str]]


@dataclass(frozen=True)
class Versions:
    # As -convergent-unroll-expect takes them.
    expectations: list[str] = field(default_factory=list)
    # For each launch, the version that it runs and those that it nearly does.
    events: list[set[str]] = field(default_factory=list)


@dataclass(frozen=True)
class Case:
    """A finished kernel. See Kernel for what the fields mean."""

    name: str
    lines: list[str]
    launches: list[Launch] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    portable: bool = False
    dynamic_shared_bytes: int = 0
    features: set[str] = field(default_factory=set)
    other_file: list[str] = field(default_factory=list)
    spins: bool = False
    versions: Versions = field(default_factory=Versions)


@dataclass
class Kernel:
    """A kernel as it is being written. `random` decides what it does."""

    name: str
    target: Target
    random: random.Random
    block: tuple[int, int]
    grid: int
    # Whether the plugin is to choose loops itself, so that few have a pragma.
    automatic: bool
    # Whether loops hold little. In a busy one, something stops most loads anyway.
    sparse: bool
    parameters: list[Parameter] = field(default_factory=list)
    prologue: list[str] = field(default_factory=list)
    callees: list[str] = field(default_factory=list)
    # The rarer constructs that it holds, for the summary.
    features: set[str] = field(default_factory=set)
    # Whether real hardware is bound to do what the checker's model does.
    portable: bool = True
    dynamic_shared_words: int = 0
    # Whether it relies on the lanes of a warp running together.
    lockstep: bool = False
    # Whether a lane spins on a signal from its partner in a shuffle.
    spins: bool = False
    # What another file of relocatable code defines for it.
    other_file: list[str] = field(default_factory=list)
    names: int = 0

    def __post_init__(self) -> None:
        # How it is spelled is drawn apart, so that a new spelling changes no more.
        self.style = random.Random(self.name)

    @property
    def threads(self) -> int:
        return self.block[0] * self.block[1]

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def number(self, kind: Integer, values: list[int]) -> str:
        name = self.fresh("n")
        arguments = [str(kind.wrap(value)) for value in values]
        self.parameters.append(Parameter(str(kind), name, arguments))
        return name

    def small_number(self, least: int, most: int) -> str:
        values = [self.random.randint(least, most) for _ in range(LAUNCHES)]
        return self.number(I32, values)

    def buffer(self, element: str, arguments: list[str], qualifier: str = "") -> str:
        name = self.fresh("p")
        self.parameters.append(
            Parameter(f"GLOBAL {element} *{qualifier}", name, arguments)
        )
        return name


@dataclass(frozen=True)
class Place:
    """Where in a kernel a statement stands."""

    scope: Scope
    # Live threads come here in groups of this size.
    control: Level
    # Threads exit in groups of this size.
    presence: Level
    values: tuple[Value, ...] = ()
    depth: int = 0
    in_callee: bool = False
    in_lambda: bool = False
    # The innermost loop's variable, its iteration from 0, and for each launch
    # the most iterations that it runs.
    index: str = "me"
    iteration: str = "0"
    trips: tuple[int, ...] = (1,) * LAUNCHES

    @property
    def may_return(self) -> bool:
        return not (self.in_callee or self.in_lambda)

    @property
    def has_whole_warps(self) -> bool:
        return min(self.control, self.presence) >= Level.WARP
