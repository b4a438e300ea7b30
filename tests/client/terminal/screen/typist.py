"""The real `Terminal` in this process, on a pipe and an emulated screen."""

import asyncio
import contextlib
import io
import select
import sys

import pyte
import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from tests.terminal import text_of
from upcard_client.storage.preferences import Preferences
from upcard_client.terminal.screen.terminal import PASTE_GAP_SECONDS, Terminal


class Typist:
    """It notes each key that comes through. `t` and `/` open a line, as at a table."""

    def __init__(self, pipe, written, size, draw):
        self.keys, self.hurried, self.lines = [], [], []
        self.terminal = Terminal(Preferences(), draw, self._press, line_keys="t/")
        self.screen = pyte.Screen(size.columns, size.rows)
        self.output = ""
        self._pipe, self._written, self._stream = pipe, written, pyte.Stream(self.screen)
        self._redrawn = asyncio.Event()

    @property
    def text(self):
        return text_of(self.screen)

    async def types(self, keys):
        """Send these in one burst, after a person's pause, and wait for the next screen."""
        await asyncio.sleep(PASTE_GAP_SECONDS * 1.5)
        self._pipe.send_text(keys)
        await self.sees_a_redraw()

    async def sees_a_redraw(self):
        self._redrawn.clear()
        await self._redrawn.wait()

    async def sees(self, text):
        while text not in self.text:
            await self.sees_a_redraw()

    def _press(self, key):
        self.keys.append(key)
        self.hurried.append(self.terminal.came_with_others)
        if key in ("t", "/"):
            self.terminal.read_line("Say:", self.lines.append, key.strip("t"))

    def read_screen(self):
        fresh = self._written.getvalue()[len(self.output) :]
        self.output += fresh
        self._stream.feed(fresh)
        # A timer may redraw before the keys have been read.
        if not select.select([self._pipe.fileno()], [], [], 0)[0]:
            self._redrawn.set()


@contextlib.asynccontextmanager
async def typist(draw=lambda canvas: None, width=80, height=24, run=None):
    """At a bare `Terminal`, or at whichever screen `run` opens."""
    if sys.platform == "win32":
        pytest.skip("Windows has no pipe that behaves as a terminal, with keys waiting to be read")
    written, size = io.StringIO(), Size(height, width)
    output = Vt100_Output(written, lambda: size, "xterm-256color", enable_cpr=False)
    with create_pipe_input() as pipe, create_app_session(pipe, output) as session:
        person = Typist(pipe, written, size, draw)
        running = asyncio.create_task((run or person.terminal.run)())
        while session.app is None or not session.app.render_counter:
            await asyncio.sleep(0)
        app = session.app
        app.after_render += lambda _: person.read_screen()
        person.read_screen()
        try:
            yield person
        finally:
            if not app.is_done:
                app.exit()
            await running
