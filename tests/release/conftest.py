"""Release 1.0, for the tests of what was promised to its users."""

import os

import pytest

from tests.release.releases import NoHistory, unpack_1_0


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    try:
        return unpack_1_0(tmp_path_factory.mktemp("release"))
    except NoHistory as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
