"""Installs a Python from conda-forge, which has them for Windows, and the newest soonest.

As a command: python -m tests.platforms.conda FOLDER [3.13|newest]
"""

import asyncio
import os
import sys

import rattler


def install_python(folder, version="newest", platform=None):
    """For this machine, unless `platform` names another, such as `win-64`."""
    asyncio.run(_install(folder, version, platform))


async def _install(folder, version, platform):
    target = rattler.Platform(platform) if platform else rattler.Platform.current()
    records = await rattler.solve(
        ["conda-forge"],
        ["python" if version == "newest" else f"python={version}", "pip"],
        platforms=[target, "noarch"],
        virtual_packages=None if platform else rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder, platform=target, show_progress=False)


if __name__ == "__main__":
    install_python(*sys.argv[1:])
    # rattler's thread may still hold the interpreter, which then aborts in an orderly exit.
    os._exit(0)
