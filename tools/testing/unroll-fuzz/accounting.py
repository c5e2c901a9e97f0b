"""Finds pragmas whose loops survive, and of which the plugin says nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from toolchain import Unit, build

LOOP = re.compile(r"^(?!\s*[}#]).*\b(for \(|while \(|do \{)")
# A count of 1 asks for nothing.
PRAGMA = re.compile(r"#pragma unroll(?! 1$)|unroll_(count|hint)\((?!1\))")
# What the plugin says of loops that ask for no copies.
NO_ANSWERS = re.compile(r"^Name: +(Chosen|PassedOver|Disabled)$", re.MULTILINE)


@dataclass(frozen=True)
class WrittenLoop:
    kernel: str
    lines: range
    has_pragma: bool


def find_written_loops(unit: Unit) -> Iterator[WrittenLoop]:
    # The first line includes the prelude.
    offset = 2
    for case in unit.cases:
        for first, line in enumerate(case.lines):
            if not LOOP.match(line):
                continue
            last, depth = first, line.count("{") - line.count("}")
            while depth > 0:
                last += 1
                depth += case.lines[last].count("{") - case.lines[last].count("}")
            before = case.lines[first - 1]
            # Only the front end reads such a count to its end.
            is_read = bool(unit.tools.frontend) or "?" not in before
            lines = range(offset + first, offset + last + 1)
            yield WrittenLoop(case.name, lines, is_read and bool(PRAGMA.search(before)))
        offset += len(case.lines)


def find_answered_lines(unit: Unit) -> set[int]:
    return {
        int(place[1])
        for _, remark in unit.remarks()
        if not NO_ANSWERS.search(remark)
        and (place := re.search(r"^DebugLoc:[^}]*Line: (\d+)", remark, re.MULTILINE))
    }


def read_locations(ir: str, source: str) -> dict[str, list[int]]:
    """For each location in `source`, its line and those of its inlined calls."""
    nodes = dict(re.findall(r"^(!\d+) = (.*)", ir, re.MULTILINE))

    def follow(node: str, name: str) -> str:
        found = re.search(rf"\b{name}: (!?\d+)", nodes.get(node, ""))
        return found[1] if found else ""

    def trace(node: str) -> list[int]:
        file = nodes.get(follow(follow(node, "scope"), "file"), "")
        line = int(follow(node, "line") or 0) if source in file else 0
        caller = follow(node, "inlinedAt")
        return [line, *(trace(caller) if caller else [])]

    traces = {node: trace(node) for node in nodes if "DILocation(" in nodes[node]}
    return {node: lines for node, lines in traces.items() if lines[0]}


def find_compiled_loops(unit: Unit) -> Iterator[list[list[int]]]:
    """For each loop of the output, the lines that each of its branches is from."""
    text = unit.folder / "plugin.ll"
    passes = "-passes=instnamer,print<loops>"
    report = build(unit.tools.opt, passes, "-S", unit.folder / "plugin.bc", "-o", text)
    ir = text.read_text()
    text.unlink()
    locations = read_locations(ir, unit.source.name)
    bodies = dict(re.findall(r"^define [^@]*@(\S+?)\((.*?)^}", ir, re.M | re.S))
    for function in report.split("Loop info for function '")[1:]:
        body = bodies[function.partition("'")[0]]
        ends = dict(re.findall(r"^(\S+):.*\n(?:.+\n)*?  br .*!dbg (!\d+)", body, re.M))
        for blocks in re.findall(r"containing: (.*)", function):
            nodes = [ends.get(block) for block in re.findall(r"%([^<,]+)", blocks)]
            yield [locations[node] for node in nodes if node in locations]


def find_silent_pragmas(unit: Unit) -> dict[str, str]:
    """By kernel. Needs the plugin's output, and its remarks, to have been made."""
    # The pass alone is given IR without lines.
    if unit.pipeline == "pass":
        return {}
    written, answered = list(find_written_loops(unit)), find_answered_lines(unit)
    silent = {w for w in written if w.has_pragma and w.lines.start not in answered}
    if not silent:
        return {}
    # An inner loop, or one in a callee, ends before the loops around it.
    written.sort(key=lambda loop: (loop.lines.stop, -loop.lines.start))
    found = {}
    for branches in filter(None, find_compiled_loops(unit)):
        holders = (
            loop
            for loop in written
            if all(any(line in loop.lines for line in lines) for lines in branches)
        )
        if (origin := next(holders, None)) and origin in silent:
            found[origin.kernel] = f"the loop on line {origin.lines.start}"
    return found
