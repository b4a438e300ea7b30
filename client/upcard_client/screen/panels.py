"""Draws the panels under the felt: a hand close up, the standings, and the log."""

from upcard_client.glyphs import wrap
from upcard_client.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.screen.cards import draw_cards
from upcard_client.screen.felt import standings_of
from upcard_client.screen.scene import Scene
from upcard_client.screen.seats import is_active, outcome_label
from upcard_client.wording import rebuys_note, total_of
from upcard_protocol.chips import signed
from upcard_protocol.view import SeatView


def draw_hands(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    """One seat's hands, side by side, with the one to play marked."""
    width = area.width // len(seat.hands)
    for index, hand in enumerate(seat.hands):
        column = area.columns(index * width, width - 1)
        if len(seat.hands) == 1:
            label: list[Span] = [("strong", f"{'You' if seat.name == scene.me else seat.name}: ")]
        elif is_active(seat, index):
            label = [("active", f"▶ Hand {index + 1}:"), ("plain", " ")]
        else:
            label = [("quiet", f"{index + 1}: ")]
        label.append(("strong", total_of(hand)))
        if hand.outcome:
            label += [("plain", "  "), outcome_label(hand)]
        elif hand.bet:
            stake: Span = ("quiet", f"  bet {hand.bet}{', insured' * bool(seat.insurance)}")
            label += [stake] if width_of([*label, stake]) <= column.width else []
        canvas.write_spans(column, label)
        draw_cards(canvas, column.rows(1), hand.cards, scene.four_colour)


def draw_standings(canvas: Canvas, area: Area, scene: Scene) -> None:
    """Who is ahead."""
    view = scene.view
    heading = "Match standings" if view.match else "Standings"
    canvas.write(area, heading, "key")
    canvas.write(area, "net" if view.rules.betting else "won less lost", "quiet", "right")
    for index, standing in enumerate(standings_of(view)[: area.height - 1], start=1):
        row = area.row(index)
        style = "key" if standing.name == scene.me else "strong"
        name: list[Span] = [
            ("quiet", f"{standing.place}. "),
            (style, standing.name),
            ("quiet", rebuys_note(standing)),
        ]
        score = signed(standing.score)
        canvas.write_spans(row.columns(0, row.width - len(score) - 1), name)
        tone = "good" if standing.score > 0 else "bad" if standing.score < 0 else "plain"
        canvas.write(row, score, tone, "right")


def draw_log(canvas: Canvas, area: Area, scene: Scene) -> None:
    """As much of the end of the log as fits."""
    lines: list[Span] = []
    for remark in reversed(scene.log):
        if len(lines) >= area.height:
            break
        lines[:0] = [(remark.tone, line) for line in wrap(remark.text, area.width)]
    for index, line in enumerate(lines[max(len(lines) - area.height, 0) :]):
        canvas.write_spans(area.row(index), [line])
