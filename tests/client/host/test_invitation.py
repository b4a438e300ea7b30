"""What guests are shown, and the files that go with it."""

import asyncio
import io
import json
import socket
from types import SimpleNamespace

import pyte
import pytest
import segno

from tests.server.net.rig import eventually
from upcard_client.host import addresses, web
from upcard_client.host.options import ServerOptions
from upcard_client.net.address import Address
from upcard_client.output.qr import print_qr, qr_rows, qr_svg

EVERYWHERE = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 2121))
WIFI, VPN = "http://192.168.100.200:2121/", "http://10.2.0.2:2121/"


@pytest.fixture
def adapters(monkeypatch):
    found = {"192.168.100.200": "wlan0", "10.2.0.2": "proton0"}
    monkeypatch.setattr(addresses, "own_addresses", lambda _: found)
    monkeypatch.setattr(socket, "gethostname", lambda: "Den.home.example")
    return found


def test_public_urls_come_first_and_the_local_name_last(adapters):
    options = ServerOptions(public_urls=(Address.of_page("https://games.example/21"),))
    invitation = addresses.invitation_to(EVERYWHERE, options)
    urls = ["https://games.example/21/", WIFI, VPN, "http://den.local:2121/"]
    assert [way.url for way in invitation.addresses] == urls
    assert "den.local" in web.site_for(options, invitation).names
    for way in invitation.addresses:
        assert Address.parse(way.command) == Address.parse(way.url)


def test_the_tv_follows_the_hosts_pick(adapters):
    invitation = addresses.invitation_to(EVERYWHERE, ServerOptions())
    pages = web.site_for(ServerOptions(), invitation).pages
    for url in (WIFI, VPN, "http://den.local:2121/", WIFI):
        assert json.loads(pages["/invitation.json"]().body) == {"url": url}
        assert pages["/qr.svg"]().body == qr_svg(url)
        invitation.pick_next()


async def test_an_address_that_goes_is_no_longer_shown(adapters, monkeypatch):
    monkeypatch.setattr(addresses, "RECHECK_SECONDS", 0)
    invitation = addresses.invitation_to(EVERYWHERE, ServerOptions())
    invitation.pick_next()
    following = asyncio.create_task(
        addresses.keep_up_to_date(invitation, EVERYWHERE, ServerOptions())
    )
    del adapters["10.2.0.2"]
    await eventually(lambda: invitation.chosen.url == WIFI)
    following.cancel()


def test_only_the_pages_own_kinds_of_file_are_listed(adapters, tmp_path, monkeypatch):
    for name in ("index.html", "tv.html", "old.html", "a.css", "js/b.js", "js/c.d.ts", ".d.js"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(web, "WEB_FOLDER", tmp_path)
    invitation = addresses.invitation_to(EVERYWHERE, ServerOptions())
    pages = web.site_for(ServerOptions(), invitation).pages
    assert pages.keys() == {"/", "/tv", "/a.css", "/js/b.js", "/invitation.json", "/qr.svg"}
    (tmp_path / "js/b.js").unlink()
    assert pages["/js/b.js"]().body == b"js/b.js"
    assert pages["/js/b.js"]().content_type.startswith("text/javascript")


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_a_terminal_shows_the_code_black_on_white_with_its_quiet_zone(encoding):
    stream = Terminal(io.BytesIO(), encoding, newline="\r\n")
    print_qr(WIFI, stream)
    screen = pyte.Screen(80, 40)
    pyte.ByteStream(screen).feed(stream.buffer.getvalue())

    def colour(x, y):
        if encoding == "ascii":
            return screen.buffer[y][2 * x].bg
        cell = screen.buffer[y // 2][x]
        return cell.fg if cell.data in ("█", "▀▄"[y % 2]) else cell.bg

    expected = segno.make_qr(WIFI).matrix_iter(border=4)
    seen = [[{"000000": 1, "ffffff": 0}[colour(x, y)] for x in range(33)] for y in range(33)]
    assert seen == [list(row) for row in expected]
    assert (len(qr_rows(WIFI)[0]), len(qr_rows(WIFI))) == (33, 17)


def test_a_log_gets_no_code():
    print_qr(WIFI, log := io.StringIO())
    assert log.getvalue() == ""
