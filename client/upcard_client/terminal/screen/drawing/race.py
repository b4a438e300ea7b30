"""Draws a tournament: the race at this table with its cut line, and the champion."""

from upcard_client.output.glyphs import shortened, wrap
from upcard_client.session.race import percent
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.keys import key_label
from upcard_protocol.tournament import RaceView, TournamentView

_LIST_WIDTH = 34
CHAMPION_ROWS = 14


def draw_race(canvas: Canvas, area: Area, race: RaceView, scene: Scene) -> None:
    """As many as fit, best first, with a line under those who go through. We are always shown."""
    rows = list(enumerate(race.contenders, start=1))
    has_cut = scene.view.tournament is not None and scene.view.tournament.tables > 1
    for row in reversed(rows[1:]):
        if len(rows) + has_cut > area.height and row[1].name != scene.me:
            rows.remove(row)
    through = sum(place <= race.advance or not has_cut for place, _ in rows)
    for index, (place, each) in enumerate(rows):
        line = area.row(index + (index >= through))
        figure: Span = ("quiet", "out") if each.out else ("strong", str(each.chips))
        if each.name in scene.chances:
            figure = ("key", percent(scene.chances[each.name]))
        style = "key" if each.name == scene.me else "quiet" if each.out else "plain"
        name = shortened(each.name, line.width - width_of([figure]) - 4)
        canvas.write_spans(line, [("quiet", f"{place}. "), (style, name)])
        canvas.write_spans(line, [figure], "right")
    if has_cut:
        canvas.write(area.row(through), " cut ".center(area.width, "─"), "quiet")


def draw_champion(canvas: Canvas, area: Area, tournament: TournamentView, scene: Scene) -> None:
    """The champion, those who picked them, and how the final ended."""
    area = area.rows(area.height >= CHAMPION_ROWS).inset()
    is_us = tournament.champion == scene.me
    words = "You are the champion!" if is_us else f"{tournament.champion} is the champion!"
    plate = area.rows(0, 3).centred(width_of([("", words)]) + 12)
    canvas.fill(plate, "step1")
    canvas.write(plate.row(1), f"★  {words}  ★", "strong", "centre")
    backers = f"Picked by {', '.join(tournament.backers)}." if tournament.backers else ""
    lines = list(wrap(backers, area.width, ""))[:2]
    canvas.write_lines(area.rows(3), lines, "plain", "centre")
    if tournament.stage > 1:
        canvas.write_spans(area, key_label("i", "everybody"), "right")
    if tournament.race:
        draw_race(canvas, area.rows(4 + len(lines)).centred(_LIST_WIDTH), tournament.race, scene)
