"""The compiled code.

It is all in this file because numba's cache notices a change only in the file of the function that
is called. It knows few rules: which moves a hand has, and what it is worth, come from `tables`.
"""

import functools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
Record = Any
Array = Any

STAND, HIT, DOUBLE, SPLIT, SURRENDER, BY_COUNT = range(6)
BASIC, PLAN = range(2)
NO_CARDS, BUST = range(2)
"""The first two states of a hand."""
LOST, DEALER_BUST, DEALER_DRAWS, CHARLIE, NATURAL = -1, 0, 1, 22, 23
"""A hand's strength is its total, or one of these. The stronger hand wins."""
HOLDS_ACE = 32
"""The dealer's state is the total with aces as 1, plus this if there is one."""

_BET = 10
_DECK = 52
_POINTS_PER_TAG = 100

_compile: Callable[..., Any] = functools.partial(numba.njit, error_model="numpy")
_inlined: _Decorator = _compile(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)
"""For a small function. It is compiled once, and LLVM copies the result into each caller."""
_inlined_early: _Decorator = _compile(inline="always")
"""For a large function with few callers. Compiling it only as a part of them is quicker."""
_not_inlined: _Decorator = _compile()
"""For a function that is too seldom called to be worth a copy in each caller."""


def _entry_point(function: Callable[..., None]) -> Any:
    """Compile a function that Python calls, from any number of threads."""
    try:
        return _compile(function, nogil=True, cache=True)
    except RuntimeError:  # there is no folder in which the cache can be written
        return _compile(function, nogil=True)


# The shoe


