"""Both encodings at one table, and the replies that go to one client: pongs, hints, lessons."""

import contextlib
import json
import threading

import msgpack
import pytest
from msgspec.structs import replace
from websockets.asyncio.client import connect

from tests.server.net.rig import ADMIN_KEY, TWO_HANDS, eventually, mid_round, serving, token_of
from upcard_protocol.codec import decode_message
from upcard_protocol.commands import (
    Admin,
    GetHint,
    GetLessons,
    Pause,
    Ping,
    Say,
    SetRules,
)
from upcard_protocol.events import Announced, Dealt, RoundEnded, Said
from upcard_protocol.messages import Goodbye, Hint, Lessons, Notice, Pong, State
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.shuffle import commitment_to
from upcard_server.pit.saved import Setup


@contextlib.asynccontextmanager
async def json_spectator(rig):
    url = f"ws://127.0.0.1:{rig.server.port}"
    async with connect(url, subprotocols=["upcard.v2.json"], proxy=None) as socket:
        await socket.send(json.dumps({"type": "hello", "name": "tv", "token": token_of("tv")}))
        await socket.send('{"type": "join", "watch": true}')
        await next_json(socket, lambda message: message["type"] == "state")
        yield socket


async def next_json(socket, wanted):
    while True:
        frame = await socket.recv()
        assert isinstance(frame, str)
        if wanted(message := json.loads(frame)):
            return message


async def test_clients_share_their_bytes_and_json_has_the_same_maps():
    async with serving() as rig, json_spectator(rig) as tv:
        ada, bo = await rig.player("ada"), await rig.player("bo")
        await ada.send(Say("Zoë 🃏"))
        for client in (ada, bo):
            state = await client.next(State, lambda state: Said("ada", "Zoë 🃏") in state.events)
        assert ada.frames[-1] == bo.frames[-1]
        same = await next_json(tv, lambda message: message.get("sequence") == state.sequence)
        assert same == msgpack.unpackb(bo.frames[-1])


async def test_json_gives_a_shoes_secret_as_hex():
    async with serving() as rig, json_spectator(rig) as tv:
        promised = rig.hub.lobby.rooms["casino"].table.view().shoe.commitment
        await rig.control(SetRules(PRESETS["european"]))
        state = await next_json(tv, lambda message: message.get("events"))
        assert commitment_to(bytes.fromhex(state["events"][-1]["old_secret"])) == promised


HUGE_ID = json.dumps({"type": "answer", "question": 10**30, "choice": 1})


@pytest.mark.parametrize(
    "frame", [b"{}", "{", "[]", '{"type": "say", "text": "\\ud83d"}', "[" * 3000, HUGE_ID]
)
async def test_what_is_not_a_json_map_of_text_is_malformed(frame):
    async with serving() as rig, json_spectator(rig) as tv:
        await tv.send(frame)
        assert (await next_json(tv, lambda m: m["type"] == "goodbye"))["code"] == "malformed"


async def test_rules_that_a_file_could_not_hold_are_refused():
    async with serving() as rig:
        for rules in (Rules(hole_card=False), Rules(game="poker")):
            assert (await rig.control(SetRules(rules))).code == "not_on_offer"


async def test_a_control_comes_back_once():
    async with serving() as rig:
        host = await rig.player("host")
        await host.send(Admin(ADMIN_KEY, Pause(True)))
        await host.next(State, lambda s: Announced("The host paused the table.") in s.events)
        await host.round_trip()
        assert "notice" not in [msgpack.unpackb(frame)["type"] for frame in host.frames]
        assert await rig.control(Pause(False)) == Notice("The host resumed play.")


async def test_a_ping_is_answered_before_any_hello():
    async with serving() as rig:
        client = await rig.dial()
        await client.send(Ping())
        assert await client.next(Pong) == Pong()


