"""The host's controls on a phone, whose owner goes on playing."""

import pytest
from playwright.async_api import expect

from tests.browser.browsers import button, press, shows, sit_down
from tests.browser.guests import connected, crowd
from tests.browser.party_scenes import NAMES, host_link
from tests.browser.servers import serving_pages

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def unfold(page, *titles):
    for title in titles:
        await page.locator("summary").get_by_text(title, exact=True).click()


async def test_every_control_works_from_the_phone_of_a_host_who_is_playing(phone, tmp_path):
    with serving_pages("casino", data=tmp_path, wait_for=7) as server:  # no practice table grows
        await phone.goto(host_link(server))
        await shows(phone, "0 players at 1 table")
        assert "#" not in phone.url
        await press(phone, "Close")
        await phone.get_by_label("Your name").fill("Ada")
        await press(phone, "Sit down", "Host")
        await press(phone, "Start now")
        await expect(button(phone, "Place bet")).to_be_visible()
        async with crowd(server, NAMES) as (bo, *_, di):
            await shows(phone, "8 players at 2 tables")
            await press(phone, "Pause")
            await di.until(lambda: di.view.get("paused"))
            await press(phone, "Resume")

            await unfold(phone, "Players", "Bo")
            await press(phone, "Skip")
            await bo.until(lambda: bo.seat().get("sat_out_by") == "host")
            await press(phone, "Move to casino-2")
            await di.until(lambda: di.seat("Bo"))
            await unfold(phone, "Bo", "Zoë")
            await press(phone, "Remove", "Remove: sure?")
            await shows(phone, "7 players at 2 tables")
            for verb, name, result in (
                ("Refuse", "Di", "stays"),
                ("Allow", "Мария", "is on the new"),
            ):
                async with connected(server, name) as other:
                    await other.send(
                        "hello", name=name, token=f"another device of {name}", claim=True
                    )
                    await press(phone, f"{verb} {name}")
                    await shows(phone, f"{name} {result}")

            await unfold(phone, "Players", "Clocks and bots", "Rules", "Match or tournament")
            await phone.get_by_label("Seconds to move").fill("45")
            await phone.get_by_label("Bots at a table").fill("1")
            await press(phone, "Set move clock", "Set bots")
            await di.until(
                lambda: di.view["rules"].get("turn_seconds") == 45 and len(di.view["seats"]) == 3
            )
            await press(phone, "Play european")
            await di.until(lambda: di.view["rules"].get("hole_card") is False)
            await press(phone, "Start a match")
            await di.until(lambda: di.view.get("match", {}).get("rounds") == 10)
            await press(phone, "End the match", "End the match: sure?", "Start a tournament")
            await di.until(lambda: di.view.get("tournament", {}).get("stage"))
            await press(phone, "Play classic")
            await expect(phone.locator(".reply.refused")).to_contain_text("tournament")
            await press(phone, "Call the tournament off", "Call the tournament off: sure?")
            await di.until(lambda: "tournament" not in di.view)


async def test_only_a_fresh_link_gives_the_controls_and_they_last_until_the_server_stops(phone):
    fetched = []
    phone.on("request", lambda request: fetched.append(request.url))
    with serving_pages("casino", real_time=True) as server:
        await sit_down(phone, server.page, "Eve")
        await expect(button(phone, "Place bet")).to_be_visible()
        assert not [url for url in fetched if "host" in url]
        link = host_link(server)
        async with connected(server, "Ada") as ada:
            await ada.send("redeem_link", code=link.partition("#host=")[2])
            await ada.sync()
        await phone.goto(link)
        await expect(phone.locator(".reply.refused")).to_contain_text("link")
        await expect(button(phone, "Pause")).to_have_count(0)
        await expect(button(phone, "Host")).to_have_count(0)

        await phone.goto(host_link(server))
        await expect(button(phone, "Pause")).to_be_visible()
        await phone.reload()
        await press(phone, "Host")
        await expect(button(phone, "Pause")).to_be_visible()
        server.restart()
        await shows(phone, "open a new link")
        await expect(button(phone, "Host")).to_have_count(0)
