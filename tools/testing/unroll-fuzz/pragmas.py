"""The ways of asking for a loop to be unrolled."""

from model import Kernel, indent


def pragma(k: Kernel, count: int) -> list[str]:
    if k.automatic and k.chance(85):
        return []
    spelled = f"#pragma unroll {count}"
    if k.target.language == "cl":
        spelled = f"__attribute__((opencl_unroll_hint({count})))"
    other = f"#pragma clang loop unroll_count({count})"
    return k.pick(*[[spelled]] * 15, [other], *[["#pragma unroll"]] * 3, [])


def counted_loop(
    k: Kernel, counter: str, trips: str, count: int, body: list[str]
) -> list[str]:
    head = f"for (i32 {counter} = 0; {counter} < {trips}; ++{counter}) {{"
    return [*pragma(k, count), head, *indent(body), "}"]
