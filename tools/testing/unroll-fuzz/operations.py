"""Convergent operations, each where it is defined. They all feed `acc`."""

from model import Kernel, Level, Place, Scope


def assembly(text: str, *inputs: str, register: str = "r") -> list[str]:
    operands = ", ".join(f'"{register}"((u32)({value}))' for value in inputs)
    return [f'__asm__ volatile("{text}" : "={register}"(acc) : {operands});']


def per_thread(k: Kernel, place: Place) -> list[str]:
    if k.target.language == "cuda":
        return assembly("add.u32 %0, %1, %2;", "acc * 3", place.index)
    if k.target.language == "hip":
        return assembly("v_add_u32 %0, %1, %2", "acc * 3", place.index, register="v")
    return ["acc = acc * 3 + TID;"]


def lane_mask(place: Place) -> str:
    if place.control >= Level.WARP:
        return "~0U"
    return "ACTIVE()" if place.scope >= Scope.WARP else "1U << LANE"


def on_named_lanes(k: Kernel, place: Place) -> list[str]:
    mask = lane_mask(place)
    choices = [
        [f"acc = acc * 5 + COUNT({mask}, (acc >> 1 & 1) != 0);"],
        [f"acc += FIRST({mask}, acc) * 2;"],
        [f"WARP_BARRIER({mask});"],
    ]
    if place.has_whole_warps:
        lane = k.pick("LANE ^ 1", "LANE ^ 5", f"{place.iteration} % 8")
        choices += [[f"acc += SHUFFLE(~0U, acc, {lane}) * 2;"]] * 3
        if k.target.language == "cuda":
            text = "shfl.sync.bfly.b32 %0, %2, %3, %4, %1;"
            choices.append(assembly(text, "~0U", "acc * 3 + me", "2", "31"))
    return k.pick(*choices)


def on_warp(k: Kernel, place: Place) -> list[str]:
    if k.target.language == "cuda" and k.chance(55):
        tensor_cores = k.target.name != "sm_60" and k.threads % 32 == 0
        if tensor_cores and place.has_whole_warps:
            return [
                '{ u32 d = 1; __asm__ volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 '
                '{%0, %1}, {%2}, {%3}, {%4, %5};" : "=r"(acc), "=r"(d) : '
                '"r"(acc), "r"(me + 1), "r"(acc), "r"(d)); acc += d; }'
            ]
        return [
            '{ u32 m; __asm__ volatile("activemask.b32 %0;" : "=r"(m)); acc = acc * 7 + m; }'
        ]
    return ["acc = acc * 7 + ACTIVE();"]


def barrier(k: Kernel, place: Place) -> str:
    # PTX leaves open what a barrier does while lanes are on their way out.
    k.portable &= place.presence >= Level.WARP
    if k.target.language == "cuda" and k.chance(20):
        return k.pick(
            '__asm__ volatile("bar.sync 0;" ::: "memory");',
            "acc += __nvvm_bar0_popc(acc & 1);",
        )
    return "BARRIER();"


def on_block(k: Kernel, place: Place) -> list[str]:
    if place.control < Level.BLOCK:
        return on_warp(k, place)
    return [barrier(k, place)]


def operation(k: Kernel, place: Place, scope: Scope) -> list[str]:
    return (per_thread, on_named_lanes, on_warp, on_block)[scope](k, place)
