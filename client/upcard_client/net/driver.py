"""Runs a `Client` on sockets: dials, reads, and dials again whenever it says to."""

import asyncio
import dataclasses
import random
import ssl
import time
from collections.abc import AsyncIterator
from typing import Self

from msgspec.structs import replace

from upcard_client.net.address import Address
from upcard_client.net.dialing import dial
from upcard_client.output.printing import say
from upcard_client.session.client import Client
from upcard_client.session.updates import TableError, Update

LEAVE_SECONDS = 2
MAX_UNREAD_UPDATES = 10_000


class Driver:
    """Reads in the background, so that it reconnects even while nobody asks for updates."""

    def __init__(self, client: Client, address: Address, tls: ssl.SSLContext | None) -> None:
        self.client = client
        if tls:  # whoever brings a certificate does not want their token sent in the clear
            address = dataclasses.replace(address, tls=True)
        self._news = asyncio.Event()
        self._running = asyncio.create_task(self._run(address, tls))
        self._running.add_done_callback(lambda _: self._news.set())

    async def __aenter__(self) -> Self:
        """Wait until we are at a table. Raises `TableError`."""
        try:
            await self.has_more()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def has_more(self) -> bool:
        """Wait for an update. False after the last round; raises `TableError` at any other end."""
        while not (self.client.unread or self.client.finished):
            if self._running.done():
                self._running.result()
            self._news.clear()
            await self._news.wait()
        return not self.client.finished

    async def updates(self) -> AsyncIterator[Update]:
        while await self.has_more() and (update := self.client.next_update()):
            yield update

    async def __aexit__(self, *_exception: object) -> None:
        """Give up the seat, if the server can be told, and stop."""
        try:
            if self.client.up and not self.client.keeps_seat:
                self.client.leave()
                await asyncio.wait([self._running], timeout=LEAVE_SECONDS)
        finally:
            self._running.cancel()
            await asyncio.gather(self._running, return_exceptions=True)

    async def _run(self, address: Address, tls: ssl.SSLContext | None) -> None:
        rng = random.Random()
        while True:
            try:
                await self._converse(address, tls)
            except TableError as error:
                delay = self.client.closed(error, time.monotonic(), rng)
                self._news.set()
                await asyncio.sleep(delay)

    async def _converse(self, address: Address, tls: ssl.SSLContext | None) -> None:
        client = self.client
        async with dial(address, tls) as socket:
            if not client.hello.token:
                from upcard_client.storage.tokens import token_for

                token = token_for(socket.greeting.server_id, lambda text: say(text, err=True))
                client.hello = replace(client.hello, token=token)
            client.opened(socket.greeting, socket.send)
            while True:
                # A claim is answered by a person, who may take a while.
                patient = client.up or client.hello.claim
                message = await (socket.receive() if patient else socket.reply())
                client.receive(message, time.monotonic())
                self._news.set()
                while len(client.unread) >= MAX_UNREAD_UPDATES:
                    await asyncio.sleep(0.1)
