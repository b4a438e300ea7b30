"""Starts Chromium, and opens the page in it as a guest would."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from playwright.async_api import Error, async_playwright, expect

from tests.processes import serving, started
from tests.proxy import free_port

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
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
)

expect.set_options(timeout=PATIENCE_MS)


class NoBrowserError(Exception):
    """The browser is not installed. The message says how to get it."""


@contextlib.asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        own = playwright.chromium.executable_path
        program = shutil.which("chromium") or (own if Path(own).exists() else None)
        if not program:
            raise NoBrowserError(
                "needs Chromium: `apt-get install chromium`, "
                "or `.venv/bin/playwright install chromium`"
            )
        async with await playwright.chromium.launch(
            executable_path=program, args=_FLAGS
        ) as browser:
            yield browser


@contextlib.contextmanager
def serving_pages(*arguments, port=None):
    """A `serve` that also has `page`, its address by name."""
    port = port or free_port()
    address = f"http://{HOST}:{port}/"
    with serving("--public-url", address, *arguments, port=port) as server:
        server.page = address
        yield server


@contextlib.contextmanager
def hosting_pages(*arguments):
    """The same with `host`, whose player answers from `stdin`, and closes the table at its end."""
    port = free_port()
    address = f"http://{HOST}:{port}/"
    where = ("--bind", "127.0.0.1", "--port", port, "--public-url", address)
    with started("host", *where, *arguments) as host:
        assert host.stdout.readline(), host.stderr.read()
        host.page, host.url = address, f"ws://127.0.0.1:{port}"
        yield host


@contextlib.contextmanager
def private_data():
    """Outside pytest: a folder that keeps the commands that are started from the user's data."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BLACKJACK_DATA=folder, BLACKJACK_DISCOVERY="off")
        yield Path(folder)


@contextlib.asynccontextmanager
async def device(browser, size=PHONE, **options):
    """A blank tab on a device of its own. A script's error, or a breach of policy, fails it."""
    handheld = size in (PHONE, SIDEWAYS)
    usual = {"viewport": viewport(size), "has_touch": handheld, "reduced_motion": "reduce"}
    faults = []
    async with await browser.new_context(**usual | options) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        yield await context.new_page()
    assert not faults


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


async def sit_down(page, address, name):
    await page.goto(address)
    await page.get_by_label("Your name").fill(name)
    await press(page, "Sit down")
