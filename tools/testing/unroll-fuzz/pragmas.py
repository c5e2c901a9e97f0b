"""The ways of asking for a loop to be unrolled."""

from model import Kernel, indent


def pragma(k: Kernel, count: int) -> list[str]:
    if k.automatic and k.chance(85):
        return []
    spelled = f"#pragma unroll {count}"
    if count > 1 and k.style.random() < 0.1:
        spelled = f"#pragma unroll (THREADS > 1024) ? 1 : {count}"
    elif k.target.language == "cl":
        spelled = f"__attribute__((opencl_unroll_hint({count})))"
    other = f"#pragma clang loop unroll_count({count})"
    return k.pick(*[[spelled]] * 15, [other], *[["#pragma unroll"]] * 3, [])


def counted_loop(
    k: Kernel,
    counter: str,
    end: str,
    count: int,
    body: list[str],
    first: str = "0",
    step: str = "",
) -> list[str]:
    advance = f"{counter} += {step}" if step else f"++{counter}"
    head = f"for (i32 {counter} = {first}; {counter} < {end}; {advance}) {{"
    return [*pragma(k, count), head, *indent(body), "}"]
