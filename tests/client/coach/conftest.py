"""Keeps the coach's tests out of the user's data folder."""

from pathlib import Path

import pytest

from upcard_client.folders import DATA_VARIABLE


@pytest.fixture(autouse=True)
def data(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv(DATA_VARIABLE, str(tmp_path))
    return tmp_path
