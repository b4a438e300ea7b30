"""Plays out the hand on a table many times, from its public cards, and counts who goes through.

All the trials are played together, in numpy, which leaves the GIL free for most of the time.
"""

import numpy as np

from upcard_client.study.coach.dealer import Integers
from upcard_client.study.coach.shoe import (
    COMPLETES_NATURAL,
    by_value,
    full_shoe,
    ranks_with,
    unseen,
)
from upcard_client.study.forecast.playbook import DOUBLE, HIT, SPLIT, SURRENDER, playbook_for
from upcard_protocol.cards import NO_CARDS, VALUE
from upcard_protocol.chips import TENTHS_PER_CHIP, to_tenths
from upcard_protocol.hands import Hand
from upcard_protocol.rules import INSURANCE_PAYS, NATURAL_PAYS_TENTHS
from upcard_protocol.strategy import view_for
from upcard_protocol.view import SeatView, TableView

TRIALS = 20_000
"""A chance then has a standard error of at most 0.36 points."""

_ALL = np.arange(TRIALS)


def chances(view: TableView) -> dict[str, float]:
    """Each contender's chance of going through, if the hand being played is the last.

    The same view always gives the same chances. If no tournament hand is in play the result is
    empty, but the tables for the view's rules are still built, so that the next call is quick.
    """
    playbook_for(view.rules)
    race = view.tournament and view.tournament.race
    if not race or view.phase != "playing":
        return {}
    trials = _Trials(view)
    nets = {seat.name: trials.play(seat) for seat in view.seats if seat.hands}
    chips = np.empty((len(race.contenders), TRIALS), dtype=np.int64)
    for row, contender in zip(chips, race.contenders, strict=True):
        row[:] = -1 if contender.out else to_tenths(contender.chips) + nets.get(contender.name, 0)
    # The contenders are listed as they stood before this hand, which is what breaks a tie.
    through = np.argsort(-chips, axis=0, kind="stable")[: race.advance]
    counts = np.bincount(through.ravel(), minlength=len(race.contenders))
    return {each.name: int(n) / TRIALS for each, n in zip(race.contenders, counts, strict=True)}


class _Shoes:
    """The unseen cards of each trial."""

    def __init__(self, view: TableView) -> None:
        self._random = np.random.default_rng(0)
        self._left = np.tile(unseen(view_for(view, None)), (TRIALS, 1))
        hands = [view.dealer, *(hand for seat in view.seats for hand in seat.hands)]
        on_table = by_value(ranks_with(NO_CARDS, (card for hand in hands for card in hand.cards)))
        discards = np.subtract(full_shoe(view.rules.decks), on_table).clip(0) - self._left[0]
        self._refill = discards.clip(0) if discards.any() else full_shoe(1)

    def draw(self, trials: Integers, never: int | None = None) -> Integers:
        """Take a card in each of these trials, of any value but `never`. An ace is number 0."""
        counts = self._left[trials]
        if never:
            counts[:, never - 1] = 0
        ends = counts.cumsum(axis=1)
        if (dry := trials[ends[:, -1] == 0]).size:
            self._left[dry] += self._refill
            return self.draw(trials)
        picks = self._random.integers(ends[:, -1:])
        cards: Integers = (ends > picks).argmax(axis=1)
        self._left[trials, cards] -= 1
        return cards


