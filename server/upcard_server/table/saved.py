"""What a table hands over to be stored, and takes back after a restart.

These types are the stored format: a field may be added with a default, but never changed.
"""

from typing import NamedTuple

import msgspec

from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.wire import Value
from upcard_server.game.catalogue import SavedRound
from upcard_server.game.round import SavedShoe
from upcard_server.table.seating import Player


class MatchProgress(Value, frozen=True):
    """How far one table has got in its pit's match."""

    match: int
    played: int = 0
    left_podium: bool = False


class TableSnapshot(msgspec.Struct, omit_defaults=True):
    """A table's state. It shares live objects with the table, so encode it at once."""

    rules: Rules
    """Those in force, which lag the pit's until the round ends."""
    shoe: SavedShoe
    robots: int = 0
    players: tuple[Player, ...] = ()
    round: SavedRound | None = None
    match: MatchProgress | None = None
    rounds_played: int = 0
    questions_asked: int = 0
    shuffled: bool = False
    paused: bool = False


class PlayedRound(NamedTuple):
    """A finished round: what everyone is told of it, and what it takes to play it again."""

    record: RoundRecord
    replay: SavedRound
