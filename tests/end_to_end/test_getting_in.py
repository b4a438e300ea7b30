"""Reaching a real server: ports, addresses, passwords and TLS."""

import socket

from tests.client.cli.invoking import in_process
from tests.end_to_end.driving import read_until
from tests.processes import records, serving, started

PASSWORD = "correct horse"
ONE_ROUND = ("--rounds", 1, "--json")


def join(address, *arguments):
    return in_process("join", address, *ONE_ROUND, *arguments, typed=["s"])


def assert_fails(result, status, *phrases):
    assert (result.returncode, result.stdout) == (status, "")
    assert len(result.stderr.splitlines()) <= 2, result.stderr
    assert all(phrase in result.stderr for phrase in phrases), result.stderr


def test_a_port_in_use_says_how_to_choose_another():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = in_process("serve", "--bind", "127.0.0.1", "--port", port)
    assert_fails(result, 1, f"Port {port} is in use", "--port")


def test_a_refused_connection_says_what_to_check():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = join(f"127.0.0.1:{deaf.getsockname()[1]}")
    assert_fails(result, 1, "Could not connect", "`blackjack host` is running")


def test_a_wrong_address_says_how_to_write_one():
    assert_fails(join("127.0.0.1:port"), 2, "is not an address", "HOST:PORT")


def test_a_password_lets_in_only_those_who_know_it_and_no_secret_is_logged(data, monkeypatch):
    with serving(variables={"BLACKJACK_PASSWORD": PASSWORD}) as server:
        assert_fails(join(server.url), 1, "needs a password", "--password")
        assert_fails(join(server.url, "--password", "battery staple"), 1, "Wrong password")
        assert len(records(join(server.url, "--password", PASSWORD).stdout)) == 1
        monkeypatch.setenv("BLACKJACK_PASSWORD", PASSWORD)
        assert len(records(join(server.url).stdout)) == 1
        key = (data / "admin" / f"{server.port}.json").read_text().split('"key":"')[1][:40]
        assert in_process("admin", "pause").returncode == 0
        server.terminate()
        log = "".join(server.communicate())
    assert log.count("login connected from 127.0.0.1") == 2
    assert log.count("refused 127.0.0.1: bad_password") == 1
    (token,) = (path.read_text() for path in (data / "tokens").glob("[0-9a-f]*"))
    stored = b"".join(path.read_bytes() for path in data.glob("server.db*"))
    for secret in (PASSWORD, "battery staple", token, key):
        assert secret not in log and secret.encode() not in stored


def test_a_host_sits_at_its_own_guarded_table_and_logs_no_secret(data):
    table = ("--bind", "127.0.0.1", "--port", 0, "--password", PASSWORD, "--rules", "chips")
    with started("host", *table) as host:
        shown = read_until(host.stdout, "Table chips")
        host.communicate()
    log = (data / "server.log").read_text()
    (token,) = (path.read_text() for path in (data / "tokens").glob("[0-9a-f]*"))
    assert "login connected" in log
    assert PASSWORD not in log + shown and token not in log + shown


def test_tls_serves_those_who_trust_the_certificate(certificates):
    authority, certificate, key = certificates
    with serving("--tls-cert", certificate, "--tls-key", key) as server:
        assert server.url.startswith("wss://")
        assert len(records(join(server.url, "--tls-ca", authority).stdout)) == 1
        assert_fails(join(server.url), 1, "is not trusted", "--tls-ca")
        assert_fails(join(f"127.0.0.1:{server.port}"), 1, "try wss://")
        assert "paused" in in_process("admin", "pause").stdout


def test_a_certificate_without_its_key_is_refused(certificates):
    result = in_process("serve", "--bind", "127.0.0.1", "--port", 0, "--tls-cert", certificates[1])
    assert_fails(result, 2, "Cannot use", "--tls-key")
