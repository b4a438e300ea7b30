"""The evening's last screen: the final standings, and what to remember it by."""

import time

from upcard_client.output.glyphs import cells_in, wrap
from upcard_client.output.standings import ending_boards
from upcard_client.session.settings import Settings
from upcard_client.terminal.screen.canvas import Canvas, Span, width_of
from upcard_client.terminal.screen.drawing.standings import draw_podium, podium_rows
from upcard_client.terminal.screen.keys import LEAVE_KEYS, QUIT_KEY, key_row
from upcard_client.terminal.screen.menu import TO_READ, Menu
from upcard_client.terminal.screen.party_menus import board_items
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.chips import signed
from upcard_protocol.view import Ending

_MIN_SECONDS = 1.0
"""Enter is ignored for this long, since it may have been meant for the table."""


async def show_ending(
    settings: Settings, ending: Ending, closing_words: str, me: str, may_reopen: bool
) -> bool:
    """Show it until it is dismissed. True if a host who `may_reopen` wants another evening."""
    shown_at, reopens = time.monotonic(), False
    everybody = list(board_items(ending_boards(ending), me))

    def press(key: str) -> None:
        nonlocal reopens
        has_been_seen = time.monotonic() - shown_at > _MIN_SECONDS
        if key == "i":
            terminal.show(Menu("Standings", lambda: everybody, keys=TO_READ))
        elif may_reopen:  # either choice affects every guest, so Enter and Escape do nothing
            reopens = key == "o"
            if key in ("o", "q", QUIT_KEY):
                terminal.close()
        elif key in LEAVE_KEYS or (key == "enter" and has_been_seen):
            terminal.close()

    def draw(canvas: Canvas) -> None:
        draw_ending(canvas, ending, closing_words, me, may_reopen)

    terminal = Terminal(settings, draw, press)
    await terminal.run()
    return reopens


def draw_ending(
    canvas: Canvas, ending: Ending, closing_words: str, me: str, may_reopen: bool = False
) -> None:
    """A podium on the felt, and below it the highlights and the server's last words."""
    screen = canvas.area
    (title, standings), *others = ending_boards(ending)
    titles = [each.title for each in ending.highlights] + [each for each, _ in others]
    title_width = max(map(cells_in, titles), default=0)
    highlights: list[list[Span]] = [
        [
            ("key", each.title.ljust(title_width + 2)),
            ("strong", each.name),
            ("plain", f"  {each.text}"),
        ]
        for each in ending.highlights
    ]
    for other_title, other in others:
        leaders = ", ".join(f"{each.name} {signed(each.score)}" for each in other[:3])
        highlights.append([("key", other_title.ljust(title_width + 2)), ("plain", leaders)])
    words = list(wrap(closing_words, screen.width - 2, ""))
    gap = 1 if screen.height >= 24 else 0
    below = len(highlights) + len(words) + 2 * gap
    felt = screen.rows(0, max(screen.height - 1 - below, min(screen.height // 2, 8)))
    canvas.fill(felt, "felt")
    top = gap if felt.height <= podium_rows(standings) else 0
    draw_podium(canvas, felt.rows(top), title, standings, me)
    rest = screen.rows(felt.height + gap, screen.height - felt.height - gap - 1).inset()
    canvas.write_rows(rest.centred(max(map(width_of, highlights), default=0)), highlights)
    canvas.write_lines(rest.rows(len(highlights) + gap), words, "quiet", "centre")
    canvas.fill(screen.row(-1), "bar")
    keys = [("o", "open again"), ("q", "stop the server")] if may_reopen else [("Enter", "leave")]
    canvas.write_spans(screen.row(-1), key_row([("i", "standings"), *keys]), "centre")
