"""Getting in, and getting back in: after a reload, a locked phone, another tab or a restart."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from tests.browser.browsers import (
    button,
    device,
    holds,
    press,
    seat,
    shows,
    sit_down,
    stop_the_clock,
    wake,
)
from tests.browser.guests import guest
from tests.browser.servers import serving_pages
from tests.browser.wires import tapped

pytestmark = pytest.mark.asyncio(loop_scope="session")

LOW_HAND = "2S 9H 3D KC 4C 5C"


async def test_a_reload_and_a_frozen_page_keep_the_name_seat_hand_and_chips(phone):
    with serving_pages("casino", cards=LOW_HAND, password="sesame", real_time=True) as server:
        await phone.clock.install()
        wire = await tapped(phone)
        await phone.goto(server.page)
        await phone.get_by_label("Your name").fill("Ada")
        await phone.get_by_label("Password").fill("open")
        await press(phone, "Sit down")
        await shows(phone, "Wrong password")
        await phone.get_by_label("Password").fill("sesame")
        await press(phone, "Sit down", "Add 25", "Place bet")
        await shows(phone, "5 against 9")
        await phone.reload()
        await holds(seat(phone, "Ada"), "2 of spades", "3 of diamonds")
        await shows(seat(phone, "Ada"), "975")

        # The socket dies unannounced, with an answer in it. Timers stay still, so waking alone
        # must notice, and within a second and a half.
        await expect(button(phone, "Hit")).to_be_enabled()
        await stop_the_clock(phone)
        wire.go_dead()
        await phone.keyboard.press("h")
        sockets = len(wire.sockets)
        devtools = await phone.context.new_cdp_session(phone)
        for state in ("frozen", "active"):
            await devtools.send("Page.setWebLifecycleState", {"state": state})
        await phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        await phone.clock.run_for(1500)
        await wire.until(lambda: len(wire.sockets) > sockets)
        await holds(seat(phone, "Ada"), "2 of spades", "3 of diamonds", "4 of clubs")
        await expect(phone.locator(".notices p")).to_have_count(0)


async def test_a_second_tab_takes_over_and_the_first_stays_quiet(phone):
    with serving_pages("casino", cards=LOW_HAND) as server:
        await phone.clock.install()
        wire = await tapped(phone)
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Place bet")
        second = await phone.context.new_page()
        await second.goto(server.page)
        await shows(phone, "You are playing in another tab")
        await press(second, "Hit")
        await press(phone, "Play here")
        await shows(second, "You are playing in another tab")
        await shows(phone, "9 against 9")

        # A tab that slept through its goodbye does not take the seat back when it wakes.
        wire.go_dead()
        await press(second, "Play here")
        await shows(second, "9 against 9")
        await wake(phone)
        await shows(phone, "You are playing in another tab")
        await press(second, "Hit")
        await shows(second, "14 against 9")


async def test_two_tabs_keep_their_own_names(phone):
    with serving_pages("casino", cards=LOW_HAND) as server:
        second = await phone.context.new_page()
        await second.goto(server.page)
        wire = await tapped(phone)
        await sit_down(phone, server.page, "Ada")
        await expect(seat(phone, "Ada (you)")).to_be_visible()
        await second.get_by_label("Your name").fill("Bo")
        await press(second, "Sit down")
        await expect(seat(second, "Bo (you)")).to_be_visible()
        await wire.sockets[-1].close()
        await wire.until(lambda: len(wire.sent_of("join")) == 2)
        await phone.reload()
        await expect(seat(phone, "Ada (you)")).to_be_visible()
        await expect(seat(second, "Bo (you)")).to_be_visible()


async def test_what_release_1_1_stored_brings_a_player_back(phone):
    with serving_pages("casino", cards=LOW_HAND) as server:
        async with guest(server, "Ada") as ada:
            await ada.answer(25)
            await ada.until(lambda: ada.seat().get("hands"))
        stored = {"token": "the token of Ada", "name": "Ada", "tab": "0", "bet": 25}
        stored |= {"place": {"table": "casino", "watch": False}, "learnt": ["goal", "hit"]}
        for key, value in stored.items():
            await phone.add_init_script(
                f"localStorage['upcard:/:player:{key}'] = '{json.dumps(value)}'"
            )
        await phone.goto(server.page)
        await shows(seat(phone, "Ada (you)"), "975")
        await shows(phone, "Stand keeps")


async def test_the_phone_and_the_tv_wait_for_a_server_that_was_killed_or_stopped(phone, tv, data):
    with serving_pages("casino", data=data) as server:
        await tv.goto(server.page + "tv")
        await sit_down(phone, server.page, "Ada")
        await shows(seat(tv, "Ada"), "1,000")
        server.restart()
        async with guest(server, "Bo"):
            for screen in (phone, tv):
                await expect(seat(screen, "Bo")).to_be_visible()
    await expect(phone.get_by_text("Your seat is kept")).to_be_attached()
    await expect(button(phone, "Place bet")).to_have_count(0)
    with serving_pages("casino", data=data, port=server.port):
        await press(phone, "Place bet")
        await expect(seat(tv, "Ada").get_by_role("img").first).to_be_visible()


async def host_sees(server, names):
    async with asyncio.timeout(60):
        while re.findall("(.*): asked for", server.admin("requests")) != names:
            await asyncio.sleep(0.02)


async def test_a_name_is_changed_and_then_moved_to_another_device(phone, browser):
    with serving_pages("casino", cards="AS 9H KD 8C") as server:
        await sit_down(phone, server.page, "Adda")
        await press(phone, "Add 100", "Place bet", "Menu")
        await phone.get_by_label("New name").fill("Ada")
        await press(phone, "Rename")
        await shows(seat(phone, "Ada (you)"), "1,150")
        await phone.reload()
        await shows(seat(phone, "Ada (you)"), "1,150")
        async with device(browser, painted=False) as other:
            await sit_down(other, server.page, "robot-1")
            await shows(other, "That name is taken")
            await other.get_by_label("Your name").fill("ada")
            await press(other, "Sit down")
            await shows(other, "Is that you?")
            await press(other, "That’s me: ask the host")
            await host_sees(server, ["Ada"])
            await press(other, "Cancel")
            await host_sees(server, [])
            await press(other, "Sit down", "That’s me: ask the host")
            await host_sees(server, ["Ada"])
            await other.reload()
            await shows(other, "Asking the host")
            server.admin("allow", "Ada")
            await shows(seat(other, "Ada (you)"), "1,150")
            await shows(phone, "another device")


async def test_the_tv_asks_for_the_password_once_and_follows_the_people(data, tv):
    with serving_pages(["casino", "duel"], password="sesame", data=data, real_time=True) as server:
        await tv.clock.install()
        await tv.goto(server.page + "tv")
        await tv.get_by_label("Password").fill("sesame")
        await press(tv, "Show the table")
        await shows(tv, "Scan the code")
        await tv.reload()
        await shows(tv, "Scan the code")
        async with guest(server, "Bo", password="sesame", table="duel"):
            await tv.clock.fast_forward(5000)
            await shows(tv, "Bo to play")
    with serving_pages("casino", password="barley", data=data, real_time=True, port=server.port):
        await shows(tv, "password has changed")


async def test_the_door_goes_on_trying_after_an_ending_is_dismissed(phone):
    with serving_pages("casino", cards=LOW_HAND) as server:
        wire = await tapped(phone)
        await sit_down(phone, server.page, "Ada")
        await shows(phone, "Place your bet")
        wire.refusing = True
        await phone.route("**/healthz", lambda route: route.abort())
        ending = {"standings": [{"place": 1, "name": "Ada", "score": 5}]}
        wire.inject(type="goodbye", code="closed", message="", returns=True, ending=ending)
        await press(phone, "Done")
        await shows(phone, "The host’s computer does not answer")
        wire.refusing = False
        await expect(phone.get_by_role("alert")).to_be_empty()
