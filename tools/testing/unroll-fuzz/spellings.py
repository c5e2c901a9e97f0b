"""The ways of writing one loop.

Clang routes a jump out of a scope with variables through clean-up code, so
spellings that mean the same reach LLVM in very different shapes.
"""

from headers import Header
from model import Kernel, indent

FOR = "for"
DO = "do"
WITHOUT_STEP = "for with no step"
WHILE = "while"
ENDLESS = "endless"
FOLDED = "endless once a call is inlined"
DECLARATION = "a declaration in the condition"
RANGE = "range-based"


def choose_spelling(k: Kernel, header: Header) -> str:
    # The body of a `do` loop runs before the test can protect it.
    if k.chance(12) and "!=" not in header.test and "*" not in header.index:
        return DO
    in_cxx = [DECLARATION, RANGE] * (k.target.language != "cl")
    return k.style.choice([*[FOR] * 5, WITHOUT_STEP, WHILE, ENDLESS, FOLDED, *in_cxx])


def steps_in_body(spelling: str) -> bool:
    return spelling in (WITHOUT_STEP, WHILE, ENDLESS, FOLDED, DECLARATION)


def spell_continue(spelling: str, header: Header) -> str:
    if steps_in_body(spelling):
        return f"{{ {header.advance}; continue; }}"
    return "continue;"


def spell_jump(k: Kernel, test: str, jump: str) -> str:
    if jump == "break;" or k.style.random() < 0.7:
        return f"if ({test}) {jump}"
    k.features.add("jumps out of a switch")
    return f"switch ((i32)({test})) {{ case 0: break; default: {jump} }}"


def with_variables(k: Kernel, body: list[str]) -> list[str]:
    """Adds variables that live for the whole iteration."""
    if k.style.random() < 0.4:
        k.features.add("locals in a loop")
        name = k.fresh("early")
        body = [f"const u32 {name} = acc >> 3;", *body, f"acc ^= {name};"]
    if k.target.language != "cl" and k.style.random() < 0.15:
        k.features.add("destructors in a loop")
        body = [f"const Tally {k.fresh('tally')}{{&acc}};", *body]
    return body


def spell_loop(
    k: Kernel, spelling: str, header: Header, pragma: list[str], body: list[str]
) -> list[str]:
    k.features.add(f"loops: {spelling}")
    start, test, advance = header.declaration, header.test, header.advance
    body = with_variables(k, body) + [f"{advance};"] * steps_in_body(spelling)
    if spelling in (ENDLESS, FOLDED):
        body.insert(0, f"if (!({test})) break;")
    steps = f"steps([&] {{ return {test}; }}, [&] {{ {advance}; }})"
    head = {
        FOR: f"for ({start}; {test}; {advance})",
        WITHOUT_STEP: f"for ({start}; {test};)",
        DO: "do",
        FOLDED: "do",
        WHILE: f"while ({test})",
        ENDLESS: k.style.choice(["for (;;)", "while (1)"]),
        DECLARATION: f"while (const bool {k.fresh('go')} = {test})",
        RANGE: f"for (u32 {k.fresh('step')} : {steps})",
    }[spelling]
    before = [] if spelling in (FOR, WITHOUT_STEP) else [f"{start};"]
    ends = {DO: f"}} while ({advance}, {test});", FOLDED: "} while (always());"}
    return [*before, *pragma, f"{head} {{", *indent(body), ends.get(spelling, "}")]
