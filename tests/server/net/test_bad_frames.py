"""Generated frames, sent while a round with bets on it is in play. BAD_FRAMES sets how many."""

import asyncio
import contextlib
import os
from typing import get_args

import msgpack
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from tests.server.net.rig import ADMIN_KEY, TWO_HANDS, mid_round, serving, token_of
from upcard_protocol import commands
from upcard_protocol.codec import MOST_COMMAND_BYTES, encode
from upcard_protocol.messages import Goodbye

FRAMES = int(os.environ.get("BAD_FRAMES", 250))

_VALID = [
    commands.Hello("ada", token_of("somebody else"), "password", 0),
    commands.Join("casino", 1, True, 2, 0, True),
    commands.Answer(3, "hit"),
    commands.SitOut(True),
    commands.Say("hello"),
    commands.ListTables(),
    commands.OpenTable("duel", True),
    commands.Leave(),
    commands.Admin(ADMIN_KEY[::-1], commands.Remove("ada"), "casino"),
]
_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text(max_size=30)
    | st.binary(max_size=8)
    | st.sampled_from([msgpack.Timestamp(1), msgpack.ExtType(1, b""), msgpack.ExtType(2, b"x")]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.text(max_size=3) | st.binary(max_size=2) | st.none(), inner, max_size=3
        )
    ),
    max_leaves=5,
)


@st.composite
def _with_a_field_changed(draw) -> bytes:
    fields = msgpack.unpackb(encode(draw(st.sampled_from(_VALID))))
    fields[draw(st.sampled_from([*fields, "extra", b"type"]))] = draw(_values)
    return msgpack.packb(fields)


@st.composite
def _with_bytes_changed(draw) -> bytes:
    frame = encode(draw(st.sampled_from(_VALID)))
    start = draw(st.integers(0, len(frame)))
    return frame[:start] + draw(st.binary(max_size=4)) + frame[start + draw(st.integers(0, 40)) :]


_frames = st.one_of(
    _with_a_field_changed(),
    _with_bytes_changed(),
    _values.map(msgpack.packb),
    st.binary(),
    st.text(),
).filter(lambda frame: len(frame) < MOST_COMMAND_BYTES // 4)


def test_every_command_is_among_those_that_are_mangled():
    assert {type(command) for command in _VALID} == set(get_args(commands.Command))


@pytest.mark.timeout(120 + FRAMES // 10)
@pytest.mark.parametrize("after_hello", [False, True])
def test_no_frame_breaks_the_server_or_touches_anothers_hand(after_hello):
    endings = []

    async def converse(frame: bytes | str) -> str:
        client = await (rig.player("pest", watch=True) if after_hello else rig.dial())
        await client.socket.send(frame)
        with contextlib.suppress(ConnectionClosed):
            await client.send(commands.Leave())
        goodbye = await client.next(Goodbye)
        await client.closed()
        rig.clients.remove(client)
        return goodbye.code

    @settings(max_examples=FRAMES, deadline=None, suppress_health_check=list(HealthCheck))
    @given(_frames)
    def send_each(frame):
        endings.append(loop.run(converse(frame)))
        assert endings[-1] in ("malformed", "left")

    with asyncio.Runner() as loop:
        stack = contextlib.AsyncExitStack()
        rig = loop.run(stack.enter_async_context(serving(cards=TWO_HANDS)))
        try:
            ada, bo = loop.run(mid_round(rig))
            send_each()
            loop.run(ada.answer("stand"))
            loop.run(bo.answer("stand"))
        finally:
            loop.run(stack.aclose())
    assert len(endings) >= FRAMES and set(endings) == {"malformed", "left"}
    assert [seat.chips for seat in bo.records[0].seats] == [1010, 1000]
