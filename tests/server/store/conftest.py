"""A database with an evening's play in it."""

import shutil

import pytest

from tests.server.store.history import write_history


@pytest.fixture(scope="session")
def original_history(tmp_path_factory):
    return write_history(tmp_path_factory.mktemp("history") / "server.db")


@pytest.fixture
def history(original_history, tmp_path):
    """A copy that the test may change."""
    return shutil.copyfile(original_history, tmp_path / "server.db")
