"""Commands and messages to and from msgpack frames."""

from typing import Any, TypeVar, cast, get_args

import msgpack
import msgspec

from upcard_protocol.commands import Command
from upcard_protocol.events import Event
from upcard_protocol.messages import Message, State

MOST_COMMAND_BYTES = 4096
MOST_MESSAGE_BYTES = 4 * 1024 * 1024
MOST_COMMAND_DEPTH = 8

_Kind = TypeVar("_Kind")

encode = msgspec.msgpack.Encoder().encode
"""A value as msgpack bytes. msgspec writes its structs without first copying them to dicts."""


class MalformedError(ValueError):
    """A frame is not a message of this protocol."""


def _by_tag(union: Any) -> dict[str, type]:
    return {kind.__struct_config__.tag: kind for kind in get_args(union)}


_COMMANDS, _MESSAGES, _EVENTS = _by_tag(Command), _by_tag(Message), _by_tag(Event)


def decode_command(frame: bytes | str) -> Command | None:
    """Read a client's frame. None means a command from a later version."""
    fields = _unpack(frame)
    _check_depth(fields, MOST_COMMAND_DEPTH)
    kind = _COMMANDS.get(fields["type"])
    return cast(Command, _convert(fields, kind)) if kind else None


def decode_message(frame: bytes | str) -> Message | None:
    """Read a server's frame. Messages and events from a later version are skipped."""
    fields = _unpack(frame)
    if isinstance(events := fields.get("events"), list):
        fields["events"] = [event for event in events if not _is_unknown_event(event)]
    kind = _MESSAGES.get(fields["type"])
    message = cast(Message, _convert(fields, kind)) if kind else None
    for seat in message.view.seats if isinstance(message, State) else ():
        if (asked := seat.question) and not 0 <= asked.hand < max(len(seat.hands), 1):
            raise MalformedError("a question is about a hand that the seat does not hold")
    return message


def _is_unknown_event(event: object) -> bool:
    tag = event.get("type") if isinstance(event, dict) else None
    return isinstance(tag, str) and tag not in _EVENTS


def _unpack(frame: bytes | str) -> dict[str, Any]:
    if isinstance(frame, str):
        raise MalformedError("a text frame, where msgpack in a binary frame was expected")
    try:
        fields = msgpack.unpackb(frame, max_ext_len=0)
    except (ValueError, TypeError, msgpack.UnpackException):
        raise MalformedError("not valid msgpack") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise MalformedError("not a map with a `type`")
    return fields


def _check_depth(container: dict[str, Any] | list[Any], room: int) -> None:
    if room == 0:
        raise MalformedError("nested too deeply")
    for item in container.values() if isinstance(container, dict) else container:
        if isinstance(item, dict | list):
            _check_depth(item, room - 1)


def _convert(fields: dict[str, Any], kind: type[_Kind]) -> _Kind:
    try:
        return msgspec.convert(fields, kind, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise MalformedError(str(error)[:200]) from None
