"""Screenshots of every state at every size: `python -m tests.browser.gallery FOLDER [EVENING]`."""

import asyncio
import functools
import sys
from pathlib import Path

from tests.browser import browsers
from tests.browser.browsers import LAPTOP, PHONE, SIDEWAYS, TV, device, viewport
from tests.browser.scenes import EVENINGS


async def shoot(folder, pages, scene, on_tv=True):
    views = [("player", size) for size in (SIDEWAYS, LAPTOP, TV, PHONE)]
    for role, size in [("tv", TV), ("tv", LAPTOP), *views] if on_tv else views:
        await pages[role].set_viewport_size(viewport(size))
        path = folder / f"{scene}-{role}-{size[0]}.jpg"
        await pages[role].screenshot(path=path, quality=85, animations="disabled")
    async with browsers.large_text(pages["player"]):
        await pages["player"].set_viewport_size(viewport((360, 1280)))
        await pages["player"].screenshot(path=folder / f"{scene}-large-text.jpg")
        await pages["player"].set_viewport_size(viewport(PHONE))


async def main(folder, wanted):
    folder.mkdir(parents=True, exist_ok=True)
    async with browsers.chromium() as browser:
        for evening in EVENINGS:
            if wanted and evening.__name__ not in wanted:
                continue
            with browsers.private_data() as data:
                async with device(browser) as phone, device(browser, TV) as tv:
                    look = functools.partial(shoot, folder, {"player": phone, "tv": tv})
                    await evening(data, phone, tv, look)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
