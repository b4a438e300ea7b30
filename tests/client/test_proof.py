"""The client's own check of the shuffle, against honest servers and cheating ones."""

import msgpack
import pytest

from tests.client.relay import relaying
from tests.server.net.rig import serving
from upcard_client import Rules, connect
from upcard_client.link import LinkChanged
from upcard_client.proof import ShoeCheck
from upcard_protocol.messages import State
from upcard_server.table.settings import Setup

ONE_DECK = {"table": Setup(Rules(decks=1, penetration=0.3))}


async def verdicts_on(address, shoes, between_rounds=lambda: None):
    """Play until there is a verdict on this many shoes."""
    async with connect(address) as table:
        check, verdicts = ShoeCheck(table.name), []
        async for update in table.updates():
            if isinstance(update, LinkChanged):
                check.lose_track()
            elif isinstance(update, State):
                verdicts += check.follow(update)
                if len(verdicts) >= shoes:
                    return verdicts, check
                if table.records:
                    between_rounds()
                if question := table.question:
                    await table.answer({"bet": 5, "move": "stand"}.get(question.kind, "no"))
    raise AssertionError("the table closed")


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
        verdicts, check = await verdicts_on(relay.address, 2)
    assert verdicts[0].result == "mismatch" and detail in verdicts[0].detail
    assert check.verdict.result == "mismatch"


async def test_a_shoe_whose_secret_is_withheld_is_not_called_verified():
    withholding = editing(on_events("shuffled", old_secret=None))
    async with serving(tables=ONE_DECK) as rig, relaying(rig.server.port, withholding) as relay:
        [verdict], _ = await verdicts_on(relay.address, 1)
    assert verdict.result == "not checked"
