"""Playing from the page: beside a terminal and the TV, by touch and by keys, under any rules."""

import pytest
from playwright.async_api import expect

from tests import proxy
from tests.browser.browsers import (
    HOST,
    LAPTOP,
    button,
    device,
    holds,
    press,
    seat,
    shows,
    sit_down,
    skip_time,
    stop_the_clock,
)
from tests.browser.guests import guest
from tests.browser.servers import serving_pages
from tests.browser.wires import tapped
from tests.processes import records, started
from upcard_client.testing import serve

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_phone_a_terminal_and_the_tv_share_a_table(phone, tv):
    with serving_pages("casino", wait_for=2, cards="KS AD 9H 7H KD JC 4C") as server:
        await tv.clock.install()
        await tv.goto(server.page + "tv")
        await sit_down(phone, server.page, "Ada")
        assert not await phone.evaluate("isSecureContext")
        await shows(tv, "Waiting for players: 1 of 2")
        with started("join", server.url, "--name", "Bo", "--rounds", 1, "--json") as terminal:
            print("/say <b>hello</b>\n200", file=terminal.stdin, flush=True)
            await press(phone, "Add 25", "Add 5", "Place bet")
            for page in (phone, tv):
                await holds(seat(page, "Ada"), "King of spades", "7 of hearts")
                await holds(seat(page, "Dealer"), "9 of hearts", "Face-down card")
                await shows(page, "<b>hello</b>")
            await skip_time(tv, 3)  # Bo's blackjack has the headline first.
            await shows(tv, "Ada to play")
            await expect(phone.locator(".option")).to_have_count(4)
            await expect(button(phone, "Split")).to_have_count(0)
            await stop_the_clock(tv)
            await press(phone, "Hit", "Hit anyway")
            await shows(phone, "21 beats 19: +30")
            await shows(tv, "21 beats 19")
            await shows(tv, "Bo +300")
            (record,) = records(terminal.stdout.readline())
        assert {s["name"]: s["net"] for s in record["seats"]} == {"Ada": 30, "Bo": 300}
        await expect(phone.get_by_role("button", name="Scores")).to_contain_text("2nd · +30")
        await expect(phone.get_by_role("log")).to_contain_text("You: 4 of clubs, 21.")
        await expect(tv.get_by_role("img", name=f"A QR code for {server.page}")).to_be_visible()


async def test_the_terminals_keys_play_and_typing_in_chat_does_not(browser):
    with serving_pages("casino", cards="8S 7H 8D KC 3C 9S TD") as server:
        async with device(browser, LAPTOP, painted=False) as page:
            await sit_down(page, server.page, "Ada")

            async def key(offered, *keys):
                await expect(button(page, offered)).to_be_enabled()
                for name in keys:
                    await page.keyboard.press(name)

            await key("Place bet", *"7.5", "Enter")
            await shows(page, "A bet is a whole number of chips")
            await key("Place bet", *["Backspace"] * 3, "2", "Enter")
            await shows(page, "The minimum bet here is 5")
            await key("Place bet", "0", "ArrowUp", "Enter")
            await key("Split", "t", *"shd", "Enter", "Escape", "Control+d")
            await shows(page.get_by_role("group", name="Messages"), "shd")
            await key("Split", "q")
            await shows(page, "You have chips at stake")
            await page.locator("body").dispatch_event("keydown", {"key": "з", "code": "KeyP"})
            await shows(page, "Hand 1 of 2: 11 against 7")
            await key("Double", "d")
            await shows(page, "Hand 2 of 2")
            await key("Stand", "s")
            await shows(page, "20 beats 17: +50; 18 beats 17: +25")
            await expect(button(page, "Place bet")).to_contain_text("25")


async def test_every_preset_plays_from_the_lobby(phone):
    with serving_pages("casino", seed=3) as server:
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Add 100", "Place bet", "Stand")
        await shows(phone, "Last round:")
        for preset in ("chips", "european", "classic", "duel"):
            await press(phone, "Menu", "Tables", f"Open {preset}")
            await expect(phone.get_by_role("heading", level=1)).to_have_text(preset)
            if preset in ("chips", "european"):
                await expect(phone.locator(".sum")).to_have_text("1" if preset == "chips" else "5")
                await press(phone, "Place bet")
            over = phone.get_by_text("Last round:").or_(button(phone, "Deal"))
            # A button that was pressed stays, disabled, until the answer to it is drawn.
            enabled = phone.get_by_role("button", disabled=False)
            onward = button(phone, "Stand").or_(button(phone, "No")).and_(enabled)
            await expect(over.or_(onward)).to_be_visible()
            while not await over.count():
                await onward.click()
                await expect(over.or_(onward)).to_be_visible()
            await expect(seat(phone, "Ada").locator(".result")).to_be_visible()


