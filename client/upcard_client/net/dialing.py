"""Opens a socket to a server, and says in plain words why it could not."""

import asyncio
import contextlib
import errno
import functools
import re
import socket
import ssl
import sys
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException
from websockets.typing import Subprotocol

from upcard_client.net.address import Address
from upcard_client.output.errors import WrongUsage
from upcard_client.session.updates import INCOMPATIBLE, UNREACHABLE, TableError
from upcard_protocol import SUBPROTOCOL, VERSION
from upcard_protocol.codec import MAX_MESSAGE_BYTES, MalformedError, decode_message, encode
from upcard_protocol.commands import Command, ListTables
from upcard_protocol.messages import Goodbye, Greeting, Message, Refused, Tables
from upcard_protocol.refusals import Code

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

CONNECT_SECONDS = 5
REPLY_SECONDS = 15

_Reply = TypeVar("_Reply")

_decoded = functools.lru_cache(maxsize=64)(decode_message)
"""Everybody at a table is sent the same bytes, so the bots of one process share the work."""


class Socket:
    """One open socket, speaking commands and messages."""

    greeting: Greeting

    def __init__(self, websocket: "ClientConnection", address: Address) -> None:
        from websockets.asyncio.connection import broadcast

        # The library's one way to write without awaiting, which a key handler cannot do.
        self._write = functools.partial(broadcast, [websocket])
        self._websocket = websocket
        self._address = address

    def send(self, command: Command) -> None:
        """Send a command at once. If the socket has closed, `receive` is the one to say so."""
        self._write(encode(command))

    async def receive(self) -> Message:
        """The next message that this version knows."""
        try:
            while (message := _decoded(await self._websocket.recv())) is None:
                pass
        except ConnectionClosed:
            raise TableError(UNREACHABLE, f"The link to {self._address} was lost.") from None
        except MalformedError as error:
            problem = f"The server sent a malformed frame ({error}). Check that it is up to date."
            raise TableError(Code.MALFORMED, problem) from None
        return message

    async def reply(self) -> Message:
        """The next message, when a reply is due. Raises `TableError` if none comes in time."""
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                return await self.receive()
        except TimeoutError:
            raise TableError(UNREACHABLE, f"{self._address} stopped answering.") from None

    async def expect(self, kind: type[_Reply]) -> _Reply:
        """The next message of this kind. A refusal or a goodbye is raised instead."""
        while not isinstance(message := await self.reply(), kind):
            if isinstance(message, Refused | Goodbye):
                raise TableError(message.code, message.message)
        return message


def trusting(certificate: str | None, check_hostname: bool = True) -> ssl.SSLContext | None:
    """TLS settings that trust this certificate alone; None leaves the system's."""
    if certificate is None:
        return None
    try:
        context = ssl.create_default_context(cafile=certificate)
    except (OSError, ValueError):
        raise WrongUsage(f"{certificate} is not a PEM certificate. Ask the host for it.") from None
    context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
    context.check_hostname = check_hostname
    return context


async def _open_websocket(address: Address, tls: ssl.SSLContext | None) -> "ClientConnection":
    from websockets.asyncio.client import connect  # the start screen is up before this is needed

    try:
        return await connect(
            address.url,
            # Naming the host makes websockets refuse a redirect to any other.
            host=address.host,
            port=address.port,
            ssl=(tls or ssl.create_default_context()) if address.tls else None,
            subprotocols=[Subprotocol(SUBPROTOCOL)],
            proxy=None,
            compression=None,
            max_size=MAX_MESSAGE_BYTES,
            open_timeout=CONNECT_SECONDS,
            ping_interval=4,
            ping_timeout=5,
            close_timeout=1,
        )
    except (OSError, WebSocketException, ValueError) as error:
        # A proxy may know only the path with its slash, and redirect to it by https://.
        if isinstance(error, InvalidStatus | InvalidURI) and address.path[-1:] not in ("", "/"):
            return await _open_websocket(replace(address, path=f"{address.path}/"), tls)
        raise _explained(error, address) from None


@contextlib.asynccontextmanager
async def dial(address: Address, tls: ssl.SSLContext | None = None) -> AsyncIterator[Socket]:
    """A socket that has read the server's greeting. Closing it does not give up a seat."""
    websocket = await _open_websocket(address, tls)
    try:
        if websocket.subprotocol != SUBPROTOCOL:
            raise _not_upcard(address)
        server = Socket(websocket, address)
        server.greeting = await server.expect(Greeting)
        yield server
    finally:
        await websocket.close()


async def list_tables(
    address: Address, tls: ssl.SSLContext | None = None
) -> tuple[Greeting, Tables]:
    async with dial(address, tls) as server:
        server.send(ListTables())
        return server.greeting, await server.expect(Tables)


def _explained(error: Exception, address: Address) -> TableError:
    if isinstance(error, InvalidStatus):
        return _turned_away(error, address)
    if isinstance(error, ssl.SSLCertVerificationError):
        return TableError(
            INCOMPATIBLE,
            f"The certificate of {address} is not trusted ({error.verify_message}). "
            f"If the host made it, get a copy and type: blackjack join {address} --tls-ca FILE",
        )
    if isinstance(error, socket.gaierror):
        problem = f"No machine is called {address.host}. Check the spelling, or use its IP address."
    elif sys.platform == "darwin" and _no_route(error):
        problem = (
            f"macOS would not let this program reach {address}. Allow your terminal in System "
            "Settings > Privacy & Security > Local Network, and then check the address."
        )
    elif isinstance(error, TimeoutError):
        problem = f"{address} did not answer. Check the address, and the host's firewall."
    elif isinstance(error, ssl.SSLError | WebSocketException | ConnectionResetError | ValueError):
        other = "ws" if address.tls else "wss"
        problem = f"{address} did not answer as a table does. Check the port, or try {other}://."
    else:
        problem = (
            f"Could not connect to {address.host}, port {address.port}. "
            "Check the address, and that `blackjack host` is running there."
        )
    return TableError(UNREACHABLE, problem)


def _no_route(error: Exception) -> bool:
    # For a name with several addresses, asyncio joins their errors into one that has no number.
    return isinstance(error, OSError) and f"[Errno {errno.EHOSTUNREACH}]" in str(error)


def _turned_away(error: InvalidStatus, address: Address) -> TableError:
    if error.response.status_code >= 500:
        return TableError(UNREACHABLE, f"{address} is not available just now. Try again soon.")
    named = {int(v) for v in re.findall(rb"upcard\.v(\d{1,4})", error.response.body or b"")}
    if not named or VERSION in named:
        return _not_upcard(address)
    advice = "Upgrade Upcard here" if max(named) > VERSION else "Ask the host to upgrade Upcard"
    return TableError(
        INCOMPATIBLE,
        f"The server speaks protocol version {max(named)}, and this client {VERSION}. {advice}.",
    )


def _not_upcard(address: Address) -> TableError:
    return TableError(
        INCOMPATIBLE,
        f"{address} does not speak {SUBPROTOCOL}. "
        "Check the address and port, and that both sides run the same version of Upcard.",
    )
