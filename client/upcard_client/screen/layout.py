"""Shares the screen out between the parts of a table, for any size of terminal."""

from upcard_client.screen import felt, panels, status
from upcard_client.screen.canvas import Area, Canvas, Span
from upcard_client.screen.cards import REGULAR, SIZES, card_rows
from upcard_client.screen.scene import Scene
from upcard_client.screen.seats import draw_seat_columns, seat_lines
from upcard_client.wording import standing_line

FULL_WIDTH, FULL_HEIGHT = 80, 24
_FOOTER_ROWS = 4
_ROWS_AROUND_A_SEATS_CARDS = 4
_ROWS_BESIDES_CARDS = 10
_HAND_PANEL = 44
_STANDINGS_PANEL = 38


def draw_table(canvas: Canvas, scene: Scene) -> None:
    """Draw the whole table."""
    screen = canvas.area
    felt.draw_title_bar(canvas, screen.row(0), scene)
    if screen.width < FULL_WIDTH or screen.height < FULL_HEIGHT:
        footer = 3 if screen.height < 14 else _FOOTER_ROWS
        _draw_list(canvas, screen.rows(1, screen.height - 1 - footer).inset(), scene)
    else:
        footer = _FOOTER_ROWS
        body = screen.rows(1, screen.height - 1 - footer)
        felt_rows = _draw_felt(canvas, body, scene)
        _draw_panels(canvas, body.rows(felt_rows), scene)
    _draw_footer(canvas, screen.rows(screen.height - footer), scene)


def _draw_felt(canvas: Canvas, body: Area, scene: Scene) -> int:
    """Draw the dealer and the seats, with the biggest cards that fit, and return the rows used."""
    seat_width = body.width // scene.view.rules.seats
    fitting = [
        size.height
        for size in SIZES
        if body.height >= 3 * size.height + _ROWS_BESIDES_CARDS and seat_width >= 2 * size.width
    ]
    dealer_cards, seat_cards = (fitting[0], fitting[0]) if fitting else (REGULAR.height, 2)
    dealer_rows, seat_rows = dealer_cards + 1, seat_cards + _ROWS_AROUND_A_SEATS_CARDS
    spare = body.height - dealer_rows - seat_rows - (dealer_cards + 2)
    gap = min(spare // 4, 4)
    area = body.rows(0, dealer_rows + seat_rows + 3 * gap)
    canvas.fill(area, "felt")
    if felt.shows_podium(scene.view):
        felt.draw_podium(canvas, area, scene)
    else:
        felt.draw_dealer(canvas, area.rows(gap, dealer_rows), scene)
        draw_seat_columns(canvas, area.rows(dealer_rows + 2 * gap, seat_rows).inset(), scene)
    return area.height


def _draw_panels(canvas: Canvas, area: Area, scene: Scene) -> None:
    canvas.write(area, "─" * area.width, "quiet")
    rest, seat = area.rows(1).inset(), scene.seat
    wide = area.width >= 2 * _HAND_PANEL + _STANDINGS_PANEL

    def take(width: int) -> Area:
        """Cut a panel off the left of what remains."""
        nonlocal rest
        panel, rule, rest = rest.columns(0, width), rest.columns(width + 1), rest.columns(width + 3)
        canvas.write(rule.row(0)._replace(y=area.y), "┬", "quiet")
        for row in range(rule.height):
            canvas.write(rule.row(row), "│", "quiet")
        return panel

    if seat is None and wide and (mover := scene.to_move) and len(mover.hands) > 1:
        seat = mover  # a seat's column has no room for pictures of split hands
    if seat and len(seat.hands) > 2 and rest.width < 110:
        panels.draw_hands(canvas, rest, seat, scene)
        return
    if seat and len(seat.hands) > 1:
        panels.draw_hands(canvas, take(max(_HAND_PANEL, rest.width * 2 // 3 * wide)), seat, scene)
    elif seat and seat.hands:
        panels.draw_hands(canvas, take(_HAND_PANEL), seat, scene)
        if wide:
            panels.draw_standings(canvas, take(_STANDINGS_PANEL), scene)
    elif len(scene.view.seats) > 1 or seat is None:
        panels.draw_standings(canvas, take(_HAND_PANEL), scene)
    panels.draw_log(canvas, rest, scene)


def _draw_list(canvas: Canvas, area: Area, scene: Scene) -> None:
    view = scene.view
    lines: list[list[Span]]
    if felt.shows_podium(view):
        lines = [[("strong", standing_line(standing))] for standing in felt.standings_of(view)]
    else:
        cards = card_rows(felt.dealer_cards(view), area.width - 20, 1, scene.four_colour)[0]
        lines = [[("strong", felt.dealer_label(view) + " "), *cards]]
        rows = {seat.number: seat_lines(seat, area.width, scene) for seat in view.seats}
        # Where not every seat fits, ours and the one to move are the last to go.
        keep = {seat.number for seat in (scene.seat, scene.to_move) if seat}
        for number in sorted(rows.keys() - keep, reverse=True):
            if sum(map(len, rows.values())) >= area.height:
                del rows[number]
        lines += [line for seat in rows.values() for line in seat]
    for index, line in enumerate(lines[: max(area.height, 0)]):
        canvas.write_spans(area.row(index), line)
    panels.draw_log(canvas, area.rows(len(lines) + 1), scene)


def _draw_footer(canvas: Canvas, area: Area, scene: Scene) -> None:
    canvas.fill(area, "panel")
    canvas.fill(area.row(-1), "bar")
    area = area.inset()
    note_rows = area.height - 2
    notes = [*filter(None, [scene.result]), *scene.advice][-note_rows:]
    for index, note in enumerate(notes):
        canvas.write(area.row(index), note.text, "strong" if note.tone == "plain" else note.tone)
    if len(notes) < note_rows:
        row = area.row(note_rows - 1)
        if scene.seat or scene.tally.rounds:
            canvas.write_spans(row, status.statistics(scene))
        if scene.invitation and area.width >= FULL_WIDTH - 2 and not notes:
            canvas.write_spans(area, [("quiet", "Guests type: "), ("plain", scene.invitation)])
    canvas.write_spans(area.row(-2), status.situation(scene))
    answers, others = status.keys_on_offer(scene, area.width)
    canvas.write_spans(area.row(-1), answers)
    canvas.write_spans(area.row(-1), others, "right")
