"""The async API, against a real server."""

import asyncio
import contextlib
import inspect
import logging
import os
import random
import ssl
import stat

import pytest

import upcard_client
from tests.client.relay import relaying
from tests.server.net.rig import eventually
from upcard_client import Connection, Refusal, TableError, View, connect
from upcard_client.net.address import Address
from upcard_client.net.dialing import Socket
from upcard_client.net.driver import Driver
from upcard_client.session.client import Client
from upcard_client.session.updates import LinkChanged
from upcard_protocol.codec import decode_command
from upcard_protocol.commands import Answer, Hello, Join
from upcard_protocol.events import Said

NINETEEN_AGAINST_17 = "TS 7D 9H TD"


async def asked(table, kind):
    async for _ in table:
        if table.question and table.question.kind == kind:
            return
    raise AssertionError(f"never asked for a {kind}")


async def all_records(table):
    return [record async for _ in table for record in table.records]


def test_the_public_names_are_all_still_there():
    def public(kind):
        return {name for name in dir(kind) if not name.startswith("_")}

    assert set(upcard_client.__all__) >= {
        *("connect", "Connection", "TableError", "Refusal", "State", "TableView", "SeatView"),
        *("Question", "Hand", "RoundRecord", "Rules", "View", "AddressError", "Verdict"),
        *("LinkChanged", "Notice", "Refused", "Tables"),
    }
    assert all(hasattr(upcard_client, name) for name in upcard_client.__all__)
    assert public(Connection) >= {
        *("view", "seat", "me", "question", "answer", "sit", "watch", "sit_out", "say", "send"),
        *("updates", "open_table", "verdict"),
    }
    assert public(View) >= {
        *("rules", "chips", "seen", "hand", "dealer", "moves", "hands_held", "cards", "total"),
        *("soft", "upcard", "unseen", "running_count", "true_count"),
    }
    assert set(inspect.signature(connect).parameters) >= {
        *("address", "name", "table", "seat", "watch", "rounds", "password", "token", "tls"),
    }


async def test_seven_players_and_a_spectator_see_the_same_rounds(blackjack):
    async def play(table, chance):
        seen = []
        async for state in table:
            seen.append(state)
            if question := table.question:
                options = ["yes"] if question.kind == "rebuy" else question.options
                await table.answer(chance.choice(options or [5]))
        return {state.sequence: state for state in seen[:-1]}

    server = blackjack(seed=1, wait_for=7)
    async with (
        contextlib.AsyncExitStack() as stack,
    ):
        tables = [
            await stack.enter_async_context(server.connect(rounds=20, watch=not n))
            for n in range(8)
        ]
        watched, *played = await asyncio.gather(
            *(play(table, random.Random(n)) for n, table in enumerate(tables))
        )

    assert [table.name for table in tables] == ["bot", *(f"bot-{n}" for n in range(2, 9))]
    for states in played:
        assert len(states) > 20
        assert all(watched[sequence] == state for sequence, state in states.items())
    assert [(t.records[-1].round, len(t.records[-1].seats)) for t in tables] == [(20, 7)] * 8


@pytest.mark.parametrize("bet", [0, -5, "abc", 2.5, True, 4, 501, 1001])
async def test_a_bad_bet_is_refused_at_once_and_the_question_stays(blackjack, bet):
    server = blackjack(cards=NINETEEN_AGAINST_17)
    async with server.connect() as table:
        with pytest.raises(Refusal) as refusal:
            await table.answer(bet)
        assert refusal.value.code == "bad_bet"
        await table.answer(10)
        await asked(table, "move")
        assert (table.me.chips, table.me.total, table.me.upcard) == (990, 19, 7)


async def test_a_question_is_answered_once_and_only_with_a_move_on_offer(blackjack):
    server = blackjack(cards=NINETEEN_AGAINST_17)
    async with server.connect() as table:
        await table.answer(10)
        with pytest.raises(Refusal, match="not asking"):
            await table.answer(10)
        await asked(table, "move")
        with pytest.raises(Refusal, match="hit, stand, double, surrender"):
            await table.answer("split")


async def test_a_cut_link_comes_back_to_the_same_seat_hand_and_chips(blackjack):
    server = blackjack(cards=NINETEEN_AGAINST_17)
    async with server.connect("ada", seat=3, rounds=1) as table:
        await table.answer(10)
        await asked(table, "move")
        before, changes = table.seat, []
        server.drop("ada")
        async for update in table.updates():
            if changes == [False, True]:
                break
            changes += [update.up] if isinstance(update, LinkChanged) else []
        assert table.seat == before and before.number == 3
        await table.answer("stand")
        assert [record.seats[0].chips for record in await all_records(table)] == [1010]


@pytest.mark.parametrize("reaches_the_server", [False, True])
async def test_an_answer_in_flight_when_the_link_drops_counts_exactly_once(
    blackjack, reaches_the_server
):
    hits = []

    def up(frame):
        command = decode_command(frame)
        if isinstance(command, Answer) and command.choice == "hit" and not hits:
            hits.append(command)
            if not reaches_the_server:
                relay.cut()
                return None
        return frame

    def down(frame):
        if hits and relay.calls == 1:
            relay.cut()
            return None
        return frame

    server = blackjack(cards="TS 7D 9H TD 2C")
    async with (
        relaying(server.port, down, up) as relay,
        connect(relay.address, rounds=1) as table,
    ):
        await table.answer(10)
        await asked(table, "move")
        await table.answer("hit")
        [record] = await all_records(table)

    assert (record.seats[0].moves, record.seats[0].net, relay.calls) == (("hit",), 10, 2)


