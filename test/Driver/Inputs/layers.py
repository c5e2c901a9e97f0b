"""Checks the includes of lib/, include/ and tools/ under the folder that is given.

A header and the source file of the same name count as one unit. No two units may
need each other, nor may two folders, and the layers of lib/ keep their order.
"""

import graphlib
import os
import re
import sys
from collections import defaultdict
from pathlib import Path, PurePath

LAYERS = [
    "Support",
    "Target",
    "Analysis",
    "Cost",
    "Tuning",
    "Plan",
    "Transforms",
    "Frontend",
    "Plugin",
    "tools",
]
PUBLIC = "ConvergentUnroll/"

Graph = dict[PurePath, set[PurePath]]


def read_includes(root: Path) -> Graph:
    includes: Graph = {}
    for top, prefix in ("lib", ""), (f"include/{PUBLIC}", ""), ("tools", "tools"):
        folder = root / top
        for file in sorted([*folder.rglob("*.h"), *folder.rglob("*.cpp")]):
            unit = PurePath(prefix, file.relative_to(folder).with_suffix(""))
            used = includes.setdefault(unit, set())
            for name in re.findall(r'^#include "(.*)\.h"', file.read_text(), re.M):
                if name.startswith(PUBLIC):
                    used.add(PurePath(name.removeprefix(PUBLIC)))
                    continue
                for above in file.relative_to(folder).parents:
                    if (folder / above / f"{name}.h").exists():
                        used.add(PurePath(os.path.normpath(prefix / above / name)))
                        break
            used.discard(unit)
    return includes


def between_folders(includes: Graph) -> Graph:
    folders: Graph = defaultdict(set)
    for unit, used in includes.items():
        folders[unit.parent] |= {other.parent for other in used} - {unit.parent}
    return folders


def find_cycle(kind: str, graph: Graph) -> list[str]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return [f"cycle of {kind}: " + " -> ".join(map(str, reversed(error.args[1])))]
    return []


def find_faults(includes: Graph) -> list[str]:
    faults = []
    for unit, used in includes.items():
        for other in sorted(used):
            if other not in includes:
                faults.append(f"{unit} includes {other}, which is not in include/")
            elif LAYERS.index(other.parts[0]) > LAYERS.index(unit.parts[0]):
                faults.append(f"{unit} includes {other}, which is in a higher layer")
    faults += find_cycle("files", includes)
    return faults + find_cycle("folders", between_folders(includes))


if __name__ == "__main__":
    found = find_faults(read_includes(Path(sys.argv[1])))
    for fault in found:
        print(fault)
    sys.exit(bool(found))
