"""What the steps hand to each other, as JSON files."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

STOCK, PLUGIN, NVCC = "clang", "plugin", "nvcc"
GROUPS = {
    "uniform": "Uniform or dividing counts",
    "per-thread": "Thread-dependent counts, bare pragmas",
    "exits": "Exits kept",
}
MANIFEST = "build.json"


class BenchError(Exception):
    """A failure that is explained to the user, without a traceback."""


@dataclass
class Kernel:
    name: str
    summary: str
    group: str
    count: str
    restrict: bool
    ivdep: bool

    @property
    def tags(self) -> str:
        return " (restrict)" * self.restrict + " (ivdep)" * self.ivdep

    @staticmethod
    def parse(path: Path) -> "Kernel":
        source = path.read_text()
        header = re.match(r"// (.+)\n// Group: (\S+)\n", source)
        pragma = re.search(r"#pragma unroll ?(\d*)", source)
        if not header or header[2] not in GROUPS or not pragma:
            raise BenchError(f"{path} needs a summary, a group and an unroll pragma")
        return Kernel(
            name=path.stem,
            summary=header[1],
            group=header[2],
            count=pragma[1] or "bare",
            restrict="__restrict__" in source,
            ivdep="#pragma ivdep" in source,
        )


@dataclass
class Cubin:
    kernel: str
    variant: str
    registers: int
    stack_bytes: int
    code_bytes: int
    compile_seconds: float
    remarks: list[str]


@dataclass
class Timing:
    kernel: str
    variant: str
    warps: int
    resident_warps: int
    traffic_bytes: int
    median_us: float
    # The distance between the quartiles, over the median.
    spread: float


@dataclass
class Results:
    """The build step fills in the first part and the run step the rest."""

    compilers: list[str]
    variants: dict[str, list[str]]
    kernels: list[Kernel]
    cubins: list[Cubin]

    device: str = ""
    seed: int = 0
    repeats: int = 0
    copy_bytes_per_us: float = 0
    timings: list[Timing] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Results":
        try:
            data = json.loads(path.read_text())
            data["kernels"] = [Kernel(**item) for item in data["kernels"]]
            data["cubins"] = [Cubin(**item) for item in data["cubins"]]
            data["timings"] = [Timing(**item) for item in data["timings"]]
            return Results(**data)
        except (ValueError, KeyError, TypeError) as error:
            raise BenchError(f"{path} is not a benchmark file: {error}") from error


def select(kind: str, wanted: list[str] | None, known: list[str]) -> list[str]:
    """Returns the known names that are wanted; all of them by default."""
    for name in wanted or []:
        if name not in known:
            raise BenchError(f"no {kind} '{name}'; there are: {', '.join(known)}")
    return [name for name in known if not wanted or name in wanted]
