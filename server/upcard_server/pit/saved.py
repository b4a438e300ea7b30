"""What a pit hands over to be stored, and takes back after a restart.

The structs are the stored format: a field may be added with a default, but never changed.
"""

from dataclasses import dataclass, field

from upcard_protocol.chips import Tenths
from upcard_protocol.rules import Rules
from upcard_protocol.view import MatchView
from upcard_protocol.wire import Value
from upcard_server.game.round import PersonId
from upcard_server.pit.tournament import Tournament
from upcard_server.table.bank import Account, Movement
from upcard_server.table.saved import PlayedRound, TableSnapshot


class Setup(Value, frozen=True):
    """How the host has set a table and its copies up."""

    rules: Rules
    robots: int = 0
    """How many of its own bots each table starts with."""
    match_rounds: int = 0
    tournament_hands: int = 0
    """If set, guests are gathering for a tournament, and nothing is dealt."""
    entrants: int = 0
    """It starts by itself once this many have come. With 0 it waits for the host."""


class SavedMatch(Value, frozen=True):
    """A pit's latest match."""

    number: int
    rounds: int
    finished: bool = False
    called_off: bool = False
    needs_vote: bool = True
    """False once the players have voted on a rematch, or the host has said what comes next."""
    rules: Rules | None = None
    """As they were when it began, for its starting chips and minimum bet. 1.1 stored none."""


class MatchResult(MatchView, frozen=True):
    """A match that was played to its end."""

    people: tuple[PersonId, ...] = ()
    """Who each of the standings is. Release 1.1 stored only their names."""


class PitSnapshot(Value, frozen=True):
    """A pit's state, apart from its accounts and its tables."""

    configured: Setup
    """As the server was started, so that a restart can tell whether the host changed it."""
    setup: Setup
    """As the host's controls have left it."""
    house: Tenths = 0
    evening: int = 0
    """How many evenings have ended here."""
    match: SavedMatch | None = None
    matches_declined: bool = False
    """The people here turned a rematch down, and play freely."""
    tournament: Tournament | None = None
    """The latest, unless it was called off."""
    opened_by_guest: bool = False


@dataclass
class SavedPit:
    """All that is needed to reopen a pit."""

    snapshot: PitSnapshot
    accounts: dict[PersonId, Account] = field(default_factory=dict)
    tables: dict[str, TableSnapshot] = field(default_factory=dict)
    recent: dict[str, list[PlayedRound]] = field(default_factory=dict)
    """Each table's last few rounds."""
    played_at: float | None = None
    """When the last round was stored, in seconds since the epoch."""


@dataclass(slots=True)
class PitChanges:
    """What has to be stored, together with its tables' changes, before any of them is shown."""

    snapshot: PitSnapshot
    accounts: dict[PersonId, Account]
    movements: list[Movement]
    matches: list[MatchResult]
    tournaments: list[Tournament]
