"""Finds servers on the network by mDNS. A server is listed only while it answers."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass

from upcard_client.address import Address, AddressError
from upcard_client.dialing import TableError, list_tables
from upcard_protocol import SERVICE_TYPE
from upcard_protocol.messages import Greeting, Tables

SEARCH_SECONDS = 2.0
PROBE_SECONDS = 1.5
REFRESH_SECONDS = 1.5

NOTHING_FOUND = (
    "No table was found. Either nobody is hosting, or this network blocks multicast.\n"
    "Ask for the line on the host's screen, and type that: blackjack join ADDRESS"
)


@dataclass(frozen=True)
class Found:
    """A server that answered just now."""

    address: Address
    greeting: Greeting
    lobby: Tables


def discovery_is_on() -> bool:
    """False if `BLACKJACK_DISCOVERY=off`: then nothing is announced or searched for."""
    return os.environ.get("BLACKJACK_DISCOVERY", "").lower() not in ("off", "0", "no", "false")


async def browse(remembered: Iterable[str] = ()) -> AsyncIterator[list[Found]]:
    """The servers that answer, again at each change, for ever: announced, remembered or local."""
    watcher = _Watcher()
    async with contextlib.AsyncExitStack() as stack:
        stack.callback(watcher.stop)
        if discovery_is_on():
            watcher.follow("this machine", [Address()])
            for text in remembered:
                with contextlib.suppress(AddressError):
                    watcher.follow(text, [Address.parse(text)])
            with contextlib.suppress(OSError, RuntimeError):  # no interface can do multicast
                await stack.enter_async_context(_announcements(watcher))
        while True:
            await watcher.changed.wait()
            watcher.changed.clear()
            yield watcher.servers()


async def search(remembered: Iterable[str] = ()) -> list[Found]:
    """The servers that answer within a couple of seconds."""
    found: list[Found] = []
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(SEARCH_SECONDS):
            async for servers in browse(remembered):
                found = servers
    return found


class _Watcher:
    """Keeps asking each candidate for its lobby, since a crashed host's announcement lingers."""

    def __init__(self) -> None:
        self.changed = asyncio.Event()
        self._found: dict[str, Found] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def servers(self) -> list[Found]:
        by_id = {found.greeting.server_id: found for found in reversed(self._found.values())}
        return sorted(by_id.values(), key=lambda found: (found.greeting.title, found.address.url))

    def follow(self, key: str, addresses: Sequence[Address]) -> None:
        self.forget(key)
        self._tasks[key] = asyncio.create_task(self._poll(key, addresses))

    def forget(self, key: str) -> None:
        if task := self._tasks.pop(key, None):
            task.cancel()
        self._note(key, None)

    def stop(self) -> None:
        for key in list(self._tasks):
            self.forget(key)

    async def _poll(self, key: str, addresses: Sequence[Address]) -> None:
        while True:
            known = self._found.get(key)
            self._note(key, await _first_to_answer([known.address] if known else addresses))
            await asyncio.sleep(REFRESH_SECONDS)

    def _note(self, key: str, found: Found | None) -> None:
        if found != self._found.get(key):
            self.changed.set()
        if found:
            self._found[key] = found
        else:
            self._found.pop(key, None)


async def _first_to_answer(addresses: Sequence[Address]) -> Found | None:
    """Try all at once: a host with a VPN or several interfaces names some that we cannot reach."""

    async def probe(address: Address) -> Found:
        return Found(address, *await list_tables(address))

    probes = [asyncio.create_task(probe(address)) for address in addresses]
    try:
        for answer in asyncio.as_completed(probes, timeout=PROBE_SECONDS):
            with contextlib.suppress(TableError, TimeoutError):
                return await answer
        return None
    finally:
        for task in probes:
            task.cancel()
        await asyncio.gather(*probes, return_exceptions=True)


@contextlib.asynccontextmanager
async def _announcements(watcher: _Watcher) -> AsyncIterator[None]:
    from zeroconf import ServiceStateChange
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

    lookups: set[asyncio.Task[None]] = set()

    async def look_up(name: str) -> None:
        info = await mdns.async_get_service_info(SERVICE_TYPE, name)
        if info and info.port:
            tls = info.properties.get(b"tls") == b"1"
            watcher.follow(
                name, [Address(host, info.port, tls) for host in info.parsed_addresses()]
            )

    def on_change(name: str, state_change: ServiceStateChange, **_: object) -> None:
        if state_change is ServiceStateChange.Removed:
            watcher.forget(name)
        else:
            lookups.add(lookup := asyncio.create_task(look_up(name)))
            lookup.add_done_callback(lookups.discard)

    async with (
        AsyncZeroconf() as mdns,
        AsyncServiceBrowser(mdns.zeroconf, SERVICE_TYPE, [on_change]),
    ):
        try:
            yield
        finally:
            for lookup in lookups:
                lookup.cancel()
