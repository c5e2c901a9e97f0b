"""The compile-time step: what the plugin saves, and what it costs when idle."""

import re
import statistics
import tempfile
from pathlib import Path

from tables import table
from toolchain import KERNELS, Toolchain, execute

REPEATS = 3
PRIME_TRIPS = KERNELS.parent / "compile-time" / "prime_trips.cu"


def prime_trips_seconds(tools: Toolchain, flags: list[str], scratch: Path) -> float:
    ptx = scratch / "prime_trips.ptx"
    command = [*tools.clang_command(PRIME_TRIPS, ptx), "-nocudainc", *flags]
    return statistics.median(
        execute(command).cpu_seconds + tools.assemble(ptx).cpu_seconds
        for _ in range(REPEATS)
    )


def without_pragmas(scratch: Path) -> Path:
    """All the benchmark's kernels in one file, less their pragmas."""
    kernels = "".join(path.read_text() for path in sorted(KERNELS.glob("*.cu")))
    source = scratch / "no_pragmas.cu"
    source.write_text(re.sub(r"#pragma .*", "", kernels))
    return source


def instructions(command: list[str | Path], scratch: Path) -> int:
    counter = ["--tool=cachegrind", "--cache-sim=no", "--trace-children=yes"]
    log = f"--cachegrind-out-file={scratch}/cachegrind.%p"
    output = execute(["valgrind", *counter, log, *command]).output
    counts = re.findall(r"I\s+refs:\s+([\d,]+)", output)
    return sum(int(count.replace(",", "")) for count in counts)


def peak_kibibytes(command: list[str | Path]) -> float:
    return statistics.median(
        int(execute(["time", "--format=%M", *command]).output.split()[-1])
        for _ in range(REPEATS)
    )


def measure(tools: Toolchain, flags: list[str], scratch: Path) -> dict[str, float]:
    plain = tools.clang_command(without_pragmas(scratch), scratch / "no_pragmas.ptx")
    plain += flags
    return {
        "Count 4 on 1021 trips: clang and ptxas, s": prime_trips_seconds(
            tools, flags, scratch
        ),
        "No pragmas: millions of instructions": instructions(plain, scratch) / 1e6,
        "No pragmas: peak memory, MiB": peak_kibibytes(plain) / 1024,
    }


def compile_time(tools: Toolchain) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        stock = measure(tools, [], Path(scratch))
        passes = measure(tools, [tools.passes_flag()], Path(scratch))
        config = measure(tools, [tools.plugin_flag()], Path(scratch))
    rows = [
        [name, f"{before:.2f}"]
        + [f"{to[name]:.2f} ({to[name] / before:.1%})" for to in (passes, config)]
        for name, before in stock.items()
    ]
    return table(["Measure", "clang", "`-fpass-plugin`", "`--config`"], rows) + "\n"
