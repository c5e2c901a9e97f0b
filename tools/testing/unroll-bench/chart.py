"""The report as an SVG chart: each kernel's speed-up over stock clang."""

import math
from html import escape

from figures import Figures
from model import NVCC, PLUGIN, STOCK

COLOURS = {PLUGIN: "#1f6fb5", NVCC: "#e0912f"}
LABEL_WIDTH, PANEL_WIDTH, GAP, TOP, ROW, BAR = 190, 280, 50, 64, 28, 11


def text(x: float, y: float, content: str, anchor: str = "start") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f"<text {place}>{escape(content)}</text>"


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}"/>'


def panel(figures: Figures, warps: int, left: int) -> list[str]:
    bars = [
        (TOP + row * ROW + index * BAR, colour, gain)
        for row, kernel in enumerate(figures.kernels)
        for index, (variant, colour) in enumerate(COLOURS.items())
        if (gain := figures.speedup([kernel], variant, STOCK, warps))
    ]
    limit = math.ceil(max([1, *(gain for _, _, gain in bars)]))
    unit, height = PANEL_WIDTH / limit, ROW * len(figures.kernels)
    shapes = [text(left, TOP - 14, f"{warps} warps an SM")]
    for tick in range(limit + 1):
        x = left + tick * unit
        shapes.append(box(x, TOP - 4, 1, height, "#888" if tick == 1 else "#e4e4e4"))
        shapes.append(text(x, TOP + height + 10, f"{tick}x", "middle"))
    for y, colour, gain in bars:
        shapes.append(box(left, y, gain * unit, BAR - 1, colour))
        shapes.append(text(left + gain * unit + 4, y + BAR - 2, f"{gain:.2f}"))
    return shapes


def svg(figures: Figures) -> str:
    width = LABEL_WIDTH + len(figures.occupancies) * (PANEL_WIDTH + GAP)
    height = TOP + ROW * len(figures.kernels) + 20
    title = f"Speed-up over stock clang on {figures.results.device}"
    shapes = [box(0, 0, width, height, "#fff"), text(10, 20, title)]
    for index, (variant, colour) in enumerate(COLOURS.items()):
        x = width - 160 + 70 * index
        shapes += [box(x, 11, BAR, BAR, colour), text(x + BAR + 4, 20, variant)]
    for row, kernel in enumerate(figures.kernels):
        name = kernel.name + kernel.tags
        shapes.append(text(LABEL_WIDTH - 8, TOP + row * ROW + BAR + 3, name, "end"))
    for index, warps in enumerate(figures.occupancies):
        shapes += panel(figures, warps, LABEL_WIDTH + index * (PANEL_WIDTH + GAP))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="11" fill="#222">'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])
