"""What a table hands over to be stored, and takes back after a restart.

These types are the stored format: a field may be added with a default, but never changed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from upcard_protocol.chips import Tenths
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.view import MatchView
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
    evening: int = 0
    """How many evenings have ended here."""
    matches_declined: bool = False
    """The people here turned a rematch down, and play freely."""


@dataclass
class SavedTable:
    """All that is needed to reopen a table."""

    snapshot: Snapshot
    accounts: dict[str, Account]
    recent: list[RoundRecord] = field(default_factory=list)
    played_at: float | None = None
    """When the last round was stored, in seconds since the epoch."""

    def follow_renames(self, aliases: Mapping[str, str]) -> None:
        """Give everyone the name that they took while this table was not running."""
        snapshot = self.snapshot
        self.accounts = {aliases.get(name, name): held for name, held in self.accounts.items()}
        for player in snapshot.players:
            player.name = aliases.get(player.name, player.name)
        if live := snapshot.round:
            entries = [replace(e, name=aliases.get(e.name, e.name)) for e in live.entries]
            snapshot.round = replace(live, entries=tuple(entries))
        if snapshot.match:
            snapshot.match.rename(aliases)


@dataclass(slots=True)
class Changes:
    """What has to be stored before the table's latest state may be shown."""

    snapshot: Snapshot
    accounts: dict[str, Account]
    movements: list[Movement]
    rounds: list[tuple[RoundRecord, SavedRound]]
    matches: list[MatchView]
