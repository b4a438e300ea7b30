"""Plays a phone and the TV through every state worth looking at, and calls `look` at each."""

import contextlib

from playwright.async_api import expect

from tests.browser.browsers import button, press, seat, shows, sit_down, skip_time
from tests.browser.guests import guest
from tests.browser.party_scenes import tournament, twelve_guests
from tests.browser.servers import hosting_pages, serving_pages

FULL_TABLE = {
    2: "Wolfeschlegelsteinhausen",
    4: "Maximiliana de la Cruz",
    5: "Bo",
    6: "Мария",
    7: "Zoë",
}
FULL_TABLE_CARDS = (
    "AS 8S 9S 2C QD 5H TC 7D  KH 8H 9H 2D 6C 6S 6H JS"  # the deal
    "  8D 8C KS JD 3C QH"  # seat 2 splits to four hands
    "  9D 9C 2S 4H 3S 2H QS AD TH"  # and so does seat 3, which draws to five cards
    "  3D 2H 4S AC AH  KC  TD"  # a Charlie of seven, a bust and a double
)


async def alone(folder, phone, tv, look):
    """One player's first hands, the panels, and leaving."""
    with serving_pages("casino", cards="KS 9H 7D JC 4H  AS AD 6C 8H") as server:
        await tv.goto(server.page + "tv")
        await shows(tv, "Scan the code")
        await phone.goto(server.page)
        await expect(button(phone, "Sit down")).to_be_visible()
        await look("door")
        await phone.get_by_label("Your name").fill("Ada")
        await press(phone, "Sit down", "Add 25", "Add 25", "Add 100")
        await look("first-bet")
        await press(phone, "Place bet", "Hint")
        await shows(phone.locator(".coach"), "tand")
        await look("hint")
        await press(phone, "Hit")
        await look("second-tap", on_tv=False)
        await press(phone, "Hit anyway")
        await shows(phone, "Last round: 21 beats 19")
        await look("won")
        await press(phone, "Place bet")
        await expect(button(phone, "Yes")).to_be_visible()
        await look("insurance")
        await press(phone, "No", "Stand")
        for panel in ("Menu", "Tables", "Menu", "How to play"):
            await press(phone, panel)
            await look(panel.lower().replace(" ", "-"), on_tv=False)
        await press(phone, "Menu", "Leave the table")
        await shows(phone, "You finished 1st")
        await look("left", on_tv=False)


async def full_table(folder, phone, tv, look):
    """Seven players with long names, four split hands, a match's podium, and the ending."""
    (rules := folder / "friday.toml").write_text(
        'base = "casino"\ncharlie = 7\nturn_seconds = 300\nbet_seconds = 300\n'
    )
    table = ("--rules", rules, "--wait-for", 7, "--match", 1, "--cards", FULL_TABLE_CARDS)
    async with contextlib.AsyncExitStack() as stack:
        server = stack.enter_context(
            hosting_pages(*table, "--pace", "instant", "--name", "Grace", "--seat", 1)
        )
        print("500\nyes", file=server.stdin, flush=True)
        guests = {
            number: await stack.enter_async_context(guest(server, name, seat=number))
            for number, name in FULL_TABLE.items()
        }
        await tv.goto(server.page + "tv")
        await sit_down(phone, server.page, "Ada", tips=False)
        await press(phone, "Add 25")
        await stack.enter_async_context(guest(server, "Late"))
        for number, bet in ((2, 10), (4, 135), (5, 50), (6, 75)):
            await guests[number].answer(bet)
        await guests[5].send("say", text="Feeling lucky tonight")
        await guests[2].send("say", text="Always split eights. " * 4)
        await shows(phone, "Always split")
        await skip_time(tv, 10)  # The news of the match has the chat's place first.
        await shows(tv, "Always split")
        await look("seven-betting")
        await skip_time(phone, 10)  # The notice and the line of chat go.
        await press(phone, "Place bet")
        await guests[7].answer(20)
        await expect(seat(tv, "Grace")).to_contain_text("Blackjack")
        await skip_time(tv, 3)  # That has the headline first.
        await shows(tv, "Wolfeschlegelsteinhausen to play")
        await guests[6].send("react", reaction="clap")
        await look("seven-dealt")
        await guests[4].choose_ahead("hit")
        await press(phone, "Split")
        await shows(phone, "You will split")
        await look("seven-ahead")
        await press(phone, "React")
        await look("reacting", on_tv=False)
        await guests[2].answer(*["split"] * 3, *["stand"] * 4)
        await shows(phone, "Hand 1 of 2")
        await press(phone, *["Split"] * 2, *["Hit"] * 3, "Hit anyway", "Stand")
        await shows(phone, "Hand 2 of 4")
        await look("seven-split")
        await press(phone, "Stand", "Stand", "Stand")
        await guests[4].answer(*["hit"] * 4)
        await guests[5].answer("hit")
        await guests[6].answer("double")
        await shows(phone, "Zoë to play")
        await look("seven-played")
        await guests[7].answer("surrender")
        await shows(phone, "The match is over")
        await look("podium")
        await press(phone, "Yes")
        for visitor in guests.values():
            await visitor.answer("yes")
        await expect(button(phone, "Place bet")).to_be_visible()
        await look("seven-results")
        for panel in ("Scores", "Chat"):
            await phone.get_by_role("navigation").get_by_role("button", name=panel).click()
            await look(panel.lower(), on_tv=False)
        await press(phone, "Menu", "Players")
        await look("players", on_tv=False)
        server.stdin.close()
        await shows(phone, "the evening")
        await shows(tv, "the evening")
        await look("ending")


async def high_roller(folder, phone, tv, look):
    """The longest name, amounts and outcomes."""
    (rules := folder / "high.toml").write_text("starting_chips = 9000000\nmax_bet = 0")
    cards = "AS 9H KD 8C  TS 9D 6H 9C  9S AH 9D KC  AD AC KH 7C  TS AH TD 7C"
    with serving_pages(rules, cards=cards) as server:
        await tv.goto(server.page + "tv")
        await sit_down(phone, server.page, "W" * 24, tips=False)
        await shows(phone, "Place your bet")
        await phone.keyboard.type("125000")
        await press(phone, "Place bet")
        await shows(phone.locator(".mine"), "Blackjack +187,500")
        await shows(phone.locator(".dock"), "+187,500")
        await look("large-win")
        for scene, moves, result in (
            ("surrendered", ("Surrender",), "Surrendered"),
            ("insured", ("Yes",), "Insured"),
            ("even-money", ("Yes",), "Even money +125,000"),
            ("insurance-lost", ("Yes", "Stand"), "Win +62,500"),
        ):
            await press(phone, "Place bet")
            if scene == "insured":
                await shows(phone.locator(".dock"), "Insurance, for 62,500 chips?")
            await press(phone, *moves)
            await shows(phone.locator(".mine"), result)
            await look(scene)


async def duel(folder, phone, tv, look):
    with serving_pages("duel", seed=1, bots=2, wait_for=3) as server:
        await tv.goto(server.page + "tv")
        await sit_down(phone, server.page, "Ada")
        await press(phone, "Hit")
        await expect(button(phone, "Hit")).to_be_visible()
        await look("duel")


EVENINGS = (alone, full_table, high_roller, duel, twelve_guests, tournament)
