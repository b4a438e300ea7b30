"""Strategy files."""

import textwrap
from pathlib import Path

EXAMPLES = Path(__file__).parents[3] / "examples"


def script(folder, name, source):
    """Write a Python file. Its line 1 is the source's first line that is not blank."""
    path = folder / f"{name}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return str(path)
