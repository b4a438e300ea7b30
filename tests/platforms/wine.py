"""A Windows machine, as far as Wine is one: a Windows Python, and a copy of the project.

As a command, it downloads all that the machine needs.
"""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.platforms.conda import install_python

ROOT = Path(__file__).resolve().parents[2]
PYTHON_VERSION = "3.11"
HOME_NAME = "José Łukasz 李"
"""A space, and letters that the Western code page has, lacks, and cannot even misread."""

_BUILD_TOOLS = ("hatchling", "editables")
_TEST_TOOLS = (
    *("hypothesis", "pexpect", "pyte", "trustme", "numba", "gymnasium"),
    *("pytest", "pytest-asyncio", "pytest-timeout", "pytest-xdist"),
)
_OLDER_CRYPTOGRAPHY = "cryptography==42.0.8"
"""The tests make certificates with it. Later ones call a library that Wine 8 lacks."""
_LIBRARIES = (
    "ucrtbase=n,b",  # numpy needs the real C runtime
    "mscoree,mshtml,winedbg.exe=",  # nothing here needs .NET, a browser or a debugger
    "mountmgr.sys=",  # every `stat` would wait for this driver, to learn the disk's serial number
)
_PINNED = ("-c", "constraints.txt")
_FOR_WINDOWS = ("--python-platform", "windows", "--python-version", PYTHON_VERSION)
_NOT_FOR_WINDOWS = ("PIP_", "PYTHON", "BLACKJACK_", "CI", "DISPLAY", "WAYLAND_", "VIRTUAL_ENV")


def _uv(*arguments, **options):
    command = [sys.executable, "-m", "uv", "-q", "pip", *map(str, arguments), *_FOR_WINDOWS]
    return subprocess.check_output(command, cwd=ROOT, **options)


def windows_path(path):
    """Wine shows the whole file system as drive Z."""
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """Everything lives in `folder`, so that the user's own Wine is left alone."""

    def __init__(self, folder=ROOT / "build" / "windows"):
        self.python = folder / "python" / "python.exe"
        self.checkout = folder / "prefix" / "drive_c" / HOME_NAME / "upcard"
        self._wheels = folder / "wheels"
        kept = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_FOR_WINDOWS)}
        self.environment = kept | {
            "COLUMNS": "100",
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEPATH": windows_path(self.python.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ";".join(_LIBRARIES),
            "PYTHONPYCACHEPREFIX": windows_path(folder / "bytecode"),
            "PIP_NO_INDEX": "1",
            "PIP_COMPILE": "0",
            "PIP_FIND_LINKS": windows_path(self._wheels),
            "BLACKJACK_DISCOVERY": "off",
        }

    @contextlib.contextmanager
    def booted(self):
        """Wine's own processes run for the length of the block, and then none is left."""
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        Path(self.environment["WINEPREFIX"]).mkdir(parents=True, exist_ok=True)
        # Started by a later command, they would hold its pipes open.
        subprocess.run(["wineserver", "--persistent"], env=self.environment, **quiet)
        try:
            subprocess.run(["wine", "wineboot"], env=self.environment, check=True, **quiet)
            yield self
        finally:
            subprocess.run(["wineserver", "--kill"], env=self.environment, **quiet)

    def download(self):
        """Python, the test tools, and the wheels that the launcher will ask for."""
        shutil.rmtree(self.python.parent, ignore_errors=True)
        install_python(self.python.parent, PYTHON_VERSION, "win-64")
        # The tests run on this Python itself. What the launcher makes cannot see its packages.
        install = ("install", "--target", self.python.parent / "Lib" / "site-packages")
        _uv(*install, *_PINNED, "-e", ".", *_TEST_TOOLS)
        _uv(*install, _OLDER_CRYPTOGRAPHY)
        wanted = _uv(
            "compile", *_PINNED, "pyproject.toml", "-", input="\n".join(_BUILD_TOOLS).encode()
        )
        (listed := self._wheels.with_suffix(".txt")).write_bytes(wanted)
        pip = [Path(sys.base_prefix, "bin", "python3"), "-m", "pip", "download", "-q", "--no-deps"]
        target = ["--platform", "win_amd64", "--python-version", PYTHON_VERSION]
        subprocess.run([*pip, *target, "-r", listed, "-d", self._wheels], check=True)

    def copy_checkout(self):
        """As a guest would get it: every file, and no environment."""
        shutil.rmtree(self.checkout, ignore_errors=True)
        left_out = shutil.ignore_patterns(".*", "build", "node_modules", "__pycache__")
        shutil.copytree(ROOT, self.checkout, ignore=left_out)

    def share(self, folder):
        """Offer a folder as a network share, and return its name."""
        link = Path(self.environment["WINEPREFIX"], "dosdevices", "unc", "nas", "games")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
        return r"\\nas\games"

    def start(self, *command, **options):
        """Python under Wine fails on a stream that is not a pipe."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            ["wine", *map(str, command)],
            env=self.environment,
            encoding="utf-8",
            errors="replace",
            **{"cwd": self.checkout} | pipes | options,
        )

    def run(self, *command, typed="", timeout=600):
        """What a command prints, which must succeed."""
        with self.start(*command) as process:
            try:
                printed, complaints = process.communicate(typed, timeout)
            finally:
                process.kill()
        assert process.returncode == 0, f"{command} failed:\n{printed}{complaints}"
        return printed


if __name__ == "__main__":
    Wine().download()
