"""Nothing is shown before it is stored, and no failure reaches further than it must."""

import contextlib
import threading
from dataclasses import replace

import pytest

from tests.server.net.rig import TWO_HANDS, eventually, is_away, mid_round, serving
from upcard_protocol.commands import Answer, Leave, ListTables, Say, SetBots
from upcard_protocol.events import RoundVoided
from upcard_protocol.messages import Goodbye, Notice, Refused, State
from upcard_protocol.rules import PRESETS
from upcard_server.store.audit import Audit, audit
from upcard_server.store.store import Store
from upcard_server.table.settings import Setup


class UnreliableStore(Store):
    def __init__(self, path) -> None:
        super().__init__(path)
        self.held = False
        self.may_commit = threading.Event()
        self.may_commit.set()
        self.full = False

    def commit(self, batch) -> None:
        self.held = not self.may_commit.is_set()
        self.may_commit.wait(60)
        # SQLite never sets the limit below the file's present size.
        self._connection.execute(f"PRAGMA max_page_count = {1 if self.full else 10**6}")
        if self.full:
            batch = replace(batch, players=[*batch.players, ("needs new pages" * 2000, None)])
        super().commit(batch)


@pytest.fixture
def store(tmp_path):
    with contextlib.closing(UnreliableStore(tmp_path / "server.db")) as store:
        yield store


async def test_no_frame_goes_out_while_its_commit_is_held_back(store):
    async with serving(store=store, cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        await ada.answer("stand")
        question = await bo.asked()
        store.may_commit.clear()
        await bo.send(Answer(question.id, "stand"))
        await eventually(lambda: store.held)
        await ada.send(ListTables())
        await bo.send(Leave())
        for client in (ada, bo):
            await client.round_trip()
        nothing_sent = ada.unread.empty() and bo.unread.empty()
        store.may_commit.set()
        assert nothing_sent
        assert len((await bo.next(Goodbye)).recent) == 1


async def test_a_full_disk_pauses_play_with_a_notice_and_loses_nothing(store):
    async with serving(store=store) as rig:
        ada, bo = await mid_round(rig)
        store.full = True
        await ada.send(Answer((await ada.asked()).id, "stand"))
        for client in (ada, bo):
            assert "cannot save" in (await client.next(Notice | State)).text
        assert await bo.refusal(Say("hello?")) == "paused"
        assert (await rig.get("/healthz")).startswith("HTTP/1.1 503")

        await rig.pass_time(60)
        await rig.drop(ada)  # this changes the table, yet must not run out Bo's clock
        store.full = False
        await eventually(lambda: rig.clock.advance(0.01) or not rig.house.outbox.stalled)
        assert "Play goes on" in (await bo.next(Notice | State)).text
        await bo.sees(is_away("ada"))
        assert (bo.seat.question.kind, bo.records) == ("move", [])
        await bo.answer("stand")
    assert audit(store.path) == Audit(rounds=1, shoes=1, movements=4)


async def test_a_full_disk_holds_up_no_goodbye_and_shows_no_unsaved_round(store, monkeypatch):
    monkeypatch.setattr("upcard_server.net.listener.SECONDS_TO_STOP", 0.01)
    async with serving(store=store, cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        await ada.answer("stand")
        store.full = True
        await bo.send(Answer((await bo.asked()).id, "stand"))
        await bo.next(Notice)
        await rig.server.stop()
        goodbye = await bo.next(Goodbye)
        assert (goodbye.code, goodbye.recent, bo.records) == ("closed", (), [])


async def test_a_restart_goes_on_with_the_same_round_under_its_own_rules(tmp_path):
    path = tmp_path / "server.db"
    with contextlib.closing(Store(path)) as store:
        async with serving(store=store) as rig:
            ada, _ = await mid_round(rig)
            await ada.asked()
            await rig.pass_time(20)
    before = ada.view
    changed = {"casino": Setup(PRESETS["european"])}
    with contextlib.closing(Store(path)) as store:
        async with serving(store=store, tables=changed, seed=2) as rig:
            ada, bo = await rig.player("ada", since=0), await rig.player("bo", since=0)
            view = await ada.sees(lambda _: ada.seat.deadline)
            assert (view.rules, view.shoe, view.dealer) == (
                before.rules,
                before.shoe,
                before.dealer,
            )
            assert [s.hands for s in view.seats] == [s.hands for s in before.seats]
            assert ada.seat.deadline == rig.clock.now() + 30
            await ada.answer("stand")
            await bo.answer("stand")
            assert bo.view.rules == PRESETS["european"]
            assert bo.view.shoe.commitment != before.shoe.commitment
            assert bo.seat.chips == bo.records[0].seat_of("bo").chips
    assert audit(path).fault is None


def broken(*_):
    raise RuntimeError("a bug")


async def test_a_fault_voids_that_tables_round_and_returns_its_bets(faults_expected):
    async with serving("casino", "chips", cards=TWO_HANDS) as rig:
        ada, _ = await mid_round(rig, "casino")
        elsewhere = await rig.player("cy", "chips")
        rig.house.lobby.rooms["casino"].table.flow.dealer.round.advance = broken
        await ada.send(Answer((await ada.asked()).id, "hit"))
        await ada.next(State, lambda state: RoundVoided() in state.events)
        assert [seat.chips for seat in ada.view.seats] == [1000, 1000]
        await elsewhere.play(rounds=1)
        rig.clock.advance(1)
        assert (await ada.asked()).kind == "bet"


@pytest.mark.parametrize("parts", [["view"], ["take_changes"], ["view", "void"], ["deadline"]])
async def test_a_table_that_is_broken_for_good_stops_no_other(parts, faults_expected):
    async with serving("casino", "chips") as rig:
        ada, elsewhere = await rig.player("ada", "casino"), await rig.player("cy", "chips")
        for part in parts:
            setattr(rig.house.lobby.rooms["casino"].table, part, broken)
        await ada.send(Say("anyone?"))
        await ada.round_trip()
        assert (await rig.control(SetBots(0))).text
        await elsewhere.play(rounds=2)


async def test_a_bot_whose_bet_is_refused_is_a_fault_of_its_table(faults_expected):
    tables = {"casino": Setup(PRESETS["casino"], robots=1)}
    async with serving(tables=tables, robots=lambda _: lambda *_: 0) as rig:
        ada = await rig.guest("ada")
        await ada.send({"type": "join"})
        reply = await ada.next(State | Refused)
        assert isinstance(reply, State) and reply.view.seat_of("ada")
