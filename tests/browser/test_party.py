"""Standings, podiums and endings that cover the whole party."""

import pytest
from playwright.async_api import expect

from tests.browser.browsers import press, seat, shows, sit_down
from tests.browser.guests import crowd, guest, play_safe
from tests.browser.party_scenes import open_panel
from tests.browser.servers import serving_pages
from upcard_protocol.rules import Rules

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_bot_wins_a_match_and_an_ending_has_each_unit_that_was_played(phone):
    with serving_pages("casino", bots=1, match=1, cards="TS TH 9C 7D QH KC") as server:
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Place bet", "Stand")
        podium = phone.get_by_role("region", name="Podium")
        await expect(podium.locator(".podium .name")).to_have_text(["robot-1", "Ada"])
        await expect(podium.locator(".standings")).to_have_count(0)
        server.admin("pause")
        await shows(phone.get_by_role("region", name="Controls"), "The host has paused")
        server.admin("resume")

        server.admin("match", 0)
        server.admin("bots", 0)
        server.stack("TS 9C QH KC")
        server.admin("rules", "classic")
        await press(phone, "Stand")
        await shows(phone, "20 beats 19")
        await open_panel(phone, "Scores")
        await shows(phone, "The evening: hands won less lost")
        server.admin("close")
        await shows(phone, "You finished 1st, up 1 hand.")
        await shows(phone, "By chips won")
        await expect(phone.locator(".standings .me .score")).to_have_text("−5")


async def test_a_large_party_shows_your_place_in_it_and_its_whole_list(phone):
    with serving_pages("casino", tables=9, seed=1) as server:
        async with crowd(server, [f"Guest {number}" for number in range(56)]) as guests:
            for first in range(0, 56, 7):
                table = guests[first : first + 7]
                await play_safe(table, until=lambda table=table: table[0].view["round"] > 1)
            server.stack("TS 9C 2H KC")
            await sit_down(phone, server.page, "Ada")
            await press(phone, "Add 500", "Place bet", "Stand")
            await shows(phone, "12 loses to 19")
            server.advance(1)
            await shows(phone, "57th of 57 · −500")
            await open_panel(phone, "Scores")
            await expect(phone.locator(".standings li")).to_have_count(57)


async def test_a_guest_past_the_last_table_queues_and_is_moved_to_a_seat_at_any(phone):
    with serving_pages(Rules(seats=1), tables=2, max_tables=2) as server:
        async with guest(server, "Bo"), guest(server, "Cy") as cy:
            await sit_down(phone, server.page, "Ada")
            await shows(phone, "You are 1st in line")
            await shows(phone, "Every table is full")
            await cy.send("leave")
            server.advance(1)
            await expect(seat(phone, "Ada (you)")).to_be_visible()
            await shows(phone, "You are now at house-2.")


async def test_a_latecomer_who_wins_a_matchs_last_round_has_no_place(phone):
    with serving_pages("casino", match=3, cards="TS 9C 2H KC  TD 9D 2S KH") as server:
        async with guest(server, "Bo") as bo:
            await bo.answer(100, "stand", 100, "stand")
            await bo.until(lambda: bo.view["match"]["played"] == 2)
            server.stack("TH QH 9S 2D KS QC")
            await sit_down(phone, server.page, "Ada")
            await press(phone, "Place bet")
            await bo.answer(100, "stand")
            await press(phone, "Stand")
            await shows(phone, "so you have no place")
            podium = phone.get_by_role("region", name="Podium")
            await expect(podium.locator(".podium .name")).to_have_text(["Bo"])
            await expect(podium.locator(".standings .place")).to_have_text(["\N{EN DASH}"])
