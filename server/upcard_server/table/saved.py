"""What a table hands over to be stored, and takes back after a restart.

These types are the stored format: a field may be added with a default, but never changed.
"""

from dataclasses import dataclass, field

import msgspec

from upcard_protocol.chips import Tenths
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_server.game.catalogue import SavedRound
from upcard_server.game.round import SavedShoe
from upcard_server.table.bank import Account, Movement
from upcard_server.table.match import Match
from upcard_server.table.seating import Player
from upcard_server.table.settings import Setup


class Snapshot(msgspec.Struct, omit_defaults=True):
    """A table's state, apart from its accounts. It shares live objects, so encode it at once."""

    configured: Setup
    """As the server was started, so that a restart can tell whether the host changed it."""
    setup: Setup
    rules: Rules
    """Those in force, which lag `setup.rules` until the round ends."""
    shoe: SavedShoe
    players: tuple[Player, ...] = ()
    round: SavedRound | None = None
    match: Match | None = None
    rounds_played: int = 0
    questions_asked: int = 0
    shuffled: bool = False
    paused: bool = False
    house: Tenths = 0


@dataclass
class SavedTable:
    """All that is needed to reopen a table."""

    snapshot: Snapshot
    accounts: dict[str, Account]
    recent: list[RoundRecord] = field(default_factory=list)


@dataclass(slots=True)
class Changes:
    """What has to be stored before the table's latest state may be shown."""

    snapshot: Snapshot
    accounts: dict[str, Account]
    movements: list[Movement]
    rounds: list[tuple[RoundRecord, SavedRound]]
