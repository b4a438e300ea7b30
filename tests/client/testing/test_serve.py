"""`upcard_client.testing`, as somebody who tests a bot would use it."""

import json
import threading

import click
import pytest

from tests.client.cli.invoking import in_process
from tests.processes import records
from upcard_client import LinkChanged, Rules
from upcard_client.testing import PlayError, serve

WIN = "KS 9H QD 8C"


async def question_for(table):
    return await anext(table.question async for _ in table if table.question)


async def next_record(table):
    return await anext(table.records[0] async for _ in table if table.records)


def test_chips_carry_over_from_one_play_to_the_next(blackjack):
    server = blackjack("casino", cards=WIN)
    [first] = server.play([10, "stand"])
    server.stack(WIN)
    [second] = server.play([25, "stand"])
    assert (first.seats[0].net, second.seats[0].chips) == (10, first.seats[0].chips + 25)


@pytest.mark.parametrize("rules", ["casino", "classic", "duel"])
def test_every_kind_of_player_is_in_every_round(blackjack, rules):
    server = blackjack(rules, seed=1)
    played = server.play("dealer", lambda view: "stand", "random", rounds=3)
    seats = [[(seat.seat, seat.name) for seat in record.seats] for record in played]
    assert seats == [[(1, "player-1"), (2, "player-2"), (3, "player-3")]] * 3


def test_a_seed_repeats_the_records_and_nothing_is_left_behind(data):
    def evening():
        with serve(seed=4, bots=2) as server:
            return server.play("random", "basic", rounds=5) + server.play("random", rounds=5)

    threads = set(threading.enumerate())
    assert evening() == evening()
    assert set(threading.enumerate()) <= threads
    assert not data.exists()


@pytest.mark.parametrize(
    ("answers", "problem"),
    [
        ([10], r"was asked: move \(hit, stand, .*has run out"),
        ([10, "split"], r"was asked: move .*'split' is not on offer"),
        ([10, "stand", "hit"], r"has answers left over: \['hit'\]"),
    ],
)
def test_a_list_that_does_not_fit_is_shown_the_table(blackjack, answers, problem):
    with pytest.raises(PlayError, match=f"(?s)player-1 {problem}.*dealer: 9H.*KS 9D"):
        blackjack(cards="KS 9H 9D 8C").play(answers)


def test_a_strategys_own_exception_comes_out_with_the_table(blackjack):
    with pytest.raises(ZeroDivisionError, match=r"(?s)player-1 was asked: move.*KS QD") as raised:
        blackjack(cards=WIN).play(lambda view: 1 / 0)
    assert raised.traceback[-1].name == "<lambda>"


def test_a_table_that_will_never_deal_says_so(blackjack):
    with pytest.raises(PlayError, match="until 3 seats are taken"):
        blackjack(wait_for=3).play("dealer")


def test_a_script_may_stack_cut_its_link_and_crash_the_server(blackjack):
    server = blackjack(Rules(burn=1), cards="2S 9H 3D 8C")
    mishaps = [lambda: server.drop("player-1"), server.restart, lambda: None]

    def move(view):
        if not mishaps:
            return "stand"
        server.stack("7C")
        mishaps.pop()()
        return "hit"

    [record] = server.play(move)
    # A restart asks its question afresh, so the answer that it cut off is lost.
    assert record.seats[0].hands[0].cards == ("2S", "3D", "7C", "7C")


async def test_the_clock_stands_until_it_is_moved(blackjack):
    server = blackjack(cards="KS 5S 9H QD 5D 8C")
    async with server.connect("ada") as ada, server.connect("bo") as bo:
        for table in (ada, bo):
            await question_for(table)
            await table.answer(10)
        await question_for(ada)
        server.advance(ada.view.rules.turn_seconds - 1)
        await ada.answer("stand")
        await question_for(bo)
        server.advance(bo.view.rules.turn_seconds)
        assert (await next_record(bo)).seat_of("bo").net == -10


async def test_a_connection_comes_back_after_a_drop(blackjack):
    server = blackjack()
    async with server.connect("ada") as ada:
        server.drop("ada")
        links = (update.up async for update in ada.updates() if isinstance(update, LinkChanged))
        assert [await anext(links), await anext(links)] == [False, True]


async def test_admin_prints_and_fails_as_the_command_does(blackjack):
    server = blackjack()
    async with server.connect("ada"):
        assert "ada" in server.admin("skip", "ada")
    assert json.loads(server.admin("requests", "--json")) == {"requests": []}
    with pytest.raises(click.ClickException, match="bo"):
        server.admin("skip", "bo")


@pytest.mark.parametrize("rules", ["casino", "duel"])
def test_a_seed_deals_as_the_commands_does_and_a_crash_changes_no_card(blackjack, rules):
    typed = ["5", "s"] * 2 if rules == "casino" else ["stand"] * 40
    command = ("play", "--rules", rules, "--seed", 2, "--name", "player-1", "--rounds", 2, "--json")
    expected = records(in_process(*command, typed=typed).stdout)
    server = blackjack(rules, seed=2)
    crashes = [server.restart]

    def move(_view):
        if crashes:
            crashes.pop()()
        return "stand"

    played = server.play(lambda view: "stand") + server.play(move)
    assert not crashes
    assert [list(record.dealer.cards) for record in played] == [
        record["dealer"]["cards"] for record in expected
    ]


def test_a_card_is_dealt_however_often_it_has_been_stacked(blackjack):
    server = blackjack("chips")
    for _ in range(2):
        server.stack(WIN)
        assert server.play([1, "stand"])[0].seats[0].hands[0].cards == ("KS", "QD")


def test_a_match_is_played_to_its_end_at_every_table(blackjack):
    played = blackjack(Rules(seats=2), match=2).play(*["dealer"] * 3, rounds=None)
    assert [(record.round, len(record.seats)) for record in played] == [
        (1, 2),
        (1, 1),
        (2, 2),
        (2, 1),
    ]


def test_a_tournament_goes_on_without_those_who_are_out(blackjack):
    server = blackjack(Rules(seats=4), tournament=1, entrants=5, seed=1)
    played = server.play(*["dealer"] * 5, rounds=None)
    assert [record.tournament.stage for record in played] == [1, 1, 2]
    assert json.loads(server.admin("standings", "--json"))["tournament"]["finished"]
    with pytest.raises(PlayError, match="was dealt no round"):
        server.play("dealer")


def test_a_bet_of_0_misses_a_round_unless_nobody_else_plays(blackjack, tmp_path):
    (file := tmp_path / "shy.py").write_text(
        "def bet(view): return 0\ndef move(view): return 'stand'"
    )
    server = blackjack()
    assert [len(record.seats) for record in server.play(file, "dealer", rounds=2)] == [1, 1]
    assert len(server.play(file, rounds=2)) == 2


@pytest.mark.parametrize(
    ("options", "problem"),
    [({"bots": 9}, "--bots"), ({"tabels": 2}, "--tabels"), ({"cards": "ZZ"}, "not a card")],
)
def test_a_wrong_option_is_named(options, problem):
    with pytest.raises(ValueError, match=problem):
        serve(**options)


def test_a_closed_server_says_so_and_has_freed_its_port(blackjack):
    with serve() as server, pytest.raises(ValueError, match="would never end"):
        server.play("dealer", rounds=None)
    with pytest.raises(RuntimeError, match="closed"):
        server.play("dealer")
    assert blackjack(port=server.port).play("dealer")
