"""Installs the libraries that we are compared with, each set in a scratch environment of its own.

They are never dependencies. Python's are kept in the user's cache folder, for the next run.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import platformdirs

from benchmarks.processes import ROOT


class PeerError(Exception):
    """A peer could not be installed, so it is not measured."""


def python_with(*requirements: str, python: str = sys.executable) -> str:
    """The interpreter of an environment, made from `python`, that has these PyPI requirements."""
    key = hashlib.sha256(repr((python, sorted(requirements))).encode()).hexdigest()[:16]
    home = platformdirs.user_cache_path("upcard", appauthor=False) / "peers" / key
    interpreter = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    ready = home / "ready"
    if not (ready.exists() and interpreter.exists()):
        print(f"Installing {', '.join(requirements)} into {home}...", file=sys.stderr)
        _run(python, "-m", "venv", "--clear", "--without-pip", home)
        _run(sys.executable, "-m", "uv", "pip", "install", "--python", interpreter, *requirements)
        ready.touch()
    return str(interpreter)


def folder_with_npm_package(package: str) -> Path:
    """A folder in `build/` from which Node can require this package. Its scripts are not run."""
    home = ROOT / "build" / "peers" / hashlib.sha256(package.encode()).hexdigest()[:16]
    ready = home / "ready"
    if not ready.exists():
        print(f"Installing {package} into {home}...", file=sys.stderr)
        _run("npm", "install", "--prefix", home, "--ignore-scripts", "--no-audit", package)
        ready.touch()
    return home


def _run(*command: str | Path) -> None:
    try:
        subprocess.run(
            command, check=True, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
    except subprocess.CalledProcessError as error:
        raise PeerError(" ".join(error.stderr.split())[-300:]) from None
    except OSError as error:
        raise PeerError(str(error)) from None
