"""Tells the network that this server is here, by mDNS, and lists the addresses that reach it."""

import asyncio
import contextlib
import ipaddress
import logging
import socket
from collections.abc import AsyncIterator
from pathlib import Path

import ifaddr

from upcard_protocol import SERVICE_TYPE

RECHECK_SECONDS = 2

log = logging.getLogger(__name__)

_VIRTUAL_ADAPTERS = (
    *("docker", "podman", "br-", "bridge", "veth", "cni", "lxc", "lxd"),
    *("virbr", "vbox", "virtualbox", "vmnet", "vmware", "hyper-v"),
    *("tun", "tap", "utun", "wg", "wireguard", "tailscale", "zt"),
)


def own_addresses(sock: socket.socket) -> list[str]:
    """The addresses at which this socket listens, the likeliest to be on the Wi-Fi first."""
    bound: str = sock.getsockname()[0]
    if not ipaddress.ip_address(bound).is_unspecified:
        return [bound]
    ranked = []
    for adapter in filter(_is_plugged_in, ifaddr.get_adapters()):
        virtual = adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS)
        for own in adapter.ips:
            if (
                isinstance(own.ip, str)
                and not (address := ipaddress.ip_address(own.ip)).is_loopback
            ):
                at_home = own.ip.startswith("192.168.")
                ranked.append(
                    (address.is_link_local, virtual, not address.is_private, not at_home, own.ip)
                )
    return [rank[-1] for rank in sorted(ranked)] or ["127.0.0.1"]


def _is_plugged_in(adapter: ifaddr.Adapter) -> bool:
    """Linux lists the addresses of an interface that is down, and only it can be asked."""
    try:
        return b"down" not in Path("/sys/class/net", adapter.name, "operstate").read_bytes()
    except OSError:
        return True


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
            parsed_addresses=addresses,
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
