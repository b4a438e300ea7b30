"""No tap or key presses a button that the player had no time to see."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.browsers import (
    LAPTOP,
    PHONE,
    SIDEWAYS,
    button,
    device,
    shows,
    viewport,
)
from tests.browser.guests import guest
from tests.browser.servers import serving_pages

pytestmark = pytest.mark.asyncio(loop_scope="session")

# The page's time moves only when a test moves `now`. Its commands are listed in `sent`, and while
# `holding` is set they go no further.
RIG = """
Object.assign(window, { now: 1000, sent: [], holding: false });
performance.now = () => now;
Object.defineProperty(Event.prototype, "timeStamp", { get: () => now, configurable: true });
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (frame) {
    window.socket = this;
    sent.push(JSON.parse(frame));
    if (!holding) send.call(this, frame);
};
let questions = 100;
window.show = (view) => {
    for (const { ahead, question = ahead } of view.seats) if (question) question.id = questions++;
    socket.onmessage({ data: JSON.stringify({ type: "state", now: 0, view }) });
};
window.inDock = (selector) => [...document.querySelectorAll(`.dock ${selector}`)];
window.openReactions = () => inDock("button").find((b) => b.textContent === "React")?.click();
"""

# For each pair of states, taps every button of the second too soon. It gives the taps that counted.
WALK = """(docks) => {
    const counted = [];
    const tap = (button, downAt) => {
        const { x, y, width, height } = button.getBoundingClientRect();
        const at = { bubbles: true, detail: 1, clientX: x + width / 2, clientY: y + height / 2 };
        const down = new PointerEvent("pointerdown", at);
        button.dispatchEvent(Object.defineProperty(down, "timeStamp", { value: downAt }));
        button.dispatchEvent(new MouseEvent("click", at));
    };
    const counts = (press) => {
        const before = inDock(".answers")[0].textContent;
        sent.length = 0;
        press();
        return sent.length > 0 || inDock(".answers")[0].textContent !== before;
    };
    const tooSoon = (how, downAt) => {
        for (const button of inDock(".answers button")) {
            if (counts(() => tap(button, downAt))) counted.push(`${how}: ${button.textContent}`);
        }
    };
    holding = true;
    for (const [from, first] of Object.entries(docks)) {
        for (const [to, second] of Object.entries(docks)) {
            if (from === to && !second.seats[0].question && !second.seats[0].ahead) continue;
            show(first);
            now += 1000;
            const last = inDock(".answers button").at(-1);
            if (!last) openReactions();
            else if (!counts(() => tap(last, now))) counted.push(`${from}: a good tap was lost`);
            const changedAt = now;
            show(second);
            now += 390;
            tooSoon(`${from} to ${to}, second tap`, now);
            now += 1000;
            tooSoon(`${from} to ${to}, finger already down`, changedAt - 1);
        }
    }
    return counted;
}"""

OVERLAPS = """(docks) => {
    const boxes = (selector) => inDock(selector).map((button) => button.getBoundingClientRect());
    const reactions = [], answers = [];
    holding = true;
    for (const view of Object.values(docks)) {
        show(view);
        now += 1000;
        answers.push(...boxes(".answers button"));
        openReactions();
        reactions.push(...boxes(".reactions button"));
    }
    const overlap = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return [reactions.length, reactions.filter((a) => answers.some((b) => overlap(a, b))).length];
}"""


def view(phase, **ada):
    seats = [{"number": 1, "name": "Ada", "chips": 500} | ada]
    return {"name": "casino", "rules": {}, "phase": phase, "round": 1, "dealer": {}, "seats": seats}


def asked(kind, *options, **limits):
    return {"kind": kind, "prompt": kind, "options": options, **limits}


TWENTY = [{"cards": ["TS", "TD"], "total": 20, "bet": 5}]
DOCKS = {
    "bet": view("betting", question=asked("bet", least=5, most=500)),
    "bet placed": view("betting", bet=5),
    "rebuy": view("betting", question=asked("rebuy", "yes", "no")),
    "insurance": view("playing", hands=TWENTY, question=asked("insurance", "yes", "no")),
    "move": view("playing", hands=TWENTY, question=asked("move", "hit", "stand", "split")),
    "move ahead": view("playing", hands=TWENTY, ahead=asked("move", "hit", "stand", "split")),
    "next bet": view("result", hands=TWENTY, ahead=asked("bet", least=5, most=500)),
    "waiting": view("playing", hands=TWENTY),
    "result": view("result", question=asked("continue", "deal")),
    "podium": view("podium", question=asked("rematch", "yes", "no")),
    "sitting out": view("betting", status="sitting_out"),
    "watching": view("betting", name="Bo"),
}


@pytest.fixture
def server():
    with serving_pages("casino", cards="TS 5H 9C TD 5D 9D") as running:
        running.admin("clocks", "--bet", 0, "--turn", 0)
        yield running


@pytest_asyncio.fixture(loop_scope="session")
async def phone(browser, server):
    """Ada's, seated. Its time stands still."""
    async with device(browser, unhurried=False, painted=False) as page:
        await page.add_init_script(RIG)
        await page.goto(server.page)
        await page.get_by_label("Your name").fill("Ada")
        await tap(page, "Sit down")
        await expect(button(page, "Place bet")).to_be_visible()
        yield page


