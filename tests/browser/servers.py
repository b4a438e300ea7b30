"""Servers that a browser reaches by name."""

import asyncio
import contextlib
import json
import queue
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from websockets.sync.client import connect

from tests.browser.browsers import HOST
from tests.processes import started
from tests.proxy import free_port
from upcard_client.cli.options import gather
from upcard_client.cli.serve import serve
from upcard_client.host.network import open_to_guests
from upcard_client.host.options import ServerOptions, TableOptions


@dataclass(frozen=True)
class PageServer:
    port: int
    admin_key: str

    @property
    def page(self):
        return f"http://{HOST}:{self.port}/"

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}"

    def admin(self, control, **fields):
        """Use one of the host's controls, and give the server's reply."""
        command = {"type": "admin", "key": self.admin_key, "control": {"type": control, **fields}}
        with connect(self.url, subprotocols=["upcard.v2.json"], proxy=None) as socket:
            socket.recv()  # the greeting
            socket.send(json.dumps(command))
            return json.loads(socket.recv())


def listening_on(port):
    """The options of `serve` and `host` for a server on loopback that is known by name."""
    return ("--bind", "127.0.0.1", "--port", port, "--public-url", f"http://{HOST}:{port}/")


@contextlib.contextmanager
def serving_pages(*arguments, port=None):
    """What `serve` runs with these arguments, on a thread: a process takes a second to start."""
    port = port or free_port()
    words = map(str, (*arguments, *listening_on(port), "--pace", "instant"))
    given = serve.make_context("serve", list(words)).params
    keys, stops = queue.Queue(), queue.Queue()

    async def run():
        tables, options = gather(TableOptions, given), gather(ServerOptions, given)
        async with open_to_guests(tables, options) as (running, _):
            keys.put(running.server.hub.config.admin_key)
            await asyncio.to_thread(stops.get)

    with ThreadPoolExecutor(1) as thread:
        ended = thread.submit(asyncio.run, run())
        ended.add_done_callback(keys.put)  # or a server that cannot start would be waited for
        try:
            if (key := keys.get()) is not ended:
                yield PageServer(port, key)
        finally:
            stops.put(None)
        ended.result()


@contextlib.contextmanager
def hosting_pages(*arguments):
    """A real `host`, whose player answers from `stdin`, and closes the table at its end."""
    port = free_port()
    with started("host", *listening_on(port), *arguments) as host:
        assert host.stdout.readline(), host.stderr.read()
        host.page, host.url = f"http://{HOST}:{port}/", f"ws://127.0.0.1:{port}"
        yield host
