"""The report as Markdown."""

import re

from figures import Figures
from model import NVCC, PLUGIN, STOCK, Kernel, Timing

MISSING = "-"


def table(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def ratio(value: float | None) -> str:
    return f"{value:.2f}x" if value else MISSING


def label(kernel: Kernel) -> str:
    return f"`{kernel.name}`{kernel.tags}"


def means_table(figures: Figures, variant: str) -> str:
    columns = [(base, warps) for base in (STOCK, NVCC) for warps in figures.occupancies]
    header = ["Kernels", *(f"over {base}, {warps} warps" for base, warps in columns)]
    rows = [
        [f"{title} ({len(kernels)})"]
        + [ratio(figures.speedup(kernels, variant, *column)) for column in columns]
        for title, kernels in figures.subsets().items()
    ]
    return table(header, rows)


def time_cell(timing: Timing | None) -> str:
    if not timing:
        return MISSING
    limited = timing.resident_warps < timing.warps
    return f"{timing.median_us:.0f}" + f" ({timing.resident_warps})" * limited


def times_table(figures: Figures, warps: int) -> str:
    header = ["Kernel", *figures.variants, f"{PLUGIN} over {STOCK}", f"over {NVCC}"]
    rows = []
    for kernel in figures.kernels:
        timings = [figures.timing(kernel, name, warps) for name in figures.variants]
        gains = [figures.speedup([kernel], PLUGIN, b, warps) for b in (STOCK, NVCC)]
        shares = [f"{figures.copy_share(t):.0%}" if t else MISSING for t in timings]
        cells = [*map(time_cell, timings), *map(ratio, gains), " / ".join(shares)]
        rows.append([label(kernel), *cells])
    return table([*header, "Share of copy bandwidth"], rows)


def costs_table(figures: Figures) -> str:
    by_name = {(cubin.kernel, cubin.variant): cubin for cubin in figures.results.cubins}
    rows = []
    for kernel in figures.kernels:
        cubins = [by_name[kernel.name, variant] for variant in figures.variants]
        columns = [
            [str(cubin.registers) for cubin in cubins],
            [str(cubin.stack_bytes) for cubin in cubins],
            [f"{cubin.code_bytes / 1024:.1f}" for cubin in cubins],
            [f"{cubin.compile_seconds:.2f}" for cubin in cubins],
        ]
        rows.append([f"`{kernel.name}`", *map(" / ".join, columns)])
    return table(["Kernel", "Registers", "Stack, B", "Code, KiB", "Compile, s"], rows)


def markdown(figures: Figures) -> str:
    results = figures.results
    spread = max((timing.spread for timing in results.timings), default=0)
    parts = [
        (
            f"{results.device}; {', '.join(results.compilers)}."
            f" A copy moves {results.copy_bytes_per_us / 1000:.0f} GB/s.\n"
            f"Times are medians of {results.repeats} launches, whose quartiles lie"
            f" at most {spread:.1%} apart."
        )
    ]
    for variant in figures.variants:
        if variant not in (STOCK, NVCC):
            parts.append(f"### Speed-up of `{variant}`, geometric means")
            if flags := results.variants[variant]:
                parts.append(f"    {' '.join(flags)}")
            parts.append(means_table(figures, variant))
    for warps in figures.occupancies:
        parts.append(f"### Microseconds at {warps} warps an SM")
        parts.append(times_table(figures, warps))
    parts += [f"### Cost: {' / '.join(figures.variants)}", costs_table(figures)]
    if results.failures:
        parts += ["### Failures", re.sub("(?m)^", "    ", "\n".join(results.failures))]
    return "\n\n".join(parts) + "\n"