async def tap(page, name):
    """Tap a button in good time, and give its middle."""
    box = await button(page, name).bounding_box()
    middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    await page.evaluate("now += 1000")
    await page.touchscreen.tap(*middle)
    return middle


async def answers(page):
    return [c["choice"] for c in await page.evaluate("sent") if c["type"] == "answer"]


async def test_no_change_of_the_dock_lets_an_early_tap_stake_or_play(phone):
    assert await phone.evaluate(WALK, DOCKS) == []
    for size in (PHONE, SIDEWAYS, LAPTOP):
        await phone.set_viewport_size(viewport(size))
        reactions, under_answers = await phone.evaluate(OVERLAPS, DOCKS)
        assert reactions and not under_answers, size


async def test_real_double_taps_a_held_mouse_and_early_keys_stake_and_play_nothing(phone, server):
    async def double_tap(name, then):
        middle = await tap(phone, name)
        await expect(button(phone, then)).to_be_visible()
        await phone.evaluate("now += 200")
        await phone.touchscreen.tap(*middle)

    async with guest(server, "Bo") as bo:
        for leaving, returning in (("o", "Come back"), ("w", "Sit down")):
            await phone.keyboard.press(leaving)
            await double_tap(returning, then="Place bet")
        await double_tap("Place bet", then="Take bet back")
        await double_tap("Take bet back", then="Place bet")
        await phone.keyboard.press("Enter")
        assert await answers(phone) == [5]

        await tap(phone, "Place bet")
        await button(phone, "Take bet back").hover(position={"x": 20, "y": 20})
        await phone.mouse.down()
        await bo.answer(5)
        await shows(phone, "20 against 9")
        await phone.evaluate("now += 1000")
        await phone.mouse.up()

        # A hard 20 takes a second tap, which neither a double tap nor a held key can give.
        await double_tap("Hit", then="Hit anyway")
        await phone.keyboard.press("h")
        await phone.evaluate("now += 1000")
        await phone.locator("body").dispatch_event("keydown", {"key": "h", "repeat": True})
        assert await answers(phone) == [5, 5]
        await phone.keyboard.press("h")
        assert await answers(phone) == [5, 5, "hit"]


async def test_a_tap_on_its_way_as_the_turn_comes_makes_that_one_move(phone, server):
    async def deal_behind(bo):
        server.stack("TS 2H 9C TD 3H KC 4H 5H")
        await tap(phone, "Place bet")
        await bo.answer(5)
        await shows(phone, "Choose now")
        await phone.evaluate("now += 1000; sent.length = 0")

    async def press_through_the_turn(bo, move, then):
        await button(phone, move).hover()
        await phone.mouse.down()
        await bo.answer("stand")
        await shows(phone, "Your move")
        await shows(phone, then)
        await phone.mouse.up()

    await phone.keyboard.press("w")
    await shows(phone, "You are watching")
    async with guest(server, "Bo") as bo:
        await phone.keyboard.press("w")
        await deal_behind(bo)
        await press_through_the_turn(bo, "Hit", then="5 against 9")
        await shows(phone, "9 against 9")
        assert await answers(phone) == ["hit"]
        await tap(phone, "Stand")

        # Here the earlier choice is played first, so the tap or key would answer the next question.
        await deal_behind(bo)
        await tap(phone, "Hit")
        await bo.until(lambda: bo.seat("Ada").get("decided"))
        await press_through_the_turn(bo, "Stand", then="9 against 9")
        await phone.keyboard.press("h")
        assert await answers(phone) == ["hit"]
