"""A party: tables that open and close by themselves, and what covers them all."""

import pytest

from tests.server.crowd import Crowd, meek
from tests.server.net.rig import ADMIN_KEY, eventually, serving, token_of
from tests.simulation.fakes import FakeLink
from upcard_client.session.updates import LinkChanged
from upcard_protocol.codec import encode
from upcard_protocol.commands import (
    Admin,
    Close,
    GetParty,
    Hello,
    Join,
    MakeLink,
    MovePlayer,
    OpenTable,
    Pause,
    RedeemLink,
    SetPreset,
)
from upcard_protocol.events import Said
from upcard_protocol.messages import (
    Goodbye,
    HostLink,
    HostPass,
    Joined,
    Notice,
    Party,
    Refused,
)
from upcard_protocol.rules import PRESETS, Rules
from upcard_server.hub import hub
from upcard_server.hub.session import Session
from upcard_server.pit.saved import Setup
from upcard_server.table.settings import Pacing

PAIRS = Rules(seats=2)


def tables_of(crowd):
    return [guest.view.name for guest in crowd]


def one_round(table):
    return meek(table) if table.view.round == 1 else None


async def test_everybody_gets_a_seat_until_the_most_tables_and_then_the_next_that_is_free(
    blackjack,
):
    async with Crowd(blackjack(PAIRS, max_tables=2)) as crowd:
        p1, *_, p5 = await crowd.fill(5)
        await crowd.settle()
        assert tables_of(crowd)[:4] == ["house", "house", "house-2", "house-2"]
        assert (p5.view.queue, p5.view.copies) == (("p5",), 2)
        assert "in the queue" in p5.got(Notice)[0].text
        named = await crowd.add("named", table="house")
        await crowd["p3"].table.watch()
        await crowd.advance(1)
        assert (p5.view.name, p5.table.question.kind) == ("house-2", "bet")
        await crowd["p4"].table.watch()
        await crowd.advance(1)
        assert (named.view.name, p1.view.queue) == ("house", ("named",))


async def test_a_practice_table_does_not_grow(blackjack):
    async with Crowd(blackjack(PAIRS, seed=1)) as crowd:
        *_, last = await crowd.fill(3)
        assert (last.view.name, last.view.queue) == ("house", ("p3",))


async def test_a_copy_closes_after_an_empty_minute_and_its_chips_go_along(blackjack):
    server = blackjack(PAIRS)
    async with Crowd(server) as crowd:
        p1, _, p3 = await crowd.fill(3, one_round)
        await crowd.settle()
        chips = p3.table.seat.chips
        await p3.table.watch()
        await crowd.advance(59)
        assert p1.view.copies == 2
        await crowd.advance(3)
        assert (p1.view.copies, p3.view.name) == (1, "house")
        await p3.table.sit()
        await crowd.settle()
        assert (p3.view.name, p3.table.seat.chips) == ("house-2", chips)


async def test_a_new_copy_has_the_hosts_pause_and_the_partys_chat(blackjack):
    server = blackjack(PAIRS)
    async with Crowd(server) as crowd:
        p1, _ = await crowd.fill(2)
        server.admin("pause")
        p3 = await crowd.add("p3")
        await p1.table.say("hello")
        await crowd.settle()
        assert (p3.view.name, p3.view.paused) == ("house-2", True)
        assert p3.told(Said) == p1.told(Said) == [Said("p1", "hello")]


async def test_a_settlement_reaches_an_idle_table_with_the_next_second_and_not_before(blackjack):
    async with Crowd(blackjack(PAIRS)) as crowd:
        p1, _ = await crowd.fill(2)
        p3 = await crowd.add("p3")
        await crowd.advance(1)
        frames = len(p1.views)
        p3.plays = lambda table: meek(table) if table.view.round < 4 else None
        await p3.play()
        await crowd.settle()
        assert (len(p3.records), len(p1.views)) == (3, frames)
        await crowd.advance(3)
        assert (len(p1.views), p1.view.standings) == (frames + 1, p3.view.standings)
        party = await p1.reply_to(GetParty(), Party)
        assert [table.players for table in party.tables] == [("p1", "p2"), ("p3",)]


