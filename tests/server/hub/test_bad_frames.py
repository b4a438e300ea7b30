"""Generated frames, sent while a round with bets on it is in play."""

import asyncio
import contextlib
import json
from typing import get_args

import msgpack
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.budgets import examples
from tests.server.net.rig import ADMIN_KEY, TWO_HANDS, mid_round, serving, token_of
from upcard_protocol import commands
from upcard_protocol.codec import MAX_COMMAND_BYTES, decode_message, encode, msgpack_to_json
from upcard_protocol.messages import Goodbye
from upcard_protocol.rules import Rules

FRAMES = examples(150)

_VALID = [
    commands.Hello("ada", token_of("somebody else"), "password", 0),
    commands.Join("casino", 1, True, 2, 0, True),
    commands.Answer(3, "hit"),
    commands.SitOut(True),
    commands.Say("hello"),
    commands.ListTables(),
    commands.OpenTable("duel", True),
    commands.Leave(),
    commands.React("clap"),
    commands.TakeBackBet(),
    commands.Rename("bo"),
    commands.GetHint(3),
    commands.GetLessons(),
    commands.Ping(),
    commands.TakeBackChoice(3),
    commands.GetParty(),
    commands.PickChampion("robot-1"),
    commands.RedeemLink("code"),
    commands.Admin(ADMIN_KEY[::-1], commands.SetRules(Rules(decks=2))),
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


def _as_json(value: object) -> str:
    with contextlib.suppress(TypeError):  # a key that JSON cannot have
        return json.dumps(value, default=repr)
    return repr(value)


@st.composite
def _with_a_field_changed(draw, write):
    fields = msgpack.unpackb(encode(draw(st.sampled_from(_VALID))))
    fields[draw(st.sampled_from([*fields, "extra", b"type"]))] = draw(_values)
    return write(fields)


@st.composite
def _with_a_part_changed(draw, write, parts):
    frame = write(msgpack.unpackb(encode(draw(st.sampled_from(_VALID)))))
    start = draw(st.integers(0, len(frame)))
    return frame[:start] + draw(parts) + frame[start + draw(st.integers(0, 40)) :]


def _frames(as_json: bool):
    write = _as_json if as_json else msgpack.packb
    return st.one_of(
        _with_a_field_changed(write),
        _with_a_part_changed(write, st.text(max_size=4) if as_json else st.binary(max_size=4)),
        _values.map(write),
        st.binary(),
        st.text(),
    ).filter(lambda frame: len(frame) < MAX_COMMAND_BYTES // 4)


def test_every_command_is_among_those_that_are_mangled():
    assert {type(command) for command in _VALID} == set(get_args(commands.Command))


@pytest.mark.timeout(120 + FRAMES // 10)
@pytest.mark.parametrize(
    ("speaks", "after_hello"),
    [("upcard.v2", False), ("upcard.v2", True), ("upcard.v2.json", True)],
)
def test_no_frame_breaks_the_server_or_touches_anothers_hand(speaks, after_hello):
    endings, is_json = [], speaks.endswith("json")
    opening = [commands.Hello("pest", token_of("pest")), commands.Join(watch=True)]

    def write(command):
        return msgpack_to_json(encode(command)).decode() if is_json else encode(command)

    async def converse(frame: bytes | str) -> str:
        url = f"ws://127.0.0.1:{rig.server.port}"
        async with connect(url, subprotocols=[speaks], proxy=None) as socket:
            for command in opening if after_hello else ():
                await socket.send(write(command))
            await socket.send(frame)
            with contextlib.suppress(ConnectionClosed):
                await socket.send(write(commands.Leave()))
            *_, goodbye = [decode_message(reply, is_json) async for reply in socket]
        assert isinstance(goodbye, Goodbye)
        return goodbye.code

    @settings(max_examples=FRAMES, suppress_health_check=list(HealthCheck))
    @given(_frames(is_json))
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
