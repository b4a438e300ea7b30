"""A real `serve` hands out the page: directly, over TLS, and behind nginx under a path."""

import json
import socket
import ssl
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests import proxy
from tests.client.cli.invoking import in_process
from tests.end_to_end.driving import read_until
from tests.processes import records, serving
from upcard_client.host.web import WEB_FOLDER
from upcard_client.output.qr import qr_svg


def get(url, tls=None, **headers):
    opener = build_opener(ProxyHandler({}), HTTPSHandler(context=tls))
    try:
        response = opener.open(Request(url, headers=headers))
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read()


def as_a_page(url, origin, **options):
    return connect(url, origin=origin, subprotocols=["upcard.v2.json"], proxy=None, **options)


def ask(page, awaited, **command):
    page.send(json.dumps(command))
    while (message := json.loads(page.recv(30)))["type"] != awaited:
        assert message["type"] not in ("refused", "goodbye"), message
    return message


@pytest.mark.usefixtures("charts")
def test_the_page_its_code_and_a_hint_come_from_the_games_own_port():
    with serving("--rules", "casino", "--cards", "TS 6H 9D TC") as server:
        origin = f"http://127.0.0.1:{server.port}"
        assert f"{origin}/tv" in read_until(server.stderr, "firewall")
        assert get(f"{origin}/") == (200, (WEB_FOLDER / "index.html").read_bytes())
        assert get(f"{origin}/tv") == (200, (WEB_FOLDER / "tv.html").read_bytes())
        assert json.loads(get(f"{origin}/invitation.json")[1]) == {"url": f"{origin}/"}
        assert get(f"{origin}/qr.svg") == (200, qr_svg(f"{origin}/"))
        own_name = socket.gethostname().partition(".")[0]
        assert get(origin, Host=f"{own_name}.local:{server.port}")[0] == 200
        assert get(origin, Host=f"rebound.example:{server.port}")[0] == 403

        with as_a_page(server.url, origin) as page:
            ask(page, "welcome", type="hello", name="ada", token="a token of some length")
            ask(page, "joined", type="join")
            for kind in ("bet", "move"):
                question = {}
                while question.get("kind") != kind:
                    seats = json.loads(page.recv(30)).get("view", {}).get("seats") or [{}]
                    question = seats[0].get("question") or {}
                if kind == "bet":
                    page.send(
                        json.dumps({"type": "answer", "question": question["id"], "choice": 10})
                    )
            hint = ask(page, "hint", type="get_hint", question=question["id"])
            assert "stand" in hint["lines"][0].lower()


def test_no_web_serves_no_page_and_offers_none():
    with serving("--no-web") as server:
        assert "http" not in read_until(server.stderr, "firewall")
        for path in ("/", "/tv", "/qr.svg"):
            assert get(f"http://127.0.0.1:{server.port}{path}")[0] == 426


def test_the_page_and_its_socket_work_over_tls(certificates):
    authority, certificate, key = certificates
    tls = ssl.create_default_context(cafile=authority)
    with serving("--tls-cert", certificate, "--tls-key", key) as server:
        origin = f"https://127.0.0.1:{server.port}"
        assert json.loads(get(f"{origin}/invitation.json", tls)[1]) == {"url": f"{origin}/"}
        assert get(origin, tls) == (200, (WEB_FOLDER / "index.html").read_bytes())
        with as_a_page(server.url, origin, ssl=tls) as page:
            ask(page, "pong", type="ping")


def test_nginx_carries_pages_sockets_and_terminals_under_a_path(tmp_path, certificates):
    authority, certificate, key = certificates
    tls, port = ssl.create_default_context(cafile=authority), proxy.free_port()
    origin = f"https://127.0.0.1:{port}"
    url, socket_url = origin + proxy.PATH, f"wss://127.0.0.1:{port}{proxy.PATH}"
    with (
        serving("--public-url", url, "--trusted-proxy", "127.0.0.1") as server,
        proxy.nginx(tmp_path, port, server.port, certificate, key),
    ):
        assert get(f"{url}tv/", tls) == (200, (WEB_FOLDER / "tv.html").read_bytes())
        assert json.loads(get(f"{url}invitation.json", tls)[1]) == {"url": url}
        assert get(url, tls, Host="rebound.example")[0] == 403
        with (
            pytest.raises(InvalidStatus, match="403"),
            as_a_page(socket_url, "https://other.example", ssl=tls),
        ):
            pass
        # The guest comes from another address of this machine, and claims to be from a third.
        guest = socket.create_connection(("127.0.0.1", port), source_address=("127.0.0.7", 0))
        claimed = {"X-Forwarded-For": "10.0.0.1"}
        with as_a_page(socket_url, origin, ssl=tls, sock=guest, additional_headers=claimed) as page:
            ask(page, "welcome", type="hello", name="ada", token="a token of some length")
        assert read_until(server.stderr, r"ada connected .*\n").endswith("from 127.0.0.7\n")

        played = in_process("bot", url, "--tls-ca", authority, "--rounds", 1, "--json")
        assert len(records(played.stdout)) == 1
