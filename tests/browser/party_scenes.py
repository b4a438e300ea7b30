"""Evenings for more than one table. One guest has a real page, and the rest are bare sockets."""

import re

from playwright.async_api import expect

from tests.browser.browsers import button, press, seat, shows, sit_down
from tests.browser.guests import crowd, play_safe
from tests.browser.servers import serving_pages
from upcard_protocol.rules import Rules

NAMES = ("Bo", "Wolfeschlegelsteinhausen", "Christopher A", "Christopher B", "Мария", "Zoë", "Di")
LATECOMERS = ("Ed", "Flo", "Gus", "Hal")


def everybody_has(total, dealer, players):
    """The cards that give every player and the dealer these totals, from 12 to 19."""
    tens = (rank + suit for rank in "TJQK" for suit in "SHDC")
    seconds = [f"{total - 10}{'SHDC'[index % 4]}" for index in range(players)]
    return " ".join([*(next(tens) for _ in range(players + 1)), *seconds, f"{dealer - 10}S"])


def host_link(server):
    return re.search(r"http\S+#host=\S+", server.admin("link"))[0]


async def open_panel(page, name):
    await page.get_by_role("navigation").get_by_role("button", name=name).click()


async def twelve_guests(folder, phone, tv, look):
    """Friends change tables, the page reloads, the server restarts, and the host closes."""
    with serving_pages("casino", tables=2) as server:
        await tv.goto(server.page + "tv")
        async with crowd(server, NAMES) as first:
            await sit_down(phone, server.page, "Ada")
            await shows(phone, "The others are at other tables")
            await look("alone-at-a-copy")
            await press(phone, "Find friends")
            await shows(phone, "Full, with Bo, Wolfeschlegelsteinhausen, Christopher A")
            await look("who-sits-where", on_tv=False)
            await press(phone, "Close")
            async with crowd(server, LATECOMERS) as second:
                server.stack(everybody_has(19, dealer=18, players=7))
                await play_safe(first, until=lambda: first[0].view["round"] == 2)
                server.stack(everybody_has(19, dealer=18, players=5))
                await press(phone, "Add 100", "Place bet")
                await play_safe(second, until=lambda: second[0].seat("Ada").get("hands"))
                await shows(phone, "19 against 10")
                await phone.reload()
                await press(phone, "Stand")
                await play_safe(second, until=lambda: second[0].view["round"] == 2)
                server.advance(1)
                await shows(phone, "1st of 12 · +100")
                server.restart()
        async with crowd(server, NAMES + LATECOMERS, since=1) as guests:
            await guests[0].send("say", text="Come over here")
            await open_panel(phone, "Chat")
            await shows(phone, "Come over here")
            await open_panel(phone, "Scores")
            await expect(phone.locator(".standings li")).to_have_count(12)
            await look("party-scores")
            server.admin("move", "Di", "casino-2")
            await press(phone, "casino-2", "Join casino")
            await expect(seat(phone, "Zoë")).to_be_visible()
            await shows(seat(phone, "Ada (you)"), "1,100")
            await look("alike-names", on_tv=False)
            server.admin("move", "Ada", "casino-2")
            await shows(phone, "casino-2.")
            await expect(seat(phone, "Flo")).to_be_visible()

            await phone.goto(host_link(server))
            await shows(phone, "12 players at 2 tables")
            await phone.get_by_text("Players", exact=True).click()
            await look("host", on_tv=False)
            await press(phone, "Close the evening", "Close the evening: sure?")
            await shows(phone, "You finished 1st, up 100.")
        await phone.reload()
        await shows(phone, "You finished 1st, up 100.")
        await look("party-ending")
        await press(phone, "Play again")
        await expect(button(phone, "Place bet")).to_be_visible()


