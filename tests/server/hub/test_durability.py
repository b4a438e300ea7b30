"""Nothing is shown before it is stored, and no failure reaches further than it must."""

import contextlib
import shutil
import sys
import threading
from dataclasses import replace

import pytest

from tests.server.net.rig import TWO_HANDS, eventually, is_away, mid_round, serving
from tests.server.store.history import execute
from upcard_protocol.commands import Answer, Join, Leave, ListTables, Rename, Say, SetBots
from upcard_protocol.events import RoundVoided
from upcard_protocol.messages import Goodbye, Notice, Refused, State, Welcome
from upcard_protocol.rules import PRESETS
from upcard_server.pit.saved import Setup
from upcard_server.store.audit import Audit, audit
from upcard_server.store.store import Store
from upcard_server.table.settings import Pacing


class UnreliableStore(Store):
    def __init__(self, path) -> None:
        super().__init__(path)
        self.held = False
        self.may_commit = threading.Event()
        self.may_commit.set()
        self.full = False
        self.commits = 0

    def commit(self, batch):
        self.commits += 1
        self.held = not self.may_commit.is_set()
        self.may_commit.wait(60)
        # SQLite never sets the limit below the file's present size.
        self._connection.execute(f"PRAGMA max_page_count = {1 if self.full else 10**6}")
        if self.full:
            batch = replace(batch, players=[*batch.players, ("needs new pages" * 2000, None)])
        return super().commit(batch)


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
        await eventually(lambda: rig.clock.advance(0.01) or not rig.hub.outbox.stalled)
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
            await bo.sees(lambda view: view.rules == PRESETS["european"])
            assert bo.view.shoe.commitment != before.shoe.commitment
            assert bo.seat.chips == bo.records[0].seat_of("bo").chips
    assert audit(path).fault is None


def broken(*_):
    raise RuntimeError("a bug")


async def test_a_fault_voids_that_tables_round_and_returns_its_bets(faults_expected):
    async with serving("casino", "chips", cards=TWO_HANDS) as rig:
        ada, _ = await mid_round(rig, "casino")
        elsewhere = await rig.player("cy", "chips")
        rig.hub.lobby.rooms["casino"].table.dealer.round.run = broken
        await ada.send(Answer((await ada.asked()).id, "hit"))
        await ada.next(State, lambda state: RoundVoided() in state.events)
        assert [seat.chips for seat in ada.view.seats] == [1000, 1000]
        await elsewhere.play(rounds=1)
        rig.clock.advance(1)
        assert (await ada.asked()).kind == "bet"


@pytest.mark.parametrize("parts", [["view"], ["take_rounds"], ["view", "void"], ["deadline"]])
async def test_a_table_that_is_broken_for_good_stops_no_other(parts, faults_expected):
    async with serving("casino", "chips") as rig:
        ada, elsewhere = await rig.player("ada", "casino"), await rig.player("cy", "chips")
        for part in parts:
            setattr(rig.hub.lobby.rooms["casino"].table, part, broken)
        await ada.send(Say("anyone?"))
        await ada.next(State | Goodbye)
        assert (await rig.control(SetBots(0))).text
        await elsewhere.play(rounds=2)


async def test_a_bot_whose_bet_is_refused_is_a_fault_of_its_table(faults_expected):
    tables = {"casino": Setup(PRESETS["casino"], robots=1)}
    async with serving(tables=tables, robots=lambda _: lambda *_: 0) as rig:
        ada = await rig.guest("ada")
        await ada.send({"type": "join"})
        reply = await ada.next(State | Refused)
        assert isinstance(reply, State) and reply.view.seat_of("ada")


async def test_a_frame_that_changes_nothing_stored_makes_no_commit(store):
    async with serving(store=store, cards=TWO_HANDS, pacing=Pacing("normal")) as rig:
        ada, _ = await mid_round(rig)
        commits, frames = store.commits, len(ada.frames)
        while not ada.seat.question:
            rig.clock.advance(0.18)
            await ada.next(State)
        await ada.send(Say("hello"))
        await ada.next(State)
        assert (store.commits - commits, len(ada.frames) - frames) == (0, 7)
        await ada.answer("stand")
        assert store.commits - commits == 1


async def test_a_row_that_cannot_be_stored_closes_only_its_own_table(store, caplog):
    async with serving("casino", "chips", store=store) as rig:
        ada, bo = await mid_round(rig, "casino")
        cy = await rig.player("cy", "chips")
        refuse_rounds_at(store, "casino")
        await ada.answer("stand")
        await bo.send(Answer((await bo.asked()).id, "stand"))
        goodbye = await bo.next(Goodbye)
        assert ("cannot be saved" in goodbye.message, goodbye.recent, bo.records) == (True, (), [])
        await cy.play(2)
        assert await cy.refusal(Join("casino")) == "not_found"
    assert "table casino cannot be saved (IntegrityError: a peculiar row)" in caplog.text
    assert audit(store.path).fault is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot move an open file")
