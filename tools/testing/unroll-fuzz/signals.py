"""Finds shuffles that ptxas could move above a signal which a partner awaits.

It moves them within a basic block, which the checker's model does not do.
"""

import re
from dataclasses import replace

from toolchain import Unit


def count_shuffles_after_signals(unit: Unit, *flags: str) -> dict[str, int]:
    """For each kernel, the most that follow a signal in one block of its PTX."""
    ptx = unit.folder / "kernels.ptx"
    unit.clang(ptx, unit.level, "-S", *flags)
    return {
        kernel.partition("(")[0]: max(
            block.partition("st.volatile")[2].count("shfl.sync")
            for block in re.split(r"^\$L__BB|\bbra\b", kernel, flags=re.MULTILINE)
        )
        for kernel in ptx.read_text().split(".entry ")[1:]
    }


def find_exposed_signals(unit: Unit) -> dict[str, str]:
    """By kernel, where the plugin gives ptxas more to move than stock clang does."""
    cases = [case for case in unit.cases if case.spins]
    if not cases or unit.pipeline == "pass":
        return {}
    spinning = replace(unit, cases=cases, folder=unit.folder / "alone")
    spinning.write()
    stock = count_shuffles_after_signals(spinning)
    ours = count_shuffles_after_signals(spinning, *spinning.plugin_flags)
    return {
        name: f"{count} shuffles follow a signal in one block, not {stock[name]}"
        for name, count in ours.items()
        if count > stock[name]
    }
