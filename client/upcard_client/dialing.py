"""Opens a socket to a server, and says in plain words why it could not."""

import asyncio
import contextlib
import re
import socket
import ssl
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, TypeVar

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from upcard_client.address import Address
from upcard_protocol import SUBPROTOCOL, VERSION
from upcard_protocol.codec import MOST_MESSAGE_BYTES, MalformedError, decode_message, encode
from upcard_protocol.commands import Command, ListTables
from upcard_protocol.messages import Goodbye, Greeting, Message, Refused, Tables
from upcard_protocol.refusals import Code
from upcard_protocol.text import printable

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

UNREACHABLE = "unreachable"
INCOMPATIBLE = "incompatible"
CONNECT_SECONDS = 5
REPLY_SECONDS = 15

_Reply = TypeVar("_Reply")


class TableError(Exception):
    """The server cannot be reached, turned us away, or has said goodbye.

    `code` is the server's refusal code, or `unreachable`, `incompatible` or `malformed`.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(printable(message))
        self.code = code


class Line:
    """One open socket, speaking commands and messages."""

    greeting: Greeting

    def __init__(self, websocket: "ClientConnection", address: Address) -> None:
        self._websocket = websocket
        self._address = address

    async def send(self, command: Command) -> None:
        """Send a command. If the socket has closed, `receive` is the one to say so."""
        with contextlib.suppress(ConnectionClosed):
            await self._websocket.send(encode(command))

    async def receive(self) -> Message:
        """The next message that this version knows."""
        try:
            while (message := decode_message(await self._websocket.recv())) is None:
                pass
        except ConnectionClosed:
            raise TableError(UNREACHABLE, f"The link to {self._address} was lost.") from None
        except MalformedError as error:
            problem = f"The server sent a malformed frame ({error}). Check that it is up to date."
            raise TableError(Code.MALFORMED, problem) from None
        return message

    async def expect(self, kind: type[_Reply]) -> _Reply:
        """The next message of this kind. A refusal or a goodbye is raised instead."""
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                while not isinstance(message := await self.receive(), kind):
                    if isinstance(message, Refused | Goodbye):
                        raise TableError(message.code, message.message)
        except TimeoutError:
            raise TableError(UNREACHABLE, f"{self._address} stopped answering.") from None
        return message

    async def close(self) -> None:
        """Close the socket. That alone does not give up a seat."""
        await self._websocket.close()


async def dial(address: Address, tls: ssl.SSLContext | None = None) -> Line:
    """Connect, and read the server's greeting."""
    from websockets.asyncio.client import connect  # the start screen is up before this is needed

    try:
        websocket = await connect(
            address.url,
            # Naming the host makes websockets refuse a redirect to any other.
            host=address.host,
            port=address.port,
            ssl=(tls or ssl.create_default_context()) if address.tls else None,
            subprotocols=[Subprotocol(SUBPROTOCOL)],
            proxy=None,
            compression=None,
            max_size=MOST_MESSAGE_BYTES,
            open_timeout=CONNECT_SECONDS,
            ping_interval=4,
            ping_timeout=5,
            close_timeout=1,
        )
    except (OSError, WebSocketException, ValueError) as error:
        raise _explained(error, address) from None
    line = Line(websocket, address)
    try:
        if websocket.subprotocol != SUBPROTOCOL:
            raise _not_upcard(address)
        line.greeting = await line.expect(Greeting)
    except BaseException:
        websocket.transport.abort()
        raise
    return line


@contextlib.asynccontextmanager
async def calling(address: Address, tls: ssl.SSLContext | None = None) -> AsyncIterator[Line]:
    """A line for a question or two, with no hello."""
    line = await dial(address, tls)
    try:
        yield line
    finally:
        await line.close()


async def list_tables(
    address: Address, tls: ssl.SSLContext | None = None
) -> tuple[Greeting, Tables]:
    """Who a server is, and its lobby."""
    async with calling(address, tls) as line:
        await line.send(ListTables())
        return line.greeting, await line.expect(Tables)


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


def _turned_away(error: InvalidStatus, address: Address) -> TableError:
    if error.response.status_code >= 500:
        return TableError(UNREACHABLE, f"{address} is not available just now. Try again soon.")
    versions = {int(v) for v in re.findall(rb"upcard\.v(\d{1,4})", error.response.body or b"")}
    if not (versions := versions - {VERSION}):
        return _not_upcard(address)
    advice = "Upgrade Upcard here" if max(versions) > VERSION else "Ask the host to upgrade Upcard"
    return TableError(
        INCOMPATIBLE,
        f"The server speaks protocol version {max(versions)}, and this client {VERSION}. {advice}.",
    )


def _not_upcard(address: Address) -> TableError:
    return TableError(
        INCOMPATIBLE,
        f"{address} does not speak {SUBPROTOCOL}. "
        "Check the address and port, and that both sides run the same version of Upcard.",
    )
