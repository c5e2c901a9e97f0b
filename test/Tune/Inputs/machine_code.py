"""machine_code.py CUBIN KERNEL: prints the opcode and registers of each instruction.

Those are the low four bytes of each sixteen. The others may hold an address or a line number.
"""

import re
import subprocess
import sys
from pathlib import Path

cubin, kernel = sys.argv[1:]
sections = subprocess.check_output(["llvm-readelf", "-SW", cubin], text=True)
found = re.search(rf"\.text\.\S*{kernel}\S* +\w+ +\w+ (\w+) (\w+)", sections)
assert found
start, size = (int(number, 16) for number in found.groups())
code = Path(cubin).read_bytes()
for at in range(start, start + size, 16):
    print(code[at : at + 4].hex())