async def test_a_hint_is_private_and_worked_out_off_the_loop_from_the_public_view():
    asked = []

    def adviser(kind, view):
        asked.append((kind, view.cards, view.dealer.cards, sum(view.seen)))
        assert threading.current_thread() is not threading.main_thread()
        return ("Stand.",)

    async with serving(cards=TWO_HANDS, adviser=adviser) as rig:
        ada, bo = await mid_round(rig)
        question = await ada.asked()
        assert await bo.refusal(GetHint(question.id)) == "not_asked"
        assert await ada.refusal(GetHint(question.id + 1)) == "stale"
        for _ in range(9):
            await ada.send(GetHint(question.id))
            assert await ada.next(Hint) == Hint(question.id, ("Stand.",))
        assert await ada.refusal(GetHint(question.id)) == "limit"
        await bo.round_trip()
        assert not any(b"Stand." in frame for frame in bo.frames)
    assert asked == [("move", ("TS", "9H"), ("7D",), 5)] * 9


async def test_there_is_no_hint_where_the_coach_is_off():
    tables = {"strict": Setup(Rules(coach=False))}
    async with serving(tables=tables, adviser=lambda kind, view: ("Bet.",)) as rig:
        ada = await rig.player("ada")
        assert await ada.refusal(GetHint((await ada.asked()).id)) == "forbidden"


async def test_a_coach_that_fails_costs_only_the_hint(faults_expected):
    async with serving(adviser=lambda kind, view: 1 / 0) as rig:
        ada = await rig.player("ada")
        assert await ada.refusal(GetHint((await ada.asked()).id)) == "unexpected"
        await ada.play(1)


async def test_the_lessons_follow_the_tables_rules():
    tables = {"h17": Setup(replace(PRESETS["casino"], dealer_hits_soft_17=True))}
    async with serving(tables=tables) as rig:
        ada = await rig.player("ada")
        await ada.send(GetLessons())
        assert "soft 17" in (await ada.next(Lessons)).lessons["dealer"]


async def test_a_newcomer_is_given_the_last_lines_of_chat():
    async with serving() as rig:
        ada = await rig.player("ada")
        await ada.send(Say("hello"))
        await ada.next(State, lambda state: Said("ada", "hello") in state.events)
        assert (await (await rig.guest("bo")).join()).chat == (Said("ada", "hello"),)


def rules_of_each_card_and_result(client):
    states = [state for state in map(decode_message, client.frames) if isinstance(state, State)]
    return {s.view.rules for s in states for e in s.events if isinstance(e, Dealt | RoundEnded)}


async def test_a_rounds_events_never_come_with_the_next_rounds_rules():
    async with serving(cards="TS 7D 9H 5D 8C") as rig:
        ada = await rig.player("ada")
        await ada.answer(10)
        await rig.control(SetRules(PRESETS["european"]))
        await ada.answer("stand")
        await ada.sees(lambda view: view.rules == PRESETS["european"] and view.phase == "betting")
        assert rules_of_each_card_and_result(ada) == {Rules()}


async def test_a_table_that_its_last_player_leaves_in_mid_round_takes_up_its_new_rules():
    async with serving(cards=TWO_HANDS) as rig:
        ada = await rig.player("ada")
        await ada.answer(10)
        await rig.control(SetRules(PRESETS["european"]))
        await ada.send({"type": "leave"})
        await ada.closed()
        await eventually(lambda: rig.hub.lobby.rooms["casino"].table.rules == PRESETS["european"])


async def test_an_evening_ends_under_the_rules_that_it_was_played_by():
    async with serving(tables={"new": Setup(Rules(charlie=5))}) as rig:
        await rig.control(SetRules(Rules()))
        ada = await rig.player("ada")
        await ada.answer(10)
        await rig.server.stop(close_tables=True)
        goodbye = await ada.next(Goodbye)
        assert (goodbye.code, goodbye.ending.standings[0].name) == ("closed", "ada")
        assert rules_of_each_card_and_result(ada) == {Rules()}
