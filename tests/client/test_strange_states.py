"""Whatever a server sends that the decoder lets through crashes no front end, nor the journal.

Real frames are recorded, changed at random, and shown to both front ends with a player at the keys.
"""

import asyncio
import contextlib
import copy
import io
from random import Random

import msgpack
import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from tests.budgets import examples
from tests.client.cli.invoking import run
from tests.client.relay import relaying
from tests.client.session.scripted import Scripted, view_of
from tests.server.net.rig import PATIENCE_SECONDS
from upcard_client import connect
from upcard_client.session.journal_hooks import JournalHooks
from upcard_client.session.player_session import PlayerSession
from upcard_client.storage.journal import Journal
from upcard_client.storage.preferences import Preferences
from upcard_client.study.review.table_coach import TableCoach
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.lines.dialogue import Dialogue
from upcard_client.terminal.player import leaving
from upcard_client.terminal.screen import table_screen
from upcard_protocol.codec import MalformedError, decode_message

PAIRS_AND_AN_ACE = "8S 5H AD 8H 9C 6D 8D"
NUMBERS = (0, 1, 2, -1, 7, 21, 22, 99, 2**31, 10**18, 2**62, 0.5, -7.5, 1e17)
WORDS = (
    *("", "new", "ada", "Robot-1", "AS", "TH", "1", "11", "\x1b[2J", "x" * 300, "yes", "split"),
    *("bet", "move", "insurance", "surrender", "rebuy", "rematch", "continue", "duel", "blackjack"),
    *("betting", "playing", "result", "podium", "bust", "push", "sitting_out", "leaving"),
)
LEFT_OUT_WHEN_USUAL = (
    *("hand", "splits", "bet", "insurance", "least", "most", "position", "wait_for", "decks"),
    *("burn", "seats", "min_bet", "deadline", "game", "status", "outcome", "kind", "charlie"),
)


async def recorded_states(blackjack):
    """A match of blackjack with a split and insurance in it, and one of the duel."""
    frames = []
    for preset, cards in (("casino", PAIRS_AND_AN_ACE), ("duel", None)):
        server = blackjack(preset, cards=cards, seed=1, bots=1, match=3)
        async with (
            relaying(server.port, lambda frame: frames.append(frame) or frame) as relay,
            connect(relay.address, name="ada", rounds=3) as table,
        ):
            await table.say("hello")
            async for _ in table:
                if question := table.question:
                    liked = [o for o in ("split", "yes", "stand") if o in question.options]
                    await table.answer([*liked, 10][0])
    return [state for state in map(msgpack.unpackb, frames) if state["type"] == "state"]


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def change(state, rng):
    holder, key = rng.choice([place for place in places(state) if place[1] != "type"])
    value, roll = holder[key], rng.random()
    if roll < 0.15:
        del holder[key]
    elif roll < 0.3 and isinstance(holder, dict):
        holder[rng.choice(LEFT_OUT_WHEN_USUAL)] = rng.choice((*NUMBERS, *WORDS))
    elif isinstance(value, list):
        holder[key] = rng.choice(([], value[:1], value[1:], value * 2, value * 9, value[::-1]))
    elif isinstance(value, bool):
        holder[key] = not value
    else:
        holder[key] = rng.choice(WORDS if isinstance(value, str) else NUMBERS)


def strange_states(states, count, rng):
    while count:
        state = copy.deepcopy(rng.choice(states))
        for seat in state["view"]["seats"]:
            if "question" in seat:
                seat["question"]["id"] = count
        for event in state.get("events", ()):
            if "record" in event:
                event["record"]["round"] = count
        for _ in range(rng.choice((1, 1, 2, 5))):
            change(state, rng)
        with contextlib.suppress(MalformedError):
            message = decode_message(msgpack.packb(state))
            count -= 1
            yield message


class Feed:
    """Stands in for the driver. `between` runs after each state has been handed out."""

    def __init__(self, client, messages, between):
        self.client, self.shown = client, 0
        self._messages, self._between = messages, between

    async def has_more(self):
        await self._between()
        if message := next(self._messages, None):
            self.client.receive(message, 0.0)
            self.shown += 1
        return message is not None

    async def updates(self):
        while await self.has_more():
            yield self.client.next_update()


class Typist(Console):
    """Types a line or two after each state."""

    def __init__(self, rng):
        super().__init__(io.StringIO())
        self.interactive, self._rng, self._lines = True, rng, asyncio.Queue()

    def next_line(self):
        return asyncio.ensure_future(self._lines.get())

    async def type(self):
        for line in self._rng.sample(("/hint", "/count", "?", "", "h", "s", "p", "y", "10"), 2):
            self._lines.put_nowait(line)
        while not self._lines.empty():
            await asyncio.sleep(0)


@pytest.fixture
def session(data):
    with contextlib.closing(Journal()) as journal:
        table = Scripted(journal=JournalHooks(journal.keep, journal.keep_event)).admit(view_of())
        yield PlayerSession(table.client, Preferences(training=True), TableCoach())
        assert journal.problem is None


async def test_line_mode_and_the_journal_survive(blackjack, session):
    rng, count = Random(1), examples(250)
    typist = Typist(rng)
    feed = Feed(
        session.client, strange_states(await recorded_states(blackjack), count, rng), typist.type
    )

    await Dialogue(session, typist).run(feed)

    assert feed.shown == count and session.tally.rounds > count / 10
    assert "\x1b" not in typist.out.getvalue() and leaving.leaving_words(session, None)
    for report in ("history", "stats", "review"):
        assert run(report, "--name", "ada")


async def test_the_full_screen_survives(blackjack, session, monkeypatch):
    rng, count, drawn = Random(2), examples(200), asyncio.Event()
    sizes = [Size(24, 80), Size(20, 60), Size(10, 40), Size(40, 130)]
    size = sizes[0]
    draw_table = table_screen.draw_table
    monkeypatch.setattr(table_screen, "draw_table", lambda *a: (draw_table(*a), drawn.set()))
    monkeypatch.setattr(table_screen, "LAST_RESULT_SECONDS", 0)

    async def look_and_press():
        nonlocal size
        await asyncio.wait_for(drawn.wait(), PATIENCE_SECONDS)
        keys.send_text(rng.choice(("c", "k", "h", "s", "p", "y", "\r", "7", "\x1b[A")))
        size = rng.choice(sizes) if rng.random() < 0.05 else size
        for _ in range(3):
            await asyncio.sleep(0)
        drawn.clear()

    feed = Feed(
        session.client, strange_states(await recorded_states(blackjack), count, rng), look_and_press
    )
    output = Vt100_Output(io.StringIO(), lambda: size, enable_cpr=False)
    with create_pipe_input() as keys, create_app_session(keys, output):
        await table_screen.TableScreen(session).run(feed)

    assert feed.shown == count
