"""What happened between one state and the next. The view alone is enough to play."""

from upcard_protocol.cards import Card
from upcard_protocol.record import RoundRecord
from upcard_protocol.view import Standing
from upcard_protocol.wire import Tagged

DEALER = 0
"""The dealer's number in an event's `seat` field."""


class Shuffled(Tagged, frozen=True):
    """A new shoe is in play. The old one's secret is given away, so that it can be checked."""

    reason: str
    """Such as `rounds`, `penetration`, `rules` or `restart`; docs/protocol.md has them all."""
    commitment: str | None = None
    old_secret: bytes | None = None


class Refilled(Tagged, frozen=True):
    """The shoe ran dry mid-round, and took back the discards or a new deck."""

    new_deck: bool = False


class RoundStarted(Tagged, frozen=True):
    """The deal begins, to these players, with `position` cards already drawn from the shoe."""

    round: int
    names: tuple[str, ...]
    position: int = 0


class Dealt(Tagged, frozen=True):
    """A card was drawn, making `total`. The card is None if it went face down."""

    seat: int
    card: Card | None
    total: int


class HoleShown(Tagged, frozen=True):
    """The dealer turned the hole card over."""

    card: Card
    total: int


class Peeked(Tagged, frozen=True):
    """The dealer looked at the hole card and has no natural."""


class TurnStarted(Tagged, frozen=True):
    """A new turn of the duel."""

    turn: int


class DealerStood(Tagged, frozen=True):
    """The duel's dealer draws nothing this turn."""

    total: int


class Answered(Tagged, frozen=True):
    """A seat's question was answered, by its player or by the clock."""

    seat: int
    name: str
    kind: str
    choice: str | int
    timed_out: bool = False
    skipped: bool = False
    """The clock did not wait: the host skipped the player, or they keep missing it."""


class RoundEnded(Tagged, frozen=True):
    """The round is settled."""

    record: RoundRecord
    results: tuple[str, ...] = ()
    """For each of the record's seats, its result in words: `19 beats 18: +25`."""


class RoundVoided(Tagged, frozen=True):
    """The round could not go on, and its bets went back."""


class PlayerChanged(Tagged, frozen=True):
    """Somebody came, went or changed their place."""

    name: str
    change: str
    """`sat`, `queued`, `left`, `dropped`, `returned`, `sat_out`, `came_back` or `took_back`."""
    seat: int = 0


class MatchStarted(Tagged, frozen=True):
    """Everyone is level, and a match of this many rounds begins."""

    rounds: int


class MatchEnded(Tagged, frozen=True):
    """The match is over."""

    standings: tuple[Standing, ...]


class Said(Tagged, frozen=True):
    """A line of chat."""

    name: str
    text: str


class Reacted(Tagged, frozen=True):
    """A reaction, to show at the player's seat for a moment. `text` is its emoji."""

    name: str
    reaction: str
    text: str


class Renamed(Tagged, frozen=True):
    """Somebody has a new name, and everything that was theirs under the old one."""

    old: str
    new: str


class Announced(Tagged, frozen=True):
    """The table has something to tell everyone, such as what the host has changed."""

    text: str


Event = (
    Shuffled
    | Refilled
    | RoundStarted
    | Dealt
    | HoleShown
    | Peeked
    | TurnStarted
    | DealerStood
    | Answered
    | RoundEnded
    | RoundVoided
    | PlayerChanged
    | MatchStarted
    | MatchEnded
    | Said
    | Reacted
    | Renamed
    | Announced
)
