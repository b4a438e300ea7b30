"""The table as everyone sees it. It has no field for the hole card or the shoe's order."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from upcard_protocol.cards import RankCounts
from upcard_protocol.chips import Chips
from upcard_protocol.hands import Hand
from upcard_protocol.rules import MAX_SEATS, Rules
from upcard_protocol.tournament import TournamentView
from upcard_protocol.wire import Count, Finite, Value

# These are the words that our server uses. On the wire each is open: a later one may add more.
Phase = Literal["waiting", "betting", "playing", "result", "podium"]
QuestionKind = Literal["bet", "move", "insurance", "rebuy", "continue", "rematch", "surrender"]
Status = Literal["here", "away", "sitting_out", "leaving"]
Unit = Literal["chips", "hands"]
"""What a score counts: net winnings or, where nobody bets, hands won less hands lost."""
SeatNumber = Annotated[int, Meta(ge=1, le=MAX_SEATS)]

YES_OR_NO = ("yes", "no")


class Question(Value, frozen=True):
    """What the table is asking a seat. An answer names the `id`, which is never used again."""

    id: Count
    kind: str
    options: tuple[str, ...] = ()
    """The answers on offer. A bet has none: it is a whole number of chips."""
    hand: int = 0
    """Which of the seat's hands a move is for."""
    prompt: str = ""
    labels: tuple[str, ...] = ()
    """What to call each of the options."""
    least: Count | None = None
    most: Count | None = None
    """The range of a question that takes a whole number, such as a bet."""

    @property
    def is_turn(self) -> bool:
        """Whether it is about cards that have been dealt: a move, insurance or surrender."""
        return self.kind in ("move", "insurance", "surrender")

    def seconds_under(self, rules: Rules) -> int:
        """The time that these rules allow for it; 0 is no clock."""
        return rules.turn_seconds if self.is_turn else rules.bet_seconds


class SeatView(Value, frozen=True):
    """A taken seat. The last round's hands stay on show until the next deal."""

    number: SeatNumber
    name: str
    chips: Chips = 0
    """What the player has besides the chips now at stake."""
    bet: Count = 0
    """The bet placed for the coming deal."""
    hands: tuple[Hand, ...] = ()
    insurance: Chips = 0
    question: Question | None = None
    deadline: Finite | None = None
    """When the question's clock runs out, by the clock of `State.now`."""
    score: Chips = 0
    """All-time net winnings at this table or, without betting, wins less losses."""
    rebuys: Count = 0
    status: str = "here"
    robot: bool = False
    """One of the table's own bots."""
    reasons: tuple[str, ...] = ()
    """Why each hand ended as it did, once any has; empty text for one that is still open."""
    sat_out_by: str | None = None
    """`clock`, `host` or `vote` (against a rematch), while that makes the player sit out."""
    insurance_net: Chips = 0
    """What the insurance has won or lost, once that is known."""
    ahead: Question | None = None
    """What the seat will be asked when its turn comes. It may be answered now, and changed."""
    decided: bool = False
    """A choice made ahead, or a sealed bet, is waiting. Which one is a secret."""

    @property
    def staked(self) -> int:
        """The bets on the seat's hands, without insurance."""
        return sum(hand.bet for hand in self.hands)


class ShoeView(Value, frozen=True):
    """What anyone who had watched since the shuffle would know of the shoe."""

    left: Count
    seen: RankCounts
    commitment: str | None = None


class Standing(Value, frozen=True):
    """A player's place in a match or an evening. Equal scores share a place."""

    place: Count
    """0 is no place: they played less than half of the match."""
    name: str
    score: Chips
    rebuys: Count = 0
    robot: bool = False


def standing_of(name: str, standings: Iterable[Standing]) -> Standing | None:
    return next((standing for standing in standings if standing.name == name), None)


class Highlight(Value, frozen=True):
    """Something to remember an evening by: `Biggest win`, `Ada`, `+150 in one round`."""

    title: str
    name: str
    text: str


class Ending(Value, frozen=True):
    """How an evening ended."""

    standings: tuple[Standing, ...]
    highlights: tuple[Highlight, ...] = ()
    unit: str = "chips"
    other_standings: tuple[Standing, ...] = ()
    """Those in the other unit, if rounds were played both with bets and without."""


class MatchView(Value, frozen=True):
    """A match in progress, or just finished."""

    rounds: Count
    played: Count
    standings: tuple[Standing, ...]
    entrants: Count = 0
    """How many the whole list has. In a large party `standings` is only a part of it."""

    @property
    def finished(self) -> bool:
        """Whether the last round has been played."""
        return self.played >= self.rounds


class TableView(Value, frozen=True):
    """Everything public about a table."""

    name: str
    rules: Rules
    phase: str
    round: Count
    """The number of the round being played or bet on, or whose result is on show."""
    dealer: Hand
    """The dealer's face-up cards."""
    seats: tuple[SeatView, ...]
    shoe: ShoeView | None = None
    hole_card: bool = False
    """Whether a card lies face down."""
    queue: tuple[str, ...] = ()
    watching: Count = 0
    wait_for: Count = 0
    """If set, the first deal is waiting until this many seats are taken."""
    practice: bool = False
    paused: bool = False
    match: MatchView | None = None
    summary: str = ""
    """The rules in a line."""
    standings: tuple[Standing, ...] = ()
    """The evening so far, best first, with the table's own bots after the people."""
    ranked: Count = 0
    """How many the evening's whole list has. In a large party `standings` is only a part of it."""
    copies: Count = 1
    """How many tables the party has open, this one included."""
    tournament: TournamentView | None = None

    def standing_of(self, name: str) -> Standing | None:
        """This player's place and net for the evening, once they have played a round."""
        return standing_of(name, self.standings)

    def seat_of(self, name: str) -> SeatView | None:
        """This player's seat, if they have one."""
        for seat in self.seats:
            if seat.name == name:
                return seat
        return None

    def has_place(self, name: str) -> bool:
        """Whether this player is queueing, or has a seat that they are not giving up."""
        seat = self.seat_of(name)
        return name in self.queue or (seat is not None and seat.status != "leaving")


class TableSummary(Value, frozen=True):
    """A table's line in the lobby."""

    name: str
    rules: Rules
    players: int
    robots: int = 0
    watching: int = 0
    practice: bool = False
    summary: str = ""
