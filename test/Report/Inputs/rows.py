"""Prints the report's JSON, read from standard input, with one finding a line."""

import json
import sys
from typing import Any

Row = dict[str, Any]


def describe_access(a: Row) -> str:
    text = f"{a['space']} {a['kind']} {a['requests']}x{a['bytes']}: "
    if a["transactions"] is None:
        text += f"unknown: {a['why_unknown']}"
    else:
        if a["fewest"] != a["transactions"]:
            text += f"{a['fewest']} to "
        text += f"{a['transactions']} for {a['ideal']}"
        if set(a["transaction_bytes"]) - {32}:
            text += f" {a['transaction_bytes']}"
    if a["thread_dependent_branch"]:
        text += ", branch"
    return text + "".join(f", if {clause}" for clause in a["assumptions"])


def describe_loop(loop: Row) -> str:
    interval = loop["estimated_initiation_interval"]
    text = f"loop, interval {interval}: " if interval else "loop: "
    bound = loop["recurrence"]
    if not bound:
        return text + "no recurrence"
    text += f"{'certain' if bound['certain'] else 'possible'}"
    text += f" at distance {bound['distance']}"
    text += ", through a load: " if bound["through_load"] else ": "
    return text + " > ".join(f"{s['what']} @{s['line']}" for s in bound["chain"])


def describe_banks(group: Row) -> str:
    return f"banks: {group['conflict']}, {group['cycles']}: {group['explanation']}"


def main() -> None:
    describers = {
        "accesses": describe_access,
        "loops": describe_loop,
        "bank_groups": describe_banks,
    }
    findings = [
        (row["line"] or 0, describers[key](row))
        for kernel in json.load(sys.stdin)["kernels"]
        for key in sys.argv[1:]
        for row in kernel[key]
    ]
    for line, text in sorted(findings):
        print(f"@{line} {text};")


if __name__ == "__main__":
    main()
