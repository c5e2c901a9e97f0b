"""Turns a table of measured access patterns into kernels.

patterns.py program TABLE           prints a CUDA program that launches each one
patterns.py check TABLE FLAGS...    compares unroll-report's answers with the table
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

PRELUDE = """\
typedef unsigned char Bytes1;
typedef unsigned short Bytes2;
typedef unsigned Bytes4;
typedef unsigned Bytes8 __attribute__((ext_vector_type(2)));
typedef unsigned Bytes16 __attribute__((ext_vector_type(4)));
extern __attribute__((shared, aligned(128))) char pool[];
// Byte x of four little-endian words.
#define LANES(a, b, c, d) \\
  ((x < 8 ? a##UL : x < 16 ? b##UL : x < 24 ? c##UL : d##UL) >> x % 8 * 8 & 255)
"""


class Pattern(NamedTuple):
    name: str
    space: str
    kind: str
    size: str
    block: str
    trips: str
    condition: str
    element: str
    requests: str
    transactions: str


def read_table(path: str) -> list[Pattern]:
    rows = [r for r in Path(path).read_text().splitlines() if not r.startswith("#")]
    return [Pattern(f"p{n}", *row.split("; ")) for n, row in enumerate(rows)]


def kernel(p: Pattern) -> str:
    element = f"((Bytes{p.size} *){'pool' if p.space == 'shared' else 'in'})"
    element += f"[{p.element}]"
    access = {
        "load": f"out[x] = {element}",
        "store": f"{element} = x",
        "atomic": f"out[x] = __nvvm_atom_add_gen_i((int *)&{element}, x + 2)",
    }[p.kind]
    return f"""\
extern "C" __attribute__((global)) void {p.name}(char *in, Bytes{p.size} *out) {{
  unsigned x = __nvvm_read_ptx_sreg_tid_x(), y = __nvvm_read_ptx_sreg_tid_y(),
           z = __nvvm_read_ptx_sreg_tid_z();
#pragma nounroll
  for (unsigned i = 0; i < {p.trips}; ++i)
    if ({p.condition})
      {access};
  __syncthreads();
}}
"""


def launches(table: list[Pattern]) -> str:
    calls = "".join(
        f"  {p.name}<<<1, dim3({p.block}), 32768>>>(in, (Bytes{p.size} *)out);\n"
        for p in table
    )
    return f"""\
int main() {{
  char *in, *out;
  cudaMalloc(&in, 1 << 20);
  cudaMalloc(&out, 1 << 20);
{calls}  return cudaDeviceSynchronize();
}}
"""


def analyze(table: list[Pattern], flags: list[str]) -> dict[str, Any]:
    """Gives the accesses of each kernel, by its name."""
    accesses: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "patterns.cu")
        for block in {p.block for p in table}:
            kernels = [kernel(p) for p in table if p.block == block]
            source.write_text(PRELUDE + "".join(kernels))
            command = ["unroll-report", "--format=json", f"--block={block}"]
            output = subprocess.check_output([*command, source, "--", *flags])
            accesses |= {
                k["name"]: k["accesses"] for k in json.loads(output)["kernels"]
            }
    return accesses


def check(table: list[Pattern], flags: list[str]) -> None:
    accesses = analyze(table, flags)
    wrong = 0
    for p in table:
        [access] = [
            a for a in accesses[p.name] if (a["space"], a["kind"]) == (p.space, p.kind)
        ]
        fewest, most = access["fewest"], access["transactions"]
        # The counters give a mean, which lies strictly inside a true range.
        mean = int(p.transactions) / int(p.requests)
        if most is None or not (fewest == mean == most or fewest < mean < most):
            print(f"{p}: the model gives {fewest} to {most}")
            wrong += 1
    print(f"{len(table) - wrong} of {len(table)} patterns agree")
    sys.exit(wrong != 0)


def main() -> None:
    command, path, *flags = sys.argv[1:]
    table = read_table(path)
    if command == "check":
        check(table, flags)
    else:
        print(PRELUDE, *map(kernel, table), launches(table), sep="\n")


if __name__ == "__main__":
    main()
