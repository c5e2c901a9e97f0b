"""Writes a folder that compares kernels on a real GPU."""

import json
import re
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from toolchain import Unit, build

RUNNER = Path(__file__).resolve().parent / "run_on_gpu.py"


def predictions(unit: Unit) -> list[int | None]:
    """For each launch that is defined, a checksum of the buffers it leaves."""
    reference = unit.reference()
    output = unit.run_checker(reference, reference, "--print-memory")
    sums: list[int | None] = []
    for report in re.split(r"\n(?! )", output.strip()):
        verdict, *buffers = report.splitlines()
        words = " ".join(line.partition(": ")[2] for line in buffers)
        defined = verdict.endswith("): same") and "poison" not in words
        sums.append(zlib.crc32(words.encode()) if defined else None)
    return sums


def assemble(unit: Unit, cubin: Path, *flags: str) -> None:
    ptx = unit.folder / "kernels.ptx"
    unit.clang(ptx, "-O3", "-S", *flags)
    build("ptxas", f"-arch={unit.target.name}", ptx, "-o", cubin)


def export(units: Iterator[Unit], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    manifest = []
    for number, whole in enumerate(units):
        unit = replace(whole, cases=[case for case in whole.cases if case.portable])
        if not unit.cases:
            continue
        unit.write()
        sums = iter(predictions(unit))
        unit.optimised(with_plugin=True)
        done = unit.forms()
        assemble(unit, folder / f"{number}.stock.cubin")
        assemble(unit, folder / f"{number}.plugin.cubin", *unit.tools.plugin_flags)
        shutil.copy(unit.source, folder / f"{number}.cu")
        for case in unit.cases:
            launches: list[dict[str, object]] = [
                {"checksum": checksum, **launch}
                for launch in case.launches
                if (checksum := next(sums)) is not None
            ]
            if launches:
                manifest.append(
                    {
                        "unit": number,
                        "types": case.types,
                        "shared": case.dynamic_shared_bytes,
                        "forms": sorted(done[case.name]),
                        "launches": launches,
                    }
                )
    shutil.copy(RUNNER, folder)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    print(f"{len(manifest)} kernels")
    print(f"On the GPU's machine: python3 {folder / RUNNER.name}")
