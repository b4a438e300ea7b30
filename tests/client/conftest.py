"""A data folder with an evening's play in it, and a coach that does no sum twice."""

import hashlib
import shutil
from unittest import mock

import pytest

from tests.server.store.history import write_history
from upcard_client.study.coach.dealer import DealerOdds


@pytest.fixture(scope="session", autouse=True)
def dealer_odds_kept():
    """They are most of the coach's work, and are the same under most of the rules tested."""
    endings, kept = DealerOdds.endings, {}

    def endings_once(dealer, shoes):
        key = dealer, hashlib.sha256(shoes.tobytes()).digest()
        if key not in kept:
            kept[key] = endings(dealer, shoes)
        return kept[key].copy()

    with mock.patch.object(DealerOdds, "endings", endings_once):
        yield


@pytest.fixture(scope="session")
def original_evening(tmp_path_factory):
    return write_history(tmp_path_factory.mktemp("evening") / "server.db", rounds=12)


@pytest.fixture
def evening(original_evening, data):
    """`server.db`: ada and bo play 12 rounds at each of casino, chips, classic and duel."""
    data.mkdir(exist_ok=True)
    return shutil.copyfile(original_evening, data / "server.db")
