"""Starts the command as a fork of a process that has imported it, since the imports are most of
what a short run costs. It is still a process of its own, with its own streams, signals and status.
"""

import contextlib
import ctypes
import locale
import multiprocessing.forkserver
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection, wait
from pathlib import Path

from upcard_client.cli.main import main

PRELOADED = [
    __name__,
    *(f"upcard_client.cli.{name}" for name in ("bot", "host", "join", "play", "serve", "watch")),
    "upcard_client.terminal.screen.start",
    "upcard_client.terminal.screen.table_screen",
    "upcard_client.lab.simulator.worker",
    "websockets.asyncio.client",
    "charset_normalizer",
    "segno",
    "uvloop",
    "zeroconf.asyncio",
]
CLONE_NEWNS = 0x20000

# Starting a process polls the others, and two threads that poll at once can lose its status.
_polling = threading.Lock()


def may_fork():
    """Other systems start a new interpreter, as do the benchmarks and the scripts in `tests/`."""
    return sys.platform == "linux" and "PYTEST_CURRENT_TEST" in os.environ


def fork_command(arguments, streams, variables):
    """Start it on these three file descriptors, which are then closed here."""
    streams = [Connection(descriptor) for descriptor in streams]  # these can be sent to it
    process = forked_process(_run, ([*map(str, arguments)], streams), variables)
    with _polling:
        process.start()
    for stream in streams:
        stream.close()
    return process


def exit_status(process, timeout=0):
    """None if it is still running after this long. A timeout of None waits for its end."""
    wait([process.sentinel], timeout)
    with _polling:
        return process.exitcode


def fork_workers(monkeypatch):
    """Have each strategy's own process start as a fork too."""
    if may_fork():
        context = multiprocessing.get_context("spawn")
        monkeypatch.setattr(context, "Process", forked_process)


def forked_process(target, args, variables=os.environ):
    """A `multiprocessing.Process` that has these variables, and not the fork server's."""
    multiprocessing.forkserver.set_forkserver_preload(PRELOADED)
    return multiprocessing.context.ForkServerProcess(
        target=_with_variables, args=(dict(variables), target, args)
    )


def _with_variables(variables, target, args):
    os.environ.clear()
    os.environ.update(variables)
    target(*args)


def _enter_network(namespace):
    """Do as `ip netns exec` does. Discovery is then turned on, as it can reach no real network."""
    libc = ctypes.CDLL(None)
    with Path("/var/run/netns", namespace).open() as file:
        if libc.setns(file.fileno(), 0) or libc.unshare(CLONE_NEWNS):
            sys.exit(f"cannot enter {namespace}")
    # In this process alone, /sys must show the namespace's own interfaces.
    subprocess.run(["mount", "--make-rslave", "/"], check=True)
    subprocess.run(["mount", "-t", "sysfs", namespace, "/sys"], check=True)
    os.environ["BLACKJACK_DISCOVERY"] = "on"


def _run(arguments, streams):
    signal.pthread_sigmask(signal.SIG_SETMASK, [])  # the fork server has the mask of its first use
    locale.setlocale(locale.LC_CTYPE, "")
    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
        stream.close()
    if os.isatty(0):
        os.login_tty(os.dup(0))
    sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", buffering=1, closefd=False)
    if namespace := os.environ.get("NETWORK_NAMESPACE"):
        _enter_network(namespace)
    sys.argv[1:] = arguments
    main()


class ForkedCommand:
    """As much of `subprocess.Popen` as the tests use, with a pipe for each stream."""

    def __init__(self, arguments, variables):
        (its_in, to_it), (out, its_out), (err, its_err) = (os.pipe() for _ in range(3))
        self._process = fork_command(arguments, (its_in, its_out, its_err), variables)
        self.pid = self._process.pid
        self.stdin = os.fdopen(to_it, "w", encoding="utf-8")
        self.stdout, self.stderr = (os.fdopen(end, encoding="utf-8") for end in (out, err))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()
        for stream in (self.stdout, self.stderr, self.stdin):
            stream.close()

    def poll(self):
        return exit_status(self._process)

    returncode = property(poll)

    def wait(self, timeout=None):
        assert exit_status(self._process, timeout) is not None, "it is still running"
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def communicate(self, typed="", timeout=None):
        with contextlib.suppress(BrokenPipeError), self.stdin:  # it may have ended already
            self.stdin.write(typed)
        with ThreadPoolExecutor(2) as readers:
            printed = [readers.submit(stream.read) for stream in (self.stdout, self.stderr)]
            try:
                self.wait(timeout)
            finally:
                self.kill()
        return tuple(text.result() for text in printed)
