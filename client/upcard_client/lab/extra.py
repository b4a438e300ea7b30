"""Getting `upcard[lab]`, which is too big to be installed for everyone."""

import importlib.util
import os
import subprocess
import sys

from upcard_client.output.errors import Failure

INSTALLER_VARIABLE = "BLACKJACK_INSTALLER"
"""The launcher sets this to its script that installs an extra into the checkout's environment."""

_PACKAGES = ("numba", "gymnasium")


def require_lab() -> None:
    """Call this before importing the lab's libraries. Raises `Failure` if they cannot be had."""
    if all(map(importlib.util.find_spec, _PACKAGES)):
        return
    installer = os.environ.get(INSTALLER_VARIABLE)
    if installer is None:
        raise Failure(
            "This needs the extra upcard[lab]: numba and gymnasium, about 200 MB.\n"
            f"In the folder that you installed Upcard from, run: {_install_command()}"
        )
    if subprocess.call([sys.executable, installer, "lab"]):
        raise Failure("The lab is not installed. Playing, hosting and `simulate` do not need it.")
    importlib.invalidate_caches()


def _install_command() -> str:
    if "pipx" in sys.prefix:
        return 'pipx install --force ".[lab]"'
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{python} -m pip install ".[lab]"'
