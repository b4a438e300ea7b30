"""Adds to a state from a server of version 1 what a later server would have sent with it."""

from msgspec.structs import replace

from upcard_protocol import words
from upcard_protocol.view import SeatView, Standing, TableView


def with_words(view: TableView) -> TableView:
    """The view with its prompts, reasons and summary, and standings of those who are seated."""
    seats = tuple(_seat_with_words(seat, view) for seat in view.seats)
    ranked = sorted(seats, key=_rank)
    ranks = [_rank(seat) for seat in ranked]
    standings = tuple(
        Standing(ranks.index(_rank(seat)) + 1, seat.name, seat.score, seat.rebuys, seat.robot)
        for seat in ranked
    )
    return replace(
        view,
        seats=seats,
        summary=words.rules_line(view.rules),
        standings=view.standings or standings,
    )


def _rank(seat: SeatView) -> tuple[bool, float]:
    return seat.robot, -seat.score


def _seat_with_words(seat: SeatView, view: TableView) -> SeatView:
    if (asked := seat.question) and not asked.prompt:
        prompt, labels = words.prompt_for(asked.kind), words.labels_for(asked.options)
        asked = replace(asked, prompt=prompt, labels=labels)
        if asked.kind == "bet":
            asked = replace(asked, least=view.rules.min_bet, most=view.rules.most_bet(seat.chips))
    reasons = tuple(words.reason_for(hand, view.dealer, view.rules) for hand in seat.hands)
    return replace(seat, question=asked, reasons=seat.reasons or (reasons if any(reasons) else ()))
