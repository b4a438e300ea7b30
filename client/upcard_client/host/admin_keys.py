"""How `blackjack admin` reaches a running server: by a key that it keeps in its data folder."""

import contextlib
from collections.abc import AsyncIterator, Iterator
from contextvars import ContextVar
from typing import TypeVar

import msgspec

from upcard_client.net.address import Address
from upcard_client.net.dialing import Socket, dial, trusting
from upcard_client.output.errors import Failure, WrongUsage
from upcard_client.session.invitation import host_link_url
from upcard_client.session.updates import TableError
from upcard_client.storage.folders import data_folder, private_path, write_privately
from upcard_protocol.commands import Admin, Control, MakeLink
from upcard_protocol.messages import HostLink

_FOLDER = "admin"
_Reply = TypeVar("_Reply")


class AdminKey(msgspec.Struct, frozen=True):
    """How to reach one server, and what proves that we may control it. It is new at each start."""

    server_id: str
    url: str
    key: str
    certificate: str | None = None
    page: str | None = None
    """Where a browser finds the server, unless it serves no pages."""


key_override: ContextVar[AdminKey] = ContextVar("key_override")
"""If set, the server to control, in place of those in the data folder. A test's server sets it."""


@contextlib.contextmanager
def key_on_disk(key: AdminKey, port: int) -> Iterator[None]:
    """Keep the key in a file that only its owner can read, for the length of the block."""
    path = private_path(_FOLDER, f"{port}.json")
    write_privately(path, msgspec.json.encode(key))
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def _keys(port: int | None) -> Iterator[AdminKey]:
    if key := key_override.get(None):
        yield key
        return
    for path in sorted(data_folder().glob(f"{_FOLDER}/{port or '*'}.json")):
        with contextlib.suppress(OSError, msgspec.DecodeError):
            yield msgspec.json.decode(path.read_bytes(), type=AdminKey)


async def send_control(
    control: Control, reply: type[_Reply], port: int | None, table: str | None = None
) -> _Reply:
    """The server's reply. `port` chooses among several servers; `table` None is all tables."""
    async with _running_server(port) as (key, socket):
        socket.send(Admin(key.key, control, table))
        return await socket.expect(reply)


async def host_link(port: int | None) -> tuple[str, int]:
    """An address that gives one browser the host's controls, and the seconds that it lasts."""
    async with _running_server(port) as (key, socket):
        if key.page is None:
            raise Failure("This server serves no pages.\nStart it again without --no-web.")
        socket.send(Admin(key.key, MakeLink()))
        link = await socket.expect(HostLink)
        return host_link_url(key.page, link.code), link.seconds


@contextlib.asynccontextmanager
async def _running_server(port: int | None) -> AsyncIterator[tuple[AdminKey, Socket]]:
    async with contextlib.AsyncExitStack() as stack:
        running = []
        # A server that was killed leaves its key behind, so each one is tried.
        for key in _keys(port):
            with contextlib.suppress(OSError, TableError):
                tls = trusting(key.certificate, check_hostname=False)
                socket = await stack.enter_async_context(dial(Address.parse(key.url), tls))
                if socket.greeting.server_id == key.server_id:
                    running.append((key, socket))
        if not running:
            raise Failure(
                f"No server is running from {data_folder()}.\n"
                "Start one with `blackjack serve`, or name its folder with --data."
            )
        if len(running) > 1:
            urls = ", ".join(key.url for key, _ in running)
            raise WrongUsage(f"Several servers use this folder: {urls}. Choose one with --port.")
        yield running[0]
