"""A tournament from its gathering to its result, over sockets."""

import json

import click
import pytest

from tests.server.crowd import Crowd, meek
from tests.server.net.rig import eventually
from tests.server.table.room import MEEK, Room
from upcard_protocol.commands import Join, PickChampion, SetTournament, SitOut, TakeBackBet
from upcard_protocol.events import Answered
from upcard_protocol.messages import Chances
from upcard_protocol.rules import Rules
from upcard_server.store.archive import Archive


def results(server):
    return json.loads(server.admin("standings", "--json"))["tournament"]


def race(guest):
    return guest.view.tournament.race


def is_over(guest):
    return guest.view.tournament and guest.view.tournament.champion


def asked(crowd):
    return [guest for guest in crowd if guest.table.question]


async def test_twenty_go_from_the_hosts_word_to_one_champion_and_back_to_their_own_chips(
    blackjack, tmp_path
):
    server = blackjack(Rules(coach=False), tournament=3, data=tmp_path)
    async with Crowd(server) as crowd:
        guests = await crowd.fill(20, meek)
        await crowd.advance(1)
        assert guests[0].view.tournament.headline.endswith("20 players so far.")
        assert not any(guest.records for guest in crowd)
        server.admin("start")
        await eventually(lambda: all(map(is_over, crowd)))
        result = results(server)
        first, final = ([t["players"] for t in stage["tables"]] for stage in result["stages"])
        assert [len(players) for players in first + final] == [7, 7, 6, 6]
        assert [each["place"] for each in result["standings"]] == [
            *range(1, 7), 7, 7, 7, 10, 10, 10, 13, 13, 13, 16, 16, 16, 19, 19,
        ]  # fmt: skip
        finalists = {player["name"] for player in final[0]}
        assert {len(crowd[name].records) for name in crowd.guests} == {6}
        assert {seat.name for seat in guests[0].view.seats} == finalists
        assert {is_over(guest) for guest in crowd} == {result["standings"][0]["name"]}
        await crowd.play(None)
        await crowd.advance(700)
        assert guests[0].view.phase == "podium"
        server.admin("start")
        await crowd.settle()
        assert {guest.table.seat.chips for guest in crowd} == {1000}
        assert (guests[0].view.tournament, guests[0].view.standings) == (None, ())
    (stored,) = Archive(tmp_path / "server.db").tournaments()
    assert stored.result.standings[0].name == result["standings"][0]["name"]


async def test_a_seed_fixes_the_draw_in_whatever_order_people_come(blackjack):
    async def draw(names):
        server = blackjack(Rules(seats=3), tournament=2, entrants=6, seed=5)
        async with Crowd(server) as crowd:
            for name in names:
                await crowd.add(name)
            await crowd.settle()
            return results(server)["stages"]

    assert await draw("abcdef") == await draw("fedcba")


async def test_bets_go_in_turn_from_the_button_and_the_last_are_sealed_through_a_crash(blackjack):
    server = blackjack(tournament=2, entrants=3, seed=2)
    async with Crowd(server) as crowd:
        await crowd.fill(3)
        await crowd.settle()
        (first,) = asked(crowd)
        button = race(first).button
        assert first.table.seat.number == button
        await first.table.answer(50)
        await crowd.settle()
        (second,) = asked(crowd)
        assert [rival.bet for rival in second.table.me.tournament.rivals if rival.bet] == [50]
        assert (await first.reply_to(TakeBackBet())).code == "not_on_offer"
        assert (await first.reply_to(SitOut(True))).code == "forbidden"
        assert (await first.reply_to(Join(watch=True))).code == "forbidden"
        await crowd.play(lambda table: None if table.me.tournament.sealed else meek(table))
        await crowd.settle()
        assert (len(asked(crowd)), race(first).button) == (3, button % 3 + 1)
        before, told = first.view, len(first.told(Answered))
        await second.table.answer(123)
        await crowd.settle()
        seat = first.view.seat_of(second.table.name)
        assert (seat.decided, seat.bet, len(first.told(Answered))) == (True, 0, told)
        assert (seat.chips, race(first)) == (
            before.seat_of(seat.name).chips,
            before.tournament.race,
        )
        server.restart()
        await crowd.play()
        await eventually(lambda: is_over(first))
        record = first.records[-1]
        assert (record.seat_of(seat.name).first_bet, record.tournament.hand) == (123, 2)
        assert [each.seat for each in record.seats] == [1, 2, 3]


