"""Shares the terminal out between the parts of the table, by its size."""

from upcard_client.session.race import is_decided
from upcard_client.terminal.screen.canvas import Area, Canvas
from upcard_client.terminal.screen.cards import GIANT, HUGE, LARGE, REGULAR, SMALL, Size
from upcard_client.terminal.screen.drawing import felt, footer
from upcard_client.terminal.screen.drawing.invitation import draw_invitation
from upcard_client.terminal.screen.drawing.panels import draw_panels
from upcard_client.terminal.screen.drawing.race import CHAMPION_ROWS, draw_champion
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.drawing.seat_list import draw_seat_list
from upcard_client.terminal.screen.drawing.seats import ROWS_BESIDES_CARDS, SEAT_WIDTH, draw_seats
from upcard_client.terminal.screen.drawing.standings import draw_podium, podium_rows
from upcard_protocol.text import counted

_MIN_FELT_WIDTH = 59
"""Windows' classic console counts one column fewer than it has."""
_MAX_INVITATION_ROWS = 39
_PANEL_ROWS = {GIANT: 12, HUGE: 9, LARGE: 7, REGULAR: 5, SMALL: 3}
"""For each size of card, the rows that must be left over for the log and the chat."""


def draw_table(canvas: Canvas, scene: Scene) -> None:
    screen, view = canvas.area, scene.view
    felt.draw_title_bar(canvas, screen.row(0), scene)
    # A footer that grows takes its extra rows from the panels, so that the felt does not move.
    body = screen.rows(1, screen.height - 1 - footer.USUAL_ROWS)
    if scene.shows_invitation and scene.invitation:
        used = _draw_invitation(canvas, body, scene)
    elif view.tournament and is_decided(view):
        used = min(CHAMPION_ROWS, body.height)
        canvas.fill(body.rows(0, used), "felt")
        draw_champion(canvas, body.rows(0, used), view.tournament, scene)
    elif view.match and view.match.finished and view.phase in ("podium", "waiting"):
        used = min(
            podium_rows(view.match.standings) + 2, max(body.height - 4, min(body.height, 12))
        )
        canvas.fill(body.rows(0, used), "felt")
        title = f"Final standings after {counted(view.match.rounds, 'round')}"
        draw_podium(canvas, body.rows(0, used), title, view.match.standings, scene.me, scene.ranked)
    elif size := _card_size(body, scene):
        used = _draw_felt(canvas, body, size, scene)
    else:
        used = draw_seat_list(canvas, body.inset(), scene)
    lines = footer.footer_lines(scene, screen)
    top = screen.height - 1 - len(lines)
    draw_panels(canvas, screen.rows(1 + used, top - 1 - used), scene)
    footer.draw_footer(canvas, screen.rows(top), lines, scene)


def _card_size(body: Area, scene: Scene) -> Size | None:
    """The biggest cards that fit, or None if there is no room for the felt."""
    if body.width < max(_MIN_FELT_WIDTH, SEAT_WIDTH * len(scene.view.seats) + 1):
        return None
    for size, panel_rows in _PANEL_ROWS.items():
        if _felt_rows(size) + panel_rows <= body.height and 9 * size.width <= body.width:
            return size
    return None


def _felt_rows(size: Size) -> int:
    return 1 + 2 * size.height + ROWS_BESIDES_CARDS


def _draw_felt(canvas: Canvas, body: Area, size: Size, scene: Scene) -> int:
    """Draw the dealer and the seats, and return the rows used."""
    spare = body.height - _felt_rows(size) - _PANEL_ROWS[size]
    margin = min(spare // 5 + (spare >= 3), 2)
    between = min(spare - 2 * margin, 3)
    area = body.rows(0, _felt_rows(size) + 2 * margin + between)
    canvas.fill(area, "felt")
    upper = area.rows(margin, 1 + size.height + between)
    felt.draw_dealer(canvas, upper.rows(0, 1 + size.height), scene)
    if between >= 3:
        felt.draw_motto(canvas, upper.row(-2), scene.view)
    felt.draw_corners(canvas, upper, scene)
    seats = area.rows(margin + upper.height, size.height + ROWS_BESIDES_CARDS)
    draw_seats(canvas, seats.inset(), scene)
    return area.height


def _draw_invitation(canvas: Canvas, body: Area, scene: Scene) -> int:
    """The invitation takes the felt's place, with the table beside it, and returns its rows."""
    assert scene.hosting and scene.invitation
    if body.height == 16:  # at 60x20 the code needs the title's row too
        body = body.rows(-1)
        canvas.fill(body, "panel")
    body = body.rows(0, min(body.height, _MAX_INVITATION_ROWS))
    rest = draw_invitation(canvas, body, scene.invitation, scene.hosting.warning)
    if rest.height > 1:
        draw_seat_list(canvas, rest, scene)
    return body.y + body.height - 1