def asking(number, *options, **more):
    """A state of a game that the page has never heard of."""
    labels = [f"Go {option}" for option in options]
    question = {"id": number, "kind": "bid", "prompt": "Which way?", "options": options}
    hand = {"cards": ["7C"], "total": 7}
    ada = {"number": 1, "name": "Ada", "hands": [hand], "question": question | {"labels": labels}}
    view = {"name": "casino", "rules": {"game": "nap"}, "phase": "playing", "round": 1}
    return {"type": "state", "now": 0, "view": view | {"dealer": {}, "seats": [ada]}, **more}


@pytest.fixture
def casino():
    with serving_pages("casino") as server:
        yield server


async def test_an_unknown_question_is_played_and_all_news_that_has_words_is_shown(phone, casino):
    wire = await tapped(phone)
    await sit_down(phone, casino.page, "Ada")
    await shows(phone, "Place your bet")
    wire.inject(type="fanfare")
    news = [{"type": "announced", "text": "New rules."}, {"type": "led", "text": "Bo leads."}]
    wire.inject(**asking(90, "up", "down", "round", events=[{"type": "trumped"}, *news]))
    await shows(phone, "Which way?")
    for event in news:
        await shows(phone, event["text"])
    await press(phone, "Go round")
    await wire.until(lambda: wire.sent_of("answer"))
    assert wire.sent_of("answer") == [{"type": "answer", "question": 90, "choice": "round"}]


async def test_a_bet_is_taken_back_and_a_seat_given_up_and_queued_for(phone, tmp_path):
    (rules := tmp_path / "small.toml").write_text('base = "casino"\nseats = 2\nbet_seconds = 300')
    with serving_pages(rules, max_tables=1) as server:
        async with guest(server, "Bo") as bo:
            await sit_down(phone, server.page, "Ada")
            await press(phone, "Add 100", "Place bet")
            await bo.until(lambda: bo.seat("Ada").get("bet") == 100)
            await expect(button(phone, "Take bet back")).to_be_visible()
            await phone.keyboard.press("u")
            await bo.until(lambda: bo.seat("Ada").get("question"))
            await bo.answer(5)
            await expect(phone.get_by_role("timer")).to_be_visible()

            await bo.send("react", reaction="clap")
            await shows(seat(phone, "Bo"), "👏")
            await press(phone, "Menu", "Sit out")
            await shows(phone, "You are sitting out")
            await phone.reload()
            await press(phone, "Come back", "Menu", "Just watch")
            await shows(phone, "You are watching")
            async with guest(server, "Cy"):
                await phone.reload()
                await shows(phone, "You are watching")
                await press(phone, "Sit down")
                await shows(phone, "You are 1st in line")


async def test_tips_come_one_at_a_time_and_once_and_a_hint_on_request(phone):
    with serving_pages("casino", cards="AS 9H 6D KC 2S") as server:
        await sit_down(phone, server.page, "Ada")
        await shows(phone, "Get closer to 21")
        await press(phone, "Place bet")
        for tip in ("Hit takes", "Stand keeps", "Soft means"):
            await shows(phone, tip)
            await press(phone, "Got it")
        await phone.reload()
        await shows(phone, "Number cards count")
        await press(phone, "Tips off")
        await expect(button(phone, "Got it")).to_have_count(0)
        await phone.keyboard.press("c")
        await expect(phone.locator(".coach b")).to_contain_text("hit", ignore_case=True)
        await press(phone, "Hit")
        await shows(phone, "Soft 19 against 9")
        await expect(phone.locator(".coach")).to_have_count(0)


async def test_a_hint_leads_with_the_chart_where_these_very_cards_differ(phone):
    with serving_pages("casino", cards="TS 4H 2D 9C") as server:
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Place bet", "Hint")
        await expect(phone.locator(".coach b")).to_contain_text("By the chart: stand.")
        await shows(phone, "hitting is slightly better")
        await shows(phone, "hit -1.05, stand -1.06")


