"""Compares what unroll-nvcc does with what the real nvcc does.

usage: same_as_nvcc.py options | arithmetic FLAGS...
"""

import re
import subprocess
import sys
from pathlib import Path

INPUTS = Path(__file__).parent
LAUNCH = ["unroll-nvcc", "--all", "--strict", "nvcc"]


def run(*command: str | Path) -> str:
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return done.stdout + done.stderr


def expect_equal(nvcc: object, ours: object) -> None:
    if not nvcc or nvcc != ours:
        sys.exit(f"nvcc: {nvcc}\nours: {ours}")


def check_options() -> None:
    """Every option in `nvcc --help` is in the table, under both of its names."""
    table = (INPUTS.parents[2] / "tools/common/Nvcc/NvccOptions.cpp").read_text()
    known = set(re.findall(r'{"([^"]+)",\s+"([^"]+)"', table))
    listed = set(re.findall(r"^--(\S+).*\(-(\S+)\)", run("nvcc", "--help"), re.M))
    # These are for Windows, and some are not accepted elsewhere.
    listed = {pair for pair in listed if not re.search("drive-prefix|-cl-env", pair[0])}
    expect_equal(sorted(listed), sorted(listed & known))


def check_arithmetic(flags: list[str]) -> None:
    """Each kernel has the same kinds of floating-point instruction."""

    def instructions(ptx: str) -> dict[str, set[str]]:
        pattern = r"\b(?:div|rcp|r?sqrt|sin|cos|ex2|lg2|tanh|fma)\.[a-z.]*f(?:32|64)"
        kernels = [kernel.split("(", 1) for kernel in ptx.split(".entry ")[1:]]
        return {name: set(re.findall(pattern, body)) for name, body in kernels}

    command = ["-arch=compute_80", *flags, str(INPUTS / "arithmetic.cu")]
    run("nvcc", *command, "-ptx", "-o", "nvcc.ptx")
    run(*LAUNCH, *command, "-c", "-Xfatbin=-compress=false", "-o", "ours.o")
    ours = Path("ours.o").read_bytes().decode("latin-1")
    expect_equal(instructions(Path("nvcc.ptx").read_text()), instructions(ours))


if sys.argv[1] == "options":
    check_options()
else:
    check_arithmetic(sys.argv[2:])
