"""Draws who is ahead: as a list, and as a podium when a match or an evening is over."""

from collections.abc import Sequence

from upcard_client.output.glyphs import shortened
from upcard_client.output.standings import place_of, rebuys_note
from upcard_client.terminal.screen.canvas import Area, Canvas, Span
from upcard_client.terminal.screen.keys import key_label
from upcard_client.terminal.screen.theme import gain_style
from upcard_protocol.chips import signed
from upcard_protocol.view import Standing, standing_of

_STEP_ORDER = (1, 0, 2)
"""The winner stands in the middle."""
_WIDEST_STEP = 28
_LOWEST_STEPS, _TALLEST_STEPS = 6, 13
_LIST_WIDTH = 34


def draw_standings(canvas: Canvas, area: Area, standings: Sequence[Standing], me: str) -> None:
    """As many as fit, best first. Ours is always among them."""
    shown = list(standings[: max(area.height, 0)])
    mine = standing_of(me, standings)
    if mine and shown and mine not in shown:
        shown[-1] = mine
    for index, standing in enumerate(shown):
        row, score = area.row(index), signed(standing.score)
        place = f"{place_of(standing)} "
        style = "key" if standing is mine else "quiet" if standing.robot else "plain"
        name: list[Span] = [
            ("quiet", place),
            (style, shortened(standing.name, row.width - len(place) - len(score) - 1)),
            ("quiet", rebuys_note(standing)),
        ]
        canvas.write_spans(row.columns(0, row.width - len(score) - 1), name)
        canvas.write(row, score, gain_style(standing.score), "right")


def podium_rows(standings: Sequence[Standing]) -> int:
    """The most rows that `draw_podium` can use."""
    return 2 + _TALLEST_STEPS + _rows_for_the_rest(standings)


def draw_podium(
    canvas: Canvas, area: Area, title: str, standings: Sequence[Standing], me: str, ranked: int = 0
) -> None:
    """The first three on their steps and the rest below or, with too little room, a list.

    `ranked` is the length of the whole list, if `standings` is a part.
    """
    ranked = max(ranked, len(standings))
    spare = max(area.height - podium_rows(standings), 0)
    area = area.rows(spare // 2, area.height - spare)
    canvas.write(area, f"★ {title} ★", "key", "centre")
    rest_rows = min(_rows_for_the_rest(standings), max(area.height // 3, 2))
    steps = area.rows(1, area.height - 1 - rest_rows)
    if steps.height < _LOWEST_STEPS or area.width < 42:
        draw_standings(canvas, area.rows(1).centred(_LIST_WIDTH), standings, me)
        _offer_the_rest(canvas, area, ranked - min(len(standings), area.height - 1))
        return
    if steps.height > _LOWEST_STEPS + 1:
        steps = steps.rows(1)
    width, drop = min(area.width // 3, _WIDEST_STEP), 1 if steps.height < 9 else 2
    for column, standing in zip(_STEP_ORDER, _on_the_steps(standings), strict=False):
        step = steps.centred(3 * width).columns(column * width, width).inset()
        _draw_step(canvas, step.rows(drop * (min(standing.place, 3) - 1)), standing)
    below = area.rows(area.height - rest_rows + 1).centred(3 * width)
    rest = [each for each in standings if each not in _on_the_steps(standings)]
    half = below.width // 2
    left = min(below.height, (len(rest) + 1) // 2)
    draw_standings(canvas, below.columns(0, half).inset(2), rest[:left], me)
    draw_standings(canvas, below.columns(half).inset(2), rest[left:], me)
    _offer_the_rest(canvas, area, ranked - len(standings) + max(len(rest) - 2 * below.height, 0))


def _offer_the_rest(canvas: Canvas, area: Area, left_out: int) -> None:
    if left_out > 0:
        canvas.write_spans(area.inset(), key_label("i", f"{left_out} more"), "right")


def _on_the_steps(standings: Sequence[Standing]) -> Sequence[Standing]:
    return [standing for standing in standings[:3] if standing.place]


def _rows_for_the_rest(standings: Sequence[Standing]) -> int:
    return 1 + (len(standings) - len(_on_the_steps(standings)) + 1) // 2


def _draw_step(canvas: Canvas, area: Area, standing: Standing) -> None:
    name = shortened(standing.name, area.width)
    canvas.write(area, name, "key" if standing.place == 1 else "strong", "centre")
    block = area.rows(1)
    canvas.fill(block, f"step{min(standing.place, 3)}")
    canvas.write(block, f"┌{'─' * (block.width - 2)}┐")
    canvas.write_lines(block.rows(1), [f"│{' ' * (block.width - 2)}│"] * block.height)
    labels = [f"#{standing.place}", signed(standing.score), rebuys_note(standing).strip()]
    canvas.write_lines(block.rows(1).inset(), labels, "strong", "centre")