async def tournament(folder, phone, tv, look):
    """Ada goes out on a sealed bet, picks a champion, plays freely, and watches the final."""
    with serving_pages(Rules(max_bet=0), tournament=2, seed=1) as server:
        await tv.goto(server.page + "tv")
        await sit_down(phone, server.page, "Ada")
        async with crowd(server, NAMES) as guests:

            def ada():
                return next((found for each in guests if (found := each.seat("Ada"))), {})

            def all_are(condition):
                return all(condition(each.view["tournament"]) for each in guests)

            await shows(phone, "You are in the tournament")
            await shows(phone, "starts when the host says. 8 players so far.")
            await look("gathering")
            server.stack(everybody_has(17, dealer=18, players=4))
            server.admin("start")
            server.advance(10)
            await play_safe(guests, until=lambda: ada().get("question"))
            rivals = [each for each in guests if each.seat("Ada")]
            await shows(phone, "Stage 1, hand 1 of 2: the top 2 go through")
            await phone.reload()  # A tip would wait for the draw's notices to go.
            await shows(phone, "The button bets and plays first")
            await shows(phone, "Christopher B has the button. Bets so far: 5 · 5 · 5")
            await look("race-bet")
            await press(phone, "Add 25", "Place bet")
            await play_safe(rivals, until=lambda: ada().get("hands") and ada().get("question"))
            await press(phone, "Stand")
            await play_safe(
                rivals, until=lambda: rivals[0].view["tournament"]["race"].get("sealed")
            )

            await shows(phone, "4th of 4, 20 below the cut")
            await shows(phone, "the bets are sealed. Zoë has the button.")
            await shows(phone, "all bet at once, in secret")
            await rivals[0].answer(300)
            await press(phone, "Place bet", "Take bet back", "All in")
            await rivals[0].until(lambda: rivals[0].seat("Ada").get("decided"))
            await phone.reload()
            await shows(phone, "Your sealed bet is 975")
            await expect(seat(phone, rivals[0].name)).to_contain_text("sealed bet")
            await look("sealed")
            server.stack(everybody_has(17, dealer=18, players=4))
            await play_safe(rivals, until=lambda: ada().get("hands") and ada().get("question"))
            await press(phone, "Stand")
            await play_safe(rivals, until=lambda: not ada())
            await shows(phone, "You are out of the tournament")
            await look("out")
            await open_panel(phone, "Scores")
            await expect(phone.locator(".standings .cut")).to_have_count(2)
            await look("races", on_tv=False)

            await press(phone, "Close", "Pick a champion")
            await expect(button(phone, f"Pick {rivals[1].name}")).to_be_visible()
            await expect(button(phone, f"Pick {rivals[0].name}")).to_have_count(0)
            await look("picking", on_tv=False)
            favourite = rivals[1]
            await press(phone, f"Pick {favourite.name}")
            await shows(phone, f"You are backing {favourite.name}")
            await press(phone, "Play freely")
            await shows(seat(phone, "Ada (you)"), "1,000")

            await play_safe(
                guests, until=lambda: all_are(lambda t: t["stage"] == 2 or "over" in t["headline"])
            )
            server.advance(10)
            await favourite.until(lambda: favourite.view["tournament"]["stage"] == 2)
            final = favourite.view["name"]
            await phone.keyboard.press("l")
            await press(phone, f"Watch {final}")
            server.stack(everybody_has(19, dealer=18, players=4))
            others = [each for each in guests if each is not favourite]
            await play_safe(others, until=lambda: favourite.seat().get("question"))
            await favourite.answer(500)
            await play_safe(
                guests, until=lambda: favourite.view["tournament"]["race"].get("sealed")
            )
            server.stack(everybody_has(19, dealer=18, players=4))
            await play_safe(guests, until=lambda: favourite.view["phase"] == "playing")
            await expect(seat(phone, favourite.name).locator(".chance")).to_contain_text("100%")
            await look("chances")
            await play_safe(guests, until=lambda: favourite.view["tournament"].get("champion"))
            await shows(phone, "Picked by you.")
            await shows(phone, "You finished 7th of 8.")
            await look("champion")
