"""Strategy files, and a chart on disk so that no process has to compute it again."""

import functools
import tempfile
import textwrap
from pathlib import Path

from tests.processes import blackjack

EXAMPLES = Path(__file__).parents[3] / "examples"


def script(folder, name, source):
    """Write a Python file. Its line 1 is the source's first line that is not blank."""
    path = folder / f"{name}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return str(path)


@functools.cache
def _casino_chart():
    with tempfile.TemporaryDirectory() as folder:
        assert blackjack("simulate", "--rounds", 1, "--data", folder).returncode == 0
        (path,) = Path(folder, "charts").iterdir()
        return path.name, path.read_bytes()


def cache_casino_chart(data):
    name, content = _casino_chart()
    (data / "charts").mkdir(parents=True, exist_ok=True)
    (data / "charts" / name).write_bytes(content)
