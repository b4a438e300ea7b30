"""Draws the README's picture from a running table: `python -m tests.picture docs/table.png`."""

import asyncio
import base64
import contextlib
import itertools
import os
import sys
from pathlib import Path
from xml.sax.saxutils import escape

import pyte

from tests.browser.browsers import chromium, device, press, private_data, shows, sit_down
from tests.browser.guests import guest
from tests.browser.servers import serving_pages
from tests.terminal import ENTER, terminal

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 10
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
SCALE = 1.25
RULES = 'base = "casino"\nseats = 4\n'
CARDS = "5D KS AS TH 6H  6C QH JD 9C TS  JH"
LAYOUT = """
<main style="display: inline-flex; gap: 24px; align-items: center">
  {terminal}
  <img src="data:image/png;base64,{phone}" width="360"
       style="padding: 14px 8px; border: 2px solid #555; border-radius: 30px; background: #000">
</main>
"""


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
                weight = ' font-weight="bold"' if bold else ""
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


async def a_table_in_play(browser, folder: Path) -> tuple[pyte.Screen, bytes]:
    """One moment of one table, on a terminal and on a phone."""
    (rules := folder / "casino.toml").write_text(RULES)
    async with contextlib.AsyncExitStack() as stack:
        server = stack.enter_context(serving_pages(rules, bots=1, wait_for=4, cards=CARDS))
        phone = await stack.enter_async_context(device(browser, device_scale_factor=SCALE))
        other = await stack.enter_async_context(guest(server, "Cy", seat=1))
        joining = ("join", server.url, "--seat", 3, "--name", "Bo")
        screen = stack.enter_context(terminal(*joining, width=100, height=34))
        screen.shows("Waiting for players")
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Tips off", "Add 25", "Add 25", "Place bet")
        await other.answer(20)
        screen.shows("Your bet")
        screen.press("25" + ENTER)
        await other.answer("double")
        await other.send("say", text="never split tens")
        await shows(phone, "Your move")
        await shows(phone, "never split tens")
        screen.shows("never split tens")
        return screen.screen, await phone.screenshot()


async def draw(path: Path) -> None:
    with private_data() as folder:
        async with chromium() as browser:
            screen, phone = await a_table_in_play(browser, folder)
            async with device(browser, device_scale_factor=SCALE, size=(1400, 700)) as page:
                picture = base64.b64encode(phone).decode()
                await page.set_content(LAYOUT.format(terminal=svg_of(screen), phone=picture))
                await page.locator("main").screenshot(path=path, omit_background=True)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    asyncio.run(draw(Path(sys.argv[1])))
