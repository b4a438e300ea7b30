"""Many tables on one server, and the host's controls over them."""

import contextlib
import threading

import pytest

from tests.server.net.rig import ADMIN_KEY, TWO_HANDS, mid_round, serving, timid_robot
from upcard_protocol.commands import (
    Admin,
    Answer,
    Join,
    ListTables,
    OpenTable,
    Pause,
    Release,
    Remove,
    SetBots,
    SetClocks,
    SetMatch,
    SetRules,
    Skip,
)
from upcard_protocol.messages import Goodbye, Joined, Notice, Refused, State, Tables, Welcome
from upcard_protocol.rules import PRESETS, Rules
from upcard_server.hub.limits import Limits
from upcard_server.pit.saved import Setup
from upcard_server.store.store import Store


async def lobby(rig) -> dict[str, tuple[int, int]]:
    """Each table's players and spectators, as a client that has not said hello sees them."""
    client = await rig.dial()
    await client.send(ListTables())
    tables = (await client.next(Tables)).tables
    client.cut()
    return {table.name: (table.players, table.watching) for table in tables}


async def open_table(client, preset: str) -> str:
    await client.send(OpenTable(preset))
    joined = await client.next(Joined)
    await client.next(State)
    return joined.table


async def test_players_fill_the_tables_in_order_and_move_between_them():
    tables = {"one": Setup(Rules(seats=1)), "two": Setup(Rules())}
    async with serving(tables=tables) as rig:
        ada, bo = await rig.player("ada"), await rig.player("bo")
        await rig.player("cy", watch=True)
        assert await lobby(rig) == {"one": (1, 1), "two": (1, 0)}
        assert await ada.refusal(Join("three")) == "not_found"
        assert await ada.refusal(Join("two", seat=bo.seat.number)) == "seat_taken"
        assert await lobby(rig) == {"one": (1, 1), "two": (1, 0)}
        assert (await ada.join("TWO", seat=5)).table == "two"
        assert ada.seat.number == 5
        assert await lobby(rig) == {"one": (0, 1), "two": (2, 0)}


async def test_nobody_holds_seats_at_two_tables():
    async with serving("casino", "chips", cards=TWO_HANDS) as rig:
        _, bo = await mid_round(rig, "casino")
        await bo.join("chips")  # the hand at `casino` still waits for Ada's turn
        await rig.drop(bo)
        await rig.player("bo", "casino")
        assert await lobby(rig) == {"casino": (2, 0), "chips": (0, 0)}


async def test_an_empty_guests_table_is_tidied_away_and_keeps_its_chips():
    async with serving("classic", cards="TS 7D 9H TD") as rig:
        ada = await rig.guest("ada")
        assert await open_table(ada, "Chips") == "chips"
        await ada.answer(10)
        await ada.answer("stand")
        await rig.control(Pause(True))
        await ada.join("classic")
        await rig.pass_time(59)
        assert list(await lobby(rig)) == ["classic", "chips"]
        await rig.pass_time(1)
        assert list(await lobby(rig)) == ["classic"]
        await rig.control(Pause(False))
        assert await open_table(ada, "chips") == "chips"
        assert (ada.seat.chips, ada.view.paused) == (110, False)


async def test_guests_tables_are_limited_and_can_be_forbidden():
    async with serving(limits=Limits(guest_tables=1)) as rig:
        ada = await rig.guest("ada")
        assert await ada.refusal(OpenTable("poker")) == "not_found"
        assert await open_table(ada, "casino") == "casino-2"
        assert await ada.refusal(OpenTable("duel")) == "limit"
    async with serving(guests_open_tables=False) as rig:
        assert await (await rig.guest("ada")).refusal(OpenTable("duel")) == "forbidden"


