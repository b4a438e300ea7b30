"""A review: a player's habits, what their mistakes cost, and how much of the result was luck."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from upcard_client.study.coach.chart import row_of
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.shoe import up_value
from upcard_client.study.review.replay import PastChoice, past_choices
from upcard_client.study.review.standards import CHART, Judgement, Standard, Topic
from upcard_protocol.cards import Card
from upcard_protocol.chips import TENTHS_PER_CHIP, Chips, Tenths, to_chips, to_tenths
from upcard_protocol.record import RoundRecord, SeatRecord
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, Rules
from upcard_protocol.tally import result_of
from upcard_protocol.wire import Value

WORST_KEPT = 5


class Mistake(Value, frozen=True):
    """An answer about the cards that was not the right one."""

    table: str
    round: int
    kind: str
    """`move`; or `insurance` or `surrender`, whose answers are `yes` and `no`."""
    cards: tuple[Card, ...]
    dealer: Card
    chosen: str
    best: str
    cost: float
    """What it lost in expectation, in chips or, without betting, in bets."""


class _Situation(NamedTuple):
    """A question and its right answer. The hand is left out where it does not matter."""

    kind: str
    right: str = ""
    row: str = ""
    up: int = 0


@dataclass
class Pattern:
    """A habit: one wrong answer in place of one right one, on hard hands, soft ones or pairs."""

    topic: Topic
    kind: str
    chosen: str
    """For a bet, `more` or `less` than the plan's."""
    right: str
    times: int = 0
    cost: float = 0.0
    rows: set[str] = field(default_factory=set)
    up_cards: set[int] = field(default_factory=set)


@dataclass
class Review:
    """One player's rounds, summed up as they come. The result is `expected - cost + luck`."""

    standard: Standard = CHART
    rounds: int = 0
    left_out: int = 0
    """Rounds not judged: tournaments, other games, shoes that ran dry, and impossible records."""
    without_bets: int = 0
    """How many of the rounds had no betting."""
    decisions: int = 0
    best_moves: int = 0
    cost: float = 0.0
    """What mistakes lost in expectation."""
    expected: float = 0.0
    """What the best play returns on these first bets from a full shoe; usually a loss."""
    worst: list[Mistake] = field(default_factory=list)
    """The costliest mistakes, the costliest first."""
    net_tenths: Tenths = 0
    _patterns: dict[tuple[str, ...], Pattern] = field(default_factory=dict)
    _chances: Counter[_Situation] = field(default_factory=Counter)

    def add(self, record: RoundRecord, rules: Rules, name: str) -> None:
        """Count a round, if the player was in it and it can be judged."""
        seat = record.seat_of(name)
        if seat is None:
            return
        judged = judged_choices(record, rules, name, self.standard)
        if judged is None:
            self.left_out += 1
            return
        stake = seat.first_bet if rules.betting else 1
        for choice, judgement in judged:
            self.decisions += 1
            self._chances[_situation(choice, judgement)] += 1
            if judgement.right == choice.chosen:
                self.best_moves += 1
            else:
                self._note(record, choice, judgement, max(judgement.loss, 0.0) * stake)
        self.rounds += 1
        self.without_bets += not rules.betting
        self.expected += chart_for(rules).edge * stake
        self.net_tenths += _winnings(seat, rules)

    @property
    def mistakes(self) -> int:
        return self.decisions - self.best_moves

    @property
    def best_share(self) -> float:
        """The share of decisions that were right, from 0 to 1; 0 before the first."""
        return self.best_moves / max(self.decisions, 1)

    @property
    def units(self) -> str:
        """What amounts are in: `chips`, or `bets` until some round has had betting."""
        return "chips" if self.rounds > self.without_bets else "bets"

    @property
    def net(self) -> Chips:
        return to_chips(self.net_tenths)

    @property
    def luck(self) -> float:
        """The part of the result that neither the house edge nor mistakes account for."""
        return self.net - self.expected + self.cost

    def patterns(self) -> list[Pattern]:
        """The player's habits, the costliest first."""
        return sorted(self._patterns.values(), key=lambda one: (-one.cost, -one.times))

    def chances_for(self, pattern: Pattern) -> int:
        """How often a pattern's hands and up cards called for its answer, whatever was done."""
        return sum(
            self._chances[_Situation(pattern.kind, pattern.right, row, up)]
            for row in pattern.rows
            for up in pattern.up_cards
        )

    def _note(
        self, record: RoundRecord, choice: PastChoice, judged: Judgement, cost: float
    ) -> None:
        kind, view, chosen = choice
        _, right, row, up = _situation(choice, judged)
        family = row.split()[0] if kind == "move" else ""
        if kind == "bet":
            chosen = "more" if int(chosen) > int(judged.right) else "less"
        key = (judged.topic, kind, chosen, right)
        pattern = self._patterns.setdefault((*key, family), Pattern(*key))
        pattern.times += 1
        pattern.cost += cost
        pattern.rows.add(row)
        pattern.up_cards.add(up)
        self.cost += cost
        if kind == "bet":
            return
        dealer = view.dealer.cards[0]
        mistake = Mistake(record.table, record.round, kind, view.cards, dealer, chosen, right, cost)
        self.worst = sorted([*self.worst, mistake], key=lambda one: -one.cost)[:WORST_KEPT]


def judged_choices(
    record: RoundRecord, rules: Rules, name: str, standard: Standard
) -> list[tuple[PastChoice, Judgement]] | None:
    """Each choice that the standard judges, with its judgement. None if the round has no odds.

    In a tournament the best play depends on the race, so nothing is judged.
    """
    if record.tournament or record.seen is None or rules.game != "blackjack" or not rules.known:
        return None
    try:
        standard.player(rules)
        made = past_choices(record, rules, name)
        return [
            (choice, standard.judge(*choice)) for choice in made if standard.judges(choice.kind)
        ]
    except (LookupError, ValueError, TypeError, ArithmeticError):
        # A guest's record came from another server, and may describe an impossible round.
        return None


def _situation(choice: PastChoice, judged: Judgement) -> _Situation:
    kind, view, _ = choice
    if kind == "bet":
        return _Situation(kind)
    if kind == "insurance":
        return _Situation(kind, judged.right)
    return _Situation(kind, judged.right, row_of(view.hand).name, up_value(view))


def _winnings(seat: SeatRecord, rules: Rules) -> Tenths:
    if rules.betting:
        return to_tenths(seat.net)
    (hand, *_) = seat.hands
    if hand.outcome == "blackjack":
        return NATURAL_PAYS_TENTHS[rules.blackjack_pays]
    return result_of(hand) * TENTHS_PER_CHIP
