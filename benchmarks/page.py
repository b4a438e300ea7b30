"""The page in Chromium: its size, how soon it is playable, and how soon a tap shows."""

import asyncio
import statistics
import time

from playwright.async_api import expect

from benchmarks import report
from benchmarks.processes import scratch_folder
from tests.browser.browsers import HOST, button, chromium, device, press, sit_down
from tests.browser.wires import tapped
from tests.processes import serving
from tests.proxy import free_port

LOADS, TAPS, WAKINGS = 7, 50, 3
SLOW_PHONE = {
    "Emulation.setCPUThrottlingRate": {"rate": 4},
    "Network.enable": {},
    "Network.emulateNetworkConditions": {
        "offline": False,
        "latency": 10,
        "downloadThroughput": 10e6 / 8,
        "uploadThroughput": 10e6 / 8,
    },
}

# `drawn(selector)` gives the time of the first frame that has a new element of that kind.
DRAWN = """window.drawn = (selector) => new Promise((resolve) => {
    const old = new Set(document.querySelectorAll(selector));
    new MutationObserver((_, observer) => {
        if ([...document.querySelectorAll(selector)].every((element) => old.has(element))) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    }).observe(document, { subtree: true, childList: true });
});
addEventListener("click", (event) => { window.tappedAt = event.timeStamp; }, true);
"""
# A guest who takes no time to type.
ARRIVAL = """window.arrival = drawn("form").then(async (door) => {
    document.querySelector("input").value = `guest ${Date.now() % 1e6}`;
    document.querySelector("form").requestSubmit();
    return [door, await drawn(".rack")];
});"""
FETCHED = """performance.getEntries()
    .reduce((bytes, entry) => bytes + (entry.encodedBodySize ?? 0), 0)"""


async def first_visit(browser, address):
    """Milliseconds to the door and to the first bet, and the bytes that were fetched."""
    async with device(browser, reduced_motion="no-preference") as page:
        devtools = await page.context.new_cdp_session(page)
        for method, parameters in SLOW_PHONE.items():
            await devtools.send(method, parameters)
        await page.add_init_script(DRAWN + ARRIVAL)
        await page.goto(address)
        figures = (*await page.evaluate("arrival"), await page.evaluate(FETCHED))
        await press(page, "Menu", "Leave the table")  # or the next guest would queue for the seat
        return figures


async def next_offer(page):
    offer = button(page, "Place bet").or_(button(page, "Stand")).or_(button(page, "No"))
    await expect(offer).to_be_enabled()
    return offer, await button(page, "No").count()


async def taps(page):
    """Milliseconds from each tap to the frame with the cards that it brought."""
    delays = []
    while len(delays) < TAPS:
        offer, insurance = await next_offer(page)
        await page.evaluate("() => { window.shown = drawn('.face') }")
        await offer.tap()
        if not insurance:
            delays.append(await page.evaluate("shown.then((at) => at - tappedAt)"))
    return delays


async def leave(page):
    """Play any hand out first, or the next guest would wait for its clock."""
    while True:
        offer, _ = await next_offer(page)
        if await button(page, "Place bet").count():
            return await press(page, "Menu", "Leave the table")
        await offer.tap()


async def waking(page, wire):
    """Milliseconds from waking with a dead socket until the seat has been asked for again."""
    await next_offer(page)
    wire.go_dead()
    wire.sent.clear()
    start = time.perf_counter()
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await wire.until(lambda: any(command["type"] == "join" for command in wire.sent))
    return (time.perf_counter() - start) * 1000


def row(what, milliseconds):
    report.row(
        what,
        f"median {statistics.median(milliseconds):.0f} ms, "
        f"slowest of {len(milliseconds)} {max(milliseconds):.0f} ms",
    )


async def main():
    report.heading("The page")
    port = free_port()
    address = f"http://{HOST}:{port}/"
    table = ("--rules", "casino", "--public-url", address)
    async with chromium() as browser:
        with scratch_folder() as data, serving(*table, "--data", data, port=port):
            async with device(browser, reduced_motion="no-preference") as page:
                await page.add_init_script(DRAWN)
                await sit_down(page, address, "Ada")
                row("from a tap to its cards, on loopback", await taps(page))
                wire = await tapped(page)
                await page.reload()
                row("back after waking", [await waking(page, wire) for _ in range(WAKINGS)])
                await leave(page)
            visits = [await first_visit(browser, address) for _ in range(LOADS)]
    doors, seats, sizes = zip(*visits, strict=True)
    row("slow phone, first request to the name's field", doors)
    row("slow phone, first request to a seat and its first bet", seats)
    report.row("fetched by a first visit, compressed", f"{max(sizes) / 1000:.1f} KB")


if __name__ == "__main__":
    asyncio.run(main())
