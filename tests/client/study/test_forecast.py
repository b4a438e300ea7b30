"""A last hand's chances, against the table's own engine played in every order of the shoe."""

from collections import Counter
from dataclasses import dataclass

import pytest
from msgspec.structs import replace

from upcard_client.bots.built_in import basic
from upcard_client.study.forecast.chances import chances
from upcard_protocol.cards import DECK, RANK_INDEX, RANKS
from upcard_protocol.chips import to_chips
from upcard_protocol.rules import PRESETS
from upcard_protocol.strategy import View
from upcard_protocol.tournament import Contender, RaceView, TournamentView
from upcard_protocol.view import Question, SeatView, ShoeView, TableView
from upcard_server.game.blackjack import BlackjackRound
from upcard_server.game.round import Entry

pytestmark = pytest.mark.usefixtures("charts")

CASINO, EUROPEAN = PRESETS["casino"], PRESETS["european"]
ODD = replace(EUROPEAN, original_bets_only=True, surrender=True, early_surrender="ten", charlie=5)


class OutOfCards(Exception):
    pass


class FixedShoe:
    def __init__(self, ranks):
        self.ranks, self.drawn, self.seen, self.ran_dry = ranks, [], [0] * len(RANKS), False

    def draw(self):
        if len(self.drawn) == len(self.ranks):
            raise OutOfCards
        self.drawn.append(self.ranks[len(self.drawn)] + "S")
        return self.drawn[-1]

    def show(self, card):
        self.seen[RANK_INDEX[card]] += 1

    def draw_face_up(self):
        self.show(card := self.draw())
        return card


