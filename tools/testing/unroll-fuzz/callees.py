"""Moves statements into functions and lambdas."""

from model import Kernel, indent

LOCALS = [
    "const u32 me = TID_Y * BLOCK_SIZE + TID;",
    "const u32 id = BLOCK * THREADS + me;",
]


def define(k: Kernel, body: list[str], inlined_percent: int) -> str:
    """A function of `acc`, a number `given` and the kernel's parameters."""
    name = f"{k.name}_{k.fresh('f')}"
    attribute = "" if k.chance(inlined_percent) else "NOINLINE "
    k.callees += [
        f"DEVICE {attribute}u32 {name}(u32 acc, i32 given, PARAMETERS) {{",
        *indent([*LOCALS, *body, "return acc;"]),
        "}",
    ]
    return name


def in_lambda(k: Kernel, body: list[str]) -> list[str]:
    """The same statements, which reach their variables through references."""
    if k.target.language == "cl":
        return body
    k.features.add("lambdas")
    name = k.fresh("lambda")
    attribute = k.pick("", "", "NOINLINE ")
    call = k.pick(f"{name}();", f"invoke({name});")
    return [f"auto {name} = [&]() {attribute}{{", *indent(body), "};", call]
