"""Commands and messages to and from frames, in msgpack or JSON."""

import contextlib
import json
from typing import Any, TypeVar, cast, get_args

import msgpack
import msgspec

from upcard_protocol.checks import ImpossibleError, check_message
from upcard_protocol.commands import Answer, Command
from upcard_protocol.events import Event
from upcard_protocol.messages import Message
from upcard_protocol.rules import Rules

MAX_COMMAND_BYTES = 4096
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_COMMAND_DEPTH = 8

_Kind = TypeVar("_Kind")

encode = msgspec.msgpack.Encoder().encode
"""A value as msgpack bytes. msgspec writes its structs without first copying them to dicts."""

_decode_answer = msgspec.msgpack.Decoder(Answer).decode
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
    """Read a client's frame. None means a command from a later version."""
    if isinstance(frame, bytes) and not as_json and (answer := _plain_answer(frame)):
        return answer
    fields = _parse(frame, as_json)
    _check_depth(fields, MAX_COMMAND_DEPTH)
    kind = _COMMANDS.get(fields["type"])
    return cast(Command, _convert(fields, kind)) if kind else None


def decode_message(frame: bytes | str, as_json: bool = False) -> Message | None:
    """Read a server's frame. None means a message from a later version.

    An event from a later version becomes `Announced` if it has a `text`, and is otherwise skipped.
    Rules from a later version are listed in `Rules.unknown`.
    """
    fields = _parse(frame, as_json)
    kind = _MESSAGES.get(fields["type"])
    if kind is None:
        return None
    if isinstance(events := fields.get("events"), list):
        fields["events"] = _known_events(events, as_json)
    tables = fields.get("tables")
    for table in tables if isinstance(tables, list) else [fields.get("view")]:
        if isinstance(table, dict) and isinstance(table.get("rules"), dict):
            table["rules"] = _known_rules(table["rules"])
    message = cast(Message, _convert(fields, kind))
    try:
        check_message(message)
    except ImpossibleError as error:
        raise MalformedError(str(error)) from None
    return message


def _plain_answer(frame: bytes) -> Answer | None:
    """Most frames are answers. One that encodes back to itself holds nothing more to check."""
    try:
        answer = _decode_answer(frame)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
    return answer if encode(answer) == frame else None


def _known_events(events: list[Any], as_json: bool) -> list[Any]:
    known = []
    for event in events:
        tag = event.get("type") if isinstance(event, dict) else None
        if isinstance(tag, str) and tag not in _EVENTS:
            if isinstance(event.get("text"), str):
                known.append({"type": "announced", "text": event["text"]})
            continue
        if as_json and tag == "shuffled":
            with contextlib.suppress(KeyError, TypeError, ValueError):  # left for `_convert`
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


def _parse(frame: bytes | str, as_json: bool) -> dict[str, Any]:
    if isinstance(frame, str) and not as_json:
        raise MalformedError("a text frame, where msgpack in a binary frame was expected")
    if as_json and not isinstance(frame, str):
        raise MalformedError("a binary frame, where JSON in a text frame was expected")
    try:
        if isinstance(frame, str):
            fields = msgspec.json.decode(frame)
        else:
            fields = msgpack.unpackb(frame, max_ext_len=0)
    except (ValueError, TypeError, RecursionError, msgspec.DecodeError, msgpack.UnpackException):
        raise MalformedError("not valid JSON" if as_json else "not valid msgpack") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise MalformedError("not a map with a `type`")
    return fields


def _check_depth(container: dict[str, Any] | list[Any], room: int) -> None:
    if room == 0:
        raise MalformedError("nested too deeply")
    for item in container.values() if isinstance(container, dict) else container:
        if isinstance(item, (dict, list)):
            _check_depth(item, room - 1)


def _convert(fields: dict[str, Any], kind: type[_Kind]) -> _Kind:
    try:
        return msgspec.convert(fields, kind, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise MalformedError(str(error)[:200]) from None
