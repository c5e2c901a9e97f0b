"""Tests the plugin on random loop nests. See docs/how-it-works/testing.md."""

import argparse
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import judging
from back_ends import BACK_END_TARGETS, judge_launches
from gpu import export
from hazards import HAZARDS
from hungry import generate_hungry
from model import FuzzError
from nests import generate
from toolchain import CHECK_LAUNCHES, PIPELINES, TARGETS, CompileError, Toolchain, Unit

# Kernels to a translation unit, which share the compiler's start-up.
BATCH = 25


def natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="unroll-fuzz", description=__doc__)
    add = parser.add_argument
    add("--seed", type=natural, default=0, help="the first kernel's number")
    add("--kernels", type=natural, default=300, help="how many to generate")
    add("--target", choices=TARGETS, help="default: drawn for each batch")
    add("--pipeline", choices=PIPELINES, help="default: drawn for each batch")
    add("--auto", action="store_true", help="write few pragmas; the plugin chooses")
    add("--quick", action="store_true", help="verify the IR only after the last pass")
    add("--build-dir", type=Path, default="build", help="the project's build folder")
    add("--plugin", type=Path, help="default: the one in the build folder")
    add("--clang", default="clang-22")
    add("--opt", default="opt-22")
    add("--failures", type=Path, default="build/fuzz-failures", metavar="FOLDER")
    add("--reduce", type=natural, default=3, metavar="N", help="failures to reduce")
    add("--verbose", action="store_true", help="say why kernels were set aside")
    add("--hazard", choices=HAZARDS, help="write only kernels of this kind")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--versions", action="store_true", help="specialise kernels for launches")
    mode("--gpu", type=Path, metavar="FOLDER", help="write a test for an sm_90 GPU")
    mode("--back-ends", action="store_true", help="test that kernels still launch")
    return parser.parse_args()


def find_tools(options: argparse.Namespace) -> Toolchain:
    plugin = options.plugin or options.build_dir / "lib" / "ConvergentUnroll.so"
    checker = options.build_dir / "bin" / "unroll-check"
    for path in (plugin, checker):
        if not path.is_file():
            raise FuzzError(f"{path} is missing; build the project first")
    frontend = plugin.resolve().with_name("ConvergentUnrollFrontend.so")
    # An older plugin, given to show that a fault is found, lacks the option.
    asks_back_end = CHECK_LAUNCHES.encode() in plugin.read_bytes()
    return Toolchain(
        options.clang,
        options.opt,
        plugin.resolve(),
        checker.resolve(),
        frontend if frontend.is_file() else None,
        automatic=options.auto,
        verifies_each=not options.quick,
        skips_back_end=asks_back_end and not options.back_ends,
    )


def list_targets(options: argparse.Namespace) -> list[str]:
    """Those that a batch may draw, with the likelier ones repeated."""
    names = ["sm_90"] * 4 + ["gfx90a", *TARGETS]
    if options.back_ends:
        names = [name for name in names if name in BACK_END_TARGETS]
    if options.hazard:
        names = [name for name in names if HAZARDS[options.hazard].suits(TARGETS[name])]
    wanted = "sm_90" if options.gpu else options.target
    if wanted and wanted not in names:
        raise FuzzError(f"these kernels are not for {wanted}")
    return names


def make_units(options: argparse.Namespace, folder: Path) -> Iterator[Unit]:
    tools, targets = find_tools(options), list_targets(options)
    pipelines = ["O3"] * 3 + ["pass", "backend", "backend", *PIPELINES]
    if options.back_ends:
        pipelines = [name for name in pipelines if name.startswith("O")]
        if options.hazard or options.pipeline not in (None, *pipelines):
            raise FuzzError("--back-ends takes no hazard, and only clang's pipelines")
    numbers = range(options.seed, options.seed + options.kernels)
    for batch, members in groupby(numbers, lambda number: number // BATCH):
        chooser = random.Random(f"batch {batch}")
        name, pipeline = chooser.choice(targets), chooser.choice(pipelines)
        if options.gpu:
            name, pipeline = "sm_90", "O3"
        target, limit = TARGETS[options.target or name], None
        if options.back_ends:
            cases = [generate_hungry(n, target, options.auto) for n in members]
            if target.language == "cuda":
                limit = chooser.choice([None] * 5 + [32, 48, 96])
        else:
            cases = [
                generate(n, target, options.auto, options.hazard, options.versions)
                for n in members
            ]
        yield Unit(tools, target, options.pipeline or pipeline, folder, cases, limit)


def print_counts(title: str, counts: Counter[str]) -> None:
    print(title)
    for name, count in sorted(counts.items()):
        print(f"{count:7} {name}")


def fuzz(options: argparse.Namespace, units: Iterator[Unit]) -> bool:
    results: Counter[str] = Counter()
    forms: Counter[str] = Counter()
    features: Counter[str] = Counter()
    version_events: Counter[str] = Counter()
    launches = failures = chosen = 0
    judge = judge_launches if options.back_ends else judging.judge_results
    for unit in units:
        for finding in judge(unit):
            results[finding.result] += 1
            forms.update(finding.forms)
            if finding.result == judging.PASSED:
                features.update(finding.case.features)
            version_events.update(finding.version_events)
            launches += finding.launches_compared
            chosen += finding.loops_chosen
            name = f"{finding.case.name} ({unit.target.name}, {unit.pipeline})"
            if finding.result in judging.FAILURES:
                failures += 1
                if failures <= options.reduce:
                    finding = judging.reduce(judge, unit, finding)
                folder = options.failures / finding.case.name
                kept = judging.keep(judge, replace(unit, folder=folder), finding.case)
                detail = kept.detail or f"{finding.detail}, but only in its batch"
                print(f"{name} {finding.result}: {detail}\n  kept in {folder}")
            elif options.verbose and finding.detail:
                print(f"{name} {finding.result}: {finding.detail}")
        sys.stdout.flush()

    print(f"{options.kernels} kernels, {launches} launches compared")
    for result, count in results.most_common():
        print(f"{count:7} {result}")
    if options.auto:
        print(f"{chosen} loops of the passed kernels were chosen automatically")
    print_counts("Passed kernels by what was done to their loops", forms)
    print_counts("Passed kernels by what they hold", features)
    if options.versions:
        print_counts("Compared launches of passed kernels", version_events)
    return failures == 0


def main() -> int:
    options = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            units = make_units(options, Path(scratch))
            if not options.gpu:
                return 0 if fuzz(options, units) else 1
            if options.target or options.pipeline:
                raise FuzzError("--gpu sets the target and the pipeline itself")
            export(units, options.gpu)
            return 0
    except (FuzzError, CompileError, OSError) as error:
        print(f"unroll-fuzz: error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