async def test_an_absent_player_holds_a_table_up_twice_and_is_waited_for_once_back(blackjack):
    server = blackjack(tournament=9, entrants=2, cards="T T 9 9 9 9")
    async with Crowd(server) as crowd:
        ada = await crowd.add("ada", lambda table: meek(table) if table.view.round < 5 else None)
        bob = await crowd.add("bob")
        await crowd.advance(20)
        await crowd.advance(30)
        assert [record.seat_of("bob").first_bet for record in ada.records] == [5] * 4
        await bob.table.sit_out(False)
        await crowd.play(lambda table: meek(table) if table.name == "ada" else None)
        await crowd.settle()
        assert asked(crowd) == [bob]


async def test_whoever_is_out_may_pick_a_champion_and_play_freely_meanwhile(blackjack):
    def first_hand(table):
        if table.view.round > 1:
            return None
        return (table.question.most or "hit") if table.name == "p1" else meek(table)

    server = blackjack(
        Rules(seats=4, max_bet=0, coach=False), tournament=2, entrants=8, cards="T " * 11
    )
    async with Crowd(server) as crowd:
        p1, *others = await crowd.fill(8)
        await crowd.settle()
        rival = next(seat.name for seat in p1.view.seats if seat.name != "p1")
        assert (await p1.reply_to(PickChampion(rival))).code == "forbidden"
        await crowd.play(first_hand)
        await crowd.settle()
        assert (p1.table.seat, race(p1).contenders[-1].standing) == (None, "4th of 4, and out")
        assert (await p1.reply_to(PickChampion("p1"))).code == "not_found"
        assert (await p1.reply_to(PickChampion(rival))).text == f"You pick {rival} to win."
        p1.plays = None
        await p1.table.sit()
        await crowd.settle()
        assert (p1.view.name, p1.table.seat.chips, race(p1)) == ("house-3", 1000, None)
        for guest in others:
            guest.plays = meek
            await guest.play()
        await eventually(lambda: is_over(p1))
        assert p1.view.tournament.backers == (("p1",) if is_over(p1) == rival else ())
        assert (await p1.reply_to(PickChampion(rival))).code == "not_on_offer"


async def test_calling_it_off_in_mid_hand_leaves_own_chips_and_the_evening_as_they_were(blackjack):
    server = blackjack(cards="T T 9 T 7 T")
    server.play([100, "stand"], [50, "stand"])
    async with Crowd(server) as crowd:
        one, two = [await crowd.add(f"player-{number}") for number in (1, 2)]
        standings = one.view.standings
        server.admin("tournament", 5)
        server.stack("T T 9 T 7 T")
        await crowd.play(lambda table: table.question.most)
        await eventually(lambda: one.view.phase == "playing")
        for words in (("rules", "classic"), ("match", 3), ("tournament", 2)):
            with pytest.raises(click.ClickException, match="Call it off first"):
                server.admin(*words)
        await crowd.play(None)
        server.admin("tournament", 0)
        await crowd.settle()
        assert (one.table.seat.chips, two.table.seat.chips) == (1100, 950)
        assert (one.view.standings, results(server)) == (standings, None)


