"""Decides whose fault a difference is, and makes the plugin's faults small."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from model import FuzzError
from nests import Case
from toolchain import PRELUDE, CompileError, Unit

PASSED = "passed"
UNDEFINED = "undefined in every launch"
STOCK = "changed by stock LLVM too"
MISCOMPILED = "miscompiled"
CRASHED = "crashed or hung the compiler"
STOCK_CRASHED = "crashed stock LLVM too"
UNSUPPORTED = "beyond the checker"
FAILURES = (MISCOMPILED, CRASHED, UNSUPPORTED)


@dataclass(frozen=True)
class Finding:
    case: Case
    result: str
    detail: str = ""
    forms: set[str] = field(default_factory=set)
    launches_compared: int = 0
    loops_chosen: int = 0


def judge(unit: Unit) -> list[Finding]:
    unit.write()
    reference = unit.reference()
    try:
        optimised = unit.optimised(with_plugin=True)
    except CompileError as error:
        if len(unit.cases) == 1:
            return [attribute_crash(unit, str(error))]
        return [f for case in unit.cases for f in judge(replace(unit, cases=[case]))]

    forms, findings = unit.forms(), []
    chosen = unit.count_chosen_loops()
    verdicts = unit.check(reference, optimised)
    for case in unit.cases:
        kinds = [verdict.kind for verdict in verdicts[case.name]]
        details = {verdict.kind: verdict.detail for verdict in verdicts[case.name]}
        if "error" in kinds:
            findings.append(Finding(case, UNSUPPORTED, details["error"]))
        elif "different" in kinds:
            findings.append(attribute(unit, case, kinds, details["different"]))
        elif "same" in kinds:
            same, loops = kinds.count("same"), chosen[case.name]
            findings.append(Finding(case, PASSED, "", forms[case.name], same, loops))
        else:
            findings.append(Finding(case, UNDEFINED, details["undefined"]))
    return findings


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
        if depth == 0 and not lines[first].lstrip().startswith(("}", "KERNEL")):
            yield lines[:first] + lines[last + 1 :]
            if last > first:
                yield lines[:first] + lines[first + 1 : last] + lines[last + 1 :]


def reduce(unit: Unit, finding: Finding) -> Finding:
    """Deletes lines for as long as the kernel fails in the same way."""
    tried, size = 0, len(finding.case.lines)
    while True:
        candidates = list(deletions(finding.case.lines))
        if tried >= len(candidates):
            return reduce(unit, finding) if len(finding.case.lines) < size else finding
        smaller = replace(finding.case, lines=candidates[tried])
        try:
            [attempt] = judge(replace(unit, cases=[smaller]))
        except (CompileError, FuzzError):
            attempt = None
        if attempt and attempt.result == finding.result:
            finding = attempt
        else:
            tried += 1


def keep(unit: Unit, case: Case) -> Finding:
    """Leaves the source, its launches and its IR in the unit's folder."""
    [finding] = judge(replace(unit, cases=[case]))
    shutil.rmtree(unit.folder / "alone", ignore_errors=True)
    shutil.copy(PRELUDE, unit.folder)
    flags = f"-x {unit.target.language} {unit.target.flags}"
    (unit.folder / "finding.txt").write_text(
        f"{finding.result}: {finding.detail}\nflags: {flags}\npipeline: {unit.pipeline}\n"
    )
    return finding
