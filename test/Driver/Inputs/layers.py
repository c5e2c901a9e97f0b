"""Checks the includes of lib/ and include/ under the folder that is given.

A header and the source file of the same name count as one unit.
"""

import graphlib
import re
import sys
from pathlib import Path, PurePath

LAYERS = ["Support", "Target", "Analysis", "Model", "Transforms", "Frontend", "Plugin"]
PUBLIC = "ConvergentUnroll/"


def read_includes(root: Path) -> dict[PurePath, set[PurePath]]:
    includes: dict[PurePath, set[PurePath]] = {}
    for top in root / "lib", root / "include" / PUBLIC:
        for file in sorted([*top.rglob("*.h"), *top.rglob("*.cpp")]):
            unit = PurePath(file.relative_to(top).with_suffix(""))
            used = includes.setdefault(unit, set())
            for name in re.findall(r'^#include "(.*)\.h"', file.read_text(), re.M):
                if name.startswith(f"{PUBLIC}Compat/"):
                    continue
                if name.startswith(PUBLIC):
                    used.add(PurePath(name.removeprefix(PUBLIC)))
                elif (file.parent / f"{name}.h").exists():
                    used.add(unit.parent / name)
            used.discard(unit)
    return includes


def find_faults(includes: dict[PurePath, set[PurePath]]) -> list[str]:
    faults = []
    for unit, used in includes.items():
        for other in sorted(used):
            if other not in includes:
                faults.append(f"{unit} includes {other}, which is not in include/")
            elif LAYERS.index(other.parts[0]) > LAYERS.index(unit.parts[0]):
                faults.append(f"{unit} includes {other}, which is in a higher layer")
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as error:
        faults.append("cycle: " + " -> ".join(map(str, reversed(error.args[1]))))
    return faults


if __name__ == "__main__":
    found = find_faults(read_includes(Path(sys.argv[1])))
    for fault in found:
        print(fault)
    sys.exit(bool(found))
