"""Frames: what is read, what is skipped for later versions' sake, and what is malformed."""

import copy
import math

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.budgets import examples
from upcard_protocol.codec import (
    MalformedError,
    decode_command,
    decode_message,
    encode,
    msgpack_to_json,
)
from upcard_protocol.commands import Admin, Answer, Hello, Join, Leave, SetClocks
from upcard_protocol.events import Announced, Dealt, Shuffled
from upcard_protocol.hands import hand_of
from upcard_protocol.messages import State
from upcard_protocol.rules import PRESETS
from upcard_protocol.view import Question, SeatView, TableView

ASKED = Question(3, "move", ("hit", "stand"))
SEAT = SeatView(1, "Zoë", 992.5, 0, (hand_of(["AS", "7D"], bet=5),), 2.5, ASKED, 30.0)
VIEW = TableView("table", PRESETS["chips"], "playing", 1, hand_of(["TS"]), (SEAT,))
STATE = State(1, 0.5, VIEW, (Shuffled("low", "ab", bytes(32)), Dealt(0, None, 10)))
FIELDS = msgpack.unpackb(encode(STATE))


def state_with(path, value):
    fields = inner = copy.deepcopy(FIELDS)
    for step in path[:-1]:
        inner = inner[step]
    inner[path[-1]] = value
    return msgpack.packb(fields)


def paths(node, path=()):
    steps = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for step in steps:
        yield (*path, step)
        yield from paths(node[step], (*path, step))


def nested(depth):
    return b"\x82\xa4type\xa5leave\xa1x" + b"\x91" * depth + b"\xc0"


@pytest.mark.parametrize(
    "command",
    [
        Hello("Zoë", "t" * 16),
        Join("casino", 3, rounds=2),
        Answer(1, 25),
        Answer(1, "hit"),
        Admin("key", SetClocks(0)),
    ],
)
def test_a_command_comes_back_as_it_was_sent(command):
    assert decode_command(encode(command)) == command


def test_a_state_comes_back_as_it_was_sent():
    assert decode_message(encode(STATE)) == STATE


def test_a_frame_is_a_plain_map_with_a_type_and_no_defaults():
    assert msgpack.unpackb(encode(Join(seat=2))) == {"type": "join", "seat": 2}


def test_unknown_fields_are_ignored_at_any_depth():
    assert decode_command(msgpack.packb({"type": "leave", "why": [1]})) == Leave()
    assert decode_message(state_with(("view", "seats", 0, "hat"), "top")) == STATE


def test_commands_messages_and_events_from_a_later_version_are_skipped():
    later = {"type": "juggle", "balls": 3}
    assert decode_command(msgpack.packb(later)) is decode_message(msgpack.packb(later)) is None
    assert decode_message(state_with(("events", 0), later)).events == STATE.events[1:]


@pytest.mark.parametrize("decode", [decode_command, decode_message])
@pytest.mark.parametrize(
    "frame",
    [
        '{"type": "leave"}',
        b"",
        b"\xc1",
        encode(Leave())[:-1],
        encode(Leave()) * 2,
        b"\x81\xa4type\xa1\xff",
        b"\xdd\xff\xff\xff\xff",
        nested(2000),
        msgpack.packb(["leave"]),
        msgpack.packb({"type": 1}),
        msgpack.packb({"type": "leave", 1: 2}),
        msgpack.packb({"type": "leave", "at": msgpack.Timestamp(1)}),
    ],
    ids=lambda frame: ascii(frame[:20]),
)
def test_what_is_not_one_msgpack_map_with_a_type_is_malformed(decode, frame):
    with pytest.raises(MalformedError):
        decode(frame)


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "answer", "question": 1},
        {"type": "answer", "question": 1, "choice": True},
        {"type": "answer", "question": 1, "choice": 2.5},
        {"type": "answer", "question": 1, "choice": math.nan},
        {"type": "answer", "question": "1", "choice": "hit"},
        {"type": "join", "seat": 8},
        {"type": "say", "text": b"hi"},
        {"type": "hello", "name": "ada", "token": "short"},
        {"type": "admin", "key": "key", "control": {"type": "leave"}},
    ],
)
def test_a_command_with_a_missing_or_wrong_field_is_malformed(fields):
    with pytest.raises(MalformedError):
        decode_command(msgpack.packb(fields))


def test_a_command_may_nest_eight_deep_and_no_more():
    assert decode_command(nested(7)) == Leave()
    with pytest.raises(MalformedError, match="nested"):
        decode_command(nested(8))


