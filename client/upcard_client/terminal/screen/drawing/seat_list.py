"""Draws the seats as a list, where there is no room for the felt."""

from upcard_client.output.glyphs import cells_in
from upcard_client.session.race import percent
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.terminal.screen.cards import card_line
from upcard_client.terminal.screen.drawing import felt
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.drawing.seat_labels import (
    activity,
    hand_line,
    is_settled,
    last_outcome,
    name_tag,
)
from upcard_client.terminal.screen.keys import shown_reaction
from upcard_client.terminal.screen.theme import gain_style
from upcard_protocol.chips import signed
from upcard_protocol.view import SeatView, standing_of

_ACTIVITY_WIDTH = 12
_NET_WIDTH = 8
_MIN_WIDTH_WITH_NETS = 56


def draw_seat_list(canvas: Canvas, area: Area, scene: Scene) -> int:
    """The dealer and as many seats as fit, a hand to a line. Returns the rows used."""
    view = scene.view
    cards = card_line(felt.dealer_cards(view), scene.four_colour, " ")
    canvas.write_spans(area, [("strong", felt.dealer_label(scene) + "  "), *cards])
    if area.width >= _MIN_WIDTH_WITH_NETS and (scene.standings or scene.race):
        canvas.write(area, "chips" if scene.race else "net", "quiet", "right")
    seats, row = list(view.seats), 1
    # Where not every seat fits, ours and the one to move are the last to go.
    for seat in reversed(view.seats):
        is_too_tall = sum(_rows_of(other, scene) for other in seats) >= area.height
        if is_too_tall and seat not in (scene.seat, scene.to_move):
            seats.remove(seat)
    for seat in seats:
        rows = min(_rows_of(seat, scene), area.height - row)
        _draw_listed_seat(canvas, area.rows(row, rows), seat, scene)
        row += rows
    if scene.between_rounds:
        canvas.fade(area.row(0))
    return row


def _rows_of(seat: SeatView, scene: Scene) -> int:
    return 1 if scene.between_rounds else max(len(seat.hands), 1)


def _draw_listed_seat(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    if area.height <= 0:
        return
    if area.width >= _MIN_WIDTH_WITH_NETS:
        if scene.race:
            chance = scene.chances.get(seat.name)
            figure = str(seat.chips) if chance is None else percent(chance)
            canvas.write(area, figure, align="right")
        elif standing := standing_of(seat.name, scene.standings):
            canvas.write(area, signed(standing.score), gain_style(standing.score), "right")
        area = area.columns(0, area.width - _NET_WIDTH)
    name, hands = area.columns(0, area.width // 4), area.columns(area.width // 4 + 1)
    reaction = shown_reaction(scene.reactions.get(seat.name, ""), canvas.ascii_only)
    room = name.width - cells_in(reaction)
    canvas.write_spans(name.columns(0, room), [name_tag(seat, scene, room)])
    canvas.write(name, reaction, "key", "right")
    doing = activity(seat, scene, _ACTIVITY_WIDTH)
    canvas.write_spans(hands, [doing], "right")
    first = hands.columns(0, hands.width - width_of([doing]) - 1)
    if scene.between_rounds:
        if is_settled(seat):
            canvas.write_spans(first, [last_outcome(seat, scene, first.width)])
    elif len(seat.hands) == 1:
        cards = card_line(seat.hands[0].cards, scene.four_colour, " ")
        total: Span = ("strong", f" {scene.total_words(seat.hands[0])}")
        if width_of([*cards, total]) > first.width:
            cards = card_line(seat.hands[0].cards, scene.four_colour, "")
        room = first.width - width_of([total])
        canvas.write_spans(first.columns(0, room), cards)
        canvas.write_spans(first.columns(max(min(width_of(cards), room), 0)), [total])
    else:
        for index in range(min(len(seat.hands), area.height)):
            line = hands.row(index) if index else first
            canvas.write_spans(line, hand_line(seat, index, line.width, scene))
