"""Finds servers on the network by mDNS. A server is listed only while it answers."""

import asyncio
import contextlib
import os
import ssl
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass

from upcard_client.net.address import Address, AddressError
from upcard_client.net.dialing import list_tables
from upcard_client.net.tasks import in_background
from upcard_client.session.updates import TableError
from upcard_protocol import SERVICE_TYPE
from upcard_protocol.messages import Greeting, Tables

SEARCH_SECONDS = 1.5
"""Long enough for mDNS to ask twice."""
LONGEST_SEARCH_SECONDS = 4.0
PROBE_SECONDS = 3.0
REFRESH_SECONDS = 1.5
ASK_AGAIN_SECONDS = 5
MAX_CANDIDATES = 64
MAX_ADDRESSES = 16

NOTHING_FOUND = (
    "No table was found. Either nobody is hosting, or this network blocks multicast.\n"
    "Ask for the line on the host's screen, and type that: blackjack join ADDRESS"
)


@dataclass(frozen=True)
class FoundServer:
    """A server that answered just now."""

    address: Address
    greeting: Greeting
    lobby: Tables


def discovery_is_on() -> bool:
    """False if `BLACKJACK_DISCOVERY=off`: then nothing is announced or searched for."""
    return os.environ.get("BLACKJACK_DISCOVERY", "").lower() not in ("off", "0", "no", "false")


async def browse(remembered: Iterable[str] = ()) -> AsyncIterator[list[FoundServer]]:
    """Yield the list of live servers at each change: announced, remembered or on this machine."""
    async with _watching(remembered) as watcher:
        while True:
            yield await watcher.next_change()


async def search(remembered: Iterable[str] = ()) -> list[FoundServer]:
    """The servers that answer within two seconds; if none does, it waits a little longer."""
    async with _watching(remembered) as watcher:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_SEARCH_SECONDS):
                await watcher.listening.wait()
                await asyncio.sleep(SEARCH_SECONDS)
                while not watcher.servers():
                    await watcher.next_change()
        return watcher.servers()


@dataclass(frozen=True)
class _Candidate:
    """Where a server may be, and its id if that is known."""

    addresses: frozenset[Address]
    server_id: str | None = None


class _Watcher:
    """Keeps asking each candidate for its lobby, since a crashed host's announcement lingers."""

    def __init__(self) -> None:
        self.listening = asyncio.Event()
        self._changed = asyncio.Event()
        self._polls: dict[str, tuple[_Candidate, asyncio.Task[None]]] = {}
        self._found: dict[str, FoundServer] = {}

    def servers(self) -> list[FoundServer]:
        by_id = {found.greeting.server_id: found for found in reversed(self._found.values())}
        return sorted(by_id.values(), key=lambda found: (found.greeting.title, found.address.url))

    async def next_change(self) -> list[FoundServer]:
        await self._changed.wait()
        self._changed.clear()
        return self.servers()

    def follow(self, key: str, candidate: _Candidate | None) -> None:
        """Start asking this candidate, in place of any earlier one; None stops."""
        earlier, poll = self._polls.get(key, (None, None))
        if candidate == earlier:
            return
        if poll:
            poll.cancel()
            del self._polls[key]
            self._note(key, None)
        if candidate and len(self._polls) < MAX_CANDIDATES:
            self._polls[key] = candidate, asyncio.create_task(self._poll(key, candidate))

    async def _poll(self, key: str, candidate: _Candidate) -> None:
        while True:
            known = self._found.get(key)
            addresses = [known.address] if known else candidate.addresses
            self._note(key, await _first_to_answer(addresses, candidate.server_id))
            await asyncio.sleep(REFRESH_SECONDS)

    def _note(self, key: str, found: FoundServer | None) -> None:
        if found != self._found.get(key):
            self._changed.set()
        if found:
            self._found[key] = found
        else:
            self._found.pop(key, None)

    def stop(self) -> None:
        for _, poll in self._polls.values():
            poll.cancel()


@contextlib.asynccontextmanager
async def _watching(remembered: Iterable[str]) -> AsyncIterator[_Watcher]:
    watcher = _Watcher()
    try:
        async with in_background([_listen(watcher, remembered)]):
            yield watcher
    finally:
        watcher.stop()


async def _listen(watcher: _Watcher, remembered: Iterable[str]) -> None:
    if not discovery_is_on():
        return
    for text in (str(Address()), *remembered):
        with contextlib.suppress(AddressError):
            watcher.follow(text, _Candidate(frozenset([Address.parse(text)])))
    # zeroconf keeps to the interfaces that it began with, and the Wi-Fi may come up later.
    while True:
        interfaces = _interfaces()
        async with contextlib.AsyncExitStack() as stack:
            with contextlib.suppress(OSError, RuntimeError):  # no interface can do multicast
                await stack.enter_async_context(_announcements(watcher.follow))
            watcher.listening.set()
            while _interfaces() == interfaces:
                await asyncio.sleep(REFRESH_SECONDS)


def _interfaces() -> set[str]:
    import ifaddr

    adapters = ifaddr.get_adapters()
    return {own.ip for adapter in adapters for own in adapter.ips if isinstance(own.ip, str)}


async def _first_to_answer(
    addresses: Iterable[Address], server_id: str | None
) -> FoundServer | None:
    """Try all at once: a host with a VPN or several interfaces names some that we cannot reach.

    One of them may even lead to another server, as Docker's address leads to this machine.
    """
    # A lobby is public and we send no secret. Joining checks the certificate, and explains it.
    any_certificate = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    any_certificate.check_hostname, any_certificate.verify_mode = False, ssl.CERT_NONE

    async def probe(address: Address) -> FoundServer:
        return FoundServer(address, *await list_tables(address, any_certificate))

    async with in_background(map(probe, addresses)) as probes:
        for answer in asyncio.as_completed(probes, timeout=PROBE_SECONDS):
            with contextlib.suppress(TableError, TimeoutError):
                found = await answer
                if server_id in (None, found.greeting.server_id):
                    return found
    return None


@contextlib.asynccontextmanager
async def _announcements(follow: Callable[[str, _Candidate | None], None]) -> AsyncIterator[None]:
    from zeroconf import Error, ServiceStateChange
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

    async def look_up(name: str) -> None:
        try:
            info = await mdns.async_get_service_info(SERVICE_TYPE, name)
        except Error:  # anyone on the network may announce a name that is not valid
            return
        if info and info.port:
            tls = info.properties.get(b"tls") == b"1"
            server_id = (info.properties.get(b"id") or b"").decode(errors="replace")
            hosts = info.parsed_addresses()[:MAX_ADDRESSES]
            addresses = frozenset(Address(host, info.port, tls) for host in hosts)
            follow(name, _Candidate(addresses, server_id or None))

    def on_change(name: str, state_change: ServiceStateChange, **_: object) -> None:
        if state_change is ServiceStateChange.Removed:
            follow(name, None)
        else:
            tasks.append(lookup := asyncio.create_task(look_up(name)))
            lookup.add_done_callback(tasks.remove)

    async def keep_asking() -> None:
        # A browser asks only in its first seconds, and Wi-Fi may lose a later host's announcement.
        while True:
            async with AsyncServiceBrowser(mdns.zeroconf, SERVICE_TYPE, [on_change]):
                await asyncio.sleep(ASK_AGAIN_SECONDS)

    async with AsyncZeroconf() as mdns, in_background([keep_asking()]) as tasks:
        yield