async def test_the_host_moves_a_player_once_they_have_seen_their_hand_end(blackjack):
    server = blackjack(cards="T 9 T 9", tables=2)
    async with Crowd(server) as crowd:
        ada = await crowd.add(
            "ada", lambda table: table.question.least if not ada.records else None
        )
        await crowd.settle()
        assert "after this round" in server.admin("move", "ada", "CASINO-2")
        await crowd.settle()
        assert ada.view.name == "casino"
        await ada.table.answer("stand")
        await crowd.settle()
        assert [record.seats[0].net for record in ada.records] == [5]
        assert (ada.view.name, ada.table.seat.chips) == ("casino-2", 1005)


async def test_a_reconnect_finds_the_seat_to_which_the_player_was_moved():
    async with serving(
        max_tables=2, tables={"casino": _setup(), "b": _setup()}, copies={"b": "casino"}
    ) as rig:
        await rig.drop(await rig.player("ada"))
        await rig.control(MovePlayer("ada", "b"))
        ada = await rig.player("ada", "casino", since=0)
        assert (ada.view.name, ada.seat.number) == ("b", 1)


async def test_start_deals_at_a_table_that_was_waiting_for_more(blackjack):
    server = blackjack(wait_for=3)
    async with Crowd(server) as crowd:
        ada = await crowd.add("ada")
        assert ada.table.question is None
        server.admin("start")
        await eventually(lambda: ada.table.question)


async def test_closing_gives_everybody_one_ending_even_if_they_were_away():
    async with serving(max_tables=2, tables={"casino": _setup(seats=1)}) as rig:
        ada, bo = await rig.player("ada"), await rig.player("bo")
        await ada.play(1)
        await bo.play(1)
        await rig.drop(bo)
        await rig.control(Close())
        ending = (await ada.next(Goodbye)).ending
        assert {line.name for line in ending.standings} == {"ada", "bo"}
        bo = await rig.guest("bo")
        await bo.send(Join("casino-2", since=1))
        assert (await bo.next(Goodbye)).ending == ending
        tv = await rig.guest("tv")
        await tv.send(Join(watch=True, follow=True))
        assert (await tv.next(Party)).ending == ending
        ada = await rig.dial()
        await ada.hello("ada")
        await ada.join()
        assert (ada.view.standings, (await ada.asked()).kind) == ((), "bet")


async def test_a_follower_goes_on_after_a_round_and_leaves_a_table_that_has_died():
    async with serving(max_tables=2, tables={"casino": _setup(seats=1)}) as rig:
        ada, bo = await rig.player("ada"), await rig.player("bo")
        tv = await rig.player("tv", watch=True, follow=True)
        await rig.pass_time(10)
        await ada.play(1)
        await rig.pass_time(1)
        assert (await tv.next(Joined)).table == "casino-2"
        assert [line.name for line in (await tv.next(Party)).evening] == ["ada"]
        await rig.drop(bo)
        await rig.pass_time(1)
        assert (await tv.next(Joined)).table == "casino"


async def test_a_follower_is_told_of_a_new_leader_at_any_table():
    tables = {"casino": _setup(seats=1), "b": _setup(seats=1)}
    async with serving(cards="T 9 T 9", tables=tables, copies={"b": "casino"}) as rig:
        ada, bo = await rig.player("ada"), await rig.player("bo")
        await ada.play(1)
        tv = await rig.player("tv", watch=True, follow=True)
        await bo.answer(100)
        await bo.answer("stand")
        await rig.pass_time(1)
        assert (await tv.next(Party, lambda party: party.news)).news == (
            "bo takes the lead, with +100.",
            "Biggest win so far: bo, +100 in one round.",
        )


async def link(rig, key=ADMIN_KEY):
    host = await rig.dial()
    await host.send(Admin(key, MakeLink()))
    return await host.next(HostLink | Refused)


async def redeem(rig, code):
    phone = await rig.dial()
    await phone.send(RedeemLink(code))
    await rig.pass_time(5)
    return await phone.next(HostPass | Refused)


async def test_a_link_gives_one_browser_the_controls_but_not_the_key_or_another_link():
    async with serving() as rig:
        ada, code = await rig.player("ada"), (await link(rig)).code
        key = (await redeem(rig, code)).key
        assert ADMIN_KEY not in (key, code)
        assert (await redeem(rig, code)).code == (await link(rig, key)).code == "forbidden"
        await ada.send(Admin(key, SetPreset("classic")))
        await ada.sees(lambda view: view.rules == PRESETS["classic"])
        await ada.send(Admin(code, Pause(True)))
        await rig.pass_time(5)
        assert (await ada.next(Refused)).code == "forbidden"


