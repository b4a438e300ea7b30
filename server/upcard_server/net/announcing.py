"""Tells the network that this server is here, by mDNS."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import AsyncIterator

from upcard_protocol import SERVICE_TYPE
from upcard_server.net.adapters import RECHECK_SECONDS, own_addresses

log = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def announced(server_id: str, sock: socket.socket, tls: bool) -> AsyncIterator[None]:
    """Announce the server for the length of the block. Failing to is only worth a log line."""
    announcing = asyncio.create_task(_announce(server_id, sock, tls))
    try:
        yield
    finally:
        announcing.cancel()
        await asyncio.wait([announcing])


async def _announce(server_id: str, sock: socket.socket, tls: bool) -> None:
    import zeroconf
    from zeroconf.asyncio import AsyncZeroconf

    label = f"upcard-{server_id[:16]}"
    while True:
        addresses = own_addresses(sock)
        service = zeroconf.ServiceInfo(
            SERVICE_TYPE,
            f"{label}.{SERVICE_TYPE}",
            port=sock.getsockname()[1],
            properties={"id": server_id, "tls": "1" if tls else "0"},
            server=f"{label}.local.",
            parsed_addresses=list(addresses),
        )
        # Guests ask by IPv4, also for a server that listens on one IPv6 address.
        interfaces = [own for own in addresses if ":" not in own] or zeroconf.InterfaceChoice.All
        async with contextlib.AsyncExitStack() as stack:
            try:
                mdns = await stack.enter_async_context(AsyncZeroconf(interfaces))
                # The name is ours alone, so skip the second spent asking whether anyone has it.
                await mdns.async_register_service(service, cooperating_responders=True)
            except (OSError, RuntimeError, zeroconf.Error) as error:
                log.warning("cannot announce this server (%s); guests must join by address", error)
            # The network may come up, or change, long after the server has started.
            while own_addresses(sock) == addresses:
                await asyncio.sleep(RECHECK_SECONDS)