@dataclass
class Case:
    """`dealt` has `?` for the hole card, which is one of the `unseen` ranks."""

    stakes: list
    """Each seat's chips and bet, in the order of play."""
    dealt: str
    answers: str = ""
    unseen: str = "TTTTTTTT99887765A"
    rules: object = CASINO
    advance: int = 1

    def round(self, hole, more=""):
        entries = [
            Entry(n, str(n), chips * 10, bet) for n, (chips, bet) in enumerate(self.stakes, 1)
        ]
        shoe = FixedShoe(self.dealt.replace(" ", "").replace("?", hole) + more)
        return BlackjackRound(self.rules, entries, [], shoe)

    def reach(self, played):
        for answer in self.answers.split():
            played.run()
            played.answer(min(played.asks), answer)

    @property
    def order(self):
        return sorted(range(1, len(self.stakes) + 1), key=lambda seat: -self.stakes[seat - 1][0])

    def view(self):
        played = self.round("7")
        self.reach(played)
        while self.dealt and not played.asks and played.advance() not in ("stand", "hand"):
            pass
        seats = []
        for number, box in played.boxes.items():
            ask = played.asks.get(number)
            seat = SeatView(number, str(number), to_chips(box.spare), hands=tuple(box.hands))
            question = ask and Question(1, ask.kind, ask.options, ask.hand)
            seats.append(replace(seat, question=question, insurance=to_chips(box.insurance)))
        seen = tuple(len(DECK) // 13 * self.rules.decks - self.unseen.count(r) for r in RANKS)
        contenders = tuple(Contender(str(n), n, self.stakes[n - 1][0]) for n in self.order)
        race = RaceView("final", 1, self.advance, 1, contenders, sealed=True)
        return TableView(
            *("final", self.rules, "playing", 1, played.dealer, tuple(seats)),
            shoe=ShoeView(len(self.unseen), seen),
            hole_card=played.hole_card_down,
            tournament=TournamentView(1, race=race),
        )

    def exact(self):
        """Follow every order of the unseen cards, and keep those that agree with the view."""
        view, bot, through, total = self.view(), basic(), Counter(), 0
        asked = {seat.question.kind for seat in view.seats if seat.question}
        peeked = view.hole_card and not asked & {"insurance", "surrender"}
        has_hole, orders = "?" in self.dealt, []

        def draw_after(drawn, chance):
            left = Counter(self.unseen) - Counter(drawn)
            assert left, "this case needs more cards"
            orders.extend((drawn + rank, chance * n / left.total()) for rank, n in left.items())

        draw_after("", 1)
        while orders:
            drawn, chance = orders.pop()
            if peeked and view.dealer.plus(drawn[0] + "S").natural:
                continue
            played = self.round(drawn[:has_hole], drawn[has_hole:])
            try:
                self.reach(played)
                while played.run():
                    seat, ask = next(iter(played.asks.items()))
                    hand = played.boxes[seat].hands[ask.hand]
                    mine = View(self.rules, 0, hand=hand, dealer=played.dealer, moves=ask.options)
                    played.answer(seat, bot.decide(ask.kind, mine))
            except OutOfCards:
                draw_after(drawn, chance)
                continue
            chips = {seat: box.entry.chips + box.net for seat, box in played.boxes.items()}
            total += chance
            for seat in sorted(self.order, key=lambda seat: -chips[seat])[: self.advance]:
                through[str(seat)] += chance
        return {str(seat): through[str(seat)] / total for seat in self.order}


FEW = "TTTTTTTTT99999A"
CASES = {
    "the dealer has peeked": Case([(1000, 100), (950, 200)], "T9 A 9T ?", "no no"),
    "the dealer has yet to peek": Case([(1000, 100), (950, 5)], "TT A TT ?"),
    "standing against the chart": Case([(1000, 100), (990, 5)], "TT 9 28 ?", "stand"),
    "a double": Case([(1000, 300), (1400, 5)], "6T 6 58 ?"),
    "no chips to double": Case([(500, 300), (900, 5), (400, 100)], "6TT 6 58T ?"),
    "a double that was made": Case([(1000, 300), (1400, 5)], "2T 9 48 ? 4", "double"),
    "chips for one split": Case([(250, 100), (420, 5)], "8T 6 87 ?", unseen="TTTTTTT8888833"),
    "in the middle of a split": Case([(900, 100), (950, 5)], "8T 7 87 ? 4", "split stand", FEW),
    "split aces": Case([(900, 100), (1050, 5)], "AT 7 A7 ?"),
    "surrender": Case([(1000, 100), (990, 50), (900, 60)], "TTT T 66T ?", "surrender", advance=2),
    "a tie goes to the leader": Case([(900, 150), (1000, 50)], "TT 7 TT ?"),
    "insurance": Case([(1000, 200), (990, 5)], "TT A 9T", "yes no", rules=EUROPEAN),
    "before the deal": Case([(1000, 100), (980, 100)], "", unseen=FEW),
    "original bets": Case([(1000, 100), (870, 5)], "AT A A8", "no no", rules=ODD),
    "early surrender": Case([(1000, 100), (935, 5)], "TT T 59", rules=ODD),
    "Charlie": Case([(1000, 100), (1050, 5)], "2T 9 39 24", "hit hit", rules=ODD),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_chances_are_within_two_points_of_the_exact_ones(case):
    assert chances(case.view()) == pytest.approx(case.exact(), abs=0.02)


def test_the_same_view_gives_the_same_chances():
    view = CASES["a double"].view()
    assert chances(view) == chances(view)


def test_a_shoe_that_runs_out_is_refilled():
    view = Case([(1000, 100), (990, 100)], "22 2 33 ?", unseen="A2").view()
    assert all(0.1 < chance < 0.9 for chance in chances(view).values())


def test_somebody_who_is_out_has_no_chance_even_against_those_who_lose_everything():
    view = Case([(100, 100), (100, 100)], "TT T 77 ?", unseen="TTTT").view()
    race = view.tournament.race
    race = replace(race, contenders=(*race.contenders, Contender("gone", 3, 4, out=True)))
    view = replace(view, tournament=replace(view.tournament, race=race))
    assert chances(view) == {"1": 1, "2": 0, "gone": 0}
    assert chances(replace(view, phase="betting")) == {}
