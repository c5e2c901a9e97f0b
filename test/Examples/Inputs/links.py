"""Checks that every link of the manual leads to a file, and to a heading in it."""

import re
import sys
from pathlib import Path


def read_prose(page: Path) -> str:
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def list_anchors(page: Path) -> list[str]:
    headings = re.findall(r"(?m)^#+ (.*)", read_prose(page))
    return [
        re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings
    ]


root = Path(sys.argv[1])
broken = []
for page in [*root.glob("*.md"), *root.glob("docs/**/*.md")]:
    for link in re.findall(r"\]\((?!https:)([^)\s]+)\)", read_prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in list_anchors(target)):
            broken.append(f"{page}: {link}")
sys.exit("\n".join(broken) or 0)
