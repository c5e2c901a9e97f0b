"""The build step: makes a folder that needs only Python and a CUDA driver."""

import re
import shutil
import struct
import tempfile
from pathlib import Path

from model import (
    MANIFEST,
    NVCC,
    PLUGIN,
    STOCK,
    BenchError,
    Cubin,
    Kernel,
    Results,
    select,
)
from toolchain import KERNELS, Toolchain, execute


def section_size(elf: bytes, name: str) -> int:
    table, entry_size, count, names_index = struct.unpack_from("<40xQ10xHHH", elf)
    # The offset of each section's name, its own offset and its size.
    sections = [
        struct.unpack_from("<I20xQQ", elf, table + index * entry_size)
        for index in range(count)
    ]
    names = sections[names_index][1]
    wanted = name.encode() + b"\0"
    return sum(size for at, _, size in sections if elf.startswith(wanted, names + at))


def compile_kernel(
    tools: Toolchain, kernel: str, variant: str, flags: list[str], folder: Path
) -> Cubin:
    source, ptx = KERNELS / f"{kernel}.cu", folder / f"{kernel}.{variant}.ptx"
    if variant == NVCC:
        command = tools.nvcc_command(source, ptx)
    else:
        command = tools.clang_command(source, ptx)
    if variant not in (NVCC, STOCK):
        command += [tools.plugin_flag(), "-Rpass=convergent-unroll", *flags]
    compiled = execute(command)
    assembled = tools.assemble(ptx)
    messages = compiled.output.replace(f"{KERNELS}/", "")
    elf = ptx.with_suffix(".cubin").read_bytes()
    return Cubin(
        kernel=kernel,
        variant=variant,
        registers=int(re.findall(r"Used (\d+) registers", assembled.output)[0]),
        stack_bytes=int(re.findall(r"(\d+) bytes stack frame", assembled.output)[0]),
        code_bytes=section_size(elf, f".text.{kernel}"),
        compile_seconds=round(compiled.cpu_seconds + assembled.cpu_seconds, 3),
        remarks=re.findall(r"(?m)^(?:.*/)?(.*: (?:remark|warning)\b.*)", messages),
    )


def describe(cubin: Cubin) -> str:
    head = (
        f"{cubin.kernel:15} {cubin.variant:10} {cubin.registers:3} registers"
        f" {cubin.stack_bytes:4} B stack {cubin.code_bytes:6} B code"
    )
    return "\n    ".join([head, *cubin.remarks])


def build(
    tools: Toolchain,
    folder: Path,
    extra_variants: dict[str, list[str]],
    kernel_names: list[str] | None,
    variant_names: list[str] | None,
) -> None:
    """Compiles the selection, and keeps the other cubins that the folder has."""
    kernels = [Kernel.parse(path) for path in sorted(KERNELS.glob("*.cu"))]
    results = Results(tools.versions(), {STOCK: [], PLUGIN: [], NVCC: []}, kernels, [])
    if clash := results.variants.keys() & extra_variants.keys():
        raise BenchError(f"the variant name '{min(clash)}' is taken")
    if (kernel_names or variant_names) and (folder / MANIFEST).exists():
        earlier = Results.load(folder / MANIFEST)
        results.variants, results.cubins = earlier.variants, earlier.cubins
    results.variants |= extra_variants
    kernel_names = select("kernel", kernel_names, [kernel.name for kernel in kernels])
    variant_names = select("variant", variant_names, list(results.variants))
    runner = tools.built("bin/unroll-bench-runner")

    cubins = {(cubin.kernel, cubin.variant): cubin for cubin in results.cubins}
    # The folder changes only once everything has compiled.
    with tempfile.TemporaryDirectory() as scratch:
        for kernel in kernel_names:
            for variant in variant_names:
                flags = results.variants[variant]
                cubin = compile_kernel(tools, kernel, variant, flags, Path(scratch))
                cubins[kernel, variant] = cubin
                print(describe(cubin), flush=True)
        shutil.copytree(scratch, folder, dirs_exist_ok=True)
    folder.chmod(0o755)
    for path in [runner, *KERNELS.parent.glob("*.py")]:
        shutil.copy(path, folder)
    results.cubins = list(cubins.values())
    results.save(folder / MANIFEST)
