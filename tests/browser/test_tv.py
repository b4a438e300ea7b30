"""The TV at a party: whom it shows, what it announces, and how a match and an evening end."""

import asyncio
import itertools
import re

import pytest
from playwright.async_api import expect

from tests.browser.browsers import seat, shows, skip_time, stop_the_clock
from tests.browser.guests import guest
from tests.browser.servers import serving_pages
from tests.browser.tv_checks import (
    LONG_NAMES,
    all_pages,
    assert_readable,
    rows,
    seated,
    switch_on,
)
from tests.browser.wires import tapped

pytestmark = pytest.mark.asyncio(loop_scope="session")

WIN, LOSS = "KS 9H QD 8C", "9H KS 8C QD"
# Stands in for a wide font, whichever fonts this machine has.
WIDE_LETTERS = (
    "addEventListener('DOMContentLoaded', () => document.body.style.letterSpacing = '0.1em')"
)


def standings(count):
    names = [*LONG_NAMES, *(f"Guest {number}" for number in range(count))][:count]
    return [
        {"place": place, "name": name, "score": 12500 - place * 100}
        for place, name in enumerate(names, 1)
    ]


async def test_it_shows_who_has_decided_but_not_what_and_then_gives_that_seat_its_moment(tv):
    cards = "KS 5H 9C 7D  QD 6S 9D TC  2H"
    with serving_pages("casino", cards=cards, wait_for=3, pace="normal") as server:
        await switch_on(tv, server)
        async with seated(server, "Ada", "Bo", "Cy") as (ada, bo, cy):
            await ada.answer(10)
            await shows(tv, "Waiting for Bo and Cy")
            await asyncio.gather(bo.answer(10), cy.answer(10))
            server.advance(5)
            await bo.until(lambda: "ahead" in bo.seat())
            await bo.send("answer", question=bo.seat()["ahead"]["id"], choice="double")
            await expect(seat(tv, "Bo")).to_contain_text("has decided")
            await expect(seat(tv, "Cy")).not_to_contain_text("has decided")
            await expect(tv.locator("main")).not_to_contain_text(re.compile("double", re.I))
            await ada.answer("stand")
            while len(bo.seat()["hands"][0]["cards"]) < 3:
                server.advance(0.1)
                await asyncio.sleep(0.01)
            await expect(tv.locator(".headline > *")).to_have_text(["Bo doubles", "13 against 7"])
            await expect(tv.locator(".moving")).to_have_accessible_name("Bo")


async def test_it_has_one_leaderboard_announces_a_new_leader_and_follows_the_play(tv):
    with serving_pages("casino", tables=2, cards=f"{WIN} {WIN}") as server:
        async with guest(server, "Bo", table="casino-2") as bo:
            async with guest(server, "Ada", table="casino") as ada:
                await switch_on(tv, server)
                await expect(tv.locator(".on-air")).to_have_text("casinoone of 2 tables")
                await ada.answer(50, "stand")
                await expect(rows(tv)).to_have_text(["1Ada+50"])
                server.advance(1)
                await bo.answer(340, "stand")
                server.advance(1)
                await expect(rows(tv)).to_have_text(["1Bo+340", "2Ada+50"])
                await shows(tv.get_by_role("status"), "Bo takes the lead")
                await stop_the_clock(tv)
                await tv.clock.run_for(4000)
                await shows(tv.get_by_role("status"), "Biggest win so far")
                await tv.clock.fast_forward(8000)
                await expect(tv.get_by_role("status")).to_be_empty()
                await expect(tv.locator(".marked .name")).to_have_text(["Ada"])
            server.advance(1)
            await shows(tv.locator(".on-air"), "casino-2")
            await expect(seat(tv, "Bo")).to_be_visible()


async def test_all_of_200_guests_come_round_by_their_whole_names_below_the_leaders(tv):
    everybody = standings(200)
    await tv.add_init_script(WIDE_LETTERS)
    with serving_pages("casino", tables=2, cards="KS 5H 9C 7D 2S 3S 4S 8H") as server:
        wire = await tapped(tv)
        async with seated(server, *LONG_NAMES):
            await switch_on(tv, server)
            await shows(tv, "Place your bets")
            wire.inject(type="party", rules={}, tables=[], evening=everybody)
            await shows(tv, "200 players · chips won")
            await assert_readable(tv)
            pages = await all_pages(tv, ".board .name")
    names = [standing["name"] for standing in everybody]
    assert {tuple(page[:3]) for page in pages} == {tuple(names[:3])}
    assert sorted(name for page in pages for name in page[3:]) == sorted(names[3:])


