"""The ways in which guests can reach this machine, as an invitation that is kept up to date."""

import asyncio
import re
import socket
from typing import NoReturn

from upcard_client.host.options import ServerOptions
from upcard_client.net.address import Address
from upcard_client.session.invitation import GuestAddress, Invitation
from upcard_server.hub.limits import is_loopback
from upcard_server.net.adapters import RECHECK_SECONDS, own_addresses


def machine_name() -> str:
    """This machine's name, without its domain."""
    return socket.gethostname().partition(".")[0]


def invitation_to(sock: socket.socket, options: ServerOptions) -> Invitation:
    bound, port = sock.getsockname()[:2]
    if options.public_urls:
        advice = f"If they cannot connect, check that {options.public_urls[0].host} leads here."
    elif is_loopback(bound):
        advice = "Only this machine can join. For others, drop --bind and open the firewall."
    else:
        advice = f"If they cannot connect, let TCP port {port} through this machine's firewall."
    return Invitation(_guest_addresses(sock, options), advice)


async def keep_up_to_date(
    invitation: Invitation, sock: socket.socket, options: ServerOptions
) -> NoReturn:
    """Follow the machine's addresses: the Wi-Fi may come up, or change, during the evening."""
    while True:
        await asyncio.sleep(RECHECK_SECONDS)
        invitation.addresses = await asyncio.to_thread(_guest_addresses, sock, options)


def _guest_addresses(sock: socket.socket, options: ServerOptions) -> list[GuestAddress]:
    def way(address: Address, label: str) -> GuestAddress:
        page = None if options.no_web else address.page_url
        return GuestAddress(f"blackjack join {address}", page, label)

    bound, port = sock.getsockname()[:2]
    tls = options.tls_cert is not None
    ways = [way(address, "public") for address in options.public_urls]
    ways += [way(Address(ip, port, tls), adapter) for ip, adapter in own_addresses(sock).items()]
    if not is_loopback(bound) and re.fullmatch(r"(?!localhost$)[A-Za-z0-9-]+", machine_name()):
        ways.append(way(Address(f"{machine_name().lower()}.local", port, tls), "by name"))
    return ways
