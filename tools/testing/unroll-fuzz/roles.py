"""Two groups of threads that run out of step, and wait for each other.

Thread `me` of the first group is paired with thread `me ^ size` of the second.
The whole block must come to each of these sections.
"""

from dataclasses import dataclass

from model import I32, INPUT_SIZE, LAUNCHES, Kernel, Place, indent
from pointers import block_array, common_array, load, store
from pragmas import counted_loop

MOST_TRIPS = 9


@dataclass(frozen=True)
class Groups:
    size: int
    # Whether the two alternate through the whole block, or only begin it.
    fill_block: bool = False

    @property
    def first(self) -> str:
        return f"(me & {self.size}) == 0"

    @property
    def both(self) -> str:
        return "1" if self.fill_block else f"me < {2 * self.size}"

    @property
    def pair(self) -> str:
        return f"me % {self.size}"

    @property
    def mask(self) -> str:
        return f"{(1 << 2 * self.size) - 1}U"


def has_independent_lanes(k: Kernel) -> bool:
    return k.target.name == "sm_90"


def mbarrier(k: Kernel, arrivals: int) -> str:
    k.features.add("mbarriers")
    name = k.fresh("gate")
    k.prologue += [
        f"SHARED u64 {name};",
        f"if (me == 0) MBARRIER_INIT(&{name}, {arrivals});",
        "BARRIER();",
    ]
    return f"&{name}"


def meeting(k: Kernel) -> tuple[Groups, str]:
    """Two groups, and a barrier at which they can meet from different places."""
    if k.threads >= 64 and k.chance(50):
        k.features.add("named barriers")
        name = k.pick(1, 2, 15)
        return Groups(32), k.pick(
            f"__nvvm_barrier_sync_cnt({name}, 64);",
            f'__asm__ volatile("bar.sync {name}, 64;" ::: "memory");',
        )
    groups = Groups(k.pick(1, 4, 16, 16))
    if k.threads % (2 * groups.size) == 0 and k.chance(60):
        return Groups(groups.size, fill_block=True), "WARP_BARRIER(~0U);"
    if k.chance(20):
        return groups, f"arrive_and_wait({mbarrier(k, 2 * groups.size)});"
    return groups, f"WARP_BARRIER({groups.mask});"


def draw_trips(k: Kernel) -> str:
    trips = [k.random.randint(least, MOST_TRIPS) for least in (1, 4, 8)]
    return k.pick(*[k.number(I32, trips)] * 4, str(trips[1]))


def section(groups: Groups, lines: list[str]) -> list[str]:
    return [f"if ({groups.both}) {{", *indent(lines), "}", "BARRIER();"]


def skewed(k: Kernel, _: Place) -> list[str]:
    """The second group runs the same loop one barrier later than the first."""
    k.features.add("threads a barrier apart")
    groups, barrier = meeting(k)
    i, trips, width = k.fresh("j"), draw_trips(k), k.threads
    # Filling a shared array would be a store before the loop, which stops loads.
    written, read = block_array(k, (MOST_TRIPS + 1) * width, [""] * LAUNCHES, "")
    partner = f"(me ^ {groups.size})"

    def publish(row: str) -> str:
        return store(k, written, f"({row}) * {width} + {partner}", "acc")

    before, after = [barrier], [barrier]
    body = [barrier, f"acc = acc * 9 + {load(k, read, f'{i} * {width} + me')};"]
    match k.pick(*["after"] * 4, "before", "inside", "never"):
        case "after":
            # The second group is still to come to its last iteration.
            after.insert(0, publish(f"{trips} - 1"))
        case "before":
            # The first group is in its first iteration already.
            before.append(publish("1"))
        case "inside":
            body.append(f"if ({groups.first}) {publish(i)}")
    lines = [
        f"if (!({groups.first})) {{ {' '.join(before)} }}",
        *counted_loop(k, i, trips, k.pick(2, 3, 4), body),
        f"if ({groups.first}) {{ {' '.join(after)} }}",
    ]
    return section(groups, lines)


def flag_signal(k: Kernel, place: Place, groups: Groups, i: str) -> tuple[str, str]:
    """Each pair has a word that counts the iterations which have been sent."""
    flags, _ = common_array(k, place, groups.size, 0)
    word, value = f"({flags.text} + {groups.pair})", f"128U + {i}"
    sends = [f"__atomic_store_n({word}, {value}, __ATOMIC_RELEASE);"]
    waits = [f"while (__atomic_load_n({word}, __ATOMIC_ACQUIRE) < {value}) {{}}"]
    if k.target.language == "cuda":
        fence = k.pick("__nvvm_membar_cta();", "__nvvm_membar_gl();")
        sends += [
            f"store_release({word}, {value});",
            f"{fence} store_volatile({word}, {value});",
            f"{fence} *(volatile u32 *){word} = {value};",
        ]
        waits += [
            f"while (load_acquire({word}) < {value}) {{}}",
            f"while (*(volatile u32 *){word} < {value}) {{}} {fence}",
        ]
    return k.pick(*sends), k.pick(*waits)


