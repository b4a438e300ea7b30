"""A tournament as everyone sees it: the race at one table, and the result of the whole."""

from upcard_protocol.chips import Chips
from upcard_protocol.wire import Count, Value

MAX_TOURNAMENT_HANDS = 1000


class Contender(Value, frozen=True):
    """A player's part in the race at their table, as it stood after the last hand."""

    name: str
    seat: Count
    chips: Chips
    """The tournament's chips, including any that are now at stake."""
    out: bool = False
    """They could not meet the minimum bet."""
    standing: str = ""
    """Their place and their distance from the cut, in words."""


class RaceView(Value, frozen=True):
    """One table's part in a stage. Once it `is_over`, the first `advance` have gone through."""

    table: str
    hands_left: Count
    """The hand being bet on or played is included. 0 once the race is over."""
    advance: Count
    button: Count
    """The seat that bets and plays first, in the hand that is next or in play."""
    contenders: tuple[Contender, ...]
    """Best first."""
    sealed: bool = False
    """This is the last hand, whose bets stay secret until the deal."""
    headline: str = ""
    """The stage, the hand and how many go through, in words."""

    @property
    def is_over(self) -> bool:
        return not self.hands_left


class TournamentView(Value, frozen=True):
    """A tournament, from the gathering of its entrants until the host moves on from its result."""

    hands: Count
    """In each stage."""
    stage: Count = 0
    """Counted from 1. 0 until the draw."""
    tables: Count = 0
    """In this stage. A stage with one is the final."""
    headline: str = ""
    """What the tournament is doing or waiting for, in a sentence."""
    race: RaceView | None = None
    """None at a table that is not in this stage."""
    may_pick: bool = False
    """Those who are not in it, or are out, may still pick a champion."""
    champion: str | None = None
    backers: tuple[str, ...] = ()
    """Those who picked the champion."""


class TournamentHand(Value, frozen=True):
    """Where a round belongs in a tournament. `stage` and `hand` count from 1."""

    stage: Count
    hand: Count
    button: Count


class Finisher(Value, frozen=True):
    """A player at a table of a stage. The champion is the one who `advanced` from the final."""

    name: str
    seat: Count
    chips: Chips
    advanced: bool


class TableResult(Value, frozen=True):
    """One table of a stage."""

    table: str
    players: tuple[Finisher, ...]
    """Best first."""


class StageResult(Value, frozen=True):
    """The tables that play at the same time."""

    tables: tuple[TableResult, ...]


class Placing(Value, frozen=True):
    """A place in the final standings, which several may share."""

    place: Count
    name: str


class TournamentResult(Value, frozen=True):
    """A tournament so far. It has `standings` once it is `finished`."""

    finished: bool
    standings: tuple[Placing, ...]
    stages: tuple[StageResult, ...]
