"""What a table needs of a game: the two interfaces that blackjack and the duel sit behind."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Literal, NewType

from upcard_protocol.cards import Card, RankCounts
from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths, to_chips
from upcard_protocol.decisions import FORCED
from upcard_protocol.events import Event
from upcard_protocol.hands import Hand, Move
from upcard_protocol.record import (
    DealerRecord,
    HandRecord,
    RecordedCards,
    RoundRecord,
    SeatRecord,
)
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import NO_HAND
from upcard_protocol.tournament import TournamentHand
from upcard_protocol.view import QuestionKind, ShoeView
from upcard_protocol.wire import Value

Beat = Literal["card", "stand", "hand", "dealer", "ask"]
"""Why a round has stopped: for a card, a stand, a hand's other end, the dealer, or to ask."""

PersonId = NewType("PersonId", int)
"""Who somebody is on this server, whatever they call themselves."""
NOBODY = PersonId(0)

WITHDRAW = "withdraw"
Answers = Sequence[tuple[int, str]]
"""Each answer given, with its seat, in order. With the shoe, it is all that a replay needs.

An answer that the table gave for a player ends with `FORCED`.
"""


class Entry(Value, frozen=True, array_like=True):
    """A seat that is dealt in, as it stood before the deal.

    It is stored without its keys, which lets three full rounds share a page of the database.
    """

    seat: int
    name: str
    chips: Tenths = 0
    bet: int = 0
    rebuys: int = 0
    person: PersonId = NOBODY
    """Releases 1.0 and 1.1 stored only the name."""


class Ask(Value, frozen=True):
    """A decision that is needed from a seat."""

    kind: QuestionKind
    options: tuple[str, ...] = ()
    hand: int = 0
    prompt: str = ""
    """Its words, if they depend on more than its kind."""


class SavedShoe(Value, frozen=True):
    """A shoe between rounds: its secret, and how many cards and rounds it has dealt."""

    secret: bytes
    position: int = 0
    rounds: int = 0


class Box:
    """One seat's part in a round. Its chips stay in its account until the round settles."""

    __slots__ = (
        "choice",
        "entry",
        "forced",
        "hands",
        "has_outcome",
        "insurance",
        "moves",
        "net",
        "seat",
        "split_hands",
        "staked",
        "withdrawn",
    )

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.seat = entry.seat
        self.hands = [Hand((), 0, False, entry.bet)]
        self.has_outcome = False
        """Whether any of the hands has one."""
        self.moves: tuple[Move, ...] = ()
        self.split_hands: tuple[int, ...] = ()
        self.choice = ""
        self.forced = False
        """Whether the table made that choice for the player."""
        self.staked: Tenths = entry.bet * TENTHS_PER_CHIP
        self.insurance: Tenths = 0
        self.net: Tenths = 0
        self.withdrawn = False

    @property
    def spare(self) -> Tenths:
        """The chips that are not yet at stake."""
        return self.entry.chips - self.staked


