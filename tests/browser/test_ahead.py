"""Choosing a move or a bet before the turn comes."""

import pytest
from playwright.async_api import expect

from tests.browser.browsers import button, holds, press, seat, shows, sit_down
from tests.browser.guests import guest
from tests.browser.servers import serving_pages
from tests.browser.wires import tapped

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_move_is_chosen_changed_withdrawn_kept_through_a_reload_and_played(phone):
    with serving_pages("casino", cards="TS 2H 9C TD 3H KC 4H") as server:
        async with guest(server, "Bo") as bo:
            await sit_down(phone, server.page, "Ada")
            await press(phone, "Place bet")
            await bo.answer(5)
            await shows(phone, "Choose now, for your turn")
            await press(phone, "Hint")
            await expect(phone.locator(".coach b")).to_contain_text("hit", ignore_case=True)
            await press(phone, "Stand")
            await expect(seat(phone, "Ada")).to_contain_text("has decided")
            await press(phone, "Undo")
            await bo.until(lambda: not bo.seat("Ada").get("decided"))
            await expect(phone.get_by_role("button", pressed=True)).to_have_count(0)
            await press(phone, "Double", "Hit")
            server.advance(0)
            await phone.reload()
            await shows(phone, "You will hit")
            await expect(phone.get_by_role("button", pressed=True)).to_contain_text("Hit")
            await bo.answer("stand")
            await holds(seat(phone, "Ada"), "2 of hearts", "3 of hearts", "4 of hearts")
            await shows(phone, "Your move")
            await expect(phone.locator("[aria-pressed]")).to_have_count(0)


async def test_the_next_bet_is_chosen_beside_the_result(phone):
    with serving_pages("casino", cards="TS TH 9C TD 8H KC", pace="normal") as server:
        wire = await tapped(phone)
        async with guest(server, "Bo") as bo:

            async def advance_until(condition):
                while not condition():
                    server.advance(0.25)
                    await bo.sync()

            await sit_down(phone, server.page, "Ada")
            await press(phone, "Place bet")
            await bo.answer(5)
            await advance_until(lambda: "question" in bo.seat() and bo.view["phase"] == "playing")
            await press(phone, "Stand")
            await bo.until(lambda: bo.seat("Ada").get("decided"))
            await bo.answer("stand")
            await advance_until(lambda: not bo.seat("Ada").get("decided"))
            await shows(phone, "You stand")
            await advance_until(lambda: bo.view["phase"] == "result")
            await press(phone, "Add 25", "Next bet", "Take bet back", "Add 5", "Next bet")
            await shows(phone, "Your next bet is 30")
            await expect(phone.locator("#prompt")).to_have_text("18 loses to 19: -5")
            await holds(seat(phone, "Ada"), "10 of hearts", "8 of hearts")
            await advance_until(lambda: bo.view["phase"] == "betting")
            assert bo.seat("Ada")["bet"] == 30
            assert [sent["choice"] for sent in wire.sent_of("answer")] == [5, "stand", 25, 30]
            await expect(button(phone, "Take bet back")).to_be_visible()
