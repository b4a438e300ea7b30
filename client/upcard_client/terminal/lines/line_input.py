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


def ask_line(console: Console, prompt: str) -> str | None:
    """Ask, and wait for one line; None at the end of input. It is for code with no event loop."""

    async def edit() -> str | None:
        with editing(console) as editor:
            try:
                editor.ask(prompt)
                return await editor.next_line()
            finally:
                editor.ask(None)

    if console.can_edit:
        return asyncio.run(edit())
    console.ask(prompt)
    console.heard(line := read_line())
    return line
