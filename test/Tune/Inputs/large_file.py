"""Merges a tuning file of 10,000 entries, and compares the memory with its size."""

import json
import resource
import subprocess
from pathlib import Path


def merge(count: int) -> int:
    """Gives the most bytes that any merge has held so far."""
    loops = [
        {"key": f"k@{number:08x}", "choice": "8", "source": "k.cu", "line": 5}
        for number in range(3)
    ]
    kernels = [
        {"name": f"k{number}", "arch": "sm_90", "file": "k.cu", "loops": loops}
        for number in range(count)
    ]
    with open("large.json", "w") as file:
        json.dump({"format": 2, "kernels": kernels}, file, indent=2)
    subprocess.run(
        ["unroll-tune", "merge", "large.json", "-o", "merged.json"], check=True
    )
    return 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


empty = merge(0)
growth = merge(10000) - empty
assert growth < 10 * Path("large.json").stat().st_size, growth
assert len(json.loads(Path("merged.json").read_text())["kernels"]) == 10000
