"""The server behind `play`: on loopback, behind a password that only this process knows."""

import contextlib
import secrets
from collections.abc import AsyncIterator
from dataclasses import replace

from upcard_client.host.options import ServerOptions, TableOptions
from upcard_client.host.server import RunningServer, bound_socket, configure, open_store
from upcard_client.output.errors import Failure
from upcard_client.storage.folders import PLAY_FILE, private_path
from upcard_server.net.listener import run_server
from upcard_server.store.store import StoreInUse


@contextlib.asynccontextmanager
async def private_table(tables: TableOptions) -> AsyncIterator[RunningServer]:
    """Run the server for the length of the block."""
    options = ServerOptions("127.0.0.1", 0, password=secrets.token_urlsafe())
    config = replace(configure(tables, options, "private table"), private=True)
    store, warning = None, None
    with contextlib.ExitStack() as stack:
        try:
            if not tables.practice:
                store = open_store(private_path(PLAY_FILE), config)
                stack.callback(store.close)
        except Failure as failure:
            if not isinstance(failure.__cause__, StoreInUse):
                raise
            warning = "Another `play` has your chips open, so this game is not saved."
        sock = stack.enter_context(bound_socket(options))
        async with run_server(config, sock, store) as server:
            yield RunningServer(server, sock, tls=False, warning=warning)
