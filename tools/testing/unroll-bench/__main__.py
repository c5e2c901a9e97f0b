"""Compares stock clang, clang with the plugin, and nvcc. See docs/how-it-works/benchmark.md."""

import argparse
import random
import re
import shlex
import sys
from pathlib import Path

import chart
import tables
from building import build
from compile_time import compile_time
from figures import Figures
from model import BenchError, Results
from running import Settings, run
from toolchain import Toolchain


def names(text: str) -> list[str]:
    return text.split(",")


def variant(text: str) -> tuple[str, list[str]]:
    match = re.fullmatch(r"([\w-]+)=(.*)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=FLAGS")
    return match[1], shlex.split(match[2])


def at_least_two(text: str) -> int:
    if not text.isdecimal() or not 2 <= int(text) <= 10**6:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 2 to 1000000")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    compilers = argparse.ArgumentParser(add_help=False)
    add = compilers.add_argument
    add("--build-dir", type=Path, default="build", help="the project's build folder")
    add("--clang", default="clang-22", help="of the plugin's LLVM version")

    selection = argparse.ArgumentParser(add_help=False)
    add = selection.add_argument
    add("folder", type=Path, help="holds the cubins and the runner")
    add("--kernels", type=names, metavar="A,B", help="only these kernels")
    add("--variants", type=names, metavar="A,B", help="only these variants")

    parser = argparse.ArgumentParser(prog="unroll-bench", description=__doc__)
    step = parser.add_subparsers(dest="step", required=True).add_parser

    add = step("build", parents=[compilers, selection], help="compile").add_argument
    add(
        "--add-variant",
        type=variant,
        action="append",
        default=[],
        metavar="NAME=FLAGS",
        help="also compile with the plugin and these clang flags",
    )

    add = step("run", parents=[selection], help="check and time").add_argument
    add("-o", "--output", type=Path, required=True, help="the results, as JSON")
    add("--seed", type=int, default=random.getrandbits(32), help="of the inputs")
    add("--trips", type=at_least_two, default=253, help="at 64 warps an SM")
    add("--repeats", type=at_least_two, default=21, help="timed launches")
    add("--timeout", type=at_least_two, default=90, help="seconds until a hang ends")

    add = step("report", help="print results as Markdown").add_argument
    add("results", type=Path, help="what the run step wrote")
    add("--chart", type=Path, metavar="SVG", help="also draw a chart")
    add("--page", type=Path, metavar="MD", help="replace the figures in this page")

    step("compile-time", parents=[compilers], help="measure the compiler itself")
    return parser.parse_args()


def replace_figures(page: Path, figures: str) -> None:
    before, start, rest = page.read_text().partition("<!-- figures -->\n")
    _, end, after = rest.partition("<!-- end of figures -->\n")
    if not end:
        raise BenchError(f"{page} lacks <!-- figures --> and <!-- end of figures -->")
    page.write_text(f"{before}{start}\n{figures}\n{end}{after}")


def run_step(args: argparse.Namespace) -> None:
    if not args.output.parent.is_dir():
        raise BenchError(f"{args.output.parent} is not a folder")
    settings = Settings(args.seed, args.trips, args.repeats, args.timeout)
    results = run(args.folder, settings, args.kernels, args.variants)
    results.save(args.output)
    print(tables.markdown(Figures(results)), end="", flush=True)
    if results.failures:
        raise BenchError("some kernels failed")


def report_step(args: argparse.Namespace) -> None:
    figures = Figures(Results.load(args.results))
    if not figures.timings:
        raise BenchError(f"{args.results} holds no timings")
    if args.page:
        replace_figures(args.page, tables.markdown(figures))
    else:
        print(tables.markdown(figures), end="")
    if args.chart:
        args.chart.write_text(chart.svg(figures))


def main() -> None:
    args = parse_arguments()
    try:
        if args.step == "run":
            run_step(args)
        elif args.step == "report":
            report_step(args)
        elif args.step == "build":
            tools, extra = Toolchain(args.clang, args.build_dir), dict(args.add_variant)
            build(tools, args.folder, extra, args.kernels, args.variants)
        else:
            print(compile_time(Toolchain(args.clang, args.build_dir)), end="")
    except (BenchError, OSError) as error:
        sys.exit(f"unroll-bench: error: {error}")


if __name__ == "__main__":
    main()
