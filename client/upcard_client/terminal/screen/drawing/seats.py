"""Draws the seats in columns on the felt."""

from collections.abc import Sequence

from upcard_client.output.glyphs import cells_in
from upcard_client.session.race import percent
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, first_that_fits, width_of
from upcard_client.terminal.screen.cards import SMALL, card_line, draw_cards, size_for
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.drawing.seat_labels import (
    activity,
    hand_label,
    hand_line,
    is_settled,
    is_to_play,
    last_outcome,
    name_tag,
    reasons_for,
)
from upcard_client.terminal.screen.keys import shown_reaction
from upcard_protocol.chips import signed
from upcard_protocol.hands import Hand
from upcard_protocol.view import SeatView

ROWS_BESIDES_CARDS = 4
"""A seat's name, its total, what it is doing, and its chips."""
SEAT_WIDTH = SMALL.fan_width + 1
"""The narrowest seat that shows three cards, with the gap to the next seat."""

_SQUEEZED_WIDTH = 9


def draw_seats(canvas: Canvas, area: Area, scene: Scene) -> None:
    """A column for each taken seat. One that has split takes room from the others."""
    seats = scene.view.seats
    tallest = size_for(area.width, area.height - ROWS_BESIDES_CARDS)
    widths = _widths(seats, area.width + 1, widest=max(3 * tallest.width + 4, 26))
    # Narrow seats have smaller cards, and then need fewer rows.
    size = size_for(min(widths, default=area.width) - 1, tallest.height)
    rows = size.height + ROWS_BESIDES_CARDS
    area = area.rows((area.height - rows + 1) // 2, rows)
    x = (area.width + 1 - sum(widths)) // 2
    for seat, width in zip(seats, widths, strict=True):
        _draw_seat(canvas, area.columns(x, width - 1), seat, scene)
        x += width


def _widths(seats: Sequence[SeatView], room: int, widest: int) -> list[int]:
    """An equal share for each hand, but never so little for a seat that it cannot be read."""
    if not seats:
        return []
    splits = [max(len(seat.hands) - 1, 0) for seat in seats]
    least = min(_SQUEEZED_WIDTH, room // len(seats))
    each = min(max(room // (len(seats) + sum(splits)), least), widest)
    for_a_split = min((room - each * len(seats)) // max(sum(splits), 1), widest)
    return [each + for_a_split * count for count in splits]


def _draw_seat(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    if seat is scene.to_move and len(scene.view.seats) > 1:
        canvas.fill(area, "spotlight")
    _draw_name(canvas, area, seat, scene)
    hands = area.rows(1, area.height - 3)
    if scene.view.phase == "betting" and (seat.bet or not seat.hands):
        _draw_betting_circle(canvas, hands.rows(0, hands.height - 1), seat.bet)
    elif scene.race and seat.hands and not seat.hands[0].cards:  # the sealed bets turn over
        _draw_betting_circle(canvas, hands.rows(0, hands.height - 1), seat.staked)
    elif len(seat.hands) > 1:
        _draw_split(canvas, hands, seat, scene)
    elif seat.hands:
        _draw_hand(canvas, hands, seat.hands[0], scene)
        canvas.write(hands.row(-1), _total_or_reason(seat, hands.width, scene), "strong", "centre")
    if scene.between_rounds and is_settled(seat):
        if not seat.bet:
            canvas.fade(hands)
        canvas.fill(hands.row(-1), "felt")
        canvas.write_spans(hands.row(-1), [last_outcome(seat, scene, area.width)], "centre")
    canvas.write_spans(area.row(-2), [activity(seat, scene, area.width)], "centre")
    if scene.view.rules.betting:
        mark = _race_mark(seat, scene)
        chips = first_that_fits(area.width, f"{mark}{seat.chips} chips", f"{mark}{seat.chips}")
    else:
        standing = scene.view.standing_of(seat.name)
        chips = f"score {signed(standing.score if standing else 0)}"
    canvas.write(area.row(-1), chips, "quiet", "centre")


def _race_mark(seat: SeatView, scene: Scene) -> str:
    """What goes before a seat's chips in a tournament: its chance, or the button."""
    if seat.name in scene.chances:
        return f"{percent(scene.chances[seat.name])} · "
    race = scene.race
    return "(B) " if race and race.button == seat.number and not race.is_over else ""


def _draw_name(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    tag = name_tag(seat, scene, area.width)
    reaction = shown_reaction(scene.reactions.get(seat.name, ""), canvas.ascii_only)
    if not reaction:
        canvas.write_spans(area, [tag], "centre")
        return
    both = area.centred(width_of([tag]) + 1 + cells_in(reaction))
    canvas.write_spans(both.columns(0, both.width - cells_in(reaction) - 1), [tag])
    canvas.write(both, reaction, "key", "right")


def _draw_betting_circle(canvas: Canvas, area: Area, bet: int) -> None:
    inner = min(max(len(str(bet)) + 2, 5), area.width - 2)
    style = "key" if bet else "quiet"
    ring = [f"╭{'─' * inner}╮", f"│{bet or '':^{inner}}│", f"╰{'─' * inner}╯"]
    canvas.write_lines(area.rows((area.height - 2) // 2), ring, style, "centre")


def _draw_hand(canvas: Canvas, area: Area, hand: Hand, scene: Scene) -> None:
    """The cards, resting on the area's last row, which is left for their total."""
    size = size_for(area.width, area.height - 1)
    cards = area.rows(max(area.height - 1 - size.height, 0), min(size.height, area.height - 1))
    draw_cards(canvas, cards, hand.cards, scene.four_colour, centre=True)


def _draw_split(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    count = len(seat.hands)
    width = (area.width + 1) // count
    if width >= SEAT_WIDTH:
        for index, hand in enumerate(seat.hands):
            column = area.columns(index * width, width - 1)
            _draw_hand(canvas, column, hand, scene)
            label = _marked_label(seat, index, column.width, scene)
            canvas.write_spans(column.row(-1), label, "centre")
        return
    rows = [hand_line(seat, index, area.width, scene) for index in range(count)]
    if 2 * count < area.height and area.width < 2 * SEAT_WIDTH:
        rows = []
        for index, hand in enumerate(seat.hands):
            cards = card_line(hand.cards, scene.four_colour, "")
            fits = width_of(cards) <= area.width
            rows.append(cards if fits else [("quiet", f"{len(hand.cards)} cards")])
            rows.append(_marked_label(seat, index, area.width, scene))
    canvas.write_rows(area.centred(max(map(width_of, rows))), rows)


def _marked_label(seat: SeatView, index: int, width: int, scene: Scene) -> list[Span]:
    if not is_to_play(seat, index, scene):
        return hand_label(seat.hands[index], width, scene)
    total = scene.total_words(seat.hands[index])
    return [("active", first_that_fits(width, f"▶ {total} ", f"▶{total}"))]


def _total_or_reason(seat: SeatView, width: int, scene: Scene) -> str:
    hand = seat.hands[0]
    total = scene.total_words(hand) if hand.cards or hand.total else ""
    wordings = [f"{total} ×2", total] if hand.doubled else [total]
    # Ours is in the footer, which always has room for it.
    if seat.name != scene.me and (reason := next(iter(reasons_for(seat)), "")):
        wordings[:0] = [reason, reason.removeprefix(f"{len(hand.cards)}-card ")]
    return first_that_fits(width, *wordings, str(hand.total))
