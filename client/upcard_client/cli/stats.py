"""`stats`: each player's lifetime results, and a chart of one player's chips."""

from dataclasses import dataclass, field
from typing import Any

from upcard_client.cli.base import command, json_option, print_json, say
from upcard_client.cli.curve import Curve, draw
from upcard_client.cli.page import Page, padded, width_of
from upcard_client.cli.past import PastRound, Selection, local_time, main_player, selection_options
from upcard_protocol.chips import TENTHS_PER_CHIP, signed, to_chips, to_tenths
from upcard_protocol.record import SeatRecord
from upcard_protocol.tally import Tally, lead_of
from upcard_protocol.text import counted, name_key

_HEADINGS = ("Rounds", "Wins", "Losses", "Pushes", "Won", "Net", "Rebuys")


@dataclass
class _Progress:
    """A curve, and the times of its ends."""

    curve: Curve = field(default_factory=Curve)
    start: float = 0.0
    end: float = 0.0

    def add(self, change: int, time: float) -> None:
        self.start, self.end = self.start if self.curve.steps else time, time
        self.curve.add(change)


@dataclass
class _Career:
    name: str
    tally: Tally = field(default_factory=Tally)
    chips: _Progress = field(default_factory=_Progress)
    lead: _Progress = field(default_factory=_Progress)
    """Hands won less hands lost, for somebody who has never bet."""
    rebuys: int = 0
    rebuys_at: dict[tuple[str, str], int] = field(default_factory=dict)

    def add(self, past: PastRound, seat: SeatRecord, from_the_start: bool) -> None:
        self.tally.add(seat)
        if past.rules.betting:
            self.chips.add(to_tenths(seat.net), past.time)
        else:
            self.lead.add(lead_of(seat) * TENTHS_PER_CHIP, past.time)
        # A record has the player's running count of rebuys at its table.
        table = (past.server, past.record.table)
        counted_so_far = self.rebuys_at.get(table, 0 if from_the_start else seat.rebuys)
        self.rebuys_at[table] = max(seat.rebuys, counted_so_far)
        self.rebuys += self.rebuys_at[table] - counted_so_far


@command("stats", "stats --name ada --table casino")
@selection_options
@json_option
def stats(as_json: bool, **given: Any) -> None:
    """Show lifetime results, and chips over time.

    Wins, losses and pushes count hands. The chart is of net winnings, so a rebuy does not lift
    it. It is yours, unless --name says whose.
    """
    selection = Selection.of(given)
    careers: dict[str, _Career] = {}
    for past in selection.rounds():
        for seat in selection.seats(past.record):
            if (key := name_key(seat.name)) not in careers:
                careers[key] = _Career(seat.name)
            careers[key].add(past, seat, from_the_start=not selection.last)
    ranked = sorted(careers.values(), key=_standing, reverse=True)
    if not ranked:
        say(selection.why_none(), err=as_json)
    if as_json:
        print_json({"players": [_facts(career) for career in ranked]})
    elif ranked:
        page = Page()
        charted = careers[main_player({key: one.tally.rounds for key, one in careers.items()})]
        page.show(*_table(page, ranked), "", *_chart(page, charted))


def _standing(career: _Career) -> tuple[int, int]:
    return career.tally.net_tenths, career.tally.wins - career.tally.losses


def _facts(career: _Career) -> dict[str, object]:
    tally = career.tally
    return {
        "name": career.name,
        "rounds": tally.rounds,
        "wins": tally.wins,
        "losses": tally.losses,
        "pushes": tally.pushes,
        "net": tally.net,
        "rebuys": career.rebuys,
        "net_by_round": [(step, to_chips(net)) for step, net in career.chips.curve.points()],
    }


def _table(page: Page, careers: list[_Career]) -> list[str]:
    rows = [[page.paint(heading, "strong") for heading in ("Player", *_HEADINGS)]]
    for career in careers:
        tally = career.tally
        counts = map(str, (tally.rounds, tally.wins, tally.losses, tally.pushes))
        net = page.gain(signed(tally.net), tally.net)
        won = f"{tally.percentages()[0]}%"
        rows.append([page.paint(career.name), *counts, won, net, str(career.rebuys)])
    for_names, *widths = (max(map(width_of, column)) for column in zip(*rows, strict=True))
    for_names = min(for_names, max(page.width - sum(widths) - 2 * len(widths), len("Player")))
    lines = []
    for name, *cells in rows:
        if width_of(name) > for_names:
            lines.append(name)
            name = ""
        figures = (
            " " * (2 + width - width_of(cell)) + cell
            for cell, width in zip(cells, widths, strict=True)
        )
        lines.append(padded(name, for_names) + "".join(figures))
    return lines


def _chart(page: Page, career: _Career) -> list[str]:
    has_bet = career.chips.curve.steps
    progress = career.chips if has_bet else career.lead
    curve, what = progress.curve, "net chips" if has_bet else "wins less losses"
    rounds = counted(curve.steps, "round")
    if curve.steps < career.tally.rounds:
        rounds += " with betting"
    title = f"{career.name}: {what} over {rounds}, ending on {signed(to_chips(curve.total))}"
    start, end = (f"{local_time(time):%Y-%m-%d %H:%M}" for time in (progress.start, progress.end))
    return [*page.paragraph(title, "strong"), *draw(page, curve, start, end)]
