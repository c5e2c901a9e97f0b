"""Speed-ups and their means, which the tables and the chart share."""

import statistics

from model import GROUPS, Kernel, Results, Timing


class Figures:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.timings = {(t.kernel, t.variant, t.warps): t for t in results.timings}
        self.occupancies = sorted({t.warps for t in results.timings})
        self.variants = list(results.variants)
        self.kernels = [k for g in GROUPS for k in results.kernels if k.group == g]

    def timing(self, kernel: Kernel, variant: str, warps: int) -> Timing | None:
        return self.timings.get((kernel.name, variant, warps))

    def speedup(
        self, kernels: list[Kernel], variant: str, baseline: str, warps: int
    ) -> float | None:
        """The geometric mean. There is none if a kernel failed."""
        ratios = []
        for kernel in kernels:
            new = self.timing(kernel, variant, warps)
            old = self.timing(kernel, baseline, warps)
            if not new or not old:
                return None
            ratios.append(old.median_us / new.median_us)
        return statistics.geometric_mean(ratios)

    def copy_share(self, timing: Timing) -> float:
        return timing.traffic_bytes / timing.median_us / self.results.copy_bytes_per_us

    def subsets(self) -> dict[str, list[Kernel]]:
        kernels = self.kernels
        subsets = {
            title: [k for k in kernels if k.group == group]
            for group, title in GROUPS.items()
        } | {
            "With `__restrict__`": [k for k in kernels if k.restrict],
            "With `ivdep`": [k for k in kernels if k.ivdep],
            "With neither": [k for k in kernels if not k.restrict and not k.ivdep],
            "All": kernels,
        }
        return {title: members for title, members in subsets.items() if members}
