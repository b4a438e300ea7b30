"""Past rounds one by one: to read, or as rows for a spreadsheet."""

from collections.abc import Iterable, Iterator

from upcard_client.host.history.selection import Selection, iso_time, short_time
from upcard_client.output.csv_output import spreadsheet_text
from upcard_client.output.report import WIDTH, Report, padded, width_of
from upcard_client.output.wording import short_card
from upcard_protocol.chips import signed, to_chips, to_tenths
from upcard_protocol.record import DealerRecord, HandRecord, SeatRecord
from upcard_protocol.tally import result_of
from upcard_server.store.archive import PastRound

COLUMNS = (
    *("time", "table", "round", "seat", "name", "cards", "total", "outcome", "moves"),
    *("bet", "insurance", "net", "chips", "dealer_cards", "dealer_total"),
)
_NAME_WIDTH = 13


def csv_row(past: PastRound, seat: SeatRecord) -> tuple[object, ...]:
    """One seat's round, by `COLUMNS`. A tournament's is marked, since its chips are not kept."""
    record, hands = past.record, seat.hands
    return (
        iso_time(past.time),
        spreadsheet_text(f"{record.table} (tournament)" if record.tournament else record.table),
        record.round,
        seat.seat,
        spreadsheet_text(seat.name),
        " | ".join(" ".join(map(str, hand.cards)) for hand in hands),
        " | ".join(str(hand.total) for hand in hands),
        spreadsheet_text(" | ".join(hand.outcome for hand in hands)),
        spreadsheet_text(" ".join(seat.moves)),
        sum(hand.bet for hand in hands),
        seat.insurance,
        seat.net,
        seat.chips,
        " ".join(map(str, record.dealer.cards)),
        record.dealer.total,
    )


def show_rounds(rounds: Iterable[PastRound], selection: Selection) -> None:
    """Print each round as it is read."""
    page = Report()
    for number, past in enumerate(rounds):
        record = past.record
        title = page.paint(f"{record.table}, round {record.round}", "strong")
        notes = short_time(past.time) + ("  shuffled" if record.shuffled else "")
        lines = [""] if number else []
        lines.append(title + page.paint(f"  {notes}", "quiet"))
        if hand := record.tournament:
            where = f"Tournament: stage {hand.stage}, hand {hand.hand}, in order of play"
            lines.append(page.paint(f"  {where}", "quiet"))
        lines += _labelled(page.paint("Dealer", "quiet"), [_cards(page, record.dealer)])
        first = hand.button if hand else 0
        for seat in sorted(selection.seats(record), key=lambda seat: seat.seat < first):
            lines += _labelled(page.paint(seat.name), _results(page, seat, past.rules.betting))
        page.show(*lines)


def _labelled(name: str, lines: list[str]) -> Iterator[str]:
    if width_of(name) >= _NAME_WIDTH:
        yield f"  {name}"
        name = ""
    for line in lines:
        yield f"  {padded(name, _NAME_WIDTH)}{line}"
        name = ""


def _cards_width(page: Report) -> int:
    """A narrow window gets less room for cards, and no column of balances."""
    return 20 if page.width == WIDTH else 14


def _cards(page: Report, hand: HandRecord | DealerRecord) -> str:
    cards = " ".join(
        page.paint(short_card(card), "red" if card[-1] in "HD" else "")
        for card in map(str, hand.cards)
    )
    return f"{padded(cards, _cards_width(page))}{hand.total:3}"


def _results(page: Report, seat: SeatRecord, betting: bool) -> list[str]:
    def money(stake: float, net: float) -> str:
        return f" {f'bet {stake}':8}{page.gain(f' {signed(net):>6}', net)}" if betting else ""

    lines = [
        f"{_cards(page, hand)}  {page.gain(f'{hand.outcome:9}', result_of(hand))}"
        + money(hand.bet, hand.net)
        for hand in seat.hands
    ]
    if seat.insurance:
        won = to_chips(to_tenths(seat.net) - sum(to_tenths(hand.net) for hand in seat.hands))
        lines.append(f"{'':{_cards_width(page) + 5}}insurance{money(seat.insurance, won)}")
    if betting and lines and page.width == WIDTH:
        lines[-1] += page.paint(f" {seat.chips:>7} chips", "quiet")
    return lines
