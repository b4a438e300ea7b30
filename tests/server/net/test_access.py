"""Who gets in: names, tokens, the password, TLS, origins and versions."""

import contextlib
import hashlib
import ssl

import pytest
import trustme
from websockets.exceptions import InvalidMessage, InvalidStatus

from tests.server.net.rig import ADMIN_KEY, serving, token_of
from upcard_protocol.commands import Admin, Hello, Join, Pause, Remove
from upcard_protocol.messages import Goodbye, Greeting, Refused, Welcome
from upcard_server.net.binding import BindError, bind
from upcard_server.store.store import Store

PASSWORD = "open sésame"


@pytest.mark.parametrize("spelling", ["Zoë", "ZOË", "zoe\u0308", "\uff3aoë", " zoë ", "zoë\u3164"])
async def test_a_name_in_any_case_or_form_belongs_to_its_first_token(spelling):
    async with serving() as rig:
        zoe = await rig.player("Zoë")
        await zoe.answer(10)
        stranger = await rig.dial()
        assert (
            await stranger.hello(spelling, token="another token altogether")
        ).code == "name_taken"
        again = await rig.dial()
        assert await again.hello(spelling, token=token_of("Zoë")) == Welcome("Zoë")
        assert (await zoe.next(Goodbye)).code == "replaced"
        await again.join()
        assert again.seat.hands == zoe.seat.hands


@pytest.mark.parametrize("name", ["", "  ", "a" * 25, "a\nb", "\x1b[31m", "a\u202eb", "\u3164"])
async def test_a_bad_name_is_refused(name):
    async with serving() as rig:
        assert (await (await rig.dial()).hello(name)).code == "bad_name"


async def test_nobody_can_pose_as_one_of_the_tables_bots():
    async with serving() as rig:
        assert (await (await rig.dial()).hello("Robot-1")).code == "name_taken"


async def test_a_default_name_never_takes_a_seat_over():
    async with serving() as rig:
        first, second, third = await rig.player("ada"), await rig.dial(), await rig.dial()
        assert await second.hello("ada", suffix=0) == Welcome("ada-2")
        await rig.drop(first)
        assert await third.hello("ada", suffix=0) == Welcome("ada")


async def test_only_a_tokens_hash_is_stored_and_it_outlasts_a_restart(tmp_path):
    with contextlib.closing(Store(tmp_path / "server.db")) as store:
        async with serving(store=store) as rig:
            await rig.guest("ada")
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert token_of("ada").encode() not in stored
    assert hashlib.sha256(token_of("ada").encode()).digest() in stored
    with contextlib.closing(Store(tmp_path / "server.db")) as store:
        async with serving(store=store) as rig:
            client = await rig.dial()
            assert (await client.hello("ada", token="x" * 16)).code == "name_taken"
            assert await client.hello("ada") == Welcome("ada")


async def test_the_right_password_gets_in_at_once_in_either_unicode_form():
    async with serving(password=PASSWORD) as rig:
        client = await rig.dial()
        assert (await client.next(Greeting)).needs_password
        assert await client.refusal(Join()) == "unexpected"
        assert await client.hello("ada", password="open se\u0301same") == Welcome("ada")


async def test_each_wrong_password_doubles_the_wait_even_on_a_new_connection():
    async with serving(password=PASSWORD) as rig:
        for wait in (0.5, 1, 2, 4, 4):
            client = await rig.dial()
            await client.next(Greeting)
            await client.send(Hello("ada", token_of("ada"), "a guess"))
            await rig.pass_time(wait - 0.125)
            await client.round_trip()
            assert client.unread.empty()
            rig.clock.advance(0.125)
            assert (await client.next(Refused)).code == "bad_password"
            client.cut()


async def test_guesses_in_parallel_wait_for_each_other():
    async with serving(password=PASSWORD) as rig:
        wrong, right = await rig.dial(), await rig.dial()
        for client, password in ((wrong, "a guess"), (right, PASSWORD)):
            await client.next(Greeting)
            await client.send(Hello("ada", token_of("ada"), password))
            await client.round_trip()
        assert right.unread.empty()
        assert await wrong.refusal(Hello("ada", token_of("ada"), PASSWORD)) == "limit"
        rig.clock.advance(0.5)
        assert await right.next(Welcome) == Welcome("ada")


async def test_the_log_has_no_secret_and_no_control_character(caplog):
    async with serving(password=PASSWORD) as rig:
        client = await rig.dial()
        await client.hello("\x1b[2J\nforged line", password=PASSWORD)
        await client.hello("ada", password=PASSWORD)
        await rig.control(Remove("\x1b[2J\u202e"))
        await rig.control(Pause(True))
        guesser = await rig.dial()
        await guesser.send(Hello("bo", token_of("bo"), "nearly sésame"))
        await guesser.send(Admin(f"{ADMIN_KEY}?", Pause(True)))
        await guesser.send(
            {"type": "hello", "name": 1, "token": token_of("bo"), "password": PASSWORD}
        )
        await guesser.closed()
    lines = [record.getMessage() for record in caplog.records]
    assert "ada connected from 127.0.0.1" in lines
    assert "refused 127.0.0.1: bad_password" in lines
    assert all(line.isprintable() for line in lines)
    assert not any(secret in caplog.text for secret in ("secret-token", "sésame", ADMIN_KEY))


async def test_tls_carries_a_round_and_turns_plain_clients_away():
    authority = trustme.CA()
    served, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(served)
    authority.configure_trust(trusting)
    async with serving(tls=served) as rig:
        with pytest.raises((InvalidMessage, ConnectionError)):
            await rig.dial()
        ada = await rig.guest("ada", scheme="wss", ssl=trusting)
        await ada.join()
        await ada.play(rounds=1)
        assert ada.records[0].round == 1


@pytest.mark.parametrize(
    "origin",
    ["https://example.com", "http://example.com:{port}", "http://127.0.0.1", "null", "//["],
)
async def test_a_web_pages_origin_is_refused(origin):
    async with serving() as rig:
        with pytest.raises(InvalidStatus, match="403"):
            await rig.dial(origin=origin.format(port=rig.server.port))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_library_that_names_the_server_as_its_origin_gets_in(host):
    async with serving() as rig:
        assert (await rig.guest("ada", origin=f"http://{host}:{rig.server.port}")).name == "ada"


@pytest.mark.parametrize("offered", [None, ["upcard.v1"], ["upcard.v3"], ["chat"]])
async def test_another_version_is_told_which_the_server_speaks(offered):
    async with serving() as rig:
        with pytest.raises(InvalidStatus, match="426") as refused:
            await rig.dial(subprotocols=offered)
        advice = refused.value.response.body.decode()
        assert "upcard.v2" in advice and "Upcard 1.1 or later" in advice and "browser" in advice


async def test_a_client_that_offers_two_versions_gets_ours():
    async with serving() as rig:
        client = await rig.dial(subprotocols=["upcard.v3", "upcard.v2", "upcard.v1"])
        assert client.socket.subprotocol == "upcard.v2"


async def test_healthz_needs_no_password():
    async with serving(password=PASSWORD) as rig:
        reply = await rig.get("/healthz?probe=1")
        assert reply.startswith("HTTP/1.1 200") and reply.endswith("\r\n\r\nok\n")


def test_a_port_in_use_or_out_of_range_is_explained():
    with bind("127.0.0.1", 0) as first, pytest.raises(BindError, match="in use"):
        bind("127.0.0.1", first.getsockname()[1])
    with pytest.raises(BindError, match="port 70000"):
        bind("127.0.0.1", 70000)
