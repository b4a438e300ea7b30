"""A tournament on the TV, from the gathering to the champion, at one table and at 72."""

import asyncio

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.browser.browsers import seat, shows
from tests.browser.guests import guest
from tests.browser.servers import serving_pages
from tests.browser.tv_checks import LONG_NAMES, all_pages, assert_readable, rows, seated, switch_on
from tests.browser.wires import tapped
from upcard_protocol.rules import PRESETS

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def run_until(server, locator):
    """Let the server's time pass, in steps shorter than any pause that the TV has to show."""
    async with asyncio.timeout(60):
        while not await locator.count():
            server.advance(0.5)
            await asyncio.sleep(0.02)


async def test_a_final_from_the_gathering_to_the_champion_and_who_picked_them(tv):
    rules = replace(PRESETS["casino"], starting_chips=100, bet_seconds=0, turn_seconds=0)
    with serving_pages(rules, tournament=2, pace="normal", seed=1) as server:
        await switch_on(tv, server)
        async with (
            seated(server, "Ada", "Bo", "Cy") as (ada, bo, cy),
            guest(server, "Fan", watch=True) as fan,
        ):
            await run_until(server, tv.get_by_text("Cy"))
            await expect(tv.locator(".entrants .name")).to_have_text(["Ada", "Bo", "Cy"])
            server.admin("start")
            await run_until(server, tv.locator(".seating"))
            await expect(tv.locator("h1")).to_have_text("The final")
            await expect(rows(tv)).to_have_count(3)
            await fan.send("pick_champion", name="Bo")

            # Every hand is 17 against 19, and Cy bets all.
            server.stack("KS KH KD 9S 7S 7H 7D TS")
            playing = asyncio.gather(
                ada.answer(20, "stand"), bo.answer(10, "stand"), cy.answer(100, "stand")
            )
            await run_until(server, tv.locator(".stamp"))
            await playing
            await expect(seat(tv, "Cy").locator(".stamp")).to_have_text("out")
            await expect(rows(tv)).to_have_text(["Bo90", "Ada80", "CyOut"])

            server.stack("KS KH 9S 7S 7H TS")
            await run_until(server, tv.get_by_text("Last hand: sealed bets"))
            await ada.answer(37)
            await expect(seat(tv, "Ada")).to_contain_text("sealed bet")
            await expect(tv.locator(".felt")).not_to_contain_text("37")
            await bo.answer(15)
            await shows(tv, "The bets are turned over")
            await expect(seat(tv, "Ada")).to_contain_text("bet 37")
            await run_until(server, tv.locator(".chance"))
            await shows(tv, "% is the chance of winning")
            await assert_readable(tv)

            playing = asyncio.gather(ada.answer("stand"), bo.answer("stand"))
            await run_until(server, tv.locator(".stamp, .crowned"))
            await playing
            await expect(tv.locator(".stamp")).to_have_text("champion")
            await run_until(server, tv.locator(".crowned"))
        server.advance(600)
        await tv.reload()
        await expect(tv.locator(".crowned")).to_have_text("Bo")
        await expect(tv.locator(".entrants .name")).to_have_text(["Fan"])
        await expect(rows(tv)).to_have_text(["1Bo", "2Ada", "3Cy"])
        await assert_readable(tv)


def race(number, advance, hands_left):
    contenders = [
        {"name": name, "seat": place, "chips": 12000 - place * 100}
        for place, name in enumerate(LONG_NAMES, 1)
    ]
    return {
        "table": f"casino-{number}",
        "hands_left": hands_left,
        "advance": advance,
        "button": 1,
        "contenders": contenders,
        "headline": f"Stage 1, hand 10 of 10: the top {advance} go through",
    }


@pytest.mark.parametrize(("tables", "advance"), [(3, 2), (72, 1)])
async def test_every_tables_draw_and_race_comes_round_with_its_cut_line(tv, tables, advance):
    tournament = {"hands": 10, "stage": 1, "tables": tables}
    names = [f"casino-{number}" for number in range(1, tables + 1)]

    def stage(view, phase, hands_left):
        races = [race(number, advance, hands_left) for number in range(1, tables + 1)]
        party = [{"name": each["table"], "race": each} for each in races]
        view = view | {"phase": phase, "tournament": tournament | {"race": races[0]}}
        wire.inject(type="party", rules={}, tables=party, tournament=tournament)
        wire.inject(type="state", sequence=99, now=0, view=view)

    with serving_pages("casino") as server:
        wire = await tapped(tv)
        async with seated(server, *LONG_NAMES) as players:
            await switch_on(tv, server)
            await shows(tv, "Place your bets")
            for phase, hands_left, sign in (
                ("waiting", 10, "The draw for stage 1"),
                ("betting", 3, "3 hands left"),
                ("waiting", 0, "finished"),
            ):
                stage(players[-1].view, phase, hands_left)
                await shows(tv, sign)
                await assert_readable(tv)
                pages = await all_pages(tv, ".race h2 .name")
                assert {name for page in pages for name in page} == set(names)
                if hands_left < 10:
                    assert await tv.locator(".race .ranks").evaluate_all(ABOVE_THE_CUT) == [advance]


ABOVE_THE_CUT = """(lists) => [...new Set(lists.map((list) => Math.round(
    parseFloat(getComputedStyle(list, "::before").height) / list.firstChild.offsetHeight)))]"""
