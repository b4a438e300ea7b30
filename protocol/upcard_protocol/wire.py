"""The base of every value that crosses the network."""

from typing import Annotated

import msgspec

Finite = Annotated[float, msgspec.Meta(ge=-1e18, le=1e18)]
"""A float that is safe to round. msgpack also carries NaN and the infinities."""

Count = Annotated[int, msgspec.Meta(ge=0, le=10**18)]
"""A number of things, or of whole chips, that is safe to store."""


class Value(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """An immutable record. A field that has its default is left off the wire.

    Values only ever hold other values, so they form no cycles and the collector can skip them.
    """


def _snake_case(name: str) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)[1:]


class Tagged(Value, frozen=True, tag=_snake_case):
    """A value whose `type` field on the wire is its class's name in snake case."""
