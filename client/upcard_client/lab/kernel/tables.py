"""Turning rules and a plan into the kernel's tables, by asking both about every hand."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import mul
from typing import TypeVar

import numpy as np

from upcard_client.lab.kernel.compiled import (
    BASIC,
    BUST,
    BY_COUNT,
    CHARLIE,
    DEALER_BUST,
    DEALER_DRAWS,
    HOLDS_ACE,
    LOST,
    NATURAL,
    PLAN,
    Record,
)
from upcard_client.lab.kernel.records import COUNTS, GAME
from upcard_client.study.coach.chart import pair_row
from upcard_client.study.coach.shoe import MOVES, VALUES, best_total, full_shoe
from upcard_client.study.plans.counts import POINTS_PER_TAG
from upcard_client.study.plans.plan import Plan, Steps
from upcard_client.study.plans.player import PlanPlayer
from upcard_protocol.cards import DECK
from upcard_protocol.hands import Hand, dealer_hits, hand_of, is_charlie, moves_on_offer
from upcard_protocol.rule_checks import checked_rules
from upcard_protocol.rules import INSURANCE_PAYS, NATURAL_PAYS_TENTHS, Rules
from upcard_protocol.strategy import View
from upcard_server.game.shoe import CARDS_RESERVED_PER_HAND

T = TypeVar("T")

_MAX_SHUFFLED_AT_ONCE = 32
_MAX_CARDS = 7
"""Neither a rule nor a chart tells longer hands apart."""

Decision = tuple[int, int, View]
"""An up card and a state that has a move to choose, with what a strategy sees but for the count."""


def game_for(rules: Rules, plan: Plan, others: int = 0) -> Record:
    """The tables for a plan in the last seat, after this many others who play basic strategy."""
    rules = checked_rules(rules)
    plan = plan.under(rules)
    blank, decisions = hand_states(rules)
    game = blank.copy()
    _set_rules(game, rules, others + 1)
    _set_count(game, rules, plan)
    _set_strategies(game, rules, plan, decisions)
    return game


def _set_rules(game: Record, rules: Rules, seats: int) -> None:
    size = rules.decks * len(DECK)
    cut = next(drawn for drawn in range(size + 1) if drawn / size >= rules.penetration)
    game["seats"], game["shoe_size"], game["burn"] = seats, size, rules.burn
    game["cut"] = min(cut, size - CARDS_RESERVED_PER_HAND * (seats + 1) + 1)
    game["max_rounds"], game["max_hands"] = rules.shuffle_every, rules.split_hands
    # A shoe that lasts only a round or two needs few of its cards shuffled.
    needed = rules.shuffle_every * CARDS_RESERVED_PER_HAND * (seats + 1)
    game["shuffled_at_once"] = min(needed or size, _MAX_SHUFFLED_AT_ONCE)
    game["natural_pays"] = NATURAL_PAYS_TENTHS[rules.blackjack_pays]
    game["insurance_pays"] = INSURANCE_PAYS
    game["hole_card"], game["original_bets_only"] = rules.hole_card, rules.original_bets_only
    game["surrenders_early"][1:] = [rules.surrenders_early(up) for up in VALUES]
    for state in range(len(game["dealer_strength"])):
        has_ace, hard = state >= HOLDS_ACE, state % HOLDS_ACE
        total = best_total(hard, has_ace)
        hits = dealer_hits(total, total != hard, rules.dealer_hits_soft_17)
        strength = DEALER_DRAWS if hits else total
        game["dealer_strength"][state] = DEALER_BUST if hard > 21 else strength


def _set_count(game: Record, rules: Rules, plan: Plan) -> None:
    system = plan.count
    game["points"][1:] = system.points
    game["start_points"] = system.start(rules.decks) * POINTS_PER_TAG
    game["deck_points"] = sum(map(mul, system.points, full_shoe(1)))
    game["balanced"] = system.balanced
    game["plays_at"] = [plan.bets.at(count) > 0 or not rules.betting for count in COUNTS]
    if plan.insure is not None and rules.offers_insurance:
        game["insures"] = [count >= plan.insure for count in COUNTS]


def _set_strategies(game: Record, rules: Rules, plan: Plan, decisions: list[Decision]) -> None:
    basic, player = PlanPlayer(Plan()), PlanPlayer(plan)
    for up, state, view in decisions:
        spot = player.play_for(view)
        changes = plan.plays[spot].counts if spot else (0,)
        moves = _at_every_count(changes, partial(player.move, view))
        game["moves"][BASIC, up, state] = MOVES.index(basic.move(view))
        if len(set(moves)) == 1:
            game["moves"][PLAN, up, state] = MOVES.index(moves[0])
        else:
            game["moves"][PLAN, up, state] = BY_COUNT
            game["moves_by_count"][up, state] = list(map(MOVES.index, moves))
        if rules.surrenders_early(up) and len(view.cards) == 2 and not view.hand.from_split:
            surrenders = _at_every_count(changes, partial(player.surrender_early, view))
            game["basic_surrenders"][up, state] = basic.surrender_early(view)
            game["plan_surrenders"][up, state] = surrenders


def _at_every_count(changes: tuple[int, ...], answer: Callable[[int], T]) -> list[T]:
    """An answer that can change only at these counts. If it never does, it is given just once."""
    steps = Steps(changes, tuple(map(answer, changes)))
    return list(map(steps.at, COUNTS if len(changes) > 1 else changes))


@lru_cache(maxsize=4)
def hand_states(rules: Rules) -> tuple[Record, list[Decision]]:
    """A game in which only the hands' tables are filled in, and every decision in it.

    A state is a hand that stands for all those that play the same.
    """
    found: list[tuple[Hand, int]] = []
    numbers: dict[object, int] = {}

    def number(hand: Hand, held: int) -> int:
        key = _state_key(rules, hand, held)
        if key not in numbers:
            numbers[key] = len(found)
            found.append((hand, held))
        return numbers[key]

    number(Hand(), 1)  # NO_CARDS
    number(hand_of(("TS", "TS", "TS")), 1)  # BUST
    game, decisions = np.zeros(1, GAME)[0], []
    game["after"] = game["half"] = BUST
    for state, (hand, held) in enumerate(found):  # it grows as new states are met
        game["strength"][state] = _strength(rules, hand)
        moves = _moves(rules, hand, held)
        if moves or len(hand.cards) < 2:
            game["after"][state, 1:] = [number(hand.plus(DECK[card - 1]), held) for card in VALUES]
        if "split" in moves:
            game["half"][state] = number(hand_of(hand.cards[:1], from_split=True), 2)
        game["at_max_hands"][state] = number(hand, rules.split_hands)
        for up in VALUES:
            if moves := _moves(rules, hand, held, up):
                dealer = hand_of([DECK[up - 1]])
                view = View(rules, 0, hand=hand, dealer=dealer, moves=moves, hands_held=held)
                decisions.append((up, state, view))
    return game, decisions


def _moves(rules: Rules, hand: Hand, held: int, up: int = 0) -> tuple[str, ...]:
    return moves_on_offer(rules, hand, held, up=up) if len(hand.cards) >= 2 else ()


def _state_key(rules: Rules, hand: Hand, held: int) -> object:
    if hand.total > 21:
        return BUST
    size = min(len(hand.cards), _MAX_CARDS)
    just_split = hand.from_split and size <= 2
    return hand.total, hand.soft, size, just_split, pair_row(hand), _moves(rules, hand, held)


def _strength(rules: Rules, hand: Hand) -> int:
    if hand.total > 21:
        return LOST
    if hand.natural:
        return NATURAL
    return CHARLIE if is_charlie(rules, len(hand.cards), hand.total) else hand.total
