"""Every state can be read and used: at each size, with large text, and by axe's checks."""

import pytest
from axe_playwright_python.async_playwright import Axe

from tests.browser.browsers import (
    LAPTOP,
    PHONE,
    SIDEWAYS,
    brightness_range,
    large_text,
    painting,
    press,
    sit_down,
    viewport,
)
from tests.browser.scenes import EVENINGS
from tests.browser.servers import serving_pages

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Resizing, large text and axe are slow, so they see each kind of screen once.
TIGHTEST = {"door", "hint", "insurance", "seven-split", "seven-results", "podium"}
ENLARGED = TIGHTEST | {"second-tap", "even-money", "reacting", "ending"}
ENLARGED |= {"seven-ahead", "race-bet", "out", "host", "party-scores", "alike-names"}
ENLARGED |= {"menu", "tables", "how-to-play", "chat", "players"}
AUDITED = {"door", "menu", "seven-split", "chat", "ending", "host", "sealed"}
AUDITED_ON_TV = {"seven-split"}

AXE = """axe.run({ resultTypes: ["violations"] }).then(({ violations }) =>
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)))"""

FAULTS = """(mayScroll) => {
    const faults = [], root = document.documentElement;
    for (const frame of [root, ...document.querySelectorAll(".game")]) {
        if (frame.scrollWidth > innerWidth) faults.push("scrolls sideways");
        if (!mayScroll && frame.scrollHeight > innerHeight) faults.push("scrolls");
    }
    const box = (element) => element.getBoundingClientRect();
    const visible = (selector) => [...document.querySelectorAll(selector)]
        .filter((element) => element.checkVisibility({ visibilityProperty: true }));
    for (const button of visible(".dock button, nav button")) {
        const { width, height, left, right } = box(button);
        if (Math.min(width, height) < 44 || left < 0 || right > innerWidth
            || button.scrollWidth > button.clientWidth + 1) faults.push(button.textContent);
    }
    const whole = ".door h1, .headline b, .mine :is(.result, .reason, .facts)";
    for (const words of visible(whole)) {
        const { right, top } = box(words), frame = box(words.closest(".who") ?? root);
        if (words.scrollWidth > words.clientWidth + 1 || right > frame.right + 1
            || (words.matches(".facts") && top >= frame.bottom - 2)) {
            faults.push(`${words.textContent} is cut`);
        }
    }
    for (const name of visible(".name").filter((name) => / [AB]$/.test(name.textContent))) {
        let text = name;
        while (text.lastChild) text = text.lastChild;
        const initial = new Range();
        initial.setStart(text, text.length - 1);
        initial.setEnd(text, text.length);
        const { right, width } = box(initial), frame = text.parentNode;
        if (!width || right > box(name).right + 1 || frame.scrollWidth > frame.clientWidth + 1) {
            faults.push(`${name.textContent} has lost its initial`);
        }
    }
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    const tags = visible(".hands .tags > *").filter((t) => overlap(box(t), box(t.parentNode)));
    const apart = [
        [tags, tags],
        [visible(".notices p"), visible("nav, .talk p")],
        [visible(".ask > *"), visible(".answers button")],
    ];
    for (const [upper, lower] of apart) {
        for (const a of upper) for (const b of lower) {
            if (a !== b && overlap(box(a), box(b))) faults.push(`${a.textContent} overlaps`);
        }
    }
    for (const rank of mayScroll ? [] : visible(".felt .index > :first-child")) {
        const card = rank.closest(".card"), { x, y, width, height } = box(rank);
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        if (!card.contains(top)) faults.push(`${card.ariaLabel} is under ${top?.className}`);
        if (height < 7) faults.push(`${card.ariaLabel} is ${height} pixels high`);
    }
    return faults;
}"""


async def axe_violations(page):
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(Axe().axe_script)
    async with painting(page):
        return await page.evaluate(AXE)


@pytest.mark.parametrize("evening", EVENINGS)
async def test_nothing_is_hidden_cut_off_or_inaccessible(evening, tmp_path, phone, tv):
    faults = {}

    async def look(scene, on_tv=True):
        if on_tv:
            faults[scene, "tv"] = await tv.evaluate(FAULTS, False)
        for size in (LAPTOP, SIDEWAYS, PHONE) if scene in TIGHTEST else (PHONE,):
            await phone.set_viewport_size(viewport(size))
            faults[scene, size] = await phone.evaluate(
                FAULTS, scene in ("ending", "party-ending", "left")
            )
        if scene in ENLARGED:
            async with large_text(phone):
                faults[scene, "large text"] = await phone.evaluate(FAULTS, True)
        for page, audited in ((phone, AUDITED), (tv, AUDITED_ON_TV)):
            if scene in audited:
                faults[scene, page.url, "axe"] = await axe_violations(page)

    await evening(tmp_path, phone, tv, look)
    report = "\n".join(f"{where}: {found}" for where, found in faults.items() if found)
    assert not report, report


async def test_a_panel_shows_an_arrow_until_it_is_scrolled_to_its_end(phone):
    body = phone.get_by_role("group", name="Menu")

    async def has_arrow():
        box = await body.bounding_box()
        foot = {"x": 175, "y": box["y"] + box["height"] - 20, "width": 10, "height": 12}
        _, lightest = await brightness_range(phone, await phone.screenshot(clip=foot))
        return lightest > 150

    with serving_pages("classic") as server:
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Tips off", "Menu")
        async with painting(phone):
            assert await has_arrow()
            await body.evaluate("(body) => body.scrollTo(0, body.scrollHeight)")
            assert not await has_arrow()
