"""The start screen's choices, as the command lines that they stand for."""

import asyncio

from msgspec.structs import replace
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from upcard_client.storage.preferences import Preferences
from upcard_client.storage.rule_files import load_rules
from upcard_client.terminal.screen.start import StartScreen
from upcard_protocol.rules import PRESETS

RIGHT = "\x1b[C"


async def choice_after(*bursts):
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()) as session:
        choosing = asyncio.create_task(StartScreen(Preferences()).run())
        while session.app is None or not session.app.render_counter:
            await asyncio.sleep(0)
        for keys in bursts:
            drawn = session.app.render_counter
            pipe.send_text(keys)
            while not choosing.done() and session.app and session.app.render_counter == drawn:
                await asyncio.sleep(0)
        return await choosing


async def test_hosting_from_the_form_keeps_the_rules_for_next_time(data):
    kept = data / "house.toml"
    assert await choice_after("h", "r", "h") == ["host", "--rules=casino"]
    for decks in (7, 8):
        assert await choice_after("h", "p", "r", RIGHT, "h") == [
            "host",
            "--password",
            f"--rules={kept}",
        ]
        assert load_rules(str(kept)).rules == replace(PRESETS["casino"], decks=decks)


async def test_a_pasted_link_is_an_address_to_join():
    pasted = "\x1b[200~http://127.0.0.1:2121/\x1b[201~"
    assert await choice_after(pasted, "\r") == ["join", "ws://127.0.0.1:2121"]
