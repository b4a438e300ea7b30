"""Each rule set's chart, computed once and then kept. Reading one does not import numpy."""

import contextlib
import hashlib
import threading
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from upcard_client.storage.folders import data_folder, private_path, write_privately
from upcard_client.study.coach.chart import Chart
from upcard_client.study.coach.shoe import blackjack_rules
from upcard_protocol.rule_checks import rules_of_play
from upcard_protocol.rules import Rules

METHOD_VERSION = 2
"""Raise this when a change could alter any chart, so that the cached ones are not used."""

_loading = threading.Lock()

kept_off_disk_for: set[object] = set()
"""The test servers that run with no `data`. While there is one, charts are not cached on disk."""


def chart_for(rules: Rules) -> Chart:
    """The chart for these rules: from memory, from the data folder, or else computed.

    Safe to call from any thread. Raises `OddsError` for another game, and `RulesError`.
    """
    return _cached_chart(_cache_key(blackjack_rules(rules)))


@lru_cache(maxsize=64)
def _cache_key(rules: Rules) -> Rules:
    """The rules without whatever cannot change the chart, so that such rule sets share one."""
    if not rules.betting:
        rules = replace(rules, double="never", split_hands=1, surrender=False)
    return rules_of_play(rules)


@lru_cache(maxsize=64)
def _cached_chart(rules: Rules) -> Chart:
    if kept_off_disk_for:
        return _computed(rules)
    key = repr((METHOD_VERSION, rules)).encode()
    path = data_folder() / "charts" / f"{hashlib.sha256(key).hexdigest()[:24]}.chart"
    # A thread that wants the same chart waits here, and then finds it on disk.
    with _loading:
        with contextlib.suppress(OSError, msgspec.DecodeError):
            checksum, _, body = path.read_bytes().partition(b"\n")
            if checksum == _checksum(key, body):
                return msgspec.json.decode(body, type=Chart)
        chart = _computed(rules)
        body = msgspec.json.encode(chart)
        with contextlib.suppress(OSError):
            write_privately(private_path("charts", path.name), _checksum(key, body) + b"\n" + body)
        return chart


def _computed(rules: Rules) -> Chart:
    from upcard_client.study.coach.charting import compute_chart

    return compute_chart(rules)


def _checksum(key: bytes, body: bytes) -> bytes:
    """Catches damage that still reads as a chart, such as one changed letter."""
    return hashlib.sha256(key + body).hexdigest().encode()
