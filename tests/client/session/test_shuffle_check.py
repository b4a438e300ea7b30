"""The client's own check of the shuffle, against honest servers and cheating ones."""

import asyncio

import msgpack
import pytest

from tests.client.relay import relaying
from tests.client.session.scripted import Scripted, view_of
from tests.server.net.rig import serving
from upcard_client import Rules, connect
from upcard_client.bots.built_in import BUILT_IN
from upcard_client.bots.seating import play_by
from upcard_protocol.cards import NO_CARDS
from upcard_protocol.events import Answered, PlayerChanged, RoundStarted, Shuffled
from upcard_protocol.view import ShoeView
from upcard_server.pit.saved import Setup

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


@pytest.mark.parametrize(("admitted", "result"), [(3, "verified"), (2, "mismatch")])
async def test_burnt_cards_are_covered_and_no_more_may_be_burnt_than_the_rules_say(
    admitted, result
):
    def admitting(state):
        state["view"]["rules"]["burn"] = admitted
        return state

    tables = {"table": Setup(Rules(decks=1, penetration=0.3, burn=3))}
    async with (
        serving(tables=tables) as rig,
        relaying(rig.server.port, editing(admitting)) as relay,
    ):
        verdicts, _ = await verdicts_on(relay.address, 2)
    assert verdicts[1].result == result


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
        cards[0] = cards[0][0] + ("C" if cards[0][1] != "C" else "D")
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


def shoe_view(commitment, **changes):
    return view_of(shoe=ShoeView(312, NO_CARDS, commitment), **changes)


@pytest.mark.parametrize("taken_back", [False, True])
def test_a_shuffle_after_a_bet_is_cheating_unless_the_bet_was_taken_back(taken_back):
    table = Scripted().admit(shoe_view("a"))
    second_thoughts = [PlayerChanged("ada", "took_back", 1)] if taken_back else []
    table.show(shoe_view("a"), Answered(1, "ada", "bet", 10), *second_thoughts)
    table.show(shoe_view("b"), Shuffled("rules", "b"), RoundStarted(1, ("ada",)))
    assert (table.client.moment.verdict.result == "mismatch") is not taken_back


def test_a_bet_that_went_back_when_the_rules_stopped_the_betting_raises_no_false_alarm():
    table = Scripted().admit(shoe_view("a"))
    table.show(shoe_view("a"), Answered(1, "ada", "bet", 10))
    no_bets = shoe_view("b", rules=Rules(betting=False))
    table.show(no_bets, Shuffled("rules", "b"), RoundStarted(1, ("ada",)))
    assert table.client.moment.verdict.result != "mismatch"


def test_rules_that_we_do_not_know_raise_no_false_alarm():
    rules = Rules(unknown=("shuffling_machine",))
    table = Scripted().admit(shoe_view("a", rules=rules))
    table.show(shoe_view("b", rules=rules))
    assert table.client.moment.verdict is None
