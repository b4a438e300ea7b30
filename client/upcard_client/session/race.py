"""A tournament as one player meets it: where they stand, and what they may do."""

from upcard_protocol.messages import Party
from upcard_protocol.tournament import Contender, RaceView
from upcard_protocol.view import Question, SeatView, TableView

PARTY_HANDS = 10
"""With this many hands in a stage, twenty guests take about a quarter of an hour."""


def race_at(view: TableView) -> RaceView | None:
    return view.tournament.race if view.tournament else None


def is_decided(view: TableView) -> bool:
    """Whether this table is showing a tournament's result, which stays until the host moves on."""
    return bool(view.tournament and view.tournament.champion and view.phase == "podium")


def is_gathering(view: TableView) -> bool:
    """Whether nothing will be dealt until more guests come, or the host starts."""
    awaits_entrants = view.tournament is not None and not view.tournament.stage
    return bool(view.wait_for) or (awaits_entrants and view.phase == "waiting")


def contender(race: RaceView, name: str) -> Contender | None:
    return next((each for each in race.contenders if each.name == name), None)


def button_words(view: TableView, race: RaceView, me: str) -> str:
    """Who bets first, or that nobody does."""
    if race.is_over:
        return ""
    if race.sealed and view.phase != "playing":
        return "Bets are sealed until the deal."
    name = next((each.name for each in race.contenders if each.seat == race.button), None)
    return "You have the button." if name == me else f"{name} has the button." if name else ""


def all_in_words(question: Question, seat: SeatView) -> str:
    """What to call the largest bet, which the table's limit may hold below all that we have."""
    chips_left_over = seat.chips - (question.most or 0)
    return "all in" if chips_left_over < 1 else "the limit"  # half a chip cannot be bet


def still_in(party: Party) -> list[Contender]:
    """Those who can still be champion."""
    return [
        each
        for race in filter(None, (table.race for table in party.tables))
        for each in race.contenders[: race.advance if race.is_over else None]
        if not each.out
    ]


def percent(chance: float) -> str:
    """A whole percentage. It is rounded to 0% or 100% only if the chance is exactly that."""
    return f"{min(max(chance, 0.01), 0.99) if 0 < chance < 1 else chance:.0%}"
