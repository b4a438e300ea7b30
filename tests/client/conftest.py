"""A data folder with an evening's play in it."""

import shutil

import pytest

from tests.server.store.history import write_history


@pytest.fixture(scope="session")
def original_evening(tmp_path_factory):
    return write_history(tmp_path_factory.mktemp("evening") / "server.db", rounds=12)


@pytest.fixture
def evening(original_evening, data):
    """`server.db`: ada and bo play 12 rounds at each of casino, chips, classic and duel."""
    data.mkdir(exist_ok=True)
    return shutil.copyfile(original_evening, data / "server.db")
