"""Make the checkout's own Python environment, once. Standard library only.

`python3 bin/environment.py` makes the one with the test tools, which is what `make` uses.
"""

import hashlib
import os
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
# -P keeps a stray random.py in the user's folder from shadowing a real module.
BLACKJACK = [str(PYTHON), "-P", "-m", "upcard_client.cli"]


def run_blackjack(arguments):
    """Become the environment's `blackjack`."""
    prepare(dev=False)
    _become([*BLACKJACK, *arguments])


def prepare(dev):
    """Make the environment unless it is ready; `dev` adds the test and documentation tools."""
    if _is_ready(dev):
        return
    if sys.version_info < OLDEST_PYTHON:
        _become([_newer_python(), *sys.argv])
    try:
        with (ROOT / ".venv.lock").open("w") as lock:
            _wait_for(lock)
            if not _is_ready(dev):
                _install(dev)
    except OSError as error:
        sys.exit(f"Cannot set up {VENV}: {error.strerror}.\nUse a copy that you can write to.")
    except KeyboardInterrupt:
        sys.exit(130)


def _stamp(dev):
    return VENV / ("ready-dev" if dev else "ready")


def _fingerprint():
    """Two words: one for the checkout's place and interpreter, and one for its dependencies."""
    place = os.fsencode(ROOT) + os.fsencode(PYTHON.resolve())
    wants = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    return [hashlib.sha256(part).hexdigest() for part in (place, wants)]


def _stamped(dev):
    return _stamp(dev).read_text().split() if PYTHON.exists() and _stamp(dev).exists() else []


def _is_ready(dev):
    return _stamped(dev) == _fingerprint()


def _become(command):
    if not WINDOWS:
        os.execv(command[0], command)
    # Windows has no real exec: stay as the parent, and leave Ctrl-C to the child.
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def _newer_python():
    import shutil

    for minor in range(20, OLDEST_PYTHON[1] - 1, -1):
        python = shutil.which(f"python3.{minor}")
        if python and _succeeds([python, "-V"]):
            return python
    sys.exit(
        f"Upcard needs Python 3.11 or newer, and this is {sys.version.split()[0]}.\n"
        "Get it from https://www.python.org/downloads/ or your package manager."
    )


def _wait_for(lock):
    if WINDOWS:
        import msvcrt

        while True:
            try:
                return msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
            except OSError:  # gives up after ten seconds, and the other install takes longer
                continue
    import fcntl

    return fcntl.flock(lock, fcntl.LOCK_EX)


def _succeeds(command, complain=False):
    import subprocess

    result = subprocess.run(
        command,
        cwd=ROOT,
        env={**os.environ, "PIP_USER": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if result.returncode and complain:
        print(*result.stdout.decode(errors="replace").splitlines()[-8:], sep="\n", file=sys.stderr)
    return result.returncode == 0


def _installer(fresh):
    """Create the environment if `fresh`, and return the command that installs into it."""
    import shutil

    venv = [sys.executable, "-m", "venv", "--clear", str(VENV)]
    uv = shutil.which("uv")
    if uv and VENV not in Path(uv).parents:
        if fresh:
            _succeeds([*venv, "--without-pip"], complain=True)
        return [uv, "pip", "install", "--python", str(PYTHON)]
    if fresh and not _succeeds(venv):  # Debian ships ensurepip separately
        _succeeds([*venv, "--without-pip"], complain=True)
    if _succeeds([str(PYTHON), "-m", "pip", "--version"]):
        return [str(PYTHON), "-m", "pip", "install"]
    return [sys.executable, "-m", "pip", "--python", str(PYTHON), "install"]


def _install(dev):
    what = "Upcard's development tools" if dev else "Upcard"
    print(f"Setting up {what} in {VENV}. This happens once...", file=sys.stderr)
    installer = _installer(fresh=_stamped(dev=False)[:1] != _fingerprint()[:1])
    target = ".[dev]" if dev else "."
    if not _succeeds([*installer, "-c", "constraints.txt", "-e", target], complain=True):
        sys.exit("The install failed. Check that pip works and the network is up, then try again.")
    for kind in {False, dev}:
        _stamp(kind).write_text(" ".join(_fingerprint()))


if __name__ == "__main__":
    prepare(dev=True)