@pytest.mark.parametrize(
    "extra", [b"\x91" * 8 + b"\xc0", b"\x91" * 2000 + b"\xc0", b"\xd4\x01x"], ids=len
)
def test_an_answers_unknown_fields_are_checked_like_any_commands(extra):
    start = msgpack.packb({"type": "answer", "question": 1, "choice": "hit", "x": None})[:-1]
    assert decode_command(start + b"\xc0") == Answer(1, "hit")
    with pytest.raises(MalformedError):
        decode_command(start + extra)


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf])
def test_no_field_of_a_state_may_be_nan_or_infinite(number):
    for path in paths(FIELDS):
        with pytest.raises(MalformedError):
            decode_message(state_with(path, number))


@pytest.mark.parametrize("card", ["AS\n", "XX", "", "12", "\x1b[2J"])
def test_a_card_from_a_server_must_be_a_card(card):
    with pytest.raises(MalformedError):
        decode_message(state_with(("view", "dealer", "cards", 0), card))


SCALARS = st.one_of(
    st.none(), st.booleans(), st.integers(-(2**63), 2**64 - 1), st.floats(), st.text(), st.binary()
)
KEYS = st.sampled_from(["type", "cards", b"type"])
ANYTHING = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(KEYS, SCALARS)


@settings(max_examples=examples(200))
@given(st.sampled_from(list(paths(FIELDS))), ANYTHING)
def test_any_value_in_any_field_is_malformed_or_gives_a_well_formed_state(path, value):
    try:
        state = decode_message(state_with(path, value))
    except MalformedError as error:
        assert len(str(error)) <= 200
    else:
        assert state is None or decode_message(encode(state)) == state


@pytest.mark.parametrize("hand", [-1, 3])
def test_a_question_about_a_hand_that_is_not_held_is_malformed(hand):
    question = {"id": 1, "kind": "move", "options": ["hit"], "hand": hand}
    with pytest.raises(MalformedError, match="does not hold"):
        decode_message(state_with(("view", "seats", 0, "question"), question))


def test_json_carries_the_same_values_with_bytes_as_hex():
    text = msgpack_to_json(encode(STATE)).decode()
    assert f'"old_secret":"{"00" * 32}"' in text
    assert decode_message(text, as_json=True) == STATE


def test_an_unknown_event_with_text_is_announced():
    later = {"type": "jackpot", "text": "Ada wins the jackpot."}
    assert decode_message(state_with(("events", 0), later)).events[0] == Announced(later["text"])


@pytest.mark.parametrize(
    ("rules", "unknown"),
    [
        ({"jokers": 2}, ("jokers",)),
        ({"blackjack_pays": "7:5"}, ("blackjack_pays",)),
        ({"game": "pontoon"}, ()),
    ],
)
def test_rules_from_a_later_version_are_read_and_marked(rules, unknown):
    read = decode_message(state_with(("view", "rules"), {"decks": 2, **rules})).view.rules
    assert (read.decks, read.known, read.unknown) == (2, False, unknown)


def record(**hand):
    held = {"cards": ["TS", "9S"], "total": 19, "bet": 5, "outcome": "win", "net": 5, **hand}
    seat = {"seat": 1, "name": "a", "moves": [], "insurance": 0, "net": 5, "chips": 5}
    played = {"table": "t", "round": 1, "shuffled": False, "dealer": {"cards": [], "total": 0}}
    return {"type": "round_ended", "record": {**played, "seats": [{**seat, "hands": [held]}]}}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("view", "seats", 0, "hands"), []),
        (("view", "seats", 0, "question", "options"), []),
        (("view", "seats", 0, "question", "labels"), ["Hit"]),
        (("view", "seats", 0, "hands", 0, "total"), 99),
        (("view", "seats", 0, "hands", 0, "total"), 17),
        (("view", "seats"), FIELDS["view"]["seats"] * 2),
        (("view", "shoe"), {"left": 1, "seen": [-1] * 13}),
        (("view", "shoe"), {"left": 1, "seen": [99] * 13}),
        (("events", 0), record(splits=2**62)),
        (("events", 0), record(splits=1)),
    ],
)
def test_a_state_that_could_not_be_true_is_malformed(path, value):
    assert decode_message(state_with(("events", 0), record()))
    with pytest.raises(MalformedError):
        decode_message(state_with(path, value))
