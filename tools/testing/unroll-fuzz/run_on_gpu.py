"""Runs the kernels beside this file, compiled without and with the plugin.

It needs only Python and NVIDIA's driver. A kernel fails if the plugin's result
is neither stock clang's nor the one that unroll-check predicted.
"""

import ctypes
import faulthandler
import json
import re
import sys
import zlib
from array import array
from collections import Counter
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
SECONDS_TO_HANG = 10
AGREED = "same as stock and as predicted"


class DriverError(Exception):
    pass


@cache
def driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: object) -> None:
    if status := getattr(driver(), name)(*arguments):
        raise DriverError(f"{name} failed with CUDA error {status}")


def connect() -> None:
    context = ctypes.c_void_p()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    call("cuCtxSetCurrent", context)


@cache
def load(name: str) -> ctypes.c_void_p:
    module = ctypes.c_void_p()
    call("cuModuleLoadData", ctypes.byref(module), (FOLDER / name).read_bytes())
    return module


@cache
def contents(position: int, text: str) -> bytes:
    """What unroll-check puts in a buffer that is given as `text`."""
    count, *pattern = map(int, re.findall(r"\d+", text.removeprefix("i32")))
    seeds = range((position << 12) + 1, (position << 12) + 1 + count)
    filler = [seed * seed * 2654435761 % (1 << 32) >> 25 for seed in seeds]
    return array("I", (pattern * count)[:count] or filler).tobytes()


def run(cubin: str, types: list[str], shared: int, launch: dict[str, Any]) -> int:
    """Gives a checksum of the buffers after the launch."""
    values: list[bytes] = []
    buffers = []
    for position, (kind, text) in enumerate(zip(types, launch["args"], strict=True)):
        if text.startswith("@"):
            values.append(values[int(text[1:])])
        elif "*" in kind:
            data, address = contents(position, text), ctypes.c_uint64()
            size = ctypes.c_size_t(len(data))
            call("cuMemAlloc_v2", ctypes.byref(address), size)
            call("cuMemcpyHtoD_v2", address, data, size)
            buffers.append((address, size))
            values.append(bytes(address))
        elif "[" in text:
            values.append(contents(position, text))
        else:
            values.append(bytes(ctypes.c_uint64(int(text))))

    kernel = ctypes.c_void_p()
    name = launch["kernel"].encode()
    call("cuModuleGetFunction", ctypes.byref(kernel), load(cubin), name)
    shape = int(launch["grid"]), 1, 1, *map(int, launch["block"].split(",")), 1
    pointers = (ctypes.c_char_p * len(values))(*values)
    faulthandler.dump_traceback_later(SECONDS_TO_HANG, exit=True)
    call("cuLaunchKernel", kernel, *shape, shared, None, pointers, None)
    call("cuCtxSynchronize")
    faulthandler.cancel_dump_traceback_later()

    words = array("I")
    for address, size in buffers:
        result = ctypes.create_string_buffer(size.value)
        call("cuMemcpyDtoH_v2", result, address, size)
        call("cuMemFree_v2", address)
        words.frombytes(result.raw)
    return zlib.crc32(" ".join(map(str, words)).encode())


class Device:
    """Runs kernels in a process of their own, which a fault or a hang spoils."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self.worker = ProcessPoolExecutor(1)
        self.worker.submit(connect).result()

    def run(self, case: dict[str, Any], build: str) -> list[int] | None:
        cubin = f"{case['unit']}.{build}.cubin"
        try:
            return [
                self.worker.submit(
                    run, cubin, case["types"], case["shared"], launch
                ).result()
                for launch in case["launches"]
            ]
        except (DriverError, BrokenExecutor) as error:
            print(f"{cubin}: {error}", flush=True)
            self.worker.shutdown()
            self.start()
            return None


def compare(device: Device, case: dict[str, Any]) -> str:
    predicted = [launch["checksum"] for launch in case["launches"]]
    stock = device.run(case, "stock")
    if not stock:
        return "faults or hangs without the plugin"
    plugin = device.run(case, "plugin")
    if not plugin:
        return "FAILED: faults or hangs"
    if stock == predicted:
        return AGREED if plugin == stock else "FAILED: differs"
    if plugin == stock:
        return "same as stock, but not as predicted"
    if all(
        ours in others for ours, *others in zip(plugin, stock, predicted, strict=True)
    ):
        return "as predicted where stock is not"
    return "FAILED: all three differ"


def main() -> int:
    cases = json.loads((FOLDER / "manifest.json").read_text())
    device = Device()
    results: Counter[str] = Counter()
    forms: Counter[str] = Counter()
    for case in cases:
        result = compare(device, case)
        results[result] += 1
        if result == AGREED:
            forms.update(case["forms"])
        else:
            name = case["launches"][0]["kernel"]
            print(f"{name} in {case['unit']}.cu: {result}", flush=True)
    print(f"{len(cases)} kernels")
    for result, count in results.most_common():
        print(f"{count:7} {result}")
    print("Agreeing kernels by what was done to their loops")
    for form, count in sorted(forms.items()):
        print(f"{count:7} {form}")
    return int(not results[AGREED] or any("FAILED" in result for result in results))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (DriverError, OSError) as error:
        sys.exit(f"run_on_gpu: error: {error}")
