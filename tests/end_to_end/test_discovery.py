"""Finding a table with no address, between hosts that are network namespaces on a bridge."""

import contextlib
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from operator import call

import pexpect

from tests.end_to_end.driving import read_until, type_line
from tests.processes import records
from tests.terminal import ENTER, PATIENCE_SECONDS, UP

SERVER, OTHER, GUEST = "10.21.0.1", "10.21.0.2", "10.21.0.10"
LOOKS = 5
# A timer inside zeroconf, in another process: there is no condition to wait for.
ZEROCONF_ASKS_FOR_SECONDS = 15


def patiently(look, enough):
    """A search lasts seconds, and a loaded machine can starve either end for as long."""
    for _ in range(LOOKS):
        if enough(result := look()):
            break
    return result


def found(host, *arguments, **options):
    result = patiently(
        lambda: host.run(*arguments, **options), lambda run: "No table was found" not in run.stderr
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def listed(host, expected):
    def look():
        return {
            t["name"]: t["address"] for t in json.loads(found(host, "tables", "--json"))["tables"]
        }

    return patiently(look, lambda tables: len(tables) >= expected)


def at_once(*searches):
    """What each gives. A search mostly listens, so they take no longer than one."""
    with ThreadPoolExecutor(len(searches)) as pool:
        return list(pool.map(call, searches))


def test_every_command_finds_the_only_server(network):
    host, ada, lin = map(network.host, ("host", "ada", "lin"), (SERVER, OTHER, GUEST))
    one_round = ("--rounds", 1, "--json")
    with host.serving("--bots", 1, "--port", 4000) as server:
        assert server.url == f"ws://{SERVER}:4000"
        tables, *runs = at_once(
            lambda: found(ada, "tables"),
            lambda: found(ada, "join", *one_round, typed=["s"]),
            lambda: found(lin, "bot", "--name", "robbie", *one_round),
            lambda: found(lin, "watch", *one_round),
        )
    assert f"blackjack join {SERVER}:4000\n  classic: " in tables
    (played,), (botted,), (watched,) = map(records, runs)
    assert "ada" in {seat["name"] for seat in played["seats"]}
    assert "robbie" in {seat["name"] for seat in botted["seats"]}
    assert watched["table"] == "classic"


def test_two_servers_are_a_choice_until_one_crashes(network):
    one, two, ada = map(network.host, ("one", "two", "ada"), (SERVER, OTHER, GUEST))

    def choose_the_second():
        with ada.terminal("join", "--plain", "--name", "ada") as screen:
            screen.press("2" + ENTER)
            screen.process.expect([r"Table \w+:", pexpect.EOF], timeout=PATIENCE_SECONDS)
            return str(screen.process.before) + str(screen.process.after)

    with one.serving("--rules", "casino"), two.serving("--rules", "chips") as second:
        piped, shown = at_once(
            lambda: patiently(lambda: ada.run("watch"), lambda run: "Several" in run.stderr),
            lambda: patiently(choose_the_second, lambda text: "Which server" in text),
        )
        assert piped.returncode == 1 and f"{SERVER}, {OTHER}" in piped.stderr
        assert f"at {SERVER}: casino" in shown and f"at {OTHER}: chips" in shown
        assert "Table chips" in shown
        second.kill()
        second.wait()
        assert listed(ada, 1) == {"casino": f"ws://{SERVER}:2121"}


def test_the_start_screen_lists_a_table_as_it_comes_and_goes(network):
    host, ada = network.host("host", SERVER), network.host("ada", GUEST)
    with ada.terminal(width=100) as screen:
        screen.shows("None yet")
        with host.serving("--rules", "european", "--password", "sesame"):
            screen.shows(": european", "password, 0/7 seats")
        # That was a kill, so the announcement still stands.
        screen.shows("None yet", without=": european")
        with host.serving("--rules", "chips", "--port", 4000) as server:
            screen.shows(": chips")
            screen.press(UP + ENTER)
            screen.shows("Your name [ada]:")
            screen.press(ENTER)
            read_until(server.stderr, f"ada connected from {GUEST}")
            screen.shows("chips", "100", without="Tables on your network")


def test_a_host_with_several_interfaces_is_reached_at_the_one_that_works(network):
    host, ada = network.host("host", SERVER), network.host("ada", GUEST)
    network.plug(host, "vpn", "192.168.21.1")
    network.plug(host, "pods", "172.21.0.1")
    network.plug(host, "cable", "192.168.1.1")
    host.ip("link set cable down")
    # Packets for the first are lost. The second is also ada's own, where she has a server too.
    network.plug(ada, "void", "192.168.21.2")
    network.plug(ada, "mine", "172.21.0.1")
    with host.serving("--rules", "casino") as server, ada.serving("--rules", "chips"):
        invitation = read_until(server.stderr, "firewall")
        assert SERVER in invitation and "192.168.1.1" not in invitation
        assert listed(ada, 2) == {"casino": f"ws://{SERVER}:2121", "chips": "ws://127.0.0.1:2121"}


def test_a_server_that_started_before_the_network_is_found(network):
    host, ada = network.host("host"), network.host("ada")
    with host.serving(), ada.terminal() as screen:
        screen.shows("None yet")
        network.plug(host, "wifi", SERVER)
        network.plug(ada, "wifi", GUEST)
        screen.shows(": classic")


def test_a_server_with_a_home_made_certificate_is_found_but_not_trusted(network, certificates):
    host, ada, lin = map(network.host, ("host", "ada", "lin"), (SERVER, OTHER, GUEST))
    authority, certificate, key = certificates
    with host.serving("--tls-cert", certificate, "--tls-key", key):
        refused, trusted = at_once(
            lambda: patiently(lambda: ada.run("join"), lambda run: "No table" not in run.stderr),
            lambda: found(lin, "join", "--tls-ca", authority),
        )
    assert refused.returncode == 1 and "--tls-ca" in refused.stderr
    assert "Table classic" in trusted


def test_where_multicast_is_blocked_the_address_works_and_is_remembered(network):
    host, ada, lin = map(network.host, ("host", "ada", "lin"), (SERVER, OTHER, GUEST))
    for each in (host, ada, lin):
        each.block_multicast()
    with host.serving():
        assert ada.run("join", SERVER).returncode == 0
        remembered, result = at_once(lambda: listed(ada, 1), lambda: lin.run("join"))
    assert remembered == {"classic": f"ws://{SERVER}:2121"}
    assert result.returncode == 1
    assert "blocks multicast" in result.stderr and "blackjack join ADDRESS" in result.stderr


def come_back_to_a_hand_after_being_cut_off(ada, server):
    with ada.start("join", SERVER, "--rounds", 1, "--json") as guest:
        type_line(guest, "30")
        read_until(guest.stderr, r": 01 :> ")
        with ada.cut_off():
            read_until(guest.stderr, "Reconnecting")
            read_until(server.stderr, re.escape(f"ada ({GUEST}) went"))
        read_until(guest.stderr, "Reconnected")
        (record,) = records(guest.communicate("h\n")[0])
    (seat,) = record["seats"]
    assert (seat["hands"][0]["cards"], seat["chips"]) == (["5H", "6D", "TS"], 130)


def test_guests_who_were_cut_off_come_back_to_their_hand_and_find_a_table_that_they_missed(network):
    """Each has to outwait a timer in another process, so they wait side by side."""
    host, ada, early = map(network.host, ("host", "ada", "early"), (SERVER, GUEST, OTHER))
    with early.terminal() as screen, contextlib.ExitStack() as stack:
        screen.shows("None yet")
        stops_asking_at = time.monotonic() + ZEROCONF_ASKS_FOR_SECONDS
        with early.cut_off():
            table = ("--rules", "chips", "--cards", "5H 9C 6D 8S TS")
            come_back_to_a_hand_after_being_cut_off(ada, stack.enter_context(host.serving(*table)))
            time.sleep(max(stops_asking_at - time.monotonic(), 0))
        screen.shows(": chips")
