"""A client that connects and resets must not stop the server from accepting."""

import asyncio
import socket
import struct
import sys

import pytest

from tests.server.net.rig import serving
from upcard_client.cli.event_loop import run
from upcard_server.net.windows_loop import accept_next


async def test_failed_accepts_are_passed_over_until_the_listener_closes():
    outcomes = iter([*[None] * 150, "a client", None])

    async def accept(_listener):
        if outcome := next(outcomes):
            return outcome
        raise OSError(22, "The specified network name is no longer available")

    with socket.socket() as listener:
        assert await accept_next(accept, listener) == "a client"
    with pytest.raises(OSError, match="no longer available"):
        await accept_next(accept, listener)


def test_the_commands_own_loop_goes_on_accepting_after_resets():
    at_once = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)

    async def reset_and_join():
        async with serving() as rig:
            for _ in range(20):
                with socket.create_connection(("127.0.0.1", rig.server.port)) as client:
                    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
                await asyncio.sleep(0)
            return (await rig.guest("ada")).name

    assert run(reset_and_join()) == "ada"
