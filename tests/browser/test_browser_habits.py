"""What browsers do to a page: translate it, darken it, let it sleep, or fail to run it."""

import pytest
from playwright.async_api import expect

from tests.browser.browsers import (
    HOST,
    brightness_range,
    button,
    painting,
    press,
    seat,
    shows,
    sit_down,
)
from tests.browser.guests import guest
from tests.browser.servers import serving_pages
from tests.browser.wires import tapped

pytestmark = pytest.mark.asyncio(loop_scope="session")

# As Chrome's translator does, this swaps each text node for <font> elements. It writes capitals.
TRANSLATOR = """() => {
    const translate = () => {
        const texts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) texts.push(walker.currentNode);
        for (const text of texts) {
            if (text.parentElement.closest("font, svg, [translate=no]")) continue;
            const font = document.createElement("font");
            font.append(text.data.toUpperCase());
            text.replaceWith(font);
        }
    };
    new MutationObserver(translate).observe(document.body, { subtree: true, childList: true });
    translate();
}"""


@pytest.fixture
def server():
    with serving_pages("casino", cards="TS 5H 9C 2S 5D 9D 8C") as running:
        yield running


async def test_a_translated_page_stays_right_and_a_darkened_one_readable(phone, server):
    await sit_down(phone, server.page, "Ada")
    await shows(phone, "Place your bet")
    async with guest(server, "Bill") as bill:
        await phone.evaluate(TRANSLATOR)
        await phone.get_by_role("button", name="PLACE BET").click()
        await expect(phone.locator("#prompt")).to_have_text("WAITING FOR Bill TO BET")
        await bill.answer(5)
        await press(phone, "HIT")
        await expect(seat(phone, "Ada").locator(".total")).to_have_text("TOTAL 20")
        await expect(phone.locator(".words > *")).to_have_text(["YOUR MOVE", "20 AGAINST 9"])
        await expect(seat(phone, "Bill").locator(".name")).to_have_text("Bill")

        # Samsung's browser darkens a page while it reports the light scheme.
        await phone.emulate_media(color_scheme="light")
        devtools = await phone.context.new_cdp_session(phone)
        await devtools.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
        light = {"name": "prefers-color-scheme", "value": "light"}
        await devtools.send("Emulation.setEmulatedMedia", {"features": [light]})
        async with painting(phone):
            card = await phone.get_by_role("img", name="8 of clubs").screenshot()
        pips, paper = await brightness_range(phone, card)
        assert pips < 60 and paper > 200


async def test_the_screen_is_kept_awake_while_seated_or_showing(phone, tv, server):
    await tv.goto(server.page + "tv")
    await sit_down(phone, server.page, "Ada")
    for page in (phone, tv):
        await expect(page.locator("video")).to_have_js_property("videoWidth", 2)
        await expect(page.locator("video")).to_have_js_property("paused", False)
        await expect(page.locator("video")).to_be_in_viewport(ratio=1)
    await phone.keyboard.press("w")
    await expect(phone.locator("video")).to_have_js_property("paused", True)

    # A secure page, as one on this machine is, has the real thing.
    await phone.add_init_script("""navigator.wakeLock.request = async (kind) => {
        document.body.dataset.lock = kind;
        return { released: false, release: async () => { document.body.dataset.lock = "none"; } };
    };""")
    await sit_down(phone, server.page.replace(HOST, "127.0.0.1"), "Bo")
    await expect(phone.locator("body")).to_have_attribute("data-lock", "screen")
    await phone.keyboard.press("w")
    await expect(phone.locator("body")).to_have_attribute("data-lock", "none")


async def test_a_page_that_cannot_start_names_the_cause(phone, server):
    async def without_container_units(route):
        response = await route.fetch(url=route.request.url.replace(HOST, "127.0.0.1"))
        await route.fulfill(response=response, body=(await response.text()).replace("cqw", "xyz"))

    wire = await tapped(phone)
    wire.refusing = True
    await phone.goto(server.page)
    await shows(phone, "something blocks its live connection")
    await expect(phone.get_by_text("too old")).to_be_hidden()

    await phone.route("**/base.css", without_container_units, times=1)
    await phone.reload()
    await shows(phone, "This browser is too old")
    await expect(button(phone, "Sit down")).to_be_hidden()

    # Scripts are asked for with their page's origin, which the server refuses on another port.
    await phone.route("**/*.js", lambda route: route.fulfill(status=403))
    await phone.reload()
    await phone.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    await shows(phone, "forwarded port")
