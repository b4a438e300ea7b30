"""Release 1.0, taken from the git history, and today's code, behind one way of running them."""

import contextlib
import io
import math
import os
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tests import processes

ROOT = Path(__file__).resolve().parents[2]
COMMIT = "06124fdf879b3a2e4082e171063ae47fb95f24cb"
PACKAGE_FOLDERS = ("protocol", "server", "client")


class NoHistory(Exception):
    """This copy of the project does not hold the release's commit."""


@dataclass(frozen=True)
class Release:
    """A tree of the project. Its packages come ahead of the installed ones."""

    root: Path

    @property
    def environment(self):
        path = os.pathsep.join(str(self.root / folder) for folder in PACKAGE_FOLDERS)
        return os.environ | {"PYTHONPATH": path}

    def run(self, *arguments, status=0, **options):
        result = processes.blackjack(*arguments, env=self.environment, **options)
        assert result.returncode == status, result.stderr
        return result

    def printed(self, *arguments, **options):
        """What a command prints with `--json`, line by line."""
        return processes.records(self.run(*arguments, "--json", **options).stdout)

    def started(self, *arguments, **options):
        return processes.started(*arguments, env=self.environment, **options)

    def serving(self, *arguments, **options):
        return processes.serving(*arguments, env=self.environment, **options)

    @contextlib.contextmanager
    def script(self, code, *arguments):
        """A program that is running, and is killed at the end of the block."""
        command = [sys.executable, "-P", "-c", code, *arguments]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE) as process:
            try:
                yield process
            finally:
                process.kill()

    def python(self, *arguments):
        result = subprocess.run(
            [sys.executable, "-P", *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=90,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout


TODAY = Release(ROOT)


def unpack_1_0(folder):
    """Write release 1.0 into this folder."""
    wanted = (*PACKAGE_FOLDERS, "examples", "pyproject.toml")
    try:
        archive = subprocess.run(
            ["git", "archive", "--format=zip", COMMIT, *wanted],
            cwd=ROOT,
            capture_output=True,
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):
        raise NoHistory(f"release 1.0 needs git and a full clone, with {COMMIT[:7]}") from None
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    return Release(folder)


def as_released(value, released):
    """`value` less its new fields and its rounding errors. It must then equal the released one."""
    if isinstance(value, dict) and isinstance(released, dict):
        return {key: as_released(value[key], released[key]) for key in released if key in value}
    if isinstance(value, list) and isinstance(released, list) and len(value) == len(released):
        return list(map(as_released, value, released))
    if isinstance(value, float) and isinstance(released, float):
        return released if math.isclose(value, released, abs_tol=1e-12, rel_tol=1e-12) else value
    return value
