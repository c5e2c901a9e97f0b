"""How each compiler is called."""

import os
import re
import resource
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from model import BenchError

KERNELS = Path(__file__).resolve().parent / "kernels"
ARCH = "sm_90"
COMMON_FLAGS = ["-O3", "-std=c++17", f"-I{KERNELS / 'include'}"]


@dataclass
class Finished:
    output: str
    cpu_seconds: float


def execute(command: list[str | Path]) -> Finished:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = process.stdout + process.stderr
    if process.returncode:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{output}")
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Finished(output, seconds)


def find_toolkit() -> Path:
    """Asks nvcc, since the one on the PATH may be a script kept elsewhere."""
    if not shutil.which("nvcc"):
        raise BenchError("nvcc is not on the PATH; install the CUDA toolkit")
    steps = execute(["nvcc", "--dryrun", "-E", "-x", "cu", os.devnull]).output
    top = re.search(r"^#\$ TOP=(.+)$", steps, re.MULTILINE)
    if not top:
        raise BenchError("nvcc --dryrun does not say where its toolkit is")
    return Path(top[1]).resolve()


class Toolchain:
    def __init__(self, clang: str, build_dir: Path) -> None:
        self.cuda = find_toolkit()
        self.clang = clang
        self.build_dir = build_dir.resolve()

    def built(self, name: str) -> Path:
        path = self.build_dir / name
        if not path.exists():
            raise BenchError(f"{path} is missing; build the project first")
        return path

    def plugin_flag(self) -> str:
        return f"--config={self.built('convergent-unroll.cfg')}"

    def passes_flag(self) -> str:
        return f"-fpass-plugin={self.built('lib/ConvergentUnroll.so')}"

    def versions(self) -> list[str]:
        clang = execute([self.clang, "-dumpversion"]).output.strip()
        nvcc = execute(["nvcc", "--version"]).output.split(", V")[1].split()[0]
        return [f"clang {clang}", f"nvcc and ptxas {nvcc}"]

    # Both compilers fuse multiplies with adds, divide exactly and keep subnormals.

    def clang_command(self, source: Path, ptx: Path) -> list[str | Path]:
        device = ["--cuda-device-only", f"--cuda-gpu-arch={ARCH}"]
        toolkit = [f"--cuda-path={self.cuda}", "-Wno-unknown-cuda-version"]
        flags = [*COMMON_FLAGS, *device, *toolkit, "-ffp-contract=fast"]
        return [self.clang, *flags, "-S", source, "-o", ptx]

    def nvcc_command(self, source: Path, ptx: Path) -> list[str | Path]:
        flags = [*COMMON_FLAGS, f"-arch={ARCH}", "-fmad=true"]
        return ["nvcc", *flags, "-ptx", source, "-o", ptx]

    def assemble(self, ptx: Path) -> Finished:
        ptxas, cubin = self.cuda / "bin" / "ptxas", ptx.with_suffix(".cubin")
        return execute([ptxas, "-O3", "-v", f"-arch={ARCH}", ptx, "-o", cubin])
