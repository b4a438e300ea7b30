"""A message on its way to any number of links."""

from collections.abc import Iterable

from upcard_protocol.codec import encode, msgpack_to_json
from upcard_protocol.messages import Message
from upcard_server.hub.interfaces import Link


class Frame:
    """A message's bytes, made at most once for each encoding however many links it goes to.

    It is encoded at once, while it is in the processor's cache. After a commit that costs double.
    """

    __slots__ = ("_json", "_msgpack")

    def __init__(self, message: Message) -> None:
        self._msgpack = encode(message)
        self._json = b""

    def send(self, links: Iterable[Link]) -> None:
        for link in links:
            if link.is_json:
                self._json = self._json or msgpack_to_json(self._msgpack)
                link.write(self._json)
            else:
                link.write(self._msgpack)