async def test_rounds_too_fast_to_watch_give_way_to_a_live_leaderboard(tv):
    with serving_pages("classic", match=2000, seed=1, tables=2) as server:
        wire = await tapped(tv)
        await switch_on(tv, server)
        await asyncio.to_thread(server.play, "basic", "random", rounds=12)
        # The party's count is that of its slowest table.
        match = {"rounds": 2000, "played": 0, "standings": standings(90)}
        wire.inject(type="party", rules={}, tables=[], match=match, unit="hands")
        await shows(tv.locator(".live"), "90 players · hands won less lost")
        await expect(rows(tv)).to_have_count(45)
        await assert_readable(tv)
        await tv.clock.fast_forward(9000)
        await expect(tv.locator(".live")).to_have_count(0)


async def test_a_bot_that_wins_has_the_top_step_and_the_podium_says_what_it_waits_for(tv):
    with serving_pages("casino", bots=1, match=1, wait_for=2, cards="KS QS 9H 7D KD TC") as server:
        await switch_on(tv, server)
        async with guest(server, "Ada") as ada:
            await ada.answer(10, "stand")
            await shows(tv, "The match is over")
            await expect(tv.locator(".podium .name")).to_have_text(["robot-1", "Ada"])
            server.advance(1)
            await shows(tv, "Waiting for Ada")
            server.admin("pause")
            await shows(tv.locator(".finale"), "The host has paused the table")


async def test_seven_who_tie_share_the_top_step(tv):
    with serving_pages("casino", match=1, wait_for=7) as server:
        server.stack("KS KH KD KC QS QH QD 9S  QC JS JH JD JC TS TH 9H")
        await switch_on(tv, server)
        async with seated(server, *LONG_NAMES) as players:
            await asyncio.gather(*(player.answer(10, "stand") for player in players))
            await expect(tv.locator(".podium [data-place='1'] .name")).to_have_text(LONG_NAMES)
            await assert_readable(tv)


@pytest.mark.parametrize("query", ["", "?table=casino"])
async def test_the_ending_has_both_units_and_outlasts_a_reload_until_somebody_sits(tv, query):
    with serving_pages("casino", cards=WIN) as server:
        await switch_on(tv, server, query)
        async with guest(server, "Ada") as ada:
            await ada.answer(50, "stand")
            server.admin("rules", "classic")
            server.stack(LOSS)
            await shows(tv, "New rules")
            await skip_time(tv, 3)  # The shuffle has the headline first.
            await shows(tv, "Ada to play")
            await ada.answer("stand")
            await shows(tv, "hands won less lost")
            server.admin("close")
            await shows(tv, "That’s the evening")
        await tv.reload()
        await expect(tv.locator(".strip")).to_be_attached()
        await tv.clock.fast_forward(1000)  # A TV that stays at one table asks once a second.
        await shows(tv, "That’s the evening")
        units = await all_pages(tv, ".board .quiet, .board .score")
        assert {page[0] for page in units} == {"Chips won", "Hands won less lost"}
        async with guest(server, "Bo"):
            server.advance(1)
            await tv.clock.fast_forward(1000)
            await shows(tv, "Waiting for Bo")


async def test_a_large_partys_ending_lists_everybody_and_gives_the_tables_bot_no_step(tv):
    winner, *others = standings(44)
    bot = {"place": 3, "name": "robot-1", "score": 99999, "robot": True}
    everybody = [winner, *(each | {"place": 2, "score": 5} for each in others), bot]
    titles = ("Biggest win", "Longest streak", "Best comeback", "Most blackjacks")
    highlights = [{"title": t, "name": "W" * 24, "text": "+1,500 after being down"} for t in titles]
    with serving_pages("casino") as server:
        wire = await tapped(tv)
        await switch_on(tv, server)
        ending = {"standings": everybody, "highlights": highlights}
        wire.inject(type="party", rules={}, tables=[], ending=ending)
        await shows(tv, "That’s the evening")
        await assert_readable(tv)
        await expect(tv.locator(".podium .step b")).to_have_text(["1st", "2nd"])
        await shows(tv.locator(".podium"), "43 players")
        pages = await all_pages(tv, ".board .name")
    assert sorted(itertools.chain(*pages)) == sorted(each["name"] for each in everybody)
