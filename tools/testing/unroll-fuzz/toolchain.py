"""How kernels are compiled and checked."""

import json
import re
import resource
import shlex
import signal
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from model import Case, FuzzError, Target

PRELUDE = Path(__file__).resolve().parent / "prelude.h"
CUDA = "--cuda-device-only -nocudainc -nocudalib --cuda-feature=+ptx80 -Wno-unknown-cuda-version"
HIP = "--cuda-device-only -nogpuinc -nogpulib"
OPENCL = "-cl-std=CL2.0"
TARGETS = {
    target.name: target
    for target in [
        Target("sm_90", "cuda", f"{CUDA} --cuda-gpu-arch=sm_90"),
        Target("sm_60", "cuda", f"{CUDA} --cuda-gpu-arch=sm_60"),
        Target("gfx90a", "hip", f"{HIP} --offload-arch=gfx90a", 64),
        Target("gfx1030", "hip", f"{HIP} --offload-arch=gfx1030 -DWAVE32"),
        Target("spir64", "cl", f"{OPENCL} --target=spir64"),
        Target(
            "opencl-gfx90a",
            "cl",
            f"{OPENCL} --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib",
            64,
        ),
    ]
}
# Clang's pipelines, the pass alone after a few that tidy the loops, and -O3
# followed by the IR passes of a ThinLTO link or of NVPTX's back end.
PIPELINES = ["O3", "O2", "O1", "Os", "Oz", "pass", "lto", "backend"]
TIDY = "cgscc(inline),function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm))"
AUTO = "-convergent-unroll-auto"
EXPECT = "-convergent-unroll-expect"
CHECK_LAUNCHES = "convergent-unroll-check-launches"
# Far more than a generated kernel needs, unless a loop never ends.
MAX_STEPS = 1_500_000
# A batch takes a few seconds. Processor time does not grow on a busy machine.
PROCESSOR_SECONDS = 60


class CompileError(Exception):
    """A compiler failed, crashed or did not finish."""


def limit_processor_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))


def execute(command: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=limit_processor_time,
        )
    except FileNotFoundError as error:
        raise FuzzError(f"cannot find {command[0]}") from error


def build(*command: str | Path) -> str:
    """Gives the command's messages."""
    process = execute(command)
    if process.returncode:
        hung = process.returncode == -signal.SIGKILL
        cause = f"no end in {PROCESSOR_SECONDS} seconds" if hung else process.stderr
        raise CompileError(f"{shlex.join(map(str, command))}\n{cause}")
    return process.stderr


def extract_ir(mir: str) -> str:
    """The first YAML document, with a plain cast for the back end's own."""
    ir = mir.partition("\n...")[0].removeprefix("--- |")
    cast = r"call .*@llvm\.nvvm\.internal\.addrspace\.wrap\S*\((.*)\)"
    return re.sub(cast, r"addrspacecast \1 to ptr addrspace(101)", ir)


@dataclass(frozen=True)
class Verdict:
    # "same", "different", "undefined" or "error".
    kind: str
    detail: str


@dataclass(frozen=True)
class Toolchain:
    clang: str
    opt: str
    plugin: Path
    checker: Path
    # Without it, clang ignores `#pragma ivdep`.
    frontend: Path | None
    automatic: bool
    # Whether the verifier runs after every pass, or only at the end.
    verifies_each: bool
    # Whether to stop the plugin from asking the back end. Its answers depend on
    # the machine, and leave less for the checker to test.
    skips_back_end: bool

    @property
    def plugin_options(self) -> list[str]:
        unchecked = [f"-{CHECK_LAUNCHES}=false"] * self.skips_back_end
        return [AUTO] * self.automatic + unchecked

    @property
    def plugin_flags(self) -> list[str]:
        frontend = [f"-fplugin={self.frontend}"] if self.frontend else []
        # Clang 19 sees a plugin's options only if -fplugin loads it too.
        plugin = [f"-fpass-plugin={self.plugin}", f"-fplugin={self.plugin}"]
        options = [word for name in self.plugin_options for word in ("-mllvm", name)]
        return [*plugin, *frontend, *options]


