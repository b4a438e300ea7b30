"""Keeping charts between runs."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

from upcard_client.study.coach import chart_cache, charting
from upcard_client.study.coach.chart_cache import chart_for
from upcard_protocol.rules import PRESETS

CLASSIC = PRESETS["classic"]


def restart() -> None:
    chart_cache._cached_chart.cache_clear()  # noqa: SLF001


@pytest.fixture
def compute(monkeypatch: pytest.MonkeyPatch) -> Mock:
    """Counts the charts that are computed, starting with none in memory."""
    restart()
    spy = Mock(wraps=charting.compute_chart)
    monkeypatch.setattr(charting, "compute_chart", spy)
    return spy


def test_a_chart_is_computed_once_for_the_rules_that_matter(compute: Mock) -> None:
    with ThreadPoolExecutor(4) as threads:
        charts = list(threads.map(chart_for, [CLASSIC] * 4))
    restart()
    alike = replace(CLASSIC, seats=2, penetration=0.5, double="any", surrender=True, split_hands=4)
    assert charts == [chart_for(alike)] * 4
    assert compute.call_count == 1
    assert chart_for(replace(CLASSIC, blackjack_pays="3:2")).edge > charts[0].edge


def test_a_new_method_does_not_use_old_charts(
    compute: Mock, monkeypatch: pytest.MonkeyPatch
) -> None:
    chart_for(CLASSIC)
    restart()
    monkeypatch.setattr(chart_cache, "METHOD_VERSION", chart_cache.METHOD_VERSION + 1)
    chart_for(CLASSIC)
    assert compute.call_count == 2


@pytest.mark.parametrize(("old", "new"), [(b'"S"', b'"H"'), (b"{", b"\xff"), (b"\n", b"")])
def test_a_damaged_file_is_replaced(compute: Mock, data: Path, old: bytes, new: bytes) -> None:
    sound = chart_for(CLASSIC)
    (file,) = (data / "charts").iterdir()
    file.write_bytes(file.read_bytes().replace(old, new, 1))
    for _ in range(2):
        restart()
        assert chart_for(CLASSIC) == sound
    assert compute.call_count == 2


def test_a_folder_that_cannot_be_written_is_harmless(compute: Mock, data: Path) -> None:
    data.mkdir()
    (data / "charts").write_text("a file, where the folder should be")
    assert chart_for(CLASSIC) is chart_for(CLASSIC)
    assert compute.call_count == 1


def test_a_cached_chart_is_read_without_numpy() -> None:
    restart()
    edge = chart_for(CLASSIC).edge
    script = (
        "import sys; sys.modules['numpy'] = None\n"
        "from upcard_client.study.coach.chart_cache import chart_for\n"
        "from upcard_protocol.rules import PRESETS\n"
        "print(chart_for(PRESETS['classic']).edge)"
    )
    assert float(subprocess.check_output([sys.executable, "-c", script])) == edge
