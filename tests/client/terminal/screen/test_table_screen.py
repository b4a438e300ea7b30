"""What the table's screen does by itself as time passes."""

import asyncio

from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from tests.client.session.scripted import BET, Scripted, view_of
from upcard_client.session.player_session import PlayerSession
from upcard_client.storage.preferences import Preferences
from upcard_client.study.review.table_coach import TableCoach
from upcard_client.terminal.screen import table_screen
from upcard_protocol.commands import GetParty, ListTables
from upcard_protocol.events import Announced
from upcard_protocol.messages import Party, Refused
from upcard_protocol.rules import Rules


class Replaying:
    """A driver that hands out these updates, and then has nothing more to say."""

    def __init__(self, updates):
        self._updates = updates

    async def updates(self):
        for update in self._updates:
            yield update
        await asyncio.Future()


async def test_news_and_lessons_move_on_without_a_key(monkeypatch):
    monkeypatch.setattr(table_screen, "_LESSON_SECONDS", 0.01)
    monkeypatch.setattr(table_screen, "_NEWS_SECONDS", 0.5)
    scenes = asyncio.Queue()
    monkeypatch.setattr(table_screen, "draw_table", lambda canvas, scene: scenes.put_nowait(scene))
    server, preferences = (
        Scripted().admit(view_of(BET), events=(Announced("New rules."),)),
        Preferences(),
    )

    async def drawn_with(condition):
        while not condition(await scenes.get()):
            pass

    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        screen = table_screen.TableScreen(PlayerSession(server.client, preferences, TableCoach()))
        running = asyncio.create_task(screen.run(Replaying(server.updates)))
        await drawn_with(
            lambda scene: (
                "New rules." in [remark.text for remark in scene.log]
                and [text[:17] for _, text in scene.notes] == ["Tip: Number cards"]
            )
        )
        pipe.send_text("q")
        await running


async def test_what_is_on_show_as_a_note_is_not_also_in_the_log(monkeypatch):
    scenes = asyncio.Queue()
    monkeypatch.setattr(table_screen, "draw_table", lambda canvas, scene: scenes.put_nowait(scene))
    server, preferences = Scripted().admit(view_of(BET)), Preferences(lessons=False)
    server.say(*[Refused("forbidden", "Not now.")] * 2)
    session = PlayerSession(server.client, preferences, TableCoach())
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        screen = table_screen.TableScreen(session)
        running = asyncio.create_task(screen.run(Replaying(server.updates)))
        while not (scene := await scenes.get()).notes:
            pass
        pipe.send_text("q")
        await running
    assert (
        [text for _, text in scene.notes] == [remark.text for remark in scene.log] == ["Not now."]
    )


async def test_an_open_menu_keeps_asking_for_its_list_and_the_next_asks_for_its_own(monkeypatch):
    monkeypatch.setattr(table_screen, "_REFRESH_SECONDS", 0.01)
    server, sent = Scripted().admit(view_of(BET)), asyncio.Queue()
    session = PlayerSession(server.client, Preferences(lessons=False), TableCoach())
    monkeypatch.setattr(server.client, "send", sent.put_nowait)
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        screen = table_screen.TableScreen(session)
        running = asyncio.create_task(screen.run(Replaying(server.updates)))
        pipe.send_text("i")
        assert [await sent.get() for _ in range(3)] == [GetParty()] * 3
        pipe.send_text("xl")
        while await sent.get() != ListTables():
            session.absorb(Party(Rules(), ()))
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
