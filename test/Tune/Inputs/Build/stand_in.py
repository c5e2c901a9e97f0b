"""stand_in.py FILE KERNEL MOCK-PROGRAM: runs the mock program as if it were FILE.

FILE is mapped into it, and KERNEL is slow while its machine code in FILE is what the
first run saw. After that the rules in the file `tuned-rules` apply, if there is one.
"""

import os
import re
import struct
import subprocess
import sys
from pathlib import Path


def machine_code(data: bytes, kernel: str) -> bytes:
    """The kernel's section of the first cubin that is embedded in data and has it."""
    for found in re.finditer(rb"\x7fELF.{14}\xbe\0", data, re.DOTALL):
        cubin = data[found.start() :]
        table, count, names = struct.unpack_from("<40xQ12xHH", cubin)
        sections = [
            struct.unpack_from("<I20xQQ", cubin, table + 64 * i) for i in range(count)
        ]
        for name, start, size in sections:
            if cubin.startswith(
                f".text.{kernel}\0".encode(), sections[names][1] + name
            ):
                return cubin[start : start + size]
    sys.exit(f"no code for {kernel}")


file, kernel, program = sys.argv[1:]
code = machine_code(Path(file).read_bytes(), kernel)
plain = Path("plain-code")
if not plain.exists():
    plain.write_bytes(code)
is_plain = plain.read_bytes() == code
print(f"{file} holds the {'plain' if is_plain else 'tuned'} kernel", flush=True)
if not is_plain and Path("tuned-fails").exists():
    sys.exit(7)

library = Path("map-file.so")
if not library.exists():
    source = Path(__file__).with_name("MapFile.cpp")
    subprocess.run(["g++", "-shared", "-fPIC", source, "-o", library], check=True)
Path("plain-rules").write_text(
    f"{kernel} program 1 1 2\n{kernel} ld.global 10 99 0.5\n"
)
os.environ.setdefault("PLAIN_RULES", "plain-rules")
os.environ["MOCK_RULES"] = os.environ["PLAIN_RULES"] if is_plain else "tuned-rules"
os.environ.update(LD_PRELOAD=f"./{library}", FILE_TO_MAP=file)
os.execv(program, [program, kernel])