@dataclass(frozen=True)
class Unit:
    """Kernels that are compiled together, in a folder of their own."""

    tools: Toolchain
    target: Target
    pipeline: str
    folder: Path
    cases: list[Case]
    # What ptxas is given as -maxrregcount.
    register_limit: int | None = None

    @property
    def level(self) -> str:
        return f"-{self.pipeline}" if self.pipeline.startswith("O") else "-O3"

    @property
    def remark_flags(self) -> list[str]:
        return [
            f"-foptimization-record-file={self.folder / 'remarks.yaml'}",
            "-foptimization-record-passes=convergent-unroll",
        ]

    @property
    def expectations(self) -> list[str]:
        texts = [text for case in self.cases for text in case.versions.expectations]
        return [f"{EXPECT}={text}" for text in texts]

    @property
    def plugin_flags(self) -> list[str]:
        options = [word for option in self.expectations for word in ("-mllvm", option)]
        return self.tools.plugin_flags + options

    @property
    def other_file(self) -> list[str]:
        return [line for case in self.cases for line in case.other_file]

    @property
    def source(self) -> Path:
        return self.folder / (
            "kernels.cl" if self.target.language == "cl" else "kernels.cu"
        )

    def write(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        lines = [line for case in self.cases for line in case.lines]
        self.source.write_text("\n".join(['#include "prelude.h"', *lines, ""]))
        launches = [launch for case in self.cases for launch in case.launches]
        (self.folder / "launches.json").write_text(json.dumps(launches))
        if self.other_file:
            other = self.folder / "other.cu"
            other.write_text("\n".join(['#include "prelude.h"', *self.other_file, ""]))
            self.clang(self.folder / "other.bc", "-c", "-emit-llvm", source=other)

    def clang(self, output: Path, *flags: str, source: Path | None = None) -> str:
        language = ["-x", self.target.language, *self.target.flags.split()]
        common = [f"-I{PRELUDE.parent}", "-w", "-fno-crash-diagnostics"]
        common += ["-fgpu-rdc"] * bool(self.other_file)
        files: list[str | Path] = [source or self.source, "-o", output]
        return build(self.tools.clang, *language, *common, *flags, *files)

    def reference(self) -> Path:
        """The source's meaning: the front end's IR, with variables in registers."""
        raw, output = self.folder / "raw.bc", self.folder / "reference.bc"
        # Lifetime markers would route `break` and `return` through the loop.
        plain = [
            "-Xclang",
            "-disable-llvm-passes",
            "-Xclang",
            "-disable-lifetime-markers",
        ]
        self.clang(raw, "-O2", "-c", "-emit-llvm", *plain)
        build(self.tools.opt, "-passes=mem2reg", raw, "-o", output)
        return output

    def optimised(self, with_plugin: bool) -> Path:
        """Needs the reference to have been made."""
        output = self.folder / ("plugin.bc" if with_plugin else "stock.bc")
        remarks = self.folder / "remarks.yaml"
        if self.pipeline == "pass":
            flags = [f"-passes={TIDY}"]
            if with_plugin:
                flags = [
                    f"-load-pass-plugin={self.tools.plugin}",
                    f"-passes={TIDY},convergent-unroll",
                    *self.tools.plugin_options,
                    *self.expectations,
                    *["-verify-each"] * self.tools.verifies_each,
                    f"-pass-remarks-output={remarks}",
                    "-pass-remarks-filter=convergent-unroll",
                ]
            build(self.tools.opt, *flags, self.folder / "raw.bc", "-o", output)
            return output
        flags = [self.level]
        if with_plugin:
            flags += [
                *self.plugin_flags,
                "-fverify-intermediate-code",
                *["-Xclang", "-llvm-verify-each"] * self.tools.verifies_each,
                *self.remark_flags,
            ]
        if self.pipeline == "backend" and self.target.language == "cuda":
            self.clang(output, *flags, "-S", "-mllvm", "-stop-after=codegenprepare")
            output.write_text(extract_ir(output.read_text()))
            return output
        self.clang(output, *flags, "-c", "-emit-llvm")
        if self.pipeline == "lto":
            build(self.tools.opt, "-passes=thinlto<O3>", output, "-o", output)
        return output

    def remarks(self) -> Iterator[tuple[str, str]]:
        """Each of the plugin's records, after the name of its kernel."""
        for remark in (self.folder / "remarks.yaml").read_text().split("\n--- "):
            if kernel := re.search(r"^Function:.*?(k\d+)", remark, re.MULTILINE):
                yield kernel[1], remark

    def count_remarks(self, name: str) -> Counter[str]:
        return Counter(
            kernel
            for kernel, remark in self.remarks()
            if re.search(rf"^Name: +{name}$", remark, re.MULTILINE)
        )

    def forms(self) -> dict[str, set[str]]:
        """For each kernel, what the plugin says that it did to its loops."""
        forms: dict[str, set[str]] = {case.name: set() for case in self.cases}
        if self.tools.frontend and self.pipeline != "pass":
            for case in self.cases:
                if any("ivdep" in line for line in case.lines):
                    forms[case.name].add("compiled with ivdep")
        for kernel, remark in self.remarks():
            arguments = dict(
                re.findall(r"^  - (\w+): +'?(.*?)'?$", remark, re.MULTILINE)
            )
            if "Form" not in arguments:
                continue
            forms[kernel].add(arguments["Form"])
            if re.search(r"^Function:.*\$version", remark, re.MULTILINE):
                forms[kernel].add(f"in a version: {arguments['Form']}")
            if arguments["Form"] == "remainder":
                # A reason that differs only in the count is the same reason.
                reason = re.sub(r"\d+", "N", arguments["Reason"]).replace("''", "'")
                forms[kernel].add(f"remainder: {reason}")
            if "issued" in arguments.get("Batching", ""):
                forms[kernel].add("loads batched")
            if "group ahead" in arguments.get("Batching", ""):
                forms[kernel].add("loads batched one group ahead")
        return forms

    def run_checker(self, before: Path, after: Path, *flags: str) -> str:
        launches = f"--launches={self.folder / 'launches.json'}"
        limit = f"--max-steps={MAX_STEPS}"
        if self.other_file:
            flags += (f"--link={self.folder / 'other.bc'}",)
        process = execute([self.tools.checker, before, after, launches, limit, *flags])
        if process.stderr or process.returncode < 0:
            raise FuzzError(f"{self.tools.checker} failed:\n{process.stderr}")
        return process.stdout

    def check(self, before: Path, after: Path) -> dict[str, list[Verdict]]:
        verdicts: dict[str, list[Verdict]] = {case.name: [] for case in self.cases}
        for line in self.run_checker(before, after).splitlines():
            launch, _, result = line.partition("): ")
            kind, _, detail = result.partition(": ")
            verdicts[launch.partition("(")[0]].append(Verdict(kind, detail))
        return verdicts
