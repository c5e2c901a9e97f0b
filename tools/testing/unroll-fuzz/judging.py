"""Decides whose fault a difference is, and makes the plugin's faults small."""

import shlex
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from accounting import find_silent_pragmas
from model import Case, FuzzError
from signals import find_exposed_signals
from toolchain import PRELUDE, CompileError, Unit

PASSED = "passed"
UNDEFINED = "undefined in every launch"
STOCK = "changed by stock LLVM too"
MISCOMPILED = "miscompiled"
CRASHED = "crashed or hung the compiler"
STOCK_CRASHED = "crashed stock LLVM too"
UNSUPPORTED = "beyond the checker"
SILENT = "lost a pragma without a word"
MAY_HANG = "may hang after ptxas"
LOSES_LAUNCH = "lost a launch"
LOSES_VERSION = "lost a version without a word"
FAILURES = (
    MISCOMPILED,
    CRASHED,
    UNSUPPORTED,
    SILENT,
    LOSES_VERSION,
    MAY_HANG,
    LOSES_LAUNCH,
)


@dataclass(frozen=True)
class Finding:
    case: Case
    result: str
    detail: str = ""
    forms: set[str] = field(default_factory=set)
    launches_compared: int = 0
    loops_chosen: int = 0
    # What the compared launches did with the kernel's versions.
    version_events: Counter[str] = field(default_factory=Counter)


Judge = Callable[[Unit], list[Finding]]


def judge_results(unit: Unit) -> list[Finding]:
    """Only the kernels that need another file are compiled as relocatable code."""
    parts = [
        [case for case in unit.cases if bool(case.other_file) == is_relocatable]
        for is_relocatable in (False, True)
    ]
    units = [replace(unit, cases=cases) for cases in parts if cases]
    return [finding for part in units for finding in judge_together(part)]


def judge_together(unit: Unit) -> list[Finding]:
    unit.write()
    reference = unit.reference()
    try:
        optimised = unit.optimised(with_plugin=True)
    except CompileError as error:
        if len(unit.cases) == 1:
            return [attribute_crash(unit, str(error))]
        units = [replace(unit, cases=[case]) for case in unit.cases]
        return [finding for alone in units for finding in judge_together(alone)]

    forms, findings = unit.forms(), []
    chosen, made = unit.count_remarks("Chosen"), unit.count_remarks("Specialised")
    refused = unit.count_remarks("NotSpecialised")
    verdicts = unit.check(reference, optimised)
    silent, exposed = find_silent_pragmas(unit), find_exposed_signals(unit)
    for case in unit.cases:
        kinds = [verdict.kind for verdict in verdicts[case.name]]
        details = {verdict.kind: verdict.detail for verdict in verdicts[case.name]}
        asked, answered = (
            len(case.versions.expectations),
            made[case.name] + refused[case.name],
        )
        if "error" in kinds:
            findings.append(Finding(case, UNSUPPORTED, details["error"]))
        elif "different" in kinds:
            findings.append(attribute(unit, case, kinds, details["different"]))
        elif case.name in silent:
            findings.append(Finding(case, SILENT, silent[case.name]))
        elif case.name in exposed:
            findings.append(Finding(case, MAY_HANG, exposed[case.name]))
        elif answered < asked:
            findings.append(
                Finding(case, LOSES_VERSION, f"{answered} of {asked} have a remark")
            )
        elif "same" in kinds:
            same, loops = kinds.count("same"), chosen[case.name]
            events = count_version_events(case, kinds, made[case.name])
            findings.append(
                Finding(case, PASSED, "", forms[case.name], same, loops, events)
            )
        else:
            findings.append(Finding(case, UNDEFINED, details["undefined"]))
    return findings


def count_version_events(case: Case, kinds: list[str], made: int) -> Counter[str]:
    if made < len(case.versions.expectations):
        return Counter(
            {"had a kernel that was refused its versions": kinds.count("same")}
        )
    launches = zip(case.versions.events, kinds, strict=False)
    return Counter(e for events, kind in launches if kind == "same" for e in events)


def attribute_crash(unit: Unit, detail: str) -> Finding:
    try:
        unit.optimised(with_plugin=False)
    except CompileError:
        return Finding(unit.cases[0], STOCK_CRASHED, detail)
    return Finding(unit.cases[0], CRASHED, detail)


def attribute(unit: Unit, case: Case, kinds: list[str], detail: str) -> Finding:
    """A launch that stock LLVM changes as well says nothing about the plugin."""
    alone = replace(unit, cases=[case], folder=unit.folder / "alone")
    alone.write()
    stock = alone.check(alone.reference(), alone.optimised(with_plugin=False))
    pairs = zip(kinds, stock[case.name], strict=True)
    ours = any(kind == "different" and other.kind == "same" for kind, other in pairs)
    return Finding(case, MISCOMPILED if ours else STOCK, detail)


def deletions(lines: list[str]) -> Iterator[list[str]]:
    """The lines without one statement, or without the braces around some."""
    for first in reversed(range(len(lines))):
        depth = 0
        for last in range(first, len(lines)):
            depth += lines[last].count("{") - lines[last].count("}")
            if depth <= 0:
                break
        is_kept = lines[first].lstrip().startswith(("}", "KERNEL", "wait_for_grid"))
        if depth == 0 and not is_kept:
            yield lines[:first] + lines[last + 1 :]
            if last > first:
                yield lines[:first] + lines[first + 1 : last] + lines[last + 1 :]


def reduce(judge: Judge, unit: Unit, finding: Finding) -> Finding:
    """Deletes lines for as long as the kernel fails in the same way."""
    tried, size = 0, len(finding.case.lines)
    while True:
        candidates = list(deletions(finding.case.lines))
        if tried >= len(candidates):
            has_shrunk = len(finding.case.lines) < size
            return reduce(judge, unit, finding) if has_shrunk else finding
        smaller = replace(finding.case, lines=candidates[tried])
        try:
            [attempt] = judge(replace(unit, cases=[smaller]))
        except (CompileError, FuzzError):
            attempt = None
        if attempt and attempt.result == finding.result:
            finding = attempt
        else:
            tried += 1


def keep(judge: Judge, unit: Unit, case: Case) -> Finding:
    """Leaves the source, its launches and its IR in the unit's folder."""
    [finding] = judge(replace(unit, cases=[case]))
    shutil.rmtree(unit.folder / "alone", ignore_errors=True)
    shutil.copy(PRELUDE, unit.folder)
    flags = f"-x {unit.target.language} {unit.target.flags}"
    if unit.register_limit:
        flags += f" -Xcuda-ptxas -maxrregcount={unit.register_limit}"
    if case.other_file:
        flags += " -fgpu-rdc"
    for option in replace(unit, cases=[case]).expectations:
        flags += f" -mllvm {shlex.quote(option)}"
    (unit.folder / "finding.txt").write_text(
        f"{finding.result}: {finding.detail}\nflags: {flags}\npipeline: {unit.pipeline}\n"
    )
    return finding