@pytest.mark.parametrize(("rules", "people"), [("classic", 2), (Rules(seats=1), 2), ("casino", 1)])
async def test_it_needs_betting_two_seats_and_two_entrants(blackjack, rules, people):
    server = blackjack(rules)
    async with Crowd(server) as crowd:
        await crowd.fill(people)
        with pytest.raises(click.ClickException, match="A tournament needs"):
            server.admin("tournament", 5)


@pytest.mark.parametrize("coach", [True, False])
async def test_only_spectators_are_told_the_chances_and_only_with_a_coach(blackjack, coach):
    server = blackjack(Rules(coach=coach), tournament=1, entrants=2, cards="T T 9 T 7 T")
    async with Crowd(server) as crowd:
        tv = await crowd.add("tv", watch=True)
        players = await crowd.fill(2, lambda table: table.question.least)
        await eventually(lambda: tv.view.phase == "playing" and (tv.got(Chances) or not coach))
        await crowd.settle()
        assert [bool(guest.got(Chances)) for guest in (tv, *players)] == [coach, False, False]


async def test_a_crash_after_the_draw_does_not_bring_back_the_wait_for_more_players(blackjack):
    server = blackjack(Rules(coach=False), wait_for=7)
    async with Crowd(server) as crowd:
        ada, _ = await crowd.fill(2)
        server.admin("tournament", 1)
        await crowd.settle()
        server.restart()
        await crowd.play()
        await eventually(lambda: is_over(ada))


@pytest.mark.parametrize("was_away", [True, False])
def test_a_reconnect_is_coming_back_only_for_somebody_who_was_away(was_away):
    room = Room("ada bob", "T T 9 9 9 9 " * 3, decks=8)
    room.control(SetTournament(9))
    room.told(object)
    room.act(room.pit.carry_on)
    if was_away:
        room.drop("bob")
    while room.seat("bob").sat_out_by is None:
        room.wait(30) if "bob" in room.asked else room.answer("ada", MEEK[room.asked["ada"]])
    if not was_away:
        room.wait(1)
        room.drop("bob")
    room.join("bob", since=0)
    assert room.seat("bob").status == ("here" if was_away else "sitting_out")


async def test_with_two_games_everybody_gathers_at_the_first(blackjack):
    server = blackjack([Rules(seats=2), "classic"], tournament=3)
    async with Crowd(server) as crowd:
        *_, third = await crowd.fill(3)
        assert third.view.name == "house-2"
        assert "starts the tournament" in server.admin("start")


async def test_each_player_is_told_how_far_they_are_from_the_cut(blackjack):
    server = blackjack(Rules(seats=4, coach=False), tournament=3, entrants=8)
    server.stack("T T T T 9 T T T T 9")
    async with Crowd(server) as crowd:
        p1, *_ = await crowd.fill(8)
        await crowd.settle()
        assert {each.standing for each in race(p1).contenders} == {"All 4 start level"}
        bets = {1: 100, 2: 60, 3: 50, 4: 20}
        await crowd.play(
            lambda table: (
                None
                if table.view.round > 1
                else (bets[table.seat.number] if table.question.least else "stand")
            )
        )
        await crowd.settle()
        assert race(p1).headline == "Stage 1, hand 2 of 3: the top 2 go through"
        assert [each.standing for each in race(p1).contenders] == [
            "1st of 4, 50 above the cut",
            "2nd of 4, 10 above the cut",
            "3rd of 4, 10 below the cut",
            "4th of 4, 40 below the cut",
        ]


async def test_picks_close_with_the_finals_first_deal(blackjack):
    server = blackjack(Rules(coach=False), tournament=3, entrants=2, cards="T T 9 T T 9")
    async with Crowd(server) as crowd:
        await crowd.fill(2)
        tv = await crowd.add("tv", watch=True)
        assert (await tv.reply_to(PickChampion("p1"))).text == "You pick p1 to win."
        await crowd.play(lambda table: table.question.least)
        await eventually(lambda: tv.view.phase == "playing")
        assert (await tv.reply_to(PickChampion("p2"))).code == "not_on_offer"
