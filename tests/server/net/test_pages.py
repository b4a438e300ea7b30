"""Pages over HTTP: what is served, under which names, and to whom."""

import asyncio
import contextlib
import gzip
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import InvalidStatus

from tests.server.net.rig import eventually, serving, token_of
from upcard_protocol.commands import Hello
from upcard_protocol.messages import Goodbye, Greeting, Refused, Welcome
from upcard_server.hub.limits import Limits, Rate
from upcard_server.net.pages import Page
from upcard_server.net.site import Endpoint, Site

FILES = {"/": b"the player's page", "/tv": b"the show", "/parts/felt.js": b"felt" * 50_000}
PAGES = {path: lambda body=body: Page("text/html", body) for path, body in FILES.items()}
SITE = Site(PAGES, frozenset({"den", "den.local"}), ("https://games.example/blackjack/",))
BEHIND_PROXY = Site(PAGES, trusted_proxies=frozenset({"127.0.0.1"}))


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


async def fetch(rig, path="/", *headers, host="127.0.0.1", method="GET"):
    lines = [f"{method} {path} HTTP/1.1", *([f"Host: {host}"] if host else []), *headers, "", ""]
    reader, writer = await asyncio.open_connection("127.0.0.1", rig.server.port)
    with contextlib.closing(writer):
        writer.write("\r\n".join(lines).encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    status, *fields = head.decode().split("\r\n")
    return Reply(int(status.split()[1]), dict(field.split(": ", 1) for field in fields), body)


def from_(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


@pytest.mark.parametrize("path", FILES)
async def test_a_file_comes_whole_and_gzipped_for_those_who_ask(path):
    async with serving(site=SITE, password="needed only to sit down") as rig:
        assert (await fetch(rig, f"{path}?from=chat")).body == FILES[path]
        assert (await fetch(rig, path, "Accept-Encoding: br, gzip;q=0")).body == FILES[path]
        packed = await fetch(rig, path, "Accept-Encoding: gzip, deflate")
        assert packed.headers["Content-Encoding"] == "gzip"
        assert int(packed.headers["Content-Length"]) == len(packed.body)
        assert gzip.decompress(packed.body) == FILES[path]


async def test_a_browser_checks_its_copy_and_is_not_sent_it_again():
    async with serving(site=SITE) as rig:
        first = await fetch(rig)
        assert first.headers["Cache-Control"] == "no-cache"
        condition = f"If-None-Match: {first.headers['ETag']}"
        again = await fetch(rig, "/", condition)
        assert (again.status, again.body) == (304, b"")
        assert (await fetch(rig, "/tv", condition)).status == 200


async def test_the_policy_allows_only_our_own_files_and_sockets():
    async with serving(site=SITE) as rig:
        headers = (await fetch(rig, host="den.local:2121")).headers
    policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
    assert policy == {
        **dict.fromkeys(["default-src", "base-uri", "form-action", "frame-ancestors"], "'none'"),
        **dict.fromkeys(["script-src", "style-src", "img-src"], "'self'"),
        "connect-src": "'self' ws://den.local:2121 wss://den.local:2121 "
        "ws://games.example wss://games.example",
    }
    assert headers["X-Content-Type-Options"] == "nosniff"


async def test_only_the_listed_files_are_served():
    others = ["/../server.db", "/parts/../tv", "/%2e%2e/x", "//tv", "/parts", "/parts/", "*", ""]
    async with serving(site=SITE) as rig:
        for path in others:
            assert (await fetch(rig, path)).status == 404, path


async def test_head_has_no_body_and_other_methods_are_refused():
    async with serving(site=SITE) as rig:
        head = await fetch(rig, "/tv", method="HEAD")
        assert (head.status, head.headers["Content-Length"], head.body) == (200, "8", b"")
        assert (await fetch(rig, method="DELETE")).status == 405


async def test_a_slash_or_a_capital_typed_on_a_tv_is_corrected():
    moves = {"/tv/": "../tv", "/TV": "./tv", "/blackjack": "./blackjack/"}
    async with serving(site=SITE) as rig:
        for path, location in moves.items():
            assert (await fetch(rig, path)).headers["Location"] == location


async def test_a_proxy_may_leave_its_path_on():
    async with serving(site=SITE) as rig:
        assert (await fetch(rig, "/blackjack/tv", host="games.example")).body == FILES["/tv"]
        assert (await fetch(rig, "/blackjacktv", host="games.example")).status == 404


async def test_pages_are_served_only_under_our_own_names():
    ours = ["localhost:9", "DEN.local:2121", "den.local.", "den", "games.example"]
    theirs = ["rebound.example:2121", "den.local.evil.example", "10.9.9.9", "den@evil", "den; x"]
    async with serving(site=SITE) as rig:
        for host in ours:
            assert (await fetch(rig, host=host)).status == 200, host
        for host in [*theirs, None]:
            refusal = await fetch(rig, host=host)
            assert refusal.status == 403 and b"--public-url" in refusal.body, host
        assert (await fetch(rig, "/", "Host: rebound.example")).status == 403
        assert (await fetch(rig, "/", "Origin: http://other.example")).status == 403
        assert (await fetch(rig, "/healthz", host="any.example")).body == b"ok\n"


async def test_a_socket_opens_only_from_our_own_pages():
    ours = ["http://den.local:{port}", "http://127.0.0.1:{port}", "https://games.example"]
    theirs = ["http://den.local", "http://games.example", "https://games.example:8443", "null"]
    async with serving(site=SITE) as rig:
        for origin in ours:
            await (await rig.dial(origin=origin.format(port=rig.server.port))).next(Greeting)
        for origin in theirs:
            with pytest.raises(InvalidStatus, match="403"):
                await rig.dial(origin=origin)


async def test_a_rebound_name_is_refused_to_a_page_but_not_to_a_program():
    opening = ["Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Protocol: chat"]
    async with serving(site=SITE) as rig:
        name = f"rebound.example:{rig.server.port}"
        assert (await fetch(rig, "/", *opening, f"Origin: http://{name}", host=name)).status == 403
        assert (await fetch(rig, "/", *opening, host=name)).status == 426


async def test_with_no_pages_a_plain_request_is_told_what_the_server_speaks():
    async with serving() as rig:
        assert [(await fetch(rig, path)).status for path in ("/", "/tv")] == [426, 426]


async def test_loading_pages_leaves_nothing_counted_against_an_address():
    limits = Limits(connections=2, connections_per_address=1)
    async with serving(site=BEHIND_PROXY, limits=limits) as rig:
        for _ in range(5):
            assert (await fetch(rig, "/", "X-Forwarded-For: 10.0.0.7")).status == 200
            await eventually(lambda: not rig.server.sockets.admitted)
        await rig.guest("ada", **from_("10.0.0.7"))
        assert (await fetch(rig, "/", "X-Forwarded-For: 10.0.0.7")).status == 429
        await rig.guest("bo", **from_("10.0.0.8"))


async def test_behind_a_trusted_proxy_each_guest_has_their_own_limits():
    limits = Limits(connections_per_address=2, new_names_per_address=Rate(1, 0))
    async with serving(site=BEHIND_PROXY, limits=limits) as rig:
        await rig.guest("ada", **from_("10.0.0.7"))
        second = await rig.dial(**from_("10.0.0.99, 10.0.0.7"))
        assert (await second.hello("bo")).code == "limit"
        third = await rig.dial(**from_("10.0.0.7"))
        assert "your address" in (await third.next(Goodbye | Greeting)).message
        await rig.guest("bo", **from_("10.0.0.8"))


@pytest.mark.parametrize(("site", "waits"), [(BEHIND_PROXY, False), (SITE, True)])
async def test_only_a_trusted_proxy_can_say_whose_wrong_password_it_was(site, waits):
    async with serving(site=site, password="right") as rig:
        origin = f"http://127.0.0.1:{rig.server.port}"
        for address, password in (("10.0.0.7", "wrong"), ("10.0.0.8", "right")):
            client = await rig.dial(origin=origin, **from_(address))
            await client.next(Greeting)
            await client.send(Hello("ada", token_of("ada"), password))
            await client.round_trip()
        if waits:
            assert client.unread.empty()
            rig.clock.advance(0.5)
        assert await client.next(Welcome | Refused) == Welcome("ada")


def test_an_ipv6_address_is_ours_however_it_is_written():
    reached = Endpoint("fd00::1", 2121)
    assert SITE.is_own_host("[FD00:0::1]:2121", reached)
    assert SITE.is_own_origin("http://[fd00::1]:2121", reached)
    assert not SITE.is_own_origin("http://[fd00::2]:2121", reached)
    assert not SITE.is_own_origin("http://localhost:2121", reached)


def _pieces(*pieces):
    any_byte = st.characters(min_codepoint=33, max_codepoint=126)
    return st.lists(st.sampled_from(pieces) | any_byte, max_size=6).map("".join)


@given(
    st.lists(
        _pieces("/", "/", "tv", "..", "%2f", "?", "blackjack", "parts/felt.js", "\\"), max_size=5
    )
)
def test_any_path_gets_a_listed_file_or_a_refusal_and_never_leads_off_the_site(paths):
    async def ask():
        async with serving(site=SITE) as rig:
            return [await fetch(rig, path) for path in paths]

    for path, reply in zip(paths, asyncio.run(ask()), strict=True):
        listed = path.partition("?")[0].removeprefix("/blackjack")
        if listed in FILES:
            assert (reply.status, reply.body) == (200, FILES[listed])
        elif reply.status != 404:
            assert reply.headers["Location"] in ("./tv", "../tv", "./blackjack/")


@given(_pieces("den", ".local", "games.example", "evil", ":", "2121", "@", "[", "]", ".", "/"))
def test_no_other_name_passes_for_ours(authority):
    reached = Endpoint("192.168.1.20", 2121)
    name = authority.lower().partition(":")[0].removesuffix(".")
    if name not in ("den", "den.local", "games.example"):
        assert not SITE.is_own_host(authority, reached)
        assert not SITE.is_own_origin(f"https://{authority}", reached)