async def test_a_wrong_key_is_refused_slowly_even_from_loopback():
    async with serving() as rig:
        ada = await rig.player("ada")
        await ada.send(Admin("a guess", Pause(True)))
        await ada.round_trip()
        assert ada.unread.empty()
        rig.clock.advance(0.5)
        assert (await ada.next(Refused | Notice)).code == "forbidden"
        await ada.play(rounds=1)


async def test_a_pause_stops_moves_and_clocks_at_that_table_alone():
    async with serving("casino", "chips", cards=TWO_HANDS) as rig:
        ada, _ = await mid_round(rig, "casino")
        elsewhere, question = await rig.player("cy", "chips"), await ada.asked()
        assert (await rig.control(Pause(True), "poker")).code == "not_found"
        assert await rig.control(Pause(True), "casino") == Notice("The host paused the table.")
        assert await ada.refusal(Answer(question.id, "hit")) == "paused"
        await elsewhere.play(rounds=1)
        await rig.pass_time(100)
        await rig.control(SetClocks(turn_seconds=7))
        await rig.control(Pause(False))
        await ada.sees(lambda view: not view.paused and view.rules.turn_seconds == 7)
        assert (ada.seat.question, ada.seat.deadline) == (question, 107)


async def test_the_host_adds_bots_and_starts_a_match():
    async with serving() as rig:
        ada = await rig.player("ada")
        await rig.control(SetBots(2))
        await rig.control(SetMatch(5))
        view = await ada.sees(lambda view: view.match)
        assert (view.match.rounds, [seat.robot for seat in view.seats]) == (5, [False, True, True])


async def test_bot_counts_take_effect_in_order_however_slow_the_first():
    calls, second_has_come = [], threading.Event()

    def slow_at_first(rules):
        calls.append(rules)
        if len(calls) == 1:
            second_has_come.wait(60)
        return timid_robot(rules)

    async with serving(robots=slow_at_first) as rig:
        host = await rig.dial()
        for count in (3, 1):
            await host.send(Admin(ADMIN_KEY, SetBots(count)))
        await rig.pass_time(20)  # a host who has given the key owes no hello
        second_has_come.set()
        news = [(await host.next(Notice)).text for _ in range(2)]
        assert news == ["The table now keeps 3 bots.", "The table now keeps 1 bot."]


async def test_a_removed_player_is_kept_out_for_a_while_and_their_hand_settles():
    async with serving(cards=TWO_HANDS, limits=Limits(removed_seconds=5)) as rig:
        ada, bo = await mid_round(rig)
        assert (await rig.control(Remove("nobody"))).code == "not_found"
        assert await rig.control(Remove("ADA")) == Notice("Removed ada.")
        assert (await ada.next(Goodbye)).code == "removed"
        await bo.answer("stand")
        ada = await rig.dial()
        assert (await ada.hello("ada")).code == "removed"
        await rig.pass_time(5)
        await ada.hello("ada")
        await ada.join()
        assert ada.seat.chips == 1010


async def test_a_released_name_goes_with_its_seat_to_the_next_token():
    async with serving(cards=TWO_HANDS) as rig:
        ada, _ = await mid_round(rig)
        await rig.control(Release("ada"))
        assert (await ada.next(Goodbye)).code == "removed"
        heir = await rig.dial()
        assert await heir.hello("ada", token="a brand new token") == Welcome("ada")
        await heir.join()
        assert heir.seat.hands[0].cards == ("TS", "9H")
        assert (await (await rig.dial()).hello("ada")).code == "name_taken"


async def test_a_guest_holds_at_most_two_tables():
    async with serving() as rig:
        ada = await rig.guest("ada")
        for preset in ("duel", "chips", "classic"):
            await ada.send(OpenTable(preset))
            await ada.next(Joined)
        assert list(rig.hub.lobby.rooms) == ["casino", "chips", "classic"]
        await rig.player("bo", "chips")
        assert await ada.refusal(OpenTable("duel")) == "limit"