def signalled(k: Kernel, place: Place) -> list[str]:
    """The first group signals each iteration, and the second waits for it."""
    k.features.add("signals")
    in_one_warp = has_independent_lanes(k) and (k.threads < 64 or k.chance(75))
    groups = Groups(k.pick(1, 4, 16) if in_one_warp else k.target.warp_size)
    i, trips = k.fresh("j"), draw_trips(k)
    send, wait = flag_signal(k, place, groups, i)
    trades = in_one_warp and k.chance(75)
    # A parity cannot count, so the shuffle must keep the sender from running on.
    if trades and k.chance(50):
        gate = mbarrier(k, groups.size)
        send = f"{k.pick('MBARRIER_ARRIVE', 'arrive_in_assembly')}({gate});"
        wait = f"{k.pick('wait_in_assembly', 'wait_for_parity')}({gate}, {i} & 1);"

    sender, receiver = [send], [wait]
    if not trades or k.chance(50):
        written, read = common_array(k, place, MOST_TRIPS * groups.size, 0)
        index = f"{i} * {groups.size} + {groups.pair}"
        sender.insert(0, store(k, written, index, "acc"))
        receiver.append(f"acc = acc * 9 + {load(k, read, index)};")
    if trades:
        k.features.add("signals followed by shuffles")
        # ptxas may itself move the shuffle above the store, and then it hangs.
        k.portable = False
        traded = f"SHUFFLE({groups.mask}, me * 7 + {i}, me ^ {groups.size})"
        sender.append(f"acc = acc * 9 + in[{traded} % {INPUT_SIZE}];")
        receiver.append(f"acc += {k.pick(traded, f'in[{traded} % {INPUT_SIZE}]')};")

    count = k.pick(2, 3, 4)
    if k.chance(25):
        body = [f"if ({groups.first}) {{", *indent(sender), "} else {"]
        body += [*indent(receiver), "}"]
        return section(groups, counted_loop(k, i, trips, count, body))
    lines = [
        f"if ({groups.first}) {{",
        *indent(counted_loop(k, i, trips, count, sender)),
        "} else {",
        *indent(counted_loop(k, i, trips, k.pick(count, 2, 1), receiver)),
        "}",
    ]
    return section(groups, lines)


def relayed(k: Kernel, place: Place) -> list[str]:
    """One warp signals after its loop. A warp barrier in another's passes it on."""
    if k.threads <= 32:
        return skewed(k, place)
    k.features.add("signals")
    i, trips = k.fresh("j"), draw_trips(k)
    send, wait = flag_signal(k, place, Groups(1), "0")
    written, read = common_array(k, place, MOST_TRIPS * k.threads, 0)
    body = [
        f"acc += in[{i} + me];",
        "WARP_BARRIER(~0U);",
        f"acc = acc * 9 + {load(k, read, f'{i} * {k.threads} + me')};",
    ]
    return [
        f"if (me == 32) {{ {wait} }}",
        *counted_loop(k, i, trips, k.pick(2, 3, 4), body),
        f"if (me == 0) {{ {store(k, written, '33', 'acc')} {send} }}",
        "BARRIER();",
    ]


def handover(k: Kernel, _: Place) -> list[str]:
    """One lane reads in a loop what another writes in a later one."""
    k.portable = False
    j, trips = k.fresh("j"), k.small_number(0, 8)
    buffer = k.buffer("u32", [f"i32[{8 * k.grid}]"] * LAUNCHES)
    word = f"{buffer}[BLOCK * 8 + {j}]"
    body = [
        "acc = acc * 3 + me;",
        f"if (me == 0) {{ WARP_BARRIER(3); acc += {word}; }}",
    ]
    later = f"for (i32 {j} = 0; {j} < {trips}; ++{j})"
    return [
        *counted_loop(k, j, trips, k.pick(2, 3, 4), body),
        f"if (me == 1) {later} {{ {word} = acc; WARP_BARRIER(3); }}",
    ]


def roles(k: Kernel, place: Place) -> list[str]:
    if has_independent_lanes(k):
        return k.pick(*[skewed, signalled] * 3, relayed, relayed, handover)(k, place)
    # The others lack releases and acquires, or need a library for them.
    can_signal = "gfx" in k.target.name and k.threads >= 2 * k.target.warp_size
    return signalled(k, place) if can_signal else []
