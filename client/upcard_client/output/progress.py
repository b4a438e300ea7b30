"""A progress bar for long work. It shows on a terminal only, and only once the work is slow."""

import contextlib
import os
import stat
import sys
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from upcard_client.output.glyphs import is_dumb_terminal
from upcard_protocol.text import printable

SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN_FRAMES = 0.1

_Item = TypeVar("_Item")


@dataclass(slots=True)
class Progress:
    """How far the work has got. Set the fields as often as you like: a thread does the drawing."""

    label: str
    total: float | None = None
    """None while the length is unknown."""
    done: float = 0

    def advance(self) -> None:
        self.done += 1


@contextlib.contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Progress]:
    """A bar on standard error for the length of the block, which leaves no trace afterwards."""
    bar, finished = Progress(label, total), threading.Event()
    if not sys.stderr.isatty() or is_dumb_terminal():
        yield bar
        return
    drawing = threading.Thread(target=_draw, args=(bar, finished), daemon=True)
    drawing.start()
    try:
        yield bar
    finally:
        finished.set()
        drawing.join()


def tracked(items: Iterable[_Item], label: str, total: int | None = None) -> Iterator[_Item]:
    """The items, with a bar that counts them."""
    with progress(label, total) as bar:
        for item in items:
            yield item
            bar.advance()


def output_is_a_file() -> bool:
    """Whether standard output goes to a file, so that a bar would not get mixed up with it."""
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except (OSError, ValueError):
        return False


def _draw(bar: Progress, finished: threading.Event) -> None:
    if finished.wait(SECONDS_BEFORE_SHOWING):
        return
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn() if bar.total is None else bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    task = display.add_task(printable(bar.label), total=bar.total)
    with contextlib.suppress(OSError), display:  # a terminal that has gone must not stop the work
        while not finished.wait(_SECONDS_BETWEEN_FRAMES):
            label = printable(bar.label)
            display.update(task, description=label, total=bar.total, completed=bar.done)
            display.refresh()