class Round(ABC):
    """One round, written as a script that stops at each beat.

    Call `advance` whenever `asks` is empty, and `answer` what it asks, until it returns None.
    """

    def __init__(self, rules: Rules, entries: Sequence[Entry], events: list[Event]) -> None:
        self.rules = rules
        self.boxes: dict[int, Box] = {}
        for entry in entries:
            self.boxes[entry.seat] = Box(entry)
        self.dealer = NO_HAND
        """The dealer's face-up cards."""
        self.asks: dict[int, Ask] = {}
        self.yet_to_play: list[Box] = []
        """The seats whose turn is sure to come, and whose `first_ask` is known already."""
        self.journal: list[tuple[int, str]] = []
        self.seen_after_deal: RankCounts | None = None
        self.commitment: str | None = None
        self.hole_card_down = False
        self.reshuffled = False
        self._events = events
        self._script = self._play()

    @abstractmethod
    def _play(self) -> Iterator[Beat]:
        """The round from its first card to its settlement."""

    def first_ask(self, box: Box) -> Ask | None:
        """What a seat that is `yet_to_play` will be asked, if anything."""
        return None

    def advance(self) -> Beat | None:
        """Play on to the next beat; None once the round is settled."""
        return "ask" if self.asks else next(self._script, None)

    def run(self) -> bool:
        """Play on without pauses. True if a seat is being asked, False once it is settled."""
        if self.asks:
            return True
        for beat in self._script:  # noqa: SIM110 (`any` is slower, and this is every decision)
            if beat == "ask":
                return True
        return False

    def answer(self, seat: int, choice: str, forced: bool = False) -> None:
        """Take a seat's decision. Raises `ValueError`, changing nothing, if it is not on offer."""
        ask = self.asks.get(seat)
        if ask is None or choice not in ask.options:
            raise ValueError(f"{choice!r} is not on offer to seat {seat}")
        del self.asks[seat]
        box = self.boxes[seat]
        box.choice, box.forced = choice, forced
        self.journal.append((seat, choice + FORCED if forced else choice))

    def may_withdraw(self, seat: int) -> bool:
        """Whether this seat has no bet, has not moved, and cannot yet know how it fared."""
        box = self.boxes.get(seat)
        if box is None or box.staked or box.choice or box.withdrawn:
            return False
        return len(self.dealer.cards) < 2

    def withdraw(self, seat: int) -> None:
        """Take a hand out of the round uncounted. It is still dealt to, so no other card moves."""
        if not self.may_withdraw(seat):
            raise ValueError(f"seat {seat} cannot withdraw")
        self.boxes[seat].withdrawn = True
        self.asks.pop(seat, None)
        self.journal.append((seat, WITHDRAW))

    def replay(self, journal: Answers) -> None:
        """Give a fresh round the answers of an earlier run, and play on as far as they reach."""
        for seat, choice in journal:
            if choice == WITHDRAW:
                self.withdraw(seat)
            else:
                self.run()
                self.answer(seat, choice.removesuffix(FORCED), forced=choice.endswith(FORCED))
        self.run()

    def record(
        self, table: str, number: int, shuffled: bool, tournament: TournamentHand | None = None
    ) -> RoundRecord:
        """The record of this round, once it is settled."""
        dealer = DealerRecord(self._recorded(self.dealer.cards), self.dealer.total)
        boxes = (self.boxes[seat] for seat in sorted(self.boxes))
        seats = tuple([self._seat_record(box) for box in boxes if not box.withdrawn])
        return RoundRecord(
            table=table,
            round=number,
            shuffled=shuffled or self.reshuffled,
            dealer=dealer,
            seats=seats,
            seen=self.seen_after_deal,
            shoe=self.commitment,
            decisions=self._decisions(),
            tournament=tournament,
        )

    def _seat_record(self, box: Box) -> SeatRecord:
        hands = tuple(
            HandRecord(
                cards=self._recorded(hand.cards),
                total=hand.total,
                bet=hand.bet,
                outcome=hand.outcome,
                net=hand.net,
                splits=box.split_hands.count(index),
            )
            for index, hand in enumerate(box.hands)
            if hand.outcome
        )
        entry = box.entry
        return SeatRecord(
            seat=entry.seat,
            name=entry.name,
            moves=box.moves,
            insurance=to_chips(box.insurance),
            net=to_chips(box.net),
            chips=to_chips(entry.chips + box.net),
            hands=hands,
            rebuys=entry.rebuys,
        )

    def _decisions(self) -> str:
        """The order of play, in a game that has a form for it."""
        return ""

    def _recorded(self, cards: tuple[Card, ...]) -> RecordedCards:
        return cards


class Game(ABC):
    """A source of rounds. The defaults suit a game that has no shoe."""

    @abstractmethod
    def deal(self, entries: Sequence[Entry]) -> Round:
        """Begin a round for these seats, in this order."""

    @abstractmethod
    def save(self) -> SavedShoe:
        """What the next round will be dealt from."""

    def shuffle_due(self, seats_in_play: int) -> str | None:
        """The reason for shuffling before a round of this many seats, if there is one."""
        return None

    def view(self) -> ShoeView | None:
        """What is public about the shoe."""
        return None
