"""Commands and messages to and from frames, in msgpack or JSON."""

import contextlib
import json
from typing import Any, get_args

import msgpack
import msgspec

from upcard_protocol.checks import ImpossibleError, check_message
from upcard_protocol.commands import Command
from upcard_protocol.events import Event
from upcard_protocol.messages import Message
from upcard_protocol.rules import Rules

MAX_COMMAND_BYTES = 4096
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_ERROR_LENGTH = 200

_UNREADABLE = (ValueError, TypeError, RecursionError, msgspec.DecodeError, msgpack.UnpackException)

encode = msgspec.msgpack.Encoder().encode
"""A value as msgpack bytes. msgspec writes its structs without first copying them to dicts."""

_command_in_msgpack = msgspec.msgpack.Decoder[Command](Command).decode
_command_in_json = msgspec.json.Decoder[Command](Command).decode
_json_text = json.JSONEncoder(separators=(",", ":"), default=bytes.hex).encode


class MalformedError(ValueError):
    """A frame is not a message of this protocol."""


def _by_tag(union: Any) -> dict[str, type]:
    return {kind.__struct_config__.tag: kind for kind in get_args(union)}


_COMMANDS, _MESSAGES, _EVENTS = _by_tag(Command), _by_tag(Message), _by_tag(Event)
_RULE_KEYS = frozenset(Rules.__struct_fields__)


def msgpack_to_json(frame: bytes) -> bytes:
    """The same maps as JSON, with bytes as hex."""
    return _json_text(msgspec.msgpack.decode(frame)).encode()


def decode_command(frame: bytes | str, as_json: bool = False) -> Command | None:
    """Read a client's frame. None means a command from a later version.

    Unknown fields are skipped without being built, so they cost nothing however they nest.
    """
    _check_kind_of_frame(frame, as_json)
    try:
        return _command_in_json(frame) if isinstance(frame, str) else _command_in_msgpack(frame)
    except _UNREADABLE as error:
        if _parse(frame)["type"] in _COMMANDS:
            raise MalformedError(str(error)[:MAX_ERROR_LENGTH]) from None
        return None


def decode_message(frame: bytes | str, as_json: bool = False) -> Message | None:
    """Read a server's frame. None means a message from a later version.

    An event from a later version becomes `Announced` if it has a `text`, and is otherwise skipped.
    Rules from a later version are listed in `Rules.unknown`.
    """
    _check_kind_of_frame(frame, as_json)
    fields = _parse(frame)
    kind = _MESSAGES.get(fields["type"])
    if kind is None:
        return None
    if isinstance(events := fields.get("events"), list):
        fields["events"] = _known_events(events, as_json)
    tables = fields.get("tables")
    for table in tables if isinstance(tables, list) else [fields.get("view")]:
        if isinstance(table, dict) and isinstance(table.get("rules"), dict):
            table["rules"] = _known_rules(table["rules"])
    try:
        message: Message = msgspec.convert(fields, kind, builtin_types=(bytes,))
        check_message(message)
    except (msgspec.ValidationError, ImpossibleError) as error:
        raise MalformedError(str(error)[:MAX_ERROR_LENGTH]) from None
    return message


def _known_events(events: list[Any], as_json: bool) -> list[Any]:
    known = []
    for event in events:
        tag = event.get("type") if isinstance(event, dict) else None
        if isinstance(tag, str) and tag not in _EVENTS:
            if isinstance(event.get("text"), str):
                known.append({"type": "announced", "text": event["text"]})
            continue
        if as_json and tag == "shuffled":
            with contextlib.suppress(KeyError, TypeError, ValueError):  # `convert` refuses it
                event["old_secret"] = bytes.fromhex(event["old_secret"])
        known.append(event)
    return known


def _known_rules(rules: dict[Any, Any]) -> dict[Any, Any]:
    unknown = [key for key, value in rules.items() if not _is_known_rule(key, value)]
    if not unknown:
        return rules
    return {key: rules[key] for key in rules if key not in unknown} | {"unknown": unknown}


def _is_known_rule(key: object, value: object) -> bool:
    """A new key or a new word is a later version's. A number out of range is just wrong."""
    if key not in _RULE_KEYS:
        return False
    try:
        if isinstance(value, str):
            msgspec.convert({key: value}, Rules)
    except msgspec.ValidationError:
        return False
    return True


def _check_kind_of_frame(frame: bytes | str, as_json: bool) -> None:
    if isinstance(frame, str) != as_json:
        raise MalformedError(
            "a binary frame, where JSON in a text frame was expected"
            if as_json
            else "a text frame, where msgpack in a binary frame was expected"
        )


def _parse(frame: bytes | str) -> dict[str, Any]:
    try:
        if isinstance(frame, str):
            fields = msgspec.json.decode(frame)
        else:
            fields = msgpack.unpackb(frame, max_ext_len=0)
    except _UNREADABLE:
        encoding = "JSON" if isinstance(frame, str) else "msgpack"
        raise MalformedError(f"not valid {encoding}") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise MalformedError("not a map with a `type`")
    return fields
