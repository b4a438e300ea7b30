"""Computing a chart and its edge, from the exact values of every first hand of a full shoe."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations_with_replacement

from upcard_client.coach.chart import HARD_TOTALS, LETTERS, SOFT_TOTALS, UP_CARDS, Chart
from upcard_client.coach.shoe import (
    VALUES,
    Composition,
    full_shoe,
    natural_chance,
    values_of,
    without,
)
from upcard_client.coach.solver import Solution
from upcard_client.coach.splits import most_hands, split_value
from upcard_protocol.cards import DECK
from upcard_protocol.hands import Hand, hand_of, moves_on_offer
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, Rules

_Row = tuple[str, int]


def compute_chart(rules: Rules) -> Chart:
    """Work a chart out afresh. `chart_for` is the cached way to get one."""
    shoe = full_shoe(rules.decks)
    edge = 0.0
    columns = []
    for up in UP_CARDS:
        value, cells = _against(rules, up, without(shoe, up))
        edge += shoe[up - 1] / sum(shoe) * value
        columns.append(cells)

    def row(kind: str, number: int) -> tuple[str, ...]:
        # Only a pair makes a hard 20 of two cards, and a 21 has no choice.
        key = ("pair", 10) if (kind, number) == ("hard", 20) else (kind, number)
        return tuple("S" if number == 21 else cells[key] for cells in columns)

    return Chart(
        edge,
        hard={total: row("hard", total) for total in HARD_TOTALS},
        soft={total: row("soft", total) for total in SOFT_TOTALS},
        pairs={value: row("pair", value) for value in UP_CARDS},
    )


def _against(rules: Rules, up: int, shoe: Composition) -> tuple[float, dict[_Row, str]]:
    """A round's value against one up card, and that column of the chart."""
    solution = Solution(rules, up, shoe, ())
    expected = 0.0
    rows: defaultdict[_Row, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for hand, chance in _first_hands(shoe):
        first, second = values_of(hand.cards)
        natural = natural_chance(without(shoe, first, second), up)
        if hand.natural:
            expected += chance * (1 - natural) * NATURAL_PAYS_TENTHS[rules.blackjack_pays] / 10
            continue
        lost_to_peek = natural if rules.hole_card else 0.0
        moves = moves_on_offer(rules, hand)
        values = solution.values(first, second) | {"surrender": (lost_to_peek - 1) / 2}
        if "split" in moves:
            values["split"] = split_value(rules, up, shoe, first, most_hands(rules, first))
        expected += chance * (max(values[move] for move in moves) - lost_to_peek)
        row = ("pair", first) if first == second else ("soft" if hand.soft else "hard", hand.total)
        for move in moves:
            rows[row][move] += chance * values[move]
    return expected, {row: _cell(values) for row, values in rows.items()}


def _first_hands(shoe: Composition) -> Iterator[tuple[Hand, float]]:
    """Each two-card hand, with its chance of being dealt."""
    deals = sum(shoe) * (sum(shoe) - 1)
    for cards in combinations_with_replacement(DECK[: len(VALUES)], 2):
        first, second = values_of(cards)
        ways = shoe[first - 1] * without(shoe, first)[second - 1]
        yield hand_of(cards), (ways if first == second else 2 * ways) / deals


def _cell(values: Mapping[str, float]) -> str:
    """The best move, and what to do when it is not on offer."""
    best = max(values, key=values.__getitem__)
    plain = max(("stand", "hit"), key=values.__getitem__)
    moves = [] if best == plain else [best]
    if best == "surrender" and "split" in values and values["split"] > values[plain]:
        moves.append("split")
    return "".join(LETTERS[move] for move in (*moves, plain)).capitalize()