@_not_inlined
def _shuffle_more(game: Record, table: Record) -> None:
    """Take Fisher and Yates's shuffle a few cards further: few shoes are dealt to the end."""
    cards, place = table.cards, table.place
    if place.drawn == place.end:
        _refill(game, table)
    stop = min(place.drawn + game.shuffled_at_once, place.end)
    end, state = np.uint64(place.end), table.random
    for index in range(np.uint64(place.drawn), np.uint64(stop)):
        # SplitMix64 (Steele, Lea and Flood). Scaling 48 bits favours no card by over 1 in 10**11.
        state += np.uint64(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        other = index + ((bits >> np.uint64(16)) * (end - index) >> np.uint64(48))
        cards[index], cards[other] = cards[other], cards[index]
    table.random, table.shuffled = state, stop


@_inlined_early
def _refill(game: Record, table: Record) -> None:
    """Go on with the discards or, failing those, a new deck. The count forgets those cards."""
    cards, place = table.cards, table.place
    for index in range(place.discards):
        cards[place.end + index] = cards[index]
        if index >= game.burn:
            place.points -= game.points[cards[index]]
            place.unseen += 1
    if place.discards == 0:
        for index in range(_DECK):
            cards[place.end + index] = min(index % 13 + 1, 10)
        place.points -= game.deck_points
        place.unseen += _DECK
        if place.unseen >= game.shoe_size:
            place.points, place.unseen = game.start_points, game.shoe_size
    place.end += place.discards if place.discards else _DECK
    place.discards = 0


@_inlined
def _draw(game: Record, table: Record) -> Any:
    if table.place.drawn == table.shuffled:
        _shuffle_more(game, table)
    table.place.drawn += 1
    return table.cards[np.uint32(table.place.drawn - 1)]


@_inlined
def _show(game: Record, table: Record, card: Any) -> Any:
    table.place.points += game.points[card]
    table.place.unseen -= 1
    return card


@_inlined
def _draw_face_up(game: Record, table: Record) -> Any:
    return _show(game, table, _draw(game, table))


@_inlined_early
def _begin_round(game: Record, table: Record) -> None:
    """Shuffle if it is due. The cards need not be put back in order first."""
    place = table.place
    if table.rounds == 0 or place.drawn >= game.cut or table.rounds == game.max_rounds:
        table.rounds, table.shuffled, place.drawn, place.end = 0, 0, 0, game.shoe_size
        place.points, place.unseen = game.start_points, game.shoe_size
        _shuffle_more(game, table)
        place.drawn = game.burn
    table.rounds += 1
    place.discards = place.drawn


@_inlined
def _count(game: Record, table: Record) -> Any:
    """The current count, as an index into `COUNTS`."""
    cards = max(table.place.unseen, 1) if game.balanced else _DECK
    # Both are whole and small, so the quotient is never rounded across a whole number.
    count = np.floor(table.place.points * _DECK / (cards * _POINTS_PER_TAG))
    last = len(game.insures) - 1
    return np.uint32(min(max(int(count) + last // 2, 0), last))


# A round


@_inlined_early
def _deal(game: Record, table: Record, seats: Array) -> None:
    for seat in range(game.seats):
        seats[seat].hand = game.after[NO_CARDS, _draw_face_up(game, table)]
    table.up = _draw_face_up(game, table)
    for seat in range(game.seats):
        seats[seat].hand = game.after[seats[seat].hand, _draw_face_up(game, table)]
    if game.hole_card:
        table.hole = _draw(game, table)


@_inlined
def _peek_finds_natural(game: Record, table: Record) -> Any:
    return game.hole_card and table.up * table.hole == 10 and table.up + table.hole == 11


@_inlined
def _surrenders_early(game: Record, table: Record, player: Any, hand: Any, count: Any) -> Any:
    if not game.surrenders_early[table.up]:
        return False
    if player == PLAN:
        return game.plan_surrenders[table.up, hand, count]
    return game.basic_surrenders[table.up, hand]


@_inlined
def _move(game: Record, table: Record, player: Any, hand: Any) -> Any:
    move = game.moves[player, table.up, hand]
    if move == BY_COUNT:
        return game.moves_by_count[table.up, hand, _count(game, table)]
    return move


@_inlined_early
def _take_turn(game: Record, table: Record, seat: Record, player: Any, move: Any) -> Any:
    """Play a seat's hands, beginning with this move. True if the dealer must draw for them."""
    hand = half = seat.hand
    held, played, waiting = 1, 0, False
    while True:
        while move == HIT:
            hand = game.after[hand, _draw_face_up(game, table)]
            move = _move(game, table, player, hand)
        if move == SPLIT:
            held, half = held + 1, game.half[hand]
        else:
            stake = _BET
            if move == DOUBLE:
                hand, stake = game.after[hand, _draw_face_up(game, table)], 2 * _BET
            elif move == SURRENDER:
                hand, stake = np.uint8(BUST), _BET // 2
            strength = game.strength[hand]
            seat.strengths[played], seat.stakes[played] = strength, stake
            waiting |= (strength > LOST) & (strength < CHARLIE)
            played += 1
            if played == held:
                seat.held = held
                return waiting
        hand = game.after[half, _draw_face_up(game, table)]
        if held == game.max_hands:
            hand = game.at_max_hands[hand]
        move = _move(game, table, player, hand)


@_inlined
def _dealer_takes(state: Any, card: Any) -> Any:
    return np.uint8((state + card) | (HOLDS_ACE if card == 1 else 0))


@_inlined_early
def _play_dealer(game: Record, table: Record, waiting: Any) -> Any:
    """The strength of the dealer's hand."""
    if not game.hole_card:
        table.hole = _draw(game, table)
    state = _dealer_takes(_dealer_takes(np.uint8(0), table.up), _show(game, table, table.hole))
    if state == HOLDS_ACE + 11:
        return NATURAL
    while waiting & (game.dealer_strength[state] == DEALER_DRAWS):
        state = _dealer_takes(state, _draw_face_up(game, table))
    return game.dealer_strength[state]


@_inlined
def _winnings(game: Record, seat: Record, dealer: Any) -> Any:
    net = 0
    for index in range(seat.held):
        strength = seat.strengths[index]
        stake = game.natural_pays if strength == NATURAL else seat.stakes[index]
        net += stake * (np.int64(strength > dealer) - np.int64(strength < dealer))
    return max(net, -_BET) if game.original_bets_only and dealer == NATURAL else net


@_inlined_early
def _finish_round(game: Record, table: Record, seats: Array, player: Any) -> Any:
    """Play a round from the deal on, and give the last seat's winnings. The others play basic."""
    last = game.seats - 1
    count = _count(game, table) if (table.up == 1) | game.surrenders_early[table.up] else 0
    insured = table.up == 1 and player == PLAN and game.insures[count]
    over, waiting = _peek_finds_natural(game, table), False
    for index in range(game.seats):
        seat, who = seats[index], player if index == last else BASIC
        if _surrenders_early(game, table, who, seat.hand, count):
            move, insured = SURRENDER, insured and index != last
        else:
            move = STAND if over else _move(game, table, who, seat.hand)
        waiting |= _take_turn(game, table, seat, who, move)
    dealer = _play_dealer(game, table, waiting)
    net = _winnings(game, seats[last], dealer)
    if insured:
        net += _BET // 2 * (game.insurance_pays if dealer == NATURAL else -1)
    return net


@_inlined
def _add_round(tally: Array, count: Any, net: Any) -> None:
    tally[count, 0] += 1
    tally[count, 1] += net
    tally[count, 2] += net * net


@_entry_point
def play(game: Record, table: Record, seats: Array, rounds: int, tally: Array) -> None:
    """Play on. For the count at each bet, `tally` gets the rounds, the winnings, and their squares.

    Basic strategy stands in for a plan that sits out, so that the cards still go by.
    """
    for _ in range(rounds):
        _begin_round(game, table)
        count = _count(game, table)
        _deal(game, table, seats)
        player = PLAN if game.plays_at[count] else BASIC
        _add_round(tally, count, _finish_round(game, table, seats, player))


# Trying every move


@_inlined
def _go_back(table: Record, place: Record) -> None:
    """Put back the cards that were drawn since this place. They will come again in that order."""
    table.place = place
    table.shuffled = min(table.shuffled, place.end)


@_inlined_early
def _try_moves(game: Record, table: Record, seat: Record, study: Record) -> None:
    """At each of basic strategy's decisions, play out every move on the same cards.

    The dealer draws first and unseen. That changes no odds, and gives all the moves one opponent.
    """
    place, first_hand = table.place, seat.hand
    table.after_deal = place
    dealer = _play_dealer(game, table, True)
    place.points, place.unseen = table.after_deal.points, table.after_deal.unseen
    while True:
        group = study.groups[table.up, seat.hand]
        if group > 0:
            count = _count(game, table)
            table.at_decision = place
            study.hands[group, table.up, count] += 1
            for move in range(SURRENDER + 1):
                if study.tries[group, move]:
                    _take_turn(game, table, seat, BASIC, move)
                    study.winnings[group, table.up, count, move] += _winnings(game, seat, dealer)
                    _go_back(table, table.at_decision)
        if game.moves[BASIC, table.up, seat.hand] != HIT:
            break
        seat.hand = game.after[seat.hand, _draw_face_up(game, table)]
    seat.hand = first_hand
    _go_back(table, table.after_deal)


@_entry_point
def explore(game: Record, table: Record, seats: Array, rounds: int, study: Record) -> None:
    """Play basic strategy alone with the dealer, and note in `study` what else would have won."""
    for _ in range(rounds):
        _begin_round(game, table)
        at_bet = _count(game, table)
        _deal(game, table, seats)
        at_deal = _count(game, table)
        surrenders = _surrenders_early(game, table, BASIC, seats[0].hand, at_deal)
        if not (surrenders or _peek_finds_natural(game, table)):
            _try_moves(game, table, seats[0], study)
        _add_round(study.tally, at_bet, _finish_round(game, table, seats, BASIC))
        if table.up == 1 and not surrenders:
            study.aces[at_deal] += 1
            study.naturals[at_deal] += table.hole == 10
