"""Charts and their flash cards take seconds to work out, so the tests share them."""

import shutil

import pytest

from tests.processes import blackjack


@pytest.fixture(scope="session")
def casino_charts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("charts")
    assert blackjack("progress", "--data", folder).returncode == 0
    return folder / "charts"


@pytest.fixture(autouse=True)
def charts(casino_charts, data):
    shutil.copytree(casino_charts, data / "charts")
