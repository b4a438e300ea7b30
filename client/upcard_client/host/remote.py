"""Sends a host's control to the server that is running from this data folder."""

import contextlib
from typing import TypeVar

from upcard_client.host.admin_keys import AdminKey, admin_keys
from upcard_client.net.address import Address
from upcard_client.net.dialing import Socket, dial
from upcard_client.net.tls import trusting
from upcard_client.output.errors import Failure, WrongUsage
from upcard_client.session.updates import TableError
from upcard_client.storage.folders import data_folder
from upcard_protocol.commands import Admin, Control

_Reply = TypeVar("_Reply")


async def send_control(
    control: Control, reply: type[_Reply], port: int | None, table: str | None = None
) -> _Reply:
    """The server's reply. `port` chooses among several servers; `table` None is all tables."""
    async with contextlib.AsyncExitStack() as stack:
        key, socket = await _running_server(port, stack)
        socket.send(Admin(key.key, control, table))
        return await socket.expect(reply)


async def _running_server(
    port: int | None, stack: contextlib.AsyncExitStack
) -> tuple[AdminKey, Socket]:
    running = []
    for key in admin_keys(port):
        tls = trusting(key.certificate, check_hostname=False)
        with contextlib.suppress(TableError):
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
    return running[0]
