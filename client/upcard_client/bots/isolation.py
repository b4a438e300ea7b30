"""A process for one strategy, so that its hanging, exiting or printing harms no other."""

import contextlib
import faulthandler
import io
import multiprocessing
import os
import re
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from upcard_client.storage.folders import typed_path
from upcard_protocol.text import printable

_GRACE_SECONDS = 2
_MAX_LINE_BYTES = 200


@dataclass
class Prints:
    """Shows the first lines that a strategy prints, on stderr and under its name."""

    name: str
    most: int
    lines: int = 0

    def show(self, line: str) -> None:
        self.lines += 1
        if self.lines > self.most:
            line = "(the rest is not shown; --prints N shows more)"
        if self.most and self.lines <= self.most + 1:
            print(printable(f"[{self.name}] {line}"), file=sys.stderr, flush=True)


class ProcessEnded(Exception):
    """The process has gone. The message names the file, and the line if it crashed."""


class StrategyProcess:
    """Runs `work(parent)` in a new process. `work` is pickled, and `parent` is a `Parent`."""

    def __init__(
        self, work: Callable[["Parent"], None], source: str, label: str, prints: Prints
    ) -> None:
        self._source, self._label, self._prints = source, label, prints
        self._scratch = tempfile.TemporaryDirectory(prefix="upcard-", ignore_cleanup_errors=True)
        self._stack_path = Path(self._scratch.name, "stack")
        self._stack_path.touch()
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        arguments = (work, theirs, self._stack_path, prints.most)
        self._process = context.Process(target=_run, args=arguments)
        with theirs:
            self._process.start()

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # if it has died, `receive` says so
            self.pipe.send(message)

    def receive(self) -> Any:
        """The next message; None if it was a printed line. Raises `ProcessEnded`."""
        try:
            message = self.pipe.recv()
        except (EOFError, OSError):
            self._process.join(1)
            status = self._process.exitcode
            raise ProcessEnded(
                f"{self._place()}: its process ended, with status {status}"
            ) from None
        if isinstance(message, str):
            self._prints.show(message)
            return None
        return message

    def describe_stall(self, timeout: float, has_loaded: bool) -> str:
        cause = f"no answer in {timeout:g} s. Is there an endless loop?"
        if not has_loaded:
            cause = (
                f"still loading after {timeout:g} s. Put any loop or training "
                'under `if __name__ == "__main__":`.'
            )
        return f"{self._place()}: {cause} If it is only slow, raise --timeout."

    def kill(self) -> None:
        """End it at once. Unlike `stop`, this is safe while another thread is in `receive`."""
        self._process.kill()

    def stop(self, is_idle: bool) -> None:
        if is_idle:
            self.pipe.close()  # it ends by itself, and so flushes any file that the strategy wrote
            self._process.join(_GRACE_SECONDS)
        self.kill()
        self._process.join()
        self.pipe.close()
        self._scratch.cleanup()

    def _place(self) -> str:
        stack = self._stack_path.read_text(encoding="ascii", errors="replace")
        file = str(typed_path(self._source).resolve()).encode("ascii", "backslashreplace").decode()
        innermost = re.search(rf'File "{re.escape(file)}", line (\d+)', stack)
        return f"{self._label}, line {innermost[1]}" if innermost else self._label


@contextlib.contextmanager
def ctrl_c_held() -> Iterator[None]:
    """Put Ctrl-C off until after the block. A process that is started in it never hears one."""
    if sys.platform == "win32":
        yield
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it lets signals through again
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Parent:
    """The command that started this process, as seen from inside it."""

    def __init__(self, pipe: Any, stack_path: Path, max_prints: int) -> None:
        self._pipe = pipe  # its class differs by platform
        self._sending = threading.RLock()  # a strategy may print from threads of its own
        self._stack_file = os.open(stack_path, os.O_WRONLY | os.O_APPEND)
        self._stall_timer: threading.Timer | None = None
        faulthandler.enable(self._stack_file)
        # One line more than is shown tells the command that there were more.
        self.printout = _Printout(max_prints + 1, self.send)

    def receive(self) -> Any:
        return self._pipe.recv()

    def send(self, message: object) -> None:
        """Text is taken for a printed line."""
        with self._sending, contextlib.suppress(OSError):  # if it has gone, `receive` says so
            self._pipe.send(message)

    def watch_for_stall(self, timeout: float | None) -> None:
        """Have the stack written down before the command gives up waiting. None stops watching."""
        if self._stall_timer:
            self._stall_timer.cancel()
            self._stall_timer.join()
        faulthandler.cancel_dump_traceback_later()
        os.ftruncate(self._stack_file, 0)
        if timeout:
            # Our timer normally fires first, and cancels faulthandler's, which takes no interpreter
            # lock and so can crash running code. But ours cannot run if a built-in function hangs.
            faulthandler.dump_traceback_later(timeout * 3 / 4, file=self._stack_file)
            self._stall_timer = threading.Timer(timeout / 2, self._write_stack)
            self._stall_timer.daemon = True
            self._stall_timer.start()

    def _write_stack(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        faulthandler.dump_traceback(self._stack_file)


class _Printout(io.RawIOBase):
    """Passes on the first lines that are written to it, cut short, and drops the rest."""

    def __init__(self, max_lines: int, send: Callable[[str], None]) -> None:
        self._lines_left = max_lines
        self._send = send
        self._unfinished = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        if self._lines_left:
            *lines, rest = (self._unfinished + bytes(data)).split(b"\n", self._lines_left)
            self._unfinished = rest[:_MAX_LINE_BYTES]
            self._lines_left -= len(lines)
            for line in lines:
                self._send(line[:_MAX_LINE_BYTES].decode(errors="replace").rstrip())
        return len(data)

    def finish_line(self) -> None:
        if self._unfinished:
            self.write(b"\n")


def _run(work: Callable[[Parent], None], pipe: Any, stack_path: Path, max_prints: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    parent = Parent(pipe, stack_path, max_prints)
    _redirect_output(parent.printout)
    with contextlib.suppress(EOFError, ConnectionError):
        work(parent)


def _redirect_output(printout: _Printout) -> None:
    """Capture `print`, and drop what is written around it, as by `os.system("clear")`."""
    os.dup(2)  # held open, so that whoever reads the command's output waits for its workers too
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    stream: Any = printout
    sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", "replace", write_through=True)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
