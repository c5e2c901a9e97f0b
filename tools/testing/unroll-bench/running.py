"""The run step: drives the runner over a built folder."""

import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from model import MANIFEST, BenchError, Results, Timing, select


@dataclass
class Settings:
    seed: int
    trips: int
    repeats: int
    timeout: int


def microseconds(fields: list[str]) -> list[float]:
    return [1000 * float(milliseconds) for milliseconds in fields]


def read_record(results: Results, pending: list[str], line: str) -> None:
    match line.split("\t"):
        case ["device", name, sms]:
            results.device = f"{name}, {sms} SMs"
        case ["copy", size, *fields]:
            median = statistics.median(microseconds(fields))
            results.copy_bytes_per_us = round(int(size) / median)
        case ["wrong", kernel, variant, warps, cause]:
            results.failures.append(f"{kernel}, {variant}, {warps} warps: {cause}")
        case ["timed", kernel, variant, warps, resident, traffic, *fields]:
            low, median, high = statistics.quantiles(microseconds(fields))
            sizes = int(warps), int(resident), int(traffic)
            times = round(median, 2), round((high - low) / median, 4)
            results.timings.append(Timing(kernel, variant, *sizes, *times))
        case ["done", kernel]:
            pending.remove(kernel)


def call_runner(
    folder: Path, settings: Settings, variants: list[str], kernels: list[str]
) -> tuple[list[str], str]:
    """Returns the runner's records, and why it stopped if it did so early."""
    numbers = map(str, [settings.seed, settings.trips, settings.repeats])
    runner = str(folder.resolve() / "unroll-bench-runner")
    command = [runner, str(folder), *numbers, ",".join(variants), ",".join(kernels)]
    with tempfile.TemporaryFile("w+") as records:
        try:
            process = subprocess.run(
                command,
                stdout=records,
                stderr=subprocess.PIPE,
                text=True,
                timeout=settings.timeout,
                check=False,
            )
            cause = process.stderr.strip() or f"exit status {process.returncode}"
        except subprocess.TimeoutExpired:
            cause = f"the runner was stopped after {settings.timeout} s"
        records.seek(0)
        return records.read().splitlines(), cause


def run(
    folder: Path,
    settings: Settings,
    kernel_names: list[str] | None,
    variant_names: list[str] | None,
) -> Results:
    results = Results.load(folder / MANIFEST)
    results.seed, results.repeats = settings.seed, settings.repeats
    built_kernels = list(dict.fromkeys(cubin.kernel for cubin in results.cubins))
    built_variants = list(dict.fromkeys(cubin.variant for cubin in results.cubins))
    pending = select("kernel", kernel_names, built_kernels)
    variants = select("variant", variant_names, built_variants)
    built = {(cubin.kernel, cubin.variant) for cubin in results.cubins}
    if missing := {(name, variant) for name in pending for variant in variants} - built:
        raise BenchError("{} has not been built as '{}'".format(*min(missing)))
    results.kernels = [kernel for kernel in results.kernels if kernel.name in pending]
    results.variants = {name: results.variants[name] for name in variants}

    # A fault ends the runner, so start it again after the kernel at fault.
    while pending:
        records, cause = call_runner(folder, settings, variants, pending)
        for line in records:
            read_record(results, pending, line)
        if not results.copy_bytes_per_us:
            raise BenchError(cause)
        if pending:
            results.failures.append(f"{pending.pop(0)}: {cause}")
    return results
