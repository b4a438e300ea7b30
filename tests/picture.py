"""Draws the README's picture from a running party: `python -m tests.picture docs/table.png`."""

import asyncio
import base64
import random
import sys

from playwright.async_api import expect

from tests.browser.browsers import LAPTOP, chromium, device, press, private_data, shows, sit_down
from tests.browser.servers import serving_pages
from tests.browser.tv_checks import seated

BEFORE_ADA = ("Cy", "Priya")
AFTER_ADA = ("Kwame", "Zoë", "Hiro")
ELSEWHERE = (
    "Bo",
    "Grace",
    "Ines",
    "Jo",
    "Lena",
    "Mo",
    "Noor",
    "Quinn",
    "Rosa",
    "Sven",
    "Tom",
    "Uma",
)
FIRST_ROUND = "KS 9H TD 8C QH JC 9S  QD 7S TC 8D 9D KC 9C"
SECOND_ROUND = "5D AS KH 9C 8S JD 6H  6C QH 7D TS 8H 4C TH  JH"
LAYOUT = """
<main style="display: inline-flex; gap: 20px; align-items: center">
  <img src="data:image/png;base64,{tv}"
       style="padding: 10px; border: 2px solid #555; border-radius: 12px; background: #000">
  <img src="data:image/png;base64,{phone}"
       style="padding: 14px 8px; border: 2px solid #555; border-radius: 30px; background: #000">
</main>
"""


async def play(server, phone, tv, before, after, elsewhere):
    """A round at all three tables, and the next at Ada's as far as her turn."""
    chance = random.Random(1)
    first_round = asyncio.gather(
        *(each.answer(chance.randrange(10, 200, 5), "stand") for each in before + after + elsewhere)
    )
    await press(phone, "Tips off", "Add 100", "Add 25", "Place bet")
    await shows(phone, "Your move")
    await press(phone, "Stand")
    await first_round
    server.stack(SECOND_ROUND)
    await tv.goto(server.page + "tv?table=casino")
    await asyncio.gather(*(each.answer(chance.randrange(10, 100, 5)) for each in before + after))
    await press(phone, "Place bet")
    await before[0].answer("double")
    await shows(phone, "Your move")
    for each, choice in zip(after, ("stand", "split"), strict=False):
        await each.send("answer", question=each.seat()["ahead"]["id"], choice=choice)
    await elsewhere[0].send("say", text="never split tens")
    server.advance(1)
    await expect(tv.locator(".decided")).to_have_count(2)
    for words in ("never split tens", "18 players"):
        await shows(tv, words)


async def draw(path, folder):
    (rules := folder / "casino.toml").write_text('base = "casino"\nseats = 6\n')
    async with chromium() as browser, device(browser) as phone, device(browser, LAPTOP) as tv:
        with serving_pages(rules, tables=3, wait_for=6, cards=FIRST_ROUND) as server:
            async with seated(server, *BEFORE_ADA) as before:
                await sit_down(phone, server.page, "Ada")
                await shows(phone, "Waiting for players")
                async with seated(server, *AFTER_ADA, *ELSEWHERE) as others:
                    count = len(AFTER_ADA)
                    await play(server, phone, tv, before, others[:count], others[count:])
                    shots = {"tv": await tv.screenshot(), "phone": await phone.screenshot()}
        async with device(browser, (1800, 800)) as page:
            images = {name: base64.b64encode(shot).decode() for name, shot in shots.items()}
            await page.set_content(LAYOUT.format(**images))
            await page.locator("main").screenshot(path=path, omit_background=True)


if __name__ == "__main__":
    with private_data() as data:
        asyncio.run(draw(sys.argv[1], data))
