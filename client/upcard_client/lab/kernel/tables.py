"""Turning rules and a plan into the kernel's tables, by asking the plan about every hand."""

from collections.abc import Callable
from functools import partial
from operator import mul
from typing import TypeVar

from upcard_client.lab.kernel.compiled import (
    BASIC,
    BY_COUNT,
    DEALER_BUST,
    DEALER_DRAWS,
    HOLDS_ACE,
    PLAN,
    Record,
)
from upcard_client.lab.kernel.hands import Decision, hand_states
from upcard_client.lab.kernel.records import COUNTS
from upcard_client.study.coach.shoe import MOVES, VALUES, best_total, full_shoe
from upcard_client.study.plans.counts import POINTS_PER_TAG
from upcard_client.study.plans.plan import Plan, Steps
from upcard_client.study.plans.player import PlanPlayer
from upcard_protocol.cards import DECK
from upcard_protocol.hands import dealer_hits
from upcard_protocol.rule_checks import checked_rules
from upcard_protocol.rules import INSURANCE_PAYS, NATURAL_PAYS_TENTHS, Rules
from upcard_server.game.shoe import CARDS_RESERVED_PER_HAND

T = TypeVar("T")

_MAX_SHUFFLED_AT_ONCE = 32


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
    if plan.insure is not None and rules.insurance and rules.betting:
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
