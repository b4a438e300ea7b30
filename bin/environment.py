"""Make the checkout's own Python environment, once. Standard library only.

`python3 bin/environment.py` adds the test tools, as `make` does; `... lab` adds only the lab.
Every run of the game comes through here, so what only an install needs is imported late.
"""

import errno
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
PACKAGE_FOLDERS = [ROOT / name for name in ("protocol", "server", "client")]

# Each level holds those before it: its name, what pip is asked for, and what the user is told.
LEVELS = {
    "game": (".", "Upcard"),
    "lab": (".[lab]", "the lab (numba and gymnasium, about 200 MB)"),
    "dev": (".[dev]", "Upcard's development tools"),
}


def run_blackjack(arguments):
    """Become the environment's `blackjack`."""
    prepare("game")
    _become([*BLACKJACK, *arguments])


def prepare(level):
    """Bring the environment up to this level, and set the variables that its programs need."""
    # Python skips a .pth file that is marked as hidden, and iCloud marks them.
    paths = [*map(str, PACKAGE_FOLDERS), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    os.environ["BLACKJACK_INSTALLER"] = str(ROOT / "bin" / "environment.py")
    if _is_ready(level):
        return
    if sys.version_info < OLDEST_PYTHON:
        _become([_newer_python(), *sys.argv])
    try:
        with (ROOT / ".venv.lock").open("w") as lock:
            _wait_for(lock)
            if not _is_ready(level):
                _install(level)
    except OSError as error:
        sys.exit(f"Cannot set up {VENV}: {error.strerror}.\nUse a copy that you can write to.")
    except KeyboardInterrupt:
        sys.exit(130)


def _stamp(level):
    """Written when a level has been installed: the `_place` and `_dependencies` of that day."""
    return VENV / f"ready-{level}"


def _place():
    """If the checkout has moved or its Python has changed, the environment is made anew."""
    return hashlib.sha256(os.fsencode(ROOT) + os.fsencode(PYTHON.resolve())).hexdigest()


def _dependencies():
    """If only these have changed, the environment is brought up to date."""
    files = (ROOT / "pyproject.toml", ROOT / "constraints.txt")
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _stamped(level):
    return _stamp(level).read_text().split() if PYTHON.exists() and _stamp(level).exists() else []


def _is_ready(level):
    return _stamped(level) == [_place(), _dependencies()]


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
            except OSError as error:
                # It gives up after ten seconds, and the other install takes longer.
                if error.errno != errno.EDEADLOCK:
                    raise
    import fcntl

    return fcntl.flock(lock, fcntl.LOCK_EX)


def _succeeds(command, complain=False):
    import subprocess

    # pip prints the checkout's name, which a Windows pipe's own encoding may not hold.
    settings = {"PIP_USER": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PYTHONIOENCODING": "utf-8"}
    result = subprocess.run(
        command,
        cwd=ROOT,
        env={**os.environ, **settings},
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
    if uv and VENV not in Path(uv).parents:  # the environment's own uv may be about to go
        if fresh:
            _succeeds([*venv, "--without-pip"], complain=True)
        return [uv, "pip", "install", "--python", str(PYTHON)]
    if fresh and not _succeeds(venv):  # Debian ships ensurepip separately
        _succeeds([*venv, "--without-pip"], complain=True)
    if _succeeds([str(PYTHON), "-m", "pip", "--version"]):
        return [str(PYTHON), "-m", "pip", "install"]
    return [sys.executable, "-m", "pip", "--python", str(PYTHON), "install"]


def _install(level):
    fresh = not any(_place() in _stamped(each) for each in LEVELS)
    print(f"Setting up {LEVELS[level][1]} in {VENV}. This happens once...", file=sys.stderr)
    if level == "game" and not fresh and _stamp("lab").exists():
        level = "lab"  # numba must move with numpy
    command = [*_installer(fresh), "-c", "constraints.txt", "-e", LEVELS[level][0]]
    try:
        installed = _succeeds(command, complain=True)
    finally:
        _make_paths_relative()
    if not installed:
        sys.exit("The install failed. Check that pip works and the network is up, then try again.")
    for each in list(LEVELS)[: list(LEVELS).index(level) + 1]:
        _stamp(each).write_text(f"{_place()} {_dependencies()}")


def _make_paths_relative():
    """Keep the checkout's own name out of the .pth file that leads to its packages.

    Python 3.11 reads that file in the locale's encoding: on Windows, a name outside ASCII is
    misread, or stops the interpreter from starting.
    """
    for file in VENV.glob("[Ll]ib/**/site-packages/*upcard*.pth"):
        paths = (os.path.relpath(folder, file.parent) for folder in PACKAGE_FOLDERS)
        file.write_text("\n".join(paths) + "\n", encoding="ascii")


if __name__ == "__main__":
    prepare(sys.argv[1] if sys.argv[1:] else "dev")