@pytest.mark.parametrize(("seconds", "reply"), [(115, HostPass), (125, Refused)])
async def test_a_link_lasts_two_minutes(seconds, reply):
    async with serving() as rig:
        code = (await link(rig)).code
        await rig.pass_time(seconds)
        assert isinstance(await redeem(rig, code), reply)


def _setup(**rules):
    return Setup(Rules(**rules))


async def test_a_table_that_a_guest_opened_stays_outside_the_party_over_a_restart(
    blackjack, tmp_path
):
    server = blackjack(data=tmp_path)
    async with Crowd(server) as crowd:
        ada = await crowd.add("ada")
        await ada.table.open_table("casino")
        *_, eighth = await crowd.fill(8)
        assert (ada.view.name, eighth.view.name) == ("casino-2", "casino-3")
        server.restart()
        await eventually(lambda: ada.got(LinkChanged)[1:])
        await crowd.advance(2)
        assert (ada.view.name, ada.view.copies, ada.table.seat.chips) == ("casino-2", 1, 1000)


async def test_two_hundred_guests_from_one_address_are_all_seated():
    async with serving(max_tables=30) as rig:
        for number in range(200):
            link = FakeLink(lambda _link, frame: frame)
            link.address = "192.0.2.1"
            for _ in range(4):  # the page's files may be on their way beside its socket
                rig.hub.access.enter(link.address)
            session = Session(rig.hub, link)
            for command in (Hello(f"guest {number}", token_of(str(number))), Join()):
                session.receive(encode(command))
        seated = [len(room.table.seating.seated) for room in rig.hub.lobby.rooms.values()]
        assert seated == [7] * 28 + [4]


async def test_the_host_can_move_somebody_from_a_table_whose_bots_never_stop(blackjack):
    server = blackjack(Rules(coach=False), tables=2, bots=1, cards="T T 9 T T 9")
    async with Crowd(server) as crowd:
        ada = await crowd.add("ada", lambda table: table.question.least)
        await crowd.settle()
        server.admin("move", "ada", "house-2")
        await ada.table.answer("stand")
        await crowd.advance(0.1)
        assert ada.view.name == "house-2"


async def test_a_newcomer_does_not_take_a_seat_that_the_host_has_promised(blackjack):
    server = blackjack(Rules(seats=1), tables=2, max_tables=3)
    async with Crowd(server) as crowd:
        server.stack("T 9 T 9")
        await crowd.add("ada", lambda table: table.question.least)
        await crowd.settle()
        server.admin("move", "ada", "house-2")
        assert (await crowd.add("bob")).view.name == "house-3"


async def test_a_follower_leaves_a_hand_that_nobody_is_playing():
    tables = {"casino": _setup(seats=1), "b": _setup(seats=1)}
    async with serving(
        cards="T 9 T 9", tables=tables, copies={"b": "casino"}, pacing=Pacing("fast")
    ) as rig:
        ada, bo = await rig.player("ada"), await rig.player("bo")
        tv = await rig.player("tv", watch=True, follow=True)
        await ada.answer(10)
        await rig.pass_time(25)
        await bo.answer(10)
        await rig.pass_time(1)
        assert (await tv.next(Joined)).table == "b"


async def test_a_follower_goes_back_from_a_guests_table_once_the_party_plays():
    async with serving() as rig:
        tv, ada = await rig.player("tv", watch=True, follow=True), await rig.guest("ada")
        await ada.send(OpenTable("chips"))
        await rig.pass_time(1)
        assert (await tv.next(Joined)).table == "chips"
        await rig.player("bo")
        await rig.pass_time(1)
        assert (await tv.next(Joined)).table == "casino"


async def test_a_very_long_ending_has_the_first_places_and_the_guests_own(monkeypatch):
    monkeypatch.setattr(hub, "MAX_STANDINGS_IN_ENDING", 2)
    monkeypatch.setattr(hub, "MAX_STANDINGS_SHOWN", 1)
    async with serving(cards="T 9 T 9", max_tables=3, tables={"casino": _setup(seats=1)}) as rig:
        guests = [await rig.player(name) for name in ("ada", "bo", "cy")]
        for guest, bet in zip(guests, (30, 20, 10), strict=True):
            await guest.answer(bet)
            await guest.answer("stand")
        await rig.control(Close())
        ending = (await guests[-1].next(Goodbye)).ending
        assert [(line.place, line.name) for line in ending.standings] == [(1, "ada"), (3, "cy")]
