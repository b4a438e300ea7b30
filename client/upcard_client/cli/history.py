"""`history`: past rounds, to read, or as JSON or CSV."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import click

from upcard_client.cli.base import WrongUsage, command, json_option, print_json, say
from upcard_client.cli.csv_output import print_csv, spreadsheet_text
from upcard_client.cli.page import Page, padded, width_of
from upcard_client.cli.past import PastRound, Selection, local_time, selection_options
from upcard_client.wording import short_card
from upcard_protocol.chips import signed, to_chips, to_tenths
from upcard_protocol.record import DealerRecord, HandRecord, SeatRecord
from upcard_protocol.tally import RESULT_OF

COLUMNS = (
    *("time", "table", "round", "seat", "name", "cards", "total", "outcome", "moves"),
    *("bet", "insurance", "net", "chips", "dealer_cards", "dealer_total"),
)
_NAME_WIDTH, _CARDS_WIDTH = 13, 20


@command("history --last 10", "history --table casino --name ada", "history --csv > rounds.csv")
@selection_options
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV: a row for each seat in a round.")
def history(as_json: bool, as_csv: bool, **given: Any) -> None:
    """Show past rounds, oldest first."""
    if as_json and as_csv:
        raise WrongUsage("--json and --csv are two formats. Choose one.")
    selection = Selection.of(given)
    found = selection.rounds()
    first = list(itertools.islice(found, 1))
    rounds = itertools.chain(first, found)
    if not first:
        say(selection.why_none(), err=as_json or as_csv)
    if as_json:
        for past in rounds:
            print_json(past.record)
    elif as_csv:
        rows = (_row(past, seat) for past in rounds for seat in selection.seats(past.record))
        print_csv(COLUMNS, rows)
    else:
        _show(rounds, selection)


def _row(past: PastRound, seat: SeatRecord) -> tuple[object, ...]:
    record, hands = past.record, seat.hands
    return (
        local_time(past.time).isoformat(timespec="seconds"),
        spreadsheet_text(record.table),
        record.round,
        seat.seat,
        spreadsheet_text(seat.name),
        " | ".join(" ".join(map(str, hand.cards)) for hand in hands),
        " | ".join(str(hand.total) for hand in hands),
        " | ".join(hand.outcome for hand in hands),
        " ".join(seat.moves),
        sum(hand.bet for hand in hands),
        seat.insurance,
        seat.net,
        seat.chips,
        " ".join(map(str, record.dealer.cards)),
        record.dealer.total,
    )


def _show(rounds: Iterable[PastRound], selection: Selection) -> None:
    page = Page()
    for number, past in enumerate(rounds):
        record = past.record
        title = page.paint(f"{record.table}, round {record.round}", "strong")
        notes = f"{local_time(past.time):%Y-%m-%d %H:%M}" + "  shuffled" * record.shuffled
        lines = [""] * bool(number) + [title + page.paint(f"  {notes}", "quiet")]
        lines += _labelled(page.paint("Dealer", "quiet"), [_cards(page, record.dealer)])
        for seat in selection.seats(record):
            lines += _labelled(page.paint(seat.name), _results(page, seat, past.rules.betting))
        page.show(*lines)


def _labelled(name: str, lines: list[str]) -> Iterator[str]:
    if width_of(name) >= _NAME_WIDTH:
        yield f"  {name}"
        name = ""
    for line in lines:
        yield f"  {padded(name, _NAME_WIDTH)}{line}"
        name = ""


def _cards(page: Page, hand: HandRecord | DealerRecord) -> str:
    cards = " ".join(
        page.paint(short_card(card), "red" if card[-1] in "HD" else "")
        for card in map(str, hand.cards)
    )
    return f"{padded(cards, _CARDS_WIDTH)}{hand.total:3}"


def _results(page: Page, seat: SeatRecord, betting: bool) -> list[str]:
    def money(stake: float, net: float) -> str:
        return f" {f'bet {stake}':8}{page.gain(f' {signed(net):>6}', net)}" if betting else ""

    lines = [
        f"{_cards(page, hand)}  {page.gain(f'{hand.outcome:9}', RESULT_OF[hand.outcome])}"
        + money(hand.bet, hand.net)
        for hand in seat.hands
    ]
    if seat.insurance:
        won = to_chips(to_tenths(seat.net) - sum(to_tenths(hand.net) for hand in seat.hands))
        lines.append(f"{'':{_CARDS_WIDTH + 5}}insurance{money(seat.insurance, won)}")
    if betting and lines:
        lines[-1] += page.paint(f" {seat.chips:>7} chips", "quiet")
    return lines