async def test_a_different_server_at_the_same_address_is_not_sent_our_token(blackjack, caplog):
    first, second = blackjack(), blackjack()
    async with (
        relaying(first.port) as relay,
        connect(relay.address) as table,
    ):
        caplog.set_level(logging.INFO)
        caplog.clear()  # an earlier test may have left the level there, so our first hello is in it
        relay.target_port = second.port
        relay.cut()
        with pytest.raises(TableError, match="different server"):
            await all_records(table)
        assert "connected" not in caplog.text


async def test_a_replaced_client_does_not_fight_for_the_seat(blackjack):
    server = blackjack()
    async with (
        relaying(server.port) as relay,
        connect(relay.address, name="ada") as first,
        server.connect("ada") as second,
    ):
        with pytest.raises(TableError) as ending:
            await all_records(first)
        assert (ending.value.code, relay.calls, second.seat.number) == ("replaced", 1, 1)


async def test_a_removed_client_does_not_retry(blackjack):
    server = blackjack()
    async with server.connect("ada") as table:
        server.admin("remove", "ada")
        with pytest.raises(TableError) as ending:
            await all_records(table)
        assert ending.value.code == "removed"


async def test_a_name_is_ours_by_a_private_token_filed_under_the_servers_id(blackjack, data):
    server = blackjack(data=data)
    async with server.connect("ada"):
        pass
    with pytest.raises(TableError) as refusal:
        async with server.connect("ADA", token="somebody-elses-token"):
            pass
    async with connect(f"ws://localhost:{server.port}", name="ADA") as table:
        assert table.name == "ada"

    assert refusal.value.code == "name_taken"
    [token] = data.glob("tokens/" + "[0-9a-f]" * 32)
    assert os.name == "nt" or stat.S_IMODE(token.stat().st_mode) == 0o600


async def test_a_proxy_in_the_environment_is_not_used(blackjack, monkeypatch):
    server = blackjack()
    async with relaying(server.port) as proxy:
        for variable in ("http_proxy", "https_proxy", "ws_proxy"):
            monkeypatch.setenv(variable, f"http://{proxy.address}")
        monkeypatch.delenv("no_proxy", raising=False)
        async with server.connect() as table:
            assert table.seat.number == 1


async def test_moving_watching_and_chatting(blackjack):
    async def until(condition):
        async for state in table:
            if condition(state):
                return

    server = blackjack(["casino", "chips"])
    async with server.connect() as table:
        await table.sit("chips", 4)
        await until(lambda state: state.view.name == "chips")
        assert (table.seat.number, table.me.chips) == (4, 100)
        await table.sit_out()
        await until(lambda _: table.seat.status == "sitting_out")
        await table.watch()
        await until(lambda _: table.seat is None)
        await table.say("x" * 5000)
        await until(lambda state: Said("bot", "x" * 200) in state.events)
        assert (table.view.watching, table.question) == (1, None)


async def test_a_spectator_with_a_default_name_leaves_a_kept_seat_alone(blackjack):
    server = blackjack(cards=NINETEEN_AGAINST_17)
    async with (
        relaying(server.port) as relay,
        connect(relay.address) as player,
    ):
        await player.answer(10)
        await asked(player, "move")
        relay.target_port = 0
        relay.cut()
        async with server.connect(watch=True) as early:
            async for _ in early:
                if early.view.seat_of("bot").status == "away":
                    break
        async with server.connect(watch=True) as spectator:
            assert spectator.name == "bot-2"
            assert spectator.view.seat_of("bot").question.kind == "move"


async def test_the_rounds_asked_for_still_count_at_a_table_that_we_open(blackjack):
    server = blackjack(seed=1)
    async with server.connect(rounds=1) as table:
        await table.open_table("classic")
        async for _ in table:
            if table.view.name == "classic" and table.question:
                await table.answer("stand")
        async with server.connect(table="classic", watch=True) as spectator:
            assert spectator.view.seats == ()


async def test_a_seat_that_no_table_has_is_refused_before_dialing():
    with pytest.raises(ValueError, match="1 to 7"):
        async with connect(seat=9):
            pass


async def test_a_client_with_a_certificate_never_speaks_in_the_clear(blackjack):
    server = blackjack()
    with pytest.raises(TableError, match="wss://"):
        async with server.connect(tls=ssl.create_default_context()):
            pass


async def test_a_claim_waits_for_the_host_however_long_a_reply_may_take(blackjack, monkeypatch):
    reply = Socket.reply

    async def patience_for_the_greeting_only(socket):
        assert not hasattr(socket, "greeting") or not client.hello.claim
        return await reply(socket)

    server = blackjack()
    async with server.connect("ada"):
        monkeypatch.setattr(Socket, "reply", patience_for_the_greeting_only)
        client = Client(Hello("ada", "another device's token", claim=True), Join())
        driver = Driver(client, Address.parse(server.url), None)
        await eventually(lambda: hasattr(client, "greeting"))
        monkeypatch.setattr(Socket, "reply", reply)
        server.admin("allow", "ada")
        async with driver:
            assert client.seat.number == 1