class _Trials:
    """The dealer's hand is played first: the order in which cards are drawn changes no chance."""

    def __init__(self, view: TableView) -> None:
        self._rules = view.rules
        self._book = book = playbook_for(view.rules)
        self._shoes = shoes = _Shoes(view)
        up = VALUE[view.dealer.cards[0]] if view.dealer.cards else 0
        asked = {seat.question.kind for seat in view.seats if seat.question}
        gave_up = any(hand.outcome == "surrender" for seat in view.seats for hand in seat.hands)
        gave_up_late = gave_up and not view.rules.surrenders_early(up)
        play_has_begun = (
            gave_up_late or len(view.dealer.cards) > 1 or any(map(_shows_play, view.seats))
        )
        self._may_surrender_early = not (play_has_begun or gave_up or "insurance" in asked)

        dealer = np.full(TRIALS, book.number(view.dealer))
        if up:
            self._up = np.full(TRIALS, up - 1)
            if view.hole_card and play_has_begun:
                dealer = book.plus[dealer, shoes.draw(_ALL, never=COMPLETES_NATURAL.get(up))]
        else:
            self._up = shoes.draw(_ALL)
            dealer = book.plus[dealer, self._up]
        while (drawing := np.flatnonzero(book.dealer_hits[dealer])).size:
            dealer[drawing] = book.plus[dealer[drawing], shoes.draw(drawing)]
        self._dealer_total, self._dealer_natural = book.total[dealer], book.natural[dealer]

    def play(self, seat: SeatView) -> Integers:
        """What this seat wins in each trial, in tenths of a chip."""
        rules, book, first = self._rules, self._book, seat.hands[0]
        bet = first.first_bet * TENTHS_PER_CHIP
        # Each of these has a row for every hand that the seat may come to hold.
        hands = np.zeros((rules.split_hands, TRIALS), dtype=np.int64)
        bets = np.zeros_like(hands)
        for index, hand in enumerate(seat.hands):
            hands[index], bets[index] = book.number(hand), hand.bet * TENTHS_PER_CHIP
        if not first.from_split:
            for _ in range(len(first.cards), 2):
                hands[0] = book.plus[hands[0], self._shoes.draw(_ALL)]
        surrendered = np.full(TRIALS, first.outcome == "surrender")
        if self._may_surrender_early:
            surrendered |= book.surrenders_early[hands[0], self._up]

        plays = ~surrendered & ~(self._dealer_natural & rules.hole_card)
        held, spare = np.full(TRIALS, len(seat.hands)), np.full(TRIALS, to_tenths(seat.chips))
        over = [index for index, hand in enumerate(seat.hands) if _is_over(hand)]
        for index in range(max(over, default=-1) + 1, rules.split_hands):
            hand_in_play, trials = hands[index], np.flatnonzero(plays & (held > index))
            while trials.size:
                can_pay, has_room = spare[trials] >= bet, held[trials] < rules.split_hands
                moves = book.move[hand_in_play[trials], self._up[trials], 1 * can_pay, 1 * has_room]
                doubles, splits = trials[moves == DOUBLE], trials[moves == SPLIT]
                surrendered[trials[moves == SURRENDER]] = True
                spare[doubles] -= bet
                bets[index, doubles] += bet
                spare[splits] -= bet
                hand_in_play[splits] = hands[held[splits], splits] = book.half[hand_in_play[splits]]
                bets[held[splits], splits] = bet
                held[splits] += 1
                drawing = trials[(moves == HIT) | (moves == DOUBLE)]
                hand_in_play[drawing] = book.plus[hand_in_play[drawing], self._shoes.draw(drawing)]
                trials = trials[(moves == HIT) | (moves == SPLIT)]

        net = (bets // TENTHS_PER_CHIP * self._tenths_per_chip(hands)).sum(axis=0)
        net[surrendered] = -bet // 2
        if rules.original_bets_only:
            net[self._dealer_natural] = net[self._dealer_natural].clip(-bet)
        insurance = to_tenths(seat.insurance) * np.where(self._dealer_natural, INSURANCE_PAYS, -1)
        return np.asarray(net + insurance)

    def _tenths_per_chip(self, hands: Integers) -> Integers:
        book, dealer = self._book, self._dealer_total
        total, natural = book.total[hands], book.natural[hands]
        cases = [
            (natural & self._dealer_natural, 0),
            (natural, NATURAL_PAYS_TENTHS[self._rules.blackjack_pays]),
            ((total > 21) | self._dealer_natural, -TENTHS_PER_CHIP),
            (book.charlie[hands] | (dealer > 21) | (total > dealer), TENTHS_PER_CHIP),
            (total < dealer, -TENTHS_PER_CHIP),
        ]
        return np.select([holds for holds, _ in cases], [pays for _, pays in cases])


def _is_over(hand: Hand) -> bool:
    """Whether its player has finished with a hand that might otherwise take another card."""
    return hand.stood or hand.doubled or hand.outcome is not None


def _shows_play(seat: SeatView) -> bool:
    """Whether this seat has made a move or is offered one, which comes only after the peek."""
    question = seat.question or seat.ahead
    has_moved = any(hand.stood or hand.from_split or len(hand.cards) > 2 for hand in seat.hands)
    return has_moved or (question is not None and question.kind == "move")
