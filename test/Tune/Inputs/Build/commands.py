"""commands.py PAGE: prints the commands in the page's sections after the first."""

import re
import sys
from pathlib import Path

sections = Path(sys.argv[1]).read_text().split("\n## ")[2:]
for block in re.findall(r"```(?:sh|console)\n(.*?)```", "".join(sections), re.DOTALL):
    is_session = block.startswith("$ ")
    for line in block.splitlines():
        if line.startswith("$ ") or not is_session:
            print(line.removeprefix("$ "))
