"""What sort of evening a run has: how many come, what they play, and what tends to happen."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from upcard_protocol.rules import PRESETS
from upcard_server.pit.saved import Setup

_STORMS = ("control", "move", "request", "drop", "hold_commits", "crash", "stop", "change_device")


class Scene(NamedTuple):
    theme: str
    """What the host mostly wants: `anything`, `matches` or `tournaments`."""
    people: int
    weather: Mapping[str, float] = {}
    """By the name of one of the world's actions, how many times likelier than usual it is."""
    setup: Setup | None = None
    """The first table's, which is then a party that grows. Otherwise it is drawn at each start."""
    seconds_until_stuck: int = 600


def any_scene(rng: Random) -> Scene:
    theme = rng.choice(("anything", "matches", "tournaments"))
    sizes = (1, 2, 4, 10, 10) if theme == "anything" else (2, 5, 10, rng.randint(3, 40))
    return Scene(theme, rng.choice(sizes), dict.fromkeys(rng.sample(_STORMS, rng.randint(0, 2)), 8))


# In these nearly any seed soon reaches one group of rules, which a random scene does only in time.
_SMALL = replace(
    PRESETS["casino"], decks=1, seats=4, starting_chips=20, turn_seconds=2, bet_seconds=2
)
_STEADY = dict.fromkeys(("control", "sleep", "crash", "stop", "fill_disk", "call_tournament"), 0)

RESTARTS = Scene("anything", 4, {"crash": 10, "change_device": 5})
NO_BETS = Scene(
    "anything", 4, _STEADY | {"request": 5}, Setup(replace(PRESETS["classic"], seats=2))
)
PARTY = Scene("matches", 6, _STEADY | {"control": 5, "probe": 3}, Setup(_SMALL))
MATCH = Scene("matches", 6, _STEADY | {"move": 0.2}, Setup(_SMALL, 1, match_rounds=3), 120)
LONG_MATCH = MATCH._replace(setup=Setup(_SMALL, match_rounds=100))
TOURNAMENT = Scene(
    "tournaments",
    7,
    _STEADY | {"call_tournament": 1, "probe": 3},
    Setup(_SMALL, 1, tournament_hands=2, entrants=7),
    120,
)
KILLED_TOURNAMENT = TOURNAMENT._replace(weather=TOURNAMENT.weather | {"crash": 8})
