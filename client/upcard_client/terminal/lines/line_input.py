"""Chooses how lines are read: edited on a terminal, and as they come from anywhere else."""

import asyncio
import contextlib
from collections.abc import Iterator

from upcard_client.terminal.lines.console import Console, read_line


@contextlib.contextmanager
def editing(console: Console) -> Iterator[Console]:
    """The console to use within the block, which needs a running event loop."""
    if not console.can_edit:
        yield console
        return
    from upcard_client.terminal.lines.editor import EditingConsole

    editor = EditingConsole(console.out)
    with editor.reading():
        yield editor


async def answer_to(console: Console, prompt: str) -> str | None:
    """Ask, and wait for one line; None at the end of input."""
    with editing(console) as asking:
        try:
            asking.ask(prompt)
            asking.heard(line := await asking.next_line())
            return line
        finally:
            asking.ask(None)


def ask_line(console: Console, prompt: str) -> str | None:
    """As `answer_to`, for code with no event loop."""
    if console.can_edit:
        return asyncio.run(answer_to(console, prompt))
    console.ask(prompt)
    console.heard(line := read_line())
    return line
