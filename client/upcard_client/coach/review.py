"""Luck and skill: what a player's mistakes cost, and how much of the result was chance."""

from dataclasses import dataclass, field

from upcard_client.coach.chart import chart_for
from upcard_client.coach.odds import TIE, evaluate, insurance_value
from upcard_client.coach.replay import Decision, decisions, first_bet
from upcard_protocol.cards import Card
from upcard_protocol.chips import TENTHS_PER_CHIP, Chips, Tenths, to_chips, to_tenths
from upcard_protocol.record import RoundRecord, SeatRecord
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, Rules
from upcard_protocol.strategy import View
from upcard_protocol.tally import RESULT_OF
from upcard_protocol.view import QuestionKind
from upcard_protocol.wire import Value

__all__ = ["Mistake", "Review", "decisions", "judge"]

WORST_KEPT = 5


class Mistake(Value, frozen=True):
    """An answer that was worth less than the best one."""

    table: str
    round: int
    kind: QuestionKind
    """`move`, or `insurance`, whose answers are `yes` and `no`."""
    cards: tuple[Card, ...]
    dealer: Card
    chosen: str
    best: str
    cost: float
    """What it lost in expectation, in chips or, without betting, in bets."""


def judge(kind: QuestionKind, view: View, chosen: str) -> tuple[str, float]:
    """The best answer, and how much less `chosen` is worth, per unit of the first bet."""
    values: dict[str, float]
    if kind == "insurance":
        values = {"no": 0.0, "yes": insurance_value(view)}
    else:
        values = dict(evaluate(view).ev.items())
    best = max(values, key=values.__getitem__)
    loss = values[best] - values[chosen]
    return (best, loss) if loss > TIE else (chosen, 0.0)


@dataclass
class Review:
    """One player's rounds, summed up as they come. The result is `expected - cost + luck`."""

    rounds: int = 0
    left_out: int = 0
    """Rounds that could not be judged: duels, shoes that ran dry, and impossible records."""
    decisions: int = 0
    best_moves: int = 0
    cost: float = 0.0
    """What mistakes lost in expectation."""
    expected: float = 0.0
    """What the best play returns on these first bets from a full shoe; usually a loss."""
    worst: list[Mistake] = field(default_factory=list)
    """The costliest mistakes, the costliest first."""
    units: str = "bets"
    """What amounts are in: `chips`, or `bets` until some round has had betting."""
    net_tenths: Tenths = 0

    def add(self, record: RoundRecord, rules: Rules, name: str) -> bool:
        """Count a round, if the player was in it and it can be judged. Says whether it was."""
        seat = record.seat_of(name)
        if seat is None:
            return False
        judged = _judged(record, rules, name) if seat.hands else None
        if judged is None:
            self.left_out += 1
            return False
        stake = first_bet(seat) if rules.betting else 1
        for (kind, view, chosen), best, loss in judged:
            self.decisions += 1
            if best == chosen:
                self.best_moves += 1
                continue
            up_card, cost = view.dealer.cards[0], loss * stake
            self._note(
                Mistake(record.table, record.round, kind, view.cards, up_card, chosen, best, cost)
            )
        self.rounds += 1
        self.expected += chart_for(rules).edge * stake
        self.net_tenths += _winnings(seat, rules)
        if rules.betting:
            self.units = "chips"
        return True

    @property
    def best_share(self) -> float:
        """The share of decisions that were the best, from 0 to 1; 0 before the first."""
        return self.best_moves / max(self.decisions, 1)

    @property
    def net(self) -> Chips:
        """Net winnings in the rounds counted."""
        return to_chips(self.net_tenths)

    @property
    def luck(self) -> float:
        """The part of the result that neither the house edge nor mistakes account for."""
        return self.net - self.expected + self.cost

    def _note(self, mistake: Mistake) -> None:
        self.cost += mistake.cost
        self.worst = sorted([*self.worst, mistake], key=lambda one: -one.cost)[:WORST_KEPT]


def _judged(
    record: RoundRecord, rules: Rules, name: str
) -> list[tuple[Decision, str, float]] | None:
    if record.seen is None or rules.game != "blackjack":
        return None
    try:
        return [(made, *judge(*made)) for made in decisions(record, rules, name)]
    except (LookupError, ValueError, TypeError, ArithmeticError):
        # A guest's record is only some server's word, and may tell of a round that cannot be.
        return None


def _winnings(seat: SeatRecord, rules: Rules) -> Tenths:
    if rules.betting:
        return to_tenths(seat.net)
    outcome = seat.hands[0].outcome
    if outcome == "blackjack":
        return NATURAL_PAYS_TENTHS[rules.blackjack_pays]
    return RESULT_OF[outcome] * TENTHS_PER_CHIP
