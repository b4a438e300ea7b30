"""Draws the README's picture from a running table: `python -m tests.picture docs/table.svg`."""

import contextlib
import itertools
import os
import sys
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

import pyte

from tests.processes import serving, started
from tests.terminal import ENTER, terminal

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 10
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
RULES = 'base = "casino"\nseats = 5\n'
CARDS = "AS 5D 8S KH 7C 6H QD 6C 8H 9C 5S TS JH"


def svg_of(screen: pyte.Screen) -> str:
    """Every letter is placed by itself, so that the grid holds in any font."""
    grounds, letters = [], []
    for y in range(screen.lines):
        cells = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        for (ink, ground, bold), group in itertools.groupby(cells, lambda pair: _look(pair[1])):
            run = list(group)
            grounds.append(
                f'<rect x="{run[0][0] * CELL_WIDTH}" y="{y * CELL_HEIGHT}" fill="#{ground}" '
                f'width="{len(run) * CELL_WIDTH}" height="{CELL_HEIGHT}"/>'
            )
            if inked := [(x, cell.data) for x, cell in run if cell.data.strip()]:
                places = " ".join(str(x * CELL_WIDTH) for x, _ in inked)
                weight = ' font-weight="bold"' * bold
                letters.append(
                    f'<text x="{places}" y="{y * CELL_HEIGHT + 14}" fill="#{ink}"{weight}>'
                    f"{escape(''.join(letter for _, letter in inked))}</text>"
                )
    width = screen.columns * CELL_WIDTH + 2 * MARGIN
    height = screen.lines * CELL_HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" font-family="{FONTS}" font-size="15">',
            f'<rect width="{width}" height="{height}" rx="8" fill="#1c1c1c"/>',
            f'<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges">',
            *grounds,
            *letters,
            "</g></svg>\n",
        ]
    )


def _look(cell):
    return (cell.bg, cell.fg, cell.bold) if cell.reverse else (cell.fg, cell.bg, cell.bold)


def a_table_in_play(folder: Path) -> pyte.Screen:
    (rules := folder / "casino.toml").write_text(RULES)
    table = ("--rules", rules, "--bots", 2, "--wait-for", 5, "--cards", CARDS)
    with serving(*table) as server, contextlib.ExitStack() as stack:
        joining = ("join", server.url, "--seat", 3)
        screen = stack.enter_context(terminal(*joining, width=100, height=32))
        screen.shows("Waiting for players")
        for seat, typed in ((1, "50"), (2, "20\n/say always split eights\nd")):
            guest = started("join", server.url, "--seat", seat, "--name", f"guest-{seat}")
            print(typed, file=stack.enter_context(guest).stdin, flush=True)
            screen.shows(f"{seat} guest-{seat}")
        screen.shows("Your bet:")
        screen.press("25" + ENTER)
        screen.shows("Your turn")
        screen.press("c")
        screen.shows("Best: split")
        return screen.screen


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BLACKJACK_DATA=folder, BLACKJACK_DISCOVERY="off")
        os.environ.pop("NO_COLOR", None)
        Path(sys.argv[1]).write_text(svg_of(a_table_in_play(Path(folder))), encoding="utf-8")


if __name__ == "__main__":
    main()