async def test_help_and_tips_follow_the_game_and_a_shuffle_is_shown(phone):
    with serving_pages("classic", cards="TS TH TD TC") as server:
        await sit_down(phone, server.page, "Ada")
        await shows(phone, "Get closer to 21")
        await press(phone, "Stand")
        await shows(phone, "A push is a tie")
        await phone.keyboard.press("?")
        help_panel = phone.get_by_role("group", name="How to play")
        await expect(help_panel).to_contain_text("shuffled after every 6 rounds")
        await expect(help_panel.locator("dl").first).not_to_contain_text("Double")
        await press(phone, "Close")
        server.admin("rules", "casino")
        await press(phone, "Deal")
        await shows(seat(phone, "Dealer"), "Shuffled")
        await press(phone, "Menu", "Tables", "Open duel")
        await shows(phone, "You are now at duel")
        await skip_time(phone, 20)  # A tip waits for the notices to go.
        await phone.keyboard.press("Escape")
        await shows(phone, "Race the dealer to 21")


async def test_early_surrender_no_coach_and_cues_that_can_be_felt(phone, tmp_path):
    (rules := tmp_path / "strict.toml").write_text('coach = false\nearly_surrender = "any"')
    await phone.add_init_script("""
        window.cues = [];
        navigator.vibrate = () => cues.push("buzz");
        OscillatorNode.prototype.start = () => cues.push("tone");
        OscillatorNode.prototype.stop = () => {};
    """)
    with serving_pages(rules, cards="KS AH 6D KC  2S 9H 3D KC 2C") as server:
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Place bet")
        await shows(phone, "before the dealer checks for blackjack?")
        await press(phone, "Yes")
        await shows(phone, "surrendered: -2.5")
        await press(phone, "Place bet")
        await expect(button(phone, "Hit")).to_be_visible()
        await expect(button(phone, "Hint")).to_have_count(0)
        assert await phone.evaluate("cues") == []
        await press(phone, "Menu")
        for setting in ("Sound", "Vibration"):
            await phone.get_by_role("switch", name=setting).click()
        await press(phone, "Close", "Hit")
        await shows(phone, "7 against 9")
        assert set(await phone.evaluate("cues")) == {"buzz", "tone"}


async def test_a_round_is_played_through_nginx_under_a_path(phone, tv, tmp_path):
    port = proxy.free_port()
    address = f"http://{HOST}:{port}{proxy.PATH}"
    with (
        serve("casino", public_url=address, cards="AS 9H KD 8C") as server,
        proxy.nginx(tmp_path, port, server.port),
    ):
        await tv.clock.install()
        await tv.goto(address + "tv")
        await sit_down(phone, address, "Ada")
        await shows(tv, "Place your bets")
        await stop_the_clock(tv)
        await press(phone, "Place bet")
        await shows(phone, "Blackjack +7.5")
        await shows(tv, "Blackjack!")
        code = tv.get_by_role("img", name=f"A QR code for {address}")
        assert await code.evaluate("(image) => image.decode().then(() => image.naturalWidth)")


async def test_the_tv_marks_a_bust_and_a_result_includes_its_insurance(phone, tv):
    cards = "KS 9H 6D 8C QH  9S AH 9D KC  TS AH TD 7C"
    with serving_pages("casino", cards=cards) as server:
        await tv.clock.install()
        await tv.goto(server.page + "tv")
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Place bet")
        await shows(tv, "16 against 9")
        await stop_the_clock(tv)
        await press(phone, "Hit")
        await expect(tv.locator(".moment > *")).to_have_text(["Bust", "Ada"])
        await tv.clock.run_for(3500)
        await shows(tv, "Place your bets")
        await press(phone, "Place bet", "Yes")
        for page in (phone, tv):
            await expect(seat(page, "Ada").locator(".result")).to_have_text("Insured")
        await press(phone, "Add 25", "Place bet", "Yes", "Stand")
        await shows(phone, "Last round: 20 beats 18")
        await phone.reload()
        for page in (phone, tv):
            await expect(seat(page, "Ada").locator(".result")).to_have_text("Win +12.5")
