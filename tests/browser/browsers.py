"""Starts Chromium, and opens the page in it as a guest would."""

import base64
import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from playwright.async_api import Error, async_playwright, expect

HOST = "table.example"
"""Not `localhost`, which is a secure context and would hide what a page on a LAN lacks."""
PHONE, SIDEWAYS, LAPTOP, TV = (360, 640), (844, 390), (1280, 720), (1920, 1080)
PATIENCE_MS = 60_000
"""Only a failing test waits this long."""

_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--no-proxy-server",
    # A software GPU and the unseen window's own pages would cost a third of the tests' time.
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,InitialWebUI,WebUIReloadButton,"
    "HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,Translate",
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)

# The page ignores a tap that comes too soon after its button. This makes every tap and key seem to
# have come later, so that a test need not wait as a person would. A move that has been played is
# marked, so that the next press waits for the next question's.
_UNHURRIED = """for (const type of ["pointerdown", "click"]) addEventListener(type, (event) => {
    const begins = type === "pointerdown" || event.detail === 0;
    if (begins) Object.defineProperty(event, "timeStamp", { value: Infinity });
    const move = type === "click" && event.target.closest(".option:not([aria-pressed])");
    if (move) move.setAttribute("aria-disabled", "true");
}, true);"""

_TRANSPARENT = "addEventListener('DOMContentLoaded', () => document.body.style.opacity = 0)"

_SKIP_TIME = """(ms) => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + ms;
    dispatchEvent(new Event("resize"));
}"""

_BRIGHTNESS_RANGE = """async (png) => {
    const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    const { data } = canvas.getImageData(0, 0, picture.width, picture.height);
    const greens = data.filter((_, index) => index % 4 === 1).sort();
    return [greens.at(greens.length / 20), greens.at(-greens.length / 20)];
}"""

expect.set_options(timeout=PATIENCE_MS)


class NoBrowserError(Exception):
    """The browser is not installed. The message says how to get it."""


@contextlib.asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        # The headless shell has no windows to draw, which halves the tests' time.
        choices = ("chromium-headless-shell", "chromium", playwright.chromium.executable_path)
        if not (program := next(filter(None, map(shutil.which, choices)), None)):
            raise NoBrowserError(
                "needs Chromium: `apt-get install chromium-headless-shell`, "
                "or `.venv/bin/playwright install chromium`"
            )
        async with await playwright.chromium.launch(
            executable_path=program, args=_FLAGS
        ) as browser:
            yield browser


@contextlib.contextmanager
def private_data():
    """Outside pytest: a folder that keeps the commands that are started from the user's data."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BLACKJACK_DATA=folder, BLACKJACK_DISCOVERY="off")
        yield Path(folder)


@contextlib.asynccontextmanager
async def device(browser, size=PHONE, unhurried=True, painted=True, **options):
    """A blank tab on a device of its own. A script's error, or a breach of policy, fails it.

    A page that is not `painted` is transparent. It is laid out and used as ever, at less cost.
    """
    handheld = size in (PHONE, SIDEWAYS)
    usual = {"viewport": viewport(size), "has_touch": handheld, "reduced_motion": "reduce"}
    faults = []
    async with await browser.new_context(**usual | options) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        if not painted:
            await context.add_init_script(_TRANSPARENT)
        if unhurried:
            await context.add_init_script(_UNHURRIED)
        yield await context.new_page()
    assert not faults


@contextlib.asynccontextmanager
async def painting(page):
    """Paint a transparent page for a while, for a screenshot or a check of its colours."""
    await page.evaluate("document.body.style.opacity = 1")
    yield
    await page.evaluate("document.body.style.opacity = 0")


@contextlib.asynccontextmanager
async def large_text(page):
    """Twice the usual size, by the browser's own setting."""
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    await expect(page.locator("html")).to_have_css("font-size", "32px")
    yield
    await devtools.send("Page.setFontSizes", {"fontSizes": {"standard": 16}})
    await expect(page.locator("html")).to_have_css("font-size", "16px")


def viewport(size):
    return {"width": size[0], "height": size[1]}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def seat(page, name):
    """A seat's part of the felt, or the dealer's."""
    return page.get_by_role("group", name=name)


async def shows(where, text):
    await expect(where.get_by_text(text).filter(visible=True).first).to_be_visible()


async def holds(where, *cards):
    """Wait until exactly these cards are there, by their accessible names."""
    drawn = where.get_by_role("img")
    await expect(drawn).to_have_count(len(cards))
    for index, card in enumerate(cards):
        await expect(drawn.nth(index)).to_have_accessible_name(card)


async def brightness_range(page, png):
    """How bright the darkest and the lightest twentieth of a screenshot are, from 0 to 255."""
    return await page.evaluate(_BRIGHTNESS_RANGE, base64.b64encode(png).decode())


async def press(page, *names):
    for name in names:
        await button(page, name).click()


async def stop_the_clock(page):
    """From now on, the page's time passes only by `clock.run_for`. It needs `clock.install`."""
    for _ in range(20):
        # On a busy machine the moment may have passed by the time the page hears of it.
        with contextlib.suppress(Error):
            return await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 0.5"))
    raise AssertionError("the clock would not stop")


async def skip_time(page, seconds):
    """Age the page's notices, headlines and lists. The TV is drawn again at once.

    No timer fires, or the page would take its link for dead.
    """
    await page.evaluate(_SKIP_TIME, seconds * 1000)


async def wake(page):
    """Wake the page, and run its clock until it has given up a dead socket."""
    await page.evaluate("dispatchEvent(new Event('pageshow'))")
    await page.clock.run_for(900)


async def sit_down(page, address, name, tips=True):
    if not tips:
        await page.add_init_script("localStorage['upcard:/:player:tips'] = false")
    await page.goto(address)
    await page.get_by_label("Your name").fill(name)
    await press(page, "Sit down")
