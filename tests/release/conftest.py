"""What each release stored and said, as `pin.py` recorded it."""

import json
import shutil
from types import SimpleNamespace

import pytest

from tests.release.pin import PINNED


@pytest.fixture(params=sorted(folder.name for folder in PINNED.iterdir()))
def release(request, data):
    """One release. The test's data folder is a copy of the one that it wrote."""
    folder = PINNED / request.param
    shutil.copytree(folder / "data", data, dirs_exist_ok=True)
    said = json.loads((folder / "said.json").read_text())
    return SimpleNamespace(version=request.param, folder=folder, said=said)
