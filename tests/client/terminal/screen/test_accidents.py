"""The whole table screen, with the test as server and clock: nothing happens by accident."""

import asyncio
import contextlib
import time
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.client.session.scripted import BET, MOVE, Scripted, view_of
from tests.client.terminal.screen.typist import typist
from tests.terminal import ENTER
from upcard_client.session.player_session import Hosting, PlayerSession
from upcard_client.storage.preferences import Preferences
from upcard_client.study.review.table_coach import TableCoach
from upcard_client.terminal.keyboard import strays
from upcard_client.terminal.screen.table_screen import TableScreen
from upcard_protocol.commands import Answer, GetParty, Pause, SetRules, SitOut
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.view import SeatView

HOSTING = Hosting("key", PRESETS.get)
NEXT_BET, NEXT_MOVE = replace(BET, id=7), replace(MOVE, id=8)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(strays, "time", clock)
    return clock


def seat_with(**facts):
    return view_of(seats=(SeatView(1, "ada", 1000, **facts),))


def betting_with(seconds):
    return seat_with(question=BET, deadline=time.monotonic() + seconds)


@contextlib.asynccontextmanager
async def at_a_table(view, hosting=None):
    server, updates, preferences = Scripted(), asyncio.Queue(), Preferences(lessons=False)
    session = PlayerSession(server.client, preferences, TableCoach(), hosting)
    server.on_update = updates.put_nowait
    server.admit(view).sent.clear()

    async def forever():
        while True:
            yield await updates.get()

    async def shows(view):
        server.show(view)
        await person.sees_a_redraw()

    driver = SimpleNamespace(updates=forever)
    async with typist(run=lambda: TableScreen(session).run(driver)) as person:
        person.shows, person.sent = shows, server.sent
        yield person


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        (view_of(MOVE), ["h"], view_of(NEXT_MOVE)),
        (view_of(BET), [ENTER], view_of(NEXT_BET)),
        (view_of(BET), ["t", "hi", ENTER], view_of(BET)),
        (view_of(BET), ["7.5", ENTER], view_of(BET)),
        (view_of(BET), ["e", ENTER], view_of(BET)),
        (seat_with(status="sitting_out"), ["o"], view_of(BET)),
    ],
    ids=["a hit", "a bet", "chat", "a bad bet", "a menu", "coming back"],
)
async def test_a_key_that_is_pressed_twice_or_held_counts_once(before, keys, after, clock):
    async with at_a_table(before) as person:
        for key in keys:
            await person.types(key)
        await person.shows(after)
        person.sent.clear()
        for _ in range(3):
            clock.now += 0.2
            await person.types(keys[-1])
        assert person.sent == []
        clock.now += 1
        await person.types(keys[-1])
        assert len(person.sent) == 1


@pytest.mark.parametrize(
    ("before", "early", "after", "late"),
    [
        (view_of(MOVE), "k", view_of(NEXT_MOVE), "h"),
        (view_of(BET), "k", view_of(replace(NEXT_BET, least=100)), ENTER),
        (view_of(), "1", view_of(BET), f"50{ENTER}"),
    ],
    ids=["the clock stands a split hand", "new rules", "a bet begun too soon"],
)
async def test_a_key_on_its_way_does_not_answer_the_next_question(
    before, early, after, late, clock
):
    async with at_a_table(before) as person:
        await person.types(early)
        await person.shows(after)
        clock.now += 0.4
        await person.types(late)
        assert person.sent == [] and "Answer again." in person.text
        clock.now += 1
        await person.types(late)
        assert [type(sent) for sent in person.sent] == [Answer]


@pytest.mark.parametrize("typed", ["7.5", "7,5"])
async def test_a_bet_with_a_fraction_is_refused(typed):
    async with at_a_table(view_of(BET)) as person:
        for key in (*typed, ENTER):
            await person.types(key)
        assert person.sent == [] and "A bet is a whole number" in person.text


def controls_in(sent):
    """An open menu also asks for the party. Anything else must be a control."""
    return [command.control for command in sent if command != GetParty()]


async def test_the_table_waits_for_a_host_who_is_in_the_rules_form():
    async with at_a_table(betting_with(600), HOSTING) as person:
        for key in "ah":
            await person.types(key)
        assert controls_in(person.sent) == []
        await person.shows(betting_with(2))
        await person.shows(replace(seat_with(question=BET), paused=True))
        for key in "2a":
            await person.types(key)
        controls = controls_in(person.sent)
        assert controls == [Pause(True), SetRules(Rules(decks=2)), Pause(False)]


async def test_a_pause_that_the_host_chooses_outlasts_the_menu():
    async with at_a_table(betting_with(2), HOSTING) as person:
        await person.types("a")
        await person.shows(replace(seat_with(question=BET), paused=True))
        await person.types("p")
        assert controls_in(person.sent) == [Pause(True)] * 2


@pytest.mark.parametrize(("by", "sent"), [("clock", [SitOut(False)]), ("host", [])])
async def test_a_guest_whom_the_clock_sat_out_under_a_menu_is_back_on_closing_it(by, sent, clock):
    async with at_a_table(view_of(BET)) as person:
        await person.types("?")
        await person.shows(seat_with(status="sitting_out", sat_out_by=by))
        assert person.sent == []
        for key in "x?x":
            await person.types(key)
        assert person.sent == sent
