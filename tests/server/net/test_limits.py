"""Past each limit the offender is refused or dropped, and the others play on."""

import asyncio
import contextlib
import socket

import pytest
from websockets.exceptions import ConnectionClosed

from tests.server.net.rig import eventually, is_away, serving
from upcard_protocol.codec import MAX_COMMAND_BYTES, encode
from upcard_protocol.commands import Answer, ListTables, Say
from upcard_protocol.messages import Goodbye, Greeting, Refused, State, Tables, Welcome
from upcard_server.hub.limits import Limits, Rate


@pytest.fixture
def from_afar(monkeypatch):
    """Have loopback count as any other address."""
    monkeypatch.setattr("upcard_server.hub.access.is_loopback", lambda _: False)


def padded(size: int) -> bytes:
    overhead = len(encode({"type": "list_tables", "pad": "x" * 1000})) - 1000
    return encode({"type": "list_tables", "pad": "x" * (size - overhead)})


def nested(depth: int) -> bytes:
    return encode({"type": "list_tables", "pad": None})[:-1] + b"\x91" * (depth - 1) + b"\x00"


async def test_frame_size():
    async with serving() as rig:
        client = await rig.dial()
        await client.socket.send(padded(MAX_COMMAND_BYTES))
        await client.next(Tables)
        await client.socket.send(padded(MAX_COMMAND_BYTES + 1))
        assert await client.closed() == 1009


@pytest.mark.parametrize("depth", [9, 1000, 4000])
async def test_nesting(depth):
    async with serving() as rig:
        client = await rig.dial()
        await client.socket.send(nested(8))
        await client.next(Tables)
        await client.socket.send(nested(depth))
        assert (await client.next(Goodbye)).code == "malformed"


async def test_connections_in_all():
    async with serving(limits=Limits(connections=2)) as rig:
        ada, _ = await rig.guest("ada"), await rig.guest("bo")
        assert (await (await rig.dial()).next(Goodbye | Greeting)).code == "limit"
        await rig.drop(ada)
        assert (await rig.guest("cy")).name == "cy"


async def test_sockets_that_never_shake_hands_count_and_are_bounded(monkeypatch):
    monkeypatch.setattr("upcard_server.net.socket_link.MAX_BEING_REFUSED", 1)
    async with serving(limits=Limits(connections=1, hello_seconds=1000)) as rig:
        sockets = rig.server.sockets
        with contextlib.ExitStack() as closing:
            for _ in range(3):
                last, writer = await asyncio.open_connection("127.0.0.1", rig.server.port)
                closing.callback(writer.close)
            assert await last.read() == b""
            assert (len(sockets.admitted), len(sockets.refused)) == (1, 1)
        await eventually(lambda: not (sockets.admitted or sockets.refused))


async def test_connections_from_one_address(from_afar):
    async with serving(limits=Limits(connections_per_address=1)) as rig:
        await rig.guest("ada")
        assert "your address" in (await (await rig.dial()).next(Goodbye)).message


async def test_new_names_from_one_address(from_afar):
    async with serving(limits=Limits(new_names_per_address=Rate(1, 1 / 5))) as rig:
        await rig.guest("ada")
        client = await rig.dial()
        assert (await client.hello("bo")).code == "limit"
        await rig.guest("ada")
        await rig.pass_time(5)
        assert await client.hello("bo") == Welcome("bo")


async def test_loopback_is_exempt_from_the_limits_by_address():
    limits = Limits(connections_per_address=1, new_names_per_address=Rate(1, 0))
    async with serving(limits=limits) as rig:
        assert [(await rig.guest(name)).name for name in "abc"] == ["a", "b", "c"]


async def test_time_to_say_hello():
    async with serving() as rig:
        mute, ada = await rig.dial(), await rig.player("ada")
        await rig.pass_time(10)
        assert (await mute.next(Goodbye)).code == "limit"
        await ada.play(rounds=1)


async def test_refused_messages_end_in_a_goodbye_but_the_seat_is_kept():
    async with serving() as rig:
        ada, pest = await rig.player("ada"), await rig.player("pest")
        for _ in range(98):  # with the hello and the join, the whole allowance
            assert await pest.refusal(Answer(0, 10)) == "stale"
        await pest.send(ListTables())
        assert (await pest.next(Goodbye)).code == "limit"
        await ada.sees(is_away("pest"))


async def test_answers_at_full_speed_are_never_limited():
    limits = Limits(unasked_messages=Rate(2, 0), unasked_bytes_per_second=1000)
    async with serving(limits=limits) as rig:
        bot = await rig.player("bot")
        await bot.play(rounds=200)
        assert len(bot.records) == 200


async def test_a_flood_of_control_frames():
    async with serving(limits=Limits(unasked_bytes_per_second=4000)) as rig:
        pest = await rig.guest("pest")
        with contextlib.suppress(ConnectionClosed):
            for _ in range(40):
                await pest.socket.pong(b"x" * 120)
        assert await pest.closed() == 1006


async def test_chat():
    async with serving() as rig:
        ada = await rig.player("ada")
        replies = []
        for seconds in (0, 0, 0, 0, 0, 0, 2):
            await rig.pass_time(seconds)
            await ada.send(Say("x" * 300))
            replies.append(await ada.next(State | Refused))
        assert replies.pop(5).code == "limit"
        assert [state.events[0].text for state in replies] == ["x" * 200] * 6


async def test_a_client_that_stops_reading_is_dropped_and_delays_nobody():
    async with serving(limits=Limits(queued_bytes=64 * 1024)) as rig:
        narrow = socket.socket()
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", rig.server.port))
        stalled = await rig.guest("stalled", sock=narrow)
        await stalled.join(watch=True)
        stalled.socket.transport.pause_reading()
        ada = await rig.player("ada")
        while ada.view.watching:
            await ada.play(rounds=len(ada.records) + 1)
            assert sum(map(len, ada.frames)) < 1024 * 1024
        assert not rig.connection_of("stalled")
