"""docs/protocol.md names every type, field, default and code, and its examples are right."""

import hashlib
import json
import re
import struct
from pathlib import Path
from typing import get_args

import msgspec
import pytest
from msgspec import inspect

from tests.simulation import reference
from upcard_protocol.codec import decode_command
from upcard_protocol.commands import Answer, Command
from upcard_protocol.hands import Move, Outcome
from upcard_protocol.messages import Message
from upcard_protocol.refusals import Code
from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import Shuffle, commitment_to
from upcard_protocol.view import Phase, QuestionKind, Status, Unit

PAGE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")
ROWS = [
    [cell.strip().strip("`") for cell in line.split("|")[1:-1]]
    for line in PAGE.splitlines()
    if re.match(r"\| (\| )?`", line)
]
SECRET = bytes(range(32))


def wire_types(kind: inspect.Type):
    """This type and every one inside it."""
    yield kind
    inner = [field.type for field in getattr(kind, "fields", ())]
    inner += getattr(kind, "types", ())
    inner += [getattr(kind, name) for name in ("item_type", "type") if hasattr(kind, name)]
    for each in inner:
        yield from wire_types(each)


WIRE_TYPES = list(wire_types(inspect.type_info(Command | Message)))


def default_of(field: inspect.Field):
    return field.default_factory() if field.default is msgspec.NODEFAULT else field.default


def documented_default(text):
    """That of a field that may be left out, by the page's own rule."""
    if given := re.search("= `(.*)`", text):
        return json.loads(given[1])
    empty = {"bool": False, "integer": 0, "chips": 0, "string": "", "map": {}}
    return None if text.endswith("or null") else empty.get(text, ())


def test_the_tables_give_every_field_with_its_default_and_no_other():
    documented = {}
    for table in re.findall(r"^\| \w+ \| fields \|.*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE):
        for _, name, cell, *_ in (row.split("|") for row in table.splitlines()):
            if name.strip():
                fields = documented[name.strip(" `")] = {}
            for field, optional, kind in re.findall(r"`(\w+)(\??)` ?([^;]*)", cell.strip()):
                fields[field] = documented_default(kind) if optional else "required"
    assert documented == {
        kind.tag or kind.cls.__name__: {
            field.name: "required" if field.required else default_of(field) for field in kind.fields
        }
        for kind in WIRE_TYPES
        if isinstance(kind, inspect.StructType) and kind.cls is not Rules
    }


def test_every_code_and_fixed_value_is_named():
    assert {row[0] for row in ROWS if row[1] in ("refused", "goodbye", "either")} == set(Code)
    vocabularies = (Phase, QuestionKind, Status, Move, Outcome, Unit)
    values = {value for words in vocabularies for value in get_args(words)}
    assert {value for value in values if not re.search(f'`"?{value}"?`', PAGE)} == set()


def test_the_example_frame_is_what_it_says():
    frame = bytes.fromhex(re.search(r"^83 a4 .*", PAGE, re.MULTILINE)[0])
    assert decode_command(frame) == Answer(7, "hit")
    assert f"`{json.dumps(msgspec.msgpack.decode(frame))}`" in PAGE


def test_the_vectors_commitment_and_first_words():
    assert commitment_to(SECRET) == reference.commitment(SECRET)
    assert f"`{commitment_to(SECRET)}`" in PAGE
    words = struct.unpack_from(">4H", hashlib.sha256(SECRET + bytes(8)).digest())
    assert ", ".join(map(str, words)) in PAGE


@pytest.mark.parametrize("decks", [1, 6])
def test_the_vectors_cards_come_from_the_server_and_from_the_pages_own_steps(decks):
    shuffle = Shuffle(SECRET, decks)
    cards = [shuffle.draw() for _ in range(52 * decks)]
    assert cards == reference.shoe_order(SECRET, decks)
    assert f"`{' '.join(cards[:10])}` ... `{' '.join(cards[-4:])}`" in PAGE
