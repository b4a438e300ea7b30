"""Checks that each pinned dependency has a wheel for every Python and system that we promise.

Without one, a guest's first run needs a compiler. This asks the package index, so it is not part of
`make test`.
"""

import itertools
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from packaging import tags
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

ROOT = Path(__file__).resolve().parents[2]
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


class System(NamedTuple):
    sys_platform: str
    platform_system: str
    platform_machine: str
    wheel_platforms: list[str]


def _linux(machine):
    """With glibc 2.28, of 2018, or later."""
    names = ["manylinux1", "manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, 29))]
    return System("linux", "Linux", machine, [f"{name}_{machine}" for name in names])


def _macos(machine):
    return System("darwin", "Darwin", machine, list(tags.mac_platforms((13, 0), machine)))


SYSTEMS = {
    "Windows": System("win32", "Windows", "AMD64", ["win_amd64"]),
    "macOS on Apple silicon": _macos("arm64"),
    "macOS on Intel": _macos("x86_64"),
    "Linux on x86-64": _linux("x86_64"),
    "Linux on ARM": _linux("aarch64"),
}

KNOWN_GAPS = {("zeroconf", "3.15", "macOS on Intel")}
"""No recent release has this wheel. Its source installs without a compiler, as plain Python."""


def resolved():
    """Every package of every extra, for all systems at once, with its wheels and its marker."""
    command = ["pip", "compile", "pyproject.toml", "--all-extras", "-c", "constraints.txt"]
    everywhere = ["--universal", "--python-version", PYTHONS[0], "--format", "pylock.toml"]
    lock = subprocess.check_output(
        [sys.executable, "-m", "uv", "-q", *command, *everywhere], cwd=ROOT
    )
    return tomllib.loads(lock.decode())["packages"]


def applies(marker, python, system):
    environment = system._asdict() | {
        "python_version": python,
        "python_full_version": f"{python}.0",
        "os_name": "nt" if system.sys_platform == "win32" else "posix",
    }
    del environment["wheel_platforms"]
    return not marker or Marker(str(marker)).evaluate(environment)


def has_wheel(file_names, python, system):
    version = tuple(map(int, python.split(".")))
    abi = "cp{}{}".format(*version)
    fitting = {
        *tags.cpython_tags(version, [abi], system.wheel_platforms),
        *tags.compatible_tags(version, abi, system.wheel_platforms),
    }
    return any(fitting & parse_wheel_filename(name)[3] for name in file_names)


def gaps(packages):
    """Each package that lacks a wheel where it is wanted, with the Python and the system."""
    for package, python, where in itertools.product(packages, PYTHONS, SYSTEMS):
        files = [unquote(wheel["url"].rpartition("/")[2]) for wheel in package.get("wheels", ())]
        wanted = applies(package.get("marker"), python, SYSTEMS[where])
        if wanted and not has_wheel(files, python, SYSTEMS[where]):
            yield package["name"], python, where


def unpinned(packages):
    """Each package that constraints.txt leaves free on some Python and system."""
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    for package, python, system in itertools.product(packages, PYTHONS, SYSTEMS.values()):
        own = (pin for pin in pins if pin.name == package["name"])
        is_pinned = any(applies(pin.marker, python, system) for pin in own)
        if applies(package.get("marker"), python, system) and not is_pinned:
            yield package["name"]


def main():
    packages = resolved()
    faults = [f"{name} is not pinned" for name in sorted(set(unpinned(packages)))]
    missing = sorted(set(gaps(packages)) - KNOWN_GAPS)
    faults += ["{} has no wheel for Python {} on {}".format(*gap) for gap in missing]
    if faults:
        sys.exit("\n".join(faults))
    print(
        f"{len(packages)} pins have wheels for Python {', '.join(PYTHONS)} on {', '.join(SYSTEMS)},"
    )
    print("except", "; ".join(", ".join(gap) for gap in sorted(KNOWN_GAPS)))


if __name__ == "__main__":
    main()
