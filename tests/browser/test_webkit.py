"""A round in WebKit, the engine of every iPhone's browser."""

import contextlib
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.common.exceptions import (
    ElementNotInteractableException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from upcard_client.testing import serve


@contextlib.contextmanager
def webkit():
    screen = ("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp")
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display:
        try:
            variables = os.environ | {
                "DISPLAY": f":{display.stdout.readline().strip()}",
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # it would run on a software GPU
            }
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=variables)
            with webdriver.WebKitGTK(service=service) as driver:
                yield driver
        finally:
            display.terminate()


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium, about its own code
def test_webkit_plays_a_round_and_comes_back_after_a_reload(without_browser):
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        without_browser("needs WebKit: `apt-get install webkit2gtk-driver xvfb`")
    with serve("casino", cards="KS 9H 7D JC 4H") as server, webkit() as driver:
        wait = WebDriverWait(driver, 60, 0.05, [StaleElementReferenceException])
        again = WebDriverWait(driver, 60, 0.2, [ElementNotInteractableException])

        def find(path):
            return wait.until(lambda _: driver.find_element(By.XPATH, path))

        def press(name):
            """Click until the button goes, since the page ignores a click that comes too soon."""
            button = find(f"//button[starts-with(., '{name}')]")
            with contextlib.suppress(StaleElementReferenceException):
                again.until(lambda _: button.click())

        driver.get(f"http://127.0.0.1:{server.port}/")
        find("//input").send_keys("Ada")
        press("Sit down")
        press("Place bet")
        find("//*[@aria-label='King of spades']")
        driver.refresh()
        king, seven = (find(f"//*[@aria-label='{c}']") for c in ("King of spades", "7 of diamonds"))
        wait.until(lambda _: king.rect["y"] == seven.rect["y"])
        assert king.rect["width"] > 60
        assert seven.rect["x"] > king.rect["x"] + king.rect["width"] / 4
        press("Hit")
        press("Hit anyway")
        assert find("//p[contains(., 'Last round: 21 beats 19: +5')]").is_displayed()
