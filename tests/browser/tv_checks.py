"""What the TV's tests share: guests, turning a list's pages, and a check of legibility."""

import contextlib

from playwright.async_api import expect

from tests.browser.browsers import skip_time, stop_the_clock
from tests.browser.guests import guest

LONG_NAMES = [
    "W" * 24,
    "Christopher A",
    "Christopher B",
    "Wolfeschlegelsteinhausen",
    "Maximiliana de la Cruz",
    "Мария",
    "Bo",
]
PAGE_SECONDS = 6

_FAULTS = """() => {
    const faults = [], all = (selector) => [...document.querySelectorAll(selector)];
    const box = (element) => element.getBoundingClientRect();
    const isWithin = (inner, outer) => inner.left >= outer.left - 2 && inner.top >= outer.top - 2
        && inner.right <= outer.right + 2 && inner.bottom <= outer.bottom + 2;
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    const [panels, screen] = [all(".invitation, .board"), box(document.querySelector("main"))];
    for (const words of all(".name, .score, .chance, .page-number, .status, .headline > *, h1")) {
        const frame = words.closest("li, .plate, .board, .scene, .felt, main");
        const isCut = words.scrollWidth > words.clientWidth + 1 && !words.matches(".sparks");
        if (isCut || !isWithin(box(words), box(frame)) || !isWithin(box(words), screen)) {
            faults.push(`${words.textContent} does not fit`);
        }
        if (panels.some((panel) => !panel.contains(words) && overlap(box(panel), box(words)))) {
            faults.push(`${words.textContent} is under a panel`);
        }
    }
    for (const row of all(".board li")) {
        if (!isWithin(box(row), box(row.closest(".board")))) faults.push(row.textContent);
    }
    return faults;
}"""


async def switch_on(tv, server, query=""):
    await tv.clock.install()
    await tv.goto(f"{server.page}tv{query}")
    await expect(tv.locator(".strip")).to_be_attached()


@contextlib.asynccontextmanager
async def seated(server, *names):
    async with contextlib.AsyncExitStack() as stack:
        yield [await stack.enter_async_context(guest(server, name)) for name in names]


def rows(where):
    return where.locator(".ranks li")


async def all_pages(tv, selector):
    """The texts of these elements on each page, for one round of a list."""
    await stop_the_clock(tv)
    await skip_time(tv, PAGE_SECONDS)  # what is on show may be a tick behind the clock
    pages = []
    while (page := await tv.locator(selector).all_inner_texts()) not in pages:
        pages.append(page)
        await skip_time(tv, PAGE_SECONDS)
    await tv.clock.resume()
    return pages


async def assert_readable(tv):
    """Every name, score and sentence is whole, on the screen, and clear of the panels."""
    faults = await tv.evaluate(_FAULTS)
    assert not faults, faults
