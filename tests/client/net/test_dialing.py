"""Addresses, and servers that are absent, foreign or broken."""

import contextlib
import errno
import socket
import sys

import msgpack
import pytest
from websockets.asyncio.server import serve

from tests.client.relay import relaying
from upcard_client import TableError, connect
from upcard_client.net.address import Address, AddressError


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("table.local", "ws://table.local:2121"),
        (" 192.0.2.7:99 ", "ws://192.0.2.7:99"),
        ("[2001:db8::1]:99", "ws://[2001:db8::1]:99"),
        ("2001:db8::1", "ws://[2001:db8::1]:2121"),
        ("wss://example.org:443/casino/", "wss://example.org:443/casino"),
    ],
)
def test_an_address_is_read_in_every_form_and_written_so_that_it_reads_back(typed, url):
    address = Address.parse(typed)
    assert address.url == url
    assert Address.parse(str(address)) == address


@pytest.mark.parametrize(
    "typed", ["", "a b", "a:0", "a:65536", "a:x", "ftp://a", "me@a", "[::1", "a..b", "a\x1b"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(AddressError, match="HOST:PORT"):
        Address.parse(typed)


async def failure_at(address):
    with pytest.raises(TableError) as failure:
        async with connect(address):
            pass
    return failure.value


@contextlib.asynccontextmanager
async def other_server(**options):
    async with serve(lambda link: link.wait_closed(), "127.0.0.1", 0, **options) as listener:
        yield f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"


async def test_a_refused_connection_says_what_to_check():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        failure = await failure_at(f"127.0.0.1:{closed.getsockname()[1]}")
    assert failure.code == "unreachable" and "`blackjack host` is running" in str(failure)


@pytest.mark.parametrize(("version", "advice"), [(3, "Upgrade Upcard here"), (0, "Ask the host")])
async def test_another_protocol_version_says_which_side_to_upgrade(version, advice):
    def refuse(link, _request):
        return link.respond(426, f"It speaks upcard.v{version}")

    async with other_server(process_request=refuse) as address:
        assert advice in str(await failure_at(address))


@pytest.mark.parametrize(
    ("platform", "advice"), [("darwin", "Local Network"), ("linux", "address")]
)
@pytest.mark.parametrize(
    "error",
    [
        OSError(errno.EHOSTUNREACH, "No route to host"),
        OSError(f"Multiple exceptions: [Errno {errno.EHOSTUNREACH}] No route, [Errno 61] Refused"),
    ],
)
async def test_no_route_on_a_mac_names_its_local_network_setting(
    platform, advice, error, monkeypatch
):
    async def fail(*_, **__):
        raise error

    monkeypatch.setattr("websockets.asyncio.client.connect", fail)
    monkeypatch.setattr(sys, "platform", platform)
    message = str(await failure_at("127.0.0.1"))
    assert advice in message and ("macOS" in message) == (platform == "darwin")


async def test_a_websocket_server_of_another_kind_is_recognised():
    async with other_server() as address:
        assert "does not speak upcard.v2" in str(await failure_at(address))


async def test_a_redirect_is_not_followed(blackjack):
    async with relaying(blackjack().port) as elsewhere:

        def redirect(link, _request):
            response = link.respond(302, "")
            response.headers["Location"] = f"ws://{elsewhere.address}"
            return response

        async with other_server(process_request=redirect) as address:
            await failure_at(address)
    assert elsewhere.calls == 0


@pytest.mark.parametrize(
    "frame",
    [
        "text",
        b"\xc1",
        b"\x91" * 5000,
        msgpack.packb([1]),
        msgpack.packb({"type": "state", "sequence": "x"}),
        msgpack.packb({"type": "greeting", "server_id": "../../outside", "title": ""}),
    ],
    ids=["text", "junk", "nested", "array", "wrong field", "path as id"],
)
async def test_a_malformed_frame_is_a_clear_error(blackjack, frame):
    async with relaying(blackjack().port, lambda _: frame) as relay:
        failure = await failure_at(relay.address)
    assert failure.code == "malformed" and "malformed frame" in str(failure)


async def test_a_servers_words_cannot_steer_the_terminal(blackjack):
    goodbye = msgpack.packb({"type": "goodbye", "code": "new", "message": "\x1b[2Jbye\u202e\n"})
    async with relaying(blackjack().port, lambda _: goodbye) as relay:
        assert str(await failure_at(relay.address)) == "?[2Jbye??"
