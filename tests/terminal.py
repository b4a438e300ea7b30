"""Runs the real `blackjack` command in a pseudo-terminal, and reads its screen."""

import contextlib
import os
import time

import pexpect
import pyte

from tests.forking import may_fork
from tests.processes import BLACKJACK
from upcard_client.terminal.keyboard.strays import REACTION_SECONDS

PATIENCE_SECONDS = 60
"""Only a failing test waits this long."""

ENTER, ESCAPE, CTRL_C, UP, DOWN = "\r", "\x1b", "\x03", "\x1b[A", "\x1b[B"


def text_of(screen: pyte.Screen) -> str:
    """As `screen.display`, which measures every cell and so is slow."""
    rows = (screen.buffer[y] for y in range(screen.lines))
    return "\n".join(
        "".join([row[x].data for x in range(max(row, default=-1) + 1)]).rstrip() for row in rows
    )


class Terminal:
    def __init__(self, process: pexpect.spawn, width: int, height: int) -> None:
        self.process = process
        self.screen = pyte.Screen(width, height)
        self.output = b""
        """Every byte that was written to the terminal."""
        self._stream = pyte.ByteStream(self.screen)

    @property
    def text(self) -> str:
        return text_of(self.screen)

    def press(self, keys: str) -> None:
        self.process.send(keys)

    def answer_afresh(self, keys: str) -> None:
        """Answer a question that has taken the place of an open one, once it has been read."""
        time.sleep(REACTION_SECONDS)
        self.press(keys)

    def shows(self, *texts: str, without: str | None = None) -> str:
        """Wait until all of these are on the screen at once, and return the screen."""

        def showing() -> bool:
            screen = self.text
            return all(text in screen for text in texts) and not (without and without in screen)

        self._read_until(showing, f"{texts}, without {without!r}")
        return self.text

    def resize(self, width: int, height: int) -> None:
        self.screen.resize(height, width)
        self.screen.reset()
        self.process.setwinsize(height, width)

    def exit_status(self) -> int:
        self._read_until(self.process.eof, "the end")
        self.process.wait()
        assert b"Traceback" not in self.output and b"hit a fault" not in self.output, self.text
        return self.process.exitstatus

    def _read_until(self, condition, wanted: str) -> None:
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            waiting = time.monotonic() < give_up_at and not self.process.eof()
            assert waiting, f"waited for {wanted}, but the screen is:\n{self.text}"
            # Read on until there is a lull, so as not to look at half a redraw.
            with contextlib.suppress(pexpect.TIMEOUT, pexpect.EOF):
                while time.monotonic() < give_up_at:
                    data = self._read()
                    self.output += data
                    self._stream.feed(data)

    def _read(self) -> bytes:
        try:
            return self.process.read_nonblocking(65536, timeout=0.02)
        except pexpect.EOF:
            # pexpect also says so if the process wrote and ended just after its wait ran out.
            return self.process.read_nonblocking(65536, timeout=0)


@contextlib.contextmanager
def terminal(*arguments, width=80, height=24, **variables):
    """A command on a terminal of this size, killed at the end of the block if it still runs."""
    usual = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "PROMPT_TOOLKIT_NO_CPR": "1"}
    program, *fixed = BLACKJACK
    if may_fork() and "LC_ALL" not in variables:  # Python reads the locale as it starts
        from tests.forked_terminal import ForkedSpawn as spawn  # Windows cannot import it
    else:
        spawn = pexpect.spawn
    process = spawn(
        program,
        [*fixed, *map(str, arguments)],
        env=os.environ | usual | variables,
        dimensions=(height, width),
    )
    process.delaybeforesend = None
    process.ptyproc.delayafterclose = process.ptyproc.delayafterterminate = 0.02
    try:
        yield Terminal(process, width, height)
    finally:
        if process.isalive():
            process.kill(9)
            process.wait()
        process.close()
