"""The client's own check of the shuffle, against honest servers and cheating ones."""

import asyncio

import msgpack
import pytest

from tests.client.relay import relaying
from tests.server.net.rig import serving
from upcard_client import Rules, connect
from upcard_client.bots.built_in import BUILT_IN
from upcard_client.bots.seating import play_by
from upcard_server.table.settings import Setup

ONE_DECK = {"table": Setup(Rules(decks=1, penetration=0.3))}


async def verdicts_on(address, shoes, between_rounds=lambda: None):
    """Play until there is a verdict on this many shoes."""
    async with connect(address) as table:
        verdicts = []
        async for _ in table:
            verdicts += table.verdicts
            if len(verdicts) >= shoes:
                return verdicts, table
            if table.records:
                between_rounds()
            await play_meekly(table)
    raise AssertionError("the table closed")


async def play_meekly(table):
    if question := table.question:
        await table.answer({"bet": 5, "move": "stand"}.get(question.kind, "no"))


async def test_every_honest_shoe_is_verified():
    async with serving(tables=ONE_DECK) as rig:
        verdicts, _ = await verdicts_on(f"127.0.0.1:{rig.server.port}", 10)
    assert [verdict.result for verdict in verdicts] == ["verified"] * 10


async def test_a_reconnect_raises_no_false_alarm():
    async with serving(tables=ONE_DECK) as rig, relaying(rig.server.port) as relay:
        verdicts, _ = await verdicts_on(relay.address, 2, lambda: relay.calls < 3 and relay.cut())
    assert relay.calls == 3
    assert "mismatch" not in {verdict.result for verdict in verdicts}


def editing(edit):
    def down(frame):
        message = msgpack.unpackb(frame)
        return msgpack.packb(edit(message)) if message["type"] == "state" else frame

    return down


def swapping_one_card():
    """Calls the first card dealt by another suit, consistently, for the length of that shoe."""
    swap = {}

    def swapped(value):
        if isinstance(value, dict):
            if value.get("type") == "dealt" and not swap:
                card = value["card"]
                swap[card] = card[0] + ("H" if card[1] == "S" else "S")
            return {key: swapped(item) for key, item in reversed(value.items())}
        if isinstance(value, list):
            return [swapped(item) for item in value]
        return swap.get(value, value)

    return swapped


def on_events(kind, **changes):
    def edit(state):
        for event in state.get("events", []):
            if event["type"] == kind:
                event.update(changes)
        return state

    return edit


def changing_the_shoe_quietly(state):
    if state["view"]["round"] == 2:
        state["view"]["shoe"]["commitment"] = "0" * 64
    return state


def showing_another_dealers_card(state):
    if state["view"]["phase"] == "playing" and (cards := state["view"]["dealer"].get("cards")):
        cards[0] = "2C" if cards[0] != "2C" else "3C"
    return state


@pytest.mark.parametrize(
    ("cheat", "detail"),
    [
        (swapping_one_card(), "card 1 should have been"),
        (on_events("shuffled", old_secret=bytes(32)), "not the one that was promised"),
        (on_events("round_started", position=0), "cards went missing"),
        (changing_the_shoe_quietly, "changed without a shuffle"),
        (showing_another_dealers_card, "does not hold the cards"),
    ],
    ids=["swapped card", "other secret", "skipped cards", "other shoe", "other hand"],
)
async def test_a_cheating_server_is_caught(cheat, detail):
    async with serving(tables=ONE_DECK) as rig, relaying(rig.server.port, editing(cheat)) as relay:
        verdicts, table = await verdicts_on(relay.address, 2)
    assert verdicts[0].result == "mismatch" and detail in verdicts[0].detail
    assert table.verdict.result == "mismatch"


async def test_a_shoe_whose_secret_is_withheld_is_not_called_verified():
    withholding = editing(on_events("shuffled", old_secret=None))
    async with serving(tables=ONE_DECK) as rig, relaying(rig.server.port, withholding) as relay:
        [verdict], _ = await verdicts_on(relay.address, 1)
    assert verdict.result == "not checked"


@pytest.mark.parametrize("rounds", range(1, 6))
async def test_leaving_after_some_rounds_raises_no_false_alarm(rounds):
    """The last frame's view is already of the next round, and perhaps of the next shoe."""
    tables = {"table": Setup(Rules(decks=1, shuffle_every=2, betting=False))}
    async with serving(tables=tables) as rig:
        address = f"127.0.0.1:{rig.server.port}"
        async with connect(address) as stayer, connect(address, rounds=rounds) as leaver:
            staying = asyncio.create_task(play_by(BUILT_IN["dealer"](), stayer, pytest.fail))
            async for _ in leaver:
                await play_meekly(leaver)
            staying.cancel()
    assert leaver.verdict is None or leaver.verdict.result != "mismatch"


async def test_a_shoe_with_a_gap_in_its_frames_is_not_called_verified():
    def skipping(state):
        return state | {"sequence": state["sequence"] + (state["view"]["round"] > 1)}

    async with (
        serving(tables=ONE_DECK) as rig,
        relaying(rig.server.port, editing(skipping)) as relay,
    ):
        verdicts, _ = await verdicts_on(relay.address, 2)
    assert [verdict.result for verdict in verdicts] == ["not checked", "verified"]


async def test_a_bot_says_when_it_is_being_cheated():
    warnings = []
    async with (
        serving(tables=ONE_DECK) as rig,
        relaying(rig.server.port, editing(swapping_one_card())) as relay,
        connect(relay.address, rounds=8) as table,
    ):
        await play_by(BUILT_IN["dealer"](), table, warnings.append)
    assert "bot: SHUFFLE MISMATCH" in warnings[0]