async def test_a_data_folder_that_goes_pauses_even_an_idle_server_until_it_is_back(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr("upcard_server.store.writer.IDLE_CHECK_SECONDS", 0.01)
    folder = tmp_path / "folder"
    with contextlib.closing(Store(folder / "server.db")) as store:
        async with serving(store=store) as rig:
            ada = await rig.player("ada")
            shutil.move(folder, tmp_path / "bin")
            assert "cannot save" in (await ada.next(Notice)).text
            shutil.move(tmp_path / "bin", folder)
            await eventually(lambda: rig.clock.advance(0.01) or not rig.hub.outbox.stalled)
            await ada.play(1)
    assert "was deleted or moved" in caplog.text


@pytest.mark.parametrize("closed", [True, False])
async def test_a_goodbye_has_the_ending_or_says_that_the_server_returns(store, closed):
    async with serving(store=store, cards=TWO_HANDS) as rig:
        ada, _ = await mid_round(rig)
        await rig.server.stop(close_tables=closed)
        goodbye = await ada.next(Goodbye)
    names = goodbye.ending and [line.name for line in goodbye.ending.standings]
    assert (goodbye.returns, names) == ((False, ["ada", "bo"]) if closed else (True, None))


def refuse_rounds_at(store, table):
    execute(
        store.path,
        f"CREATE TRIGGER odd BEFORE INSERT ON rounds WHEN NEW.table_name = '{table}' "
        "BEGIN SELECT RAISE(ABORT, 'a peculiar row'); END",
    )


async def test_a_row_that_cannot_be_stored_at_the_close_costs_no_other_table_its_ending(store):
    async with serving("casino", "chips", store=store) as rig:
        ada, _ = await mid_round(rig, "casino")
        cy = await rig.player("cy", "chips")
        await cy.play(1)
        refuse_rounds_at(store, "casino")
        await rig.server.stop(close_tables=True)
        assert (await cy.next(Goodbye)).ending.standings[0].name == "cy"
        assert (await ada.next(Goodbye)).ending is None


async def test_a_name_changed_while_its_table_is_closed_down_has_its_hand_after_a_restart(tmp_path):
    path = tmp_path / "server.db"
    with contextlib.closing(Store(path)) as store:
        async with serving(store=store) as rig:
            ada, bo = await mid_round(rig)
            refuse_rounds_at(store, "casino")
            await ada.answer("stand")
            await bo.send(Answer((await bo.asked()).id, "stand"))
            await bo.next(Goodbye)
            bo = await rig.guest("bo")
            await bo.send(Rename("zoe"))
            await bo.next(Welcome)
    execute(path, "DROP TRIGGER odd")
    with contextlib.closing(Store(path)) as store:
        async with serving(store=store, seed=2) as rig:
            zoe = await rig.dial()
            await zoe.hello("bo")
            await zoe.join()
            await zoe.answer("stand")
            assert [seat.name for seat in zoe.records[0].seats] == ["ada", "zoe"]
    assert audit(path).fault is None


async def test_a_table_whose_changes_cannot_be_written_out_closes(store, faults_expected):
    async with serving("casino", "chips", store=store) as rig:
        ada, cy = await rig.player("ada", "casino"), await rig.player("cy", "chips")
        bank = rig.hub.lobby.rooms["casino"].table.bank
        person = rig.hub.people.called("ada")
        bank.accounts[person].evening = object()
        bank.changed.add(person)
        bank.house += 1  # would not add up, if a part of the table's rows were stored
        await ada.send(Say("anyone?"))
        assert "cannot be saved" in (await ada.next(Goodbye)).message
        await cy.play(1)
    assert audit(store.path).fault is None


@pytest.mark.parametrize(("left", "kept"), [("casino", "chips"), ("chips", "casino")])
async def test_after_a_restart_a_guest_is_taken_to_the_seat_that_was_kept(tmp_path, left, kept):
    path = tmp_path / "server.db"
    with contextlib.closing(Store(path)) as store:
        async with serving("classic", "casino", "chips", store=store, cards=TWO_HANDS) as rig:
            _, bo = await mid_round(rig, left)
            await bo.join(kept, waits=True)  # the hand that Bo left still waits for Ada's turn
    with contextlib.closing(Store(path)) as store:
        async with serving("classic", "casino", "chips", store=store, cards=TWO_HANDS) as rig:
            assert (await rig.player("bo")).view.name == kept
