"""Asks the real back ends whether each kernel still launches.

The arithmetic of occupancy is written out here, so that it does not share the
plugin's mistakes.
"""

import re
from dataclasses import dataclass, replace

from hungry import COUNTED, WAITS
from judging import CRASHED, LOSES_LAUNCH, PASSED, Finding
from model import Case, FuzzError
from toolchain import CompileError, Unit

BACK_END_TARGETS = ["sm_90", "gfx90a", "gfx1030"]
WARPS_IN_LARGEST_BLOCK = 32


@dataclass(frozen=True)
class Usage:
    registers: int
    # On a multiprocessor of NVIDIA's, or on one SIMD unit of AMD's.
    warps: int


def count_resident_warps(registers: int) -> int:
    """A quarter of sm_90 has 512 registers a lane, and deals them out in eights."""
    return 4 * min(16, 512 // 8 // -(-registers // 8))


def measure(unit: Unit, *flags: str) -> dict[str, Usage]:
    output = unit.folder / "kernels.out"
    if unit.target.language == "cuda":
        limit = ["-Xcuda-ptxas", f"-maxrregcount={unit.register_limit}"]
        flags += (*limit * bool(unit.register_limit), "-Xcuda-ptxas", "-v")
        log = unit.clang(output, unit.level, "-c", *flags)
        found = re.findall(r"entry function '(\w+)'.*?Used (\d+) reg", log, re.DOTALL)
        return {name: Usage(int(n), count_resident_warps(int(n))) for name, n in found}
    unit.clang(output, unit.level, "-S", *flags)
    figures = r"\.amdhsa_kernel (\w+).*?; NumVgprs: (\d+).*?; Occupancy: (\d+)"
    found = re.findall(figures, output.read_text(), re.DOTALL)
    return {name: Usage(int(n), int(warps)) for name, n, warps in found}


def find_loss(unit: Unit, case: Case, stock: Usage, ours: Usage) -> str:
    if WAITS in case.features and ours.warps < stock.warps:
        return "it waits for other blocks, and fewer are resident"
    if unit.target.language != "cuda":
        # LLVM itself holds a kernel to its largest block, and a count may cost waves.
        is_lost = COUNTED not in case.features and ours.warps < stock.warps
        return "the automatic mode lowers its occupancy" if is_lost else ""
    # Launch bounds take precedence over the limit with stock clang too.
    is_bounded = "SHAPE" in case.lines[0]
    if is_bounded:
        return ""
    if unit.register_limit and ours.registers > unit.register_limit:
        return f"-maxrregcount={unit.register_limit} is overridden"
    if ours.warps < min(stock.warps, WARPS_IN_LARGEST_BLOCK):
        return "its largest block is smaller"
    return ""


def judge_launches(unit: Unit) -> list[Finding]:
    unit.write()
    stock = measure(unit)
    try:
        ours = measure(unit, *unit.tools.plugin_flags, *unit.remark_flags)
    except CompileError as error:
        if len(unit.cases) == 1:
            return [Finding(unit.cases[0], CRASHED, str(error))]
        units = [replace(unit, cases=[case]) for case in unit.cases]
        return [finding for alone in units for finding in judge_launches(alone)]

    forms, chosen, findings = unit.forms(), unit.count_remarks("Chosen"), []
    for case in unit.cases:
        if case.name not in stock or case.name not in ours:
            raise FuzzError(f"the back end gives no figures for {case.name}")
        before, after = stock[case.name], ours[case.name]
        if loss := find_loss(unit, case, before, after):
            detail = f"{loss}: {before.registers} registers become {after.registers}"
            findings.append(Finding(case, LOSES_LAUNCH, detail))
            continue
        done = forms[case.name]
        if after.registers > before.registers:
            done.add("more registers than with stock clang")
        if unit.register_limit:
            done.add("compiled with -maxrregcount")
        findings.append(Finding(case, PASSED, "", done, 1, chosen[case.name]))
    return findings
