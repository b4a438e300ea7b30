"""One Chromium for all the tests, and a fresh phone or TV in it for each."""

import os

import pytest
import pytest_asyncio

from tests.browser.browsers import LAPTOP, NoBrowserError, chromium, device


@pytest.fixture(scope="session")
def without_browser():
    """What to do when a browser is missing. CI installs them, so there it is a failure."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser(without_browser):
    try:
        async with chromium() as shared:
            yield shared
    except NoBrowserError as missing:
        without_browser(str(missing))


@pytest_asyncio.fixture(loop_scope="session")
async def phone(browser):
    async with device(browser, painted=False) as page:
        yield page


@pytest_asyncio.fixture(loop_scope="session")
async def tv(browser):
    """The smallest that is promised. The layout only scales from there."""
    async with device(browser, LAPTOP, painted=False) as page:
        yield page