async def test_a_guests_table_never_differs_from_the_hosts_only_in_case():
    async with serving(tables={"Casino": Setup(PRESETS["casino"])}) as rig:
        ada = await rig.guest("ada")
        await ada.send(OpenTable("casino"))
        assert (await ada.next(Joined)).table == "casino-2"


async def test_a_long_lobby_is_listed_once_a_second_however_often_it_is_asked_for():
    async with serving(tables={f"t{n}": Setup(PRESETS["duel"]) for n in range(101)}) as rig:
        ada = await rig.guest("ada")
        players = []
        for step in (rig.pass_time(0), ada.join("t0"), rig.pass_time(1)):
            await step
            await ada.send(ListTables())
            players.append((await ada.next(Tables)).tables[0].players)
        assert players == [0, 0, 1]
        await rig.pass_time(1)  # so many tables delay the next commit, and stopping waits for it


@pytest.mark.parametrize(("hours", "ranked"), [(5, ["ada"]), (6, [])])
async def test_after_six_hours_without_a_round_a_new_evening_begins(hours, ranked):
    async with serving() as rig:
        ada = await rig.player("ada")
        await ada.play(1)
        rig.clock.sleep_machine(hours * 3600)
        bo = await rig.player("bo")
        assert [line.name for line in bo.view.standings] == ranked


async def test_a_table_opened_from_a_preset_has_its_rules_whatever_the_host_once_set():
    async with serving("classic") as rig:
        ada = await rig.guest("ada")
        await open_table(ada, "chips")
        await rig.control(SetRules(PRESETS["european"]), "chips")
        await ada.join("classic")
        await rig.pass_time(60)
        assert (await open_table(ada, "chips"), ada.view.rules) == ("chips", PRESETS["chips"])


async def test_rules_that_change_while_bots_are_got_ready_are_got_ready_too():
    prepared, slow_work = set(), []

    def robots(rules):
        prepared.add(rules)
        return timid_robot(rules)

    async with serving(robots=robots) as rig:
        rig.hub.offload = lambda work, then: slow_work.append((work, then))
        host = await rig.dial()
        await host.send(Admin(ADMIN_KEY, SetBots(1)))
        await host.send(Admin(ADMIN_KEY, SetRules(PRESETS["european"])))
        await host.round_trip()
        while slow_work:
            work, then = slow_work.pop(0)
            work()
            then()
        table = rig.hub.lobby.rooms["casino"].table
        assert (table.rules, table.robots) == (PRESETS["european"], 1)
        assert PRESETS["european"] in prepared


async def test_controls_take_effect_in_order_though_the_first_is_slow():
    slow_work = []
    async with serving(tables={"casino": Setup(PRESETS["casino"], robots=1)}) as rig:
        rig.hub.offload = lambda work, then: slow_work.append(then)
        host = await rig.dial()
        for control in (SetRules(PRESETS["european"]), Skip("nobody"), SetClocks(7, 8)):
            await host.send(Admin(ADMIN_KEY, control))
        await host.round_trip()
        slow_work.pop()()
        replies = [await host.next(Notice | Refused) for _ in range(3)]
        assert [type(reply) for reply in replies] == [Notice, Refused, Notice]
        rules = rig.hub.lobby.rooms["casino"].table.rules
        assert (rules.hole_card, rules.turn_seconds, rules.bet_seconds) == (False, 7, 8)


async def test_a_guest_cannot_open_a_table_that_is_a_copy_of_another(tmp_path):
    tables = dict.fromkeys(["casino", "casino-2"], Setup(PRESETS["casino"]))
    with contextlib.closing(Store(tmp_path / "server.db")) as store:
        async with serving(tables=tables, copies={"casino-2": "casino"}, store=store) as rig:
            await rig.player("ada")
    with contextlib.closing(Store(tmp_path / "server.db", ["casino"])) as store:
        async with serving(store=store) as rig:
            bo = await rig.guest("bo")
            await bo.send(OpenTable("casino"))
            assert (await bo.next(Joined)).table == "casino-3"
