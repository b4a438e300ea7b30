"""Other people: hearing and muting them, choosing a seat among them, and losing it to them."""

import pytest
from playwright.async_api import expect

from tests.browser.browsers import button, holds, press, seat, shows, sit_down, wake
from tests.browser.guests import guest
from tests.browser.servers import serving_pages
from tests.browser.wires import tapped

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture
def server(tmp_path):
    (rules := tmp_path / "slow.toml").write_text('base = "casino"\nbet_seconds = 300')
    with serving_pages(rules) as running:
        yield running


def chat_button(page):
    return page.get_by_role("navigation").get_by_role("button", name="Chat")


async def test_a_muted_player_is_not_heard_under_any_name_and_a_seat_is_chosen(phone, server):
    messages = phone.get_by_role("group", name="Messages").get_by_role("listitem")
    async with guest(server, "Bo") as bo, guest(server, "Cy", watch=True) as cy:
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Menu", "Players", "Mute Bo", "Take seat 5")
        await bo.until(lambda: bo.seat("Ada")["number"] == 5)
        await bo.send("rename", name="Rob")
        await bo.send("react", reaction="clap")
        await bo.send("say", text="psst")
        await bo.send("sit_out", out=True)
        await shows(seat(phone, "Rob"), "Sitting out")
        assert "👏" not in await seat(phone, "Rob").text_content()
        assert "psst" not in await phone.locator("body").text_content()

        await cy.send("say", text="hello")
        await phone.reload()
        await chat_button(phone).click()
        await expect(messages).to_have_text(["Cyhello"])
        await press(phone, "Menu", "Players", "Unmute Rob", "Mute Cy")
        await chat_button(phone).click()
        await expect(messages).to_have_text(["Robpsst"])
        await press(phone, "Menu", "Players")
        await phone.get_by_role("switch", name="Mute everyone").click()
        await chat_button(phone).click()
        await phone.get_by_label("Message", exact=True).fill("quiet here")
        await press(phone, "Send")
        await expect(messages).to_have_text(["Adaquiet here"])


async def test_a_line_stays_in_the_field_until_the_server_has_it(phone, server):
    field = phone.get_by_label("Message", exact=True)
    await phone.clock.install()
    wire = await tapped(phone)
    await sit_down(phone, server.page, "Ada")
    await chat_button(phone).click()
    wire.go_dead()
    await field.fill("anyone there?")
    await field.evaluate("({ form }) => [form.requestSubmit(), form.requestSubmit()]")
    await wake(phone)
    await wire.until(lambda: wire.sent_of("get_lessons")[1:])
    assert len(wire.sent_of("say")) == 1
    await expect(field).to_have_value("anyone there?")
    await press(phone, "Send")
    await expect(field).to_have_value("")

    wire.take_over()
    await field.fill("and another thing")
    await press(phone, "Send")
    wire.inject(type="refused", code="limit", message="You are chatting too fast.")
    await shows(phone, "too fast")
    await expect(field).to_have_value("and another thing")


async def test_chat_misses_no_repeated_line_and_is_unread_at_a_new_table(phone, server):
    messages = phone.get_by_role("group", name="Messages").get_by_role("listitem")
    await phone.clock.install()
    wire = await tapped(phone)
    async with guest(server, "Bo") as bo:
        await sit_down(phone, server.page, "Ada")
        await chat_button(phone).click()
        await bo.send("say", text="ha")
        await expect(messages).to_have_count(1)
        wire.go_dead()
        for text in ("oh", "ha"):
            await bo.send("say", text=text)
        await wake(phone)
        await expect(messages).to_have_text(["Boha", "Booh", "Boha"])

        # One of the terminal's commands is not chat, and Back closes a panel and not the game.
        await phone.get_by_label("Message", exact=True).fill("/help")
        await press(phone, "Send")
        await shows(phone, "How to play")
        await phone.go_back()
        await expect(seat(phone, "Bo")).to_be_visible()
        assert not wire.sent_of("say")

        await press(phone, "Menu", "Tables", "Open chips")
        await expect(phone.get_by_role("heading", level=1)).to_have_text("chips")
        await bo.send("join", table="chips")
        await bo.send("say", text="me too")
        await expect(chat_button(phone)).to_contain_text("unread")


def table_with(status, **more):
    """A state in which Ada has this status, or with None no seat."""
    seats = [] if status is None else [{"number": 1, "name": "Ada", "status": status}]
    view = {"name": "slow", "rules": {}, "phase": "waiting", "round": 1, "dealer": {}}
    return {"type": "state", "now": 0, "view": view | {"seats": seats, **more}}


async def test_a_player_is_told_why_they_sit_out_and_why_their_seat_went(phone, server):
    wire = await tapped(phone)
    await sit_down(phone, server.page, "Ada")
    await shows(phone, "Place your bet")
    server.admin("skip", "Ada")
    await shows(phone, "The host skipped Ada")
    assert "ran out" not in await phone.locator("#app").inner_text()
    await phone.reload()
    await shows(phone, "The host sat you out")

    # The server takes minutes over the rest, so its states are injected.
    wire.take_over()
    timed_out = {"number": 1, "name": "Ada", "status": "sitting_out", "sat_out_by": "clock"}
    wire.inject(**table_with(None, seats=[timed_out]))
    await shows(phone, "Your time ran out")
    wire.inject(**table_with("sitting_out", queue=["Bo"]))
    await shows(phone, "gets your seat after a minute")
    wire.forge(type="join", watch=True)
    wire.inject(**table_with(None))
    wire.inject(**table_with(None, round=2))
    await shows(phone, "Round 2")
    await shows(phone, "your seat went to somebody in line")
    await phone.reload()
    await shows(phone, "your seat went to somebody in line")

    # Standing up needs no explanation.
    wire.take_over()
    wire.inject(**table_with("sitting_out", queue=["Bo"]))
    await press(phone, "Menu", "Just watch")
    wire.inject(**table_with(None))
    await expect(button(phone, "Sit down")).to_be_visible()
    await expect(phone.locator(".ask p")).to_have_text("Waiting for players")


async def test_a_bots_result_and_its_reason_stay_on_show_after_its_next_bet(phone, server):
    wire = await tapped(phone)
    await sit_down(phone, server.page, "Ada")
    await shows(phone, "Place your bet")
    won = {"bet": 5, "hands": [{"cards": ["TS", "TD"], "total": 20, "outcome": "win", "net": 5}]}
    bot = {"number": 7, "name": "robot-1", "robot": True, "reasons": ["20 beats 19"], **won}
    wire.inject(**table_with(None, seats=[{"number": 2, "name": "Bo", **won}, bot]))
    await expect(seat(phone, "robot-1").get_by_text("20 beats 19")).to_have_css("opacity", "1")
    await holds(seat(phone, "robot-1"), "10 of spades", "10 of diamonds")
    await holds(phone.get_by_role("group", name="Bo", exact=True))
