"""Server and clients under seeded misfortune, and proof that the auditor notices a fault."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.simulation.fakes import SlowDisk
from tests.simulation.world import simulate
from upcard_client.session import shuffle_check
from upcard_client.session.client import Client
from upcard_client.session.round_counter import RoundCounter
from upcard_protocol.messages import Refused
from upcard_protocol.shuffle import Shuffle
from upcard_server.game import settlement
from upcard_server.game.shoe import Shoe
from upcard_server.hub import lobby
from upcard_server.hub.claims import PendingClaims
from upcard_server.pit.evening import Evening
from upcard_server.pit.formats import FreePlay
from upcard_server.pit.pit import Pit
from upcard_server.table import flow
from upcard_server.table.bank import Bank
from upcard_server.table.dealer import Dealer
from upcard_server.table.questions import Questions
from upcard_server.table.settings import Environment
from upcard_server.table.table import Table


def test_nothing_is_lost_leaked_or_stuck():
    totals = sum((simulate(seed, 1000)[0] for seed in range(10)), Counter())
    reached = {what for what, count in totals.items() if count}
    assert reached >= {"batches lost", "clean stops", "failed commits", "matches", "rebuys"}
    assert reached >= {"refusals", "rule changes", "splits", "time-outs"}
    assert reached >= {"reconnects", "shoes verified"}
    assert reached >= {"bets taken back", "names moved", "renames", "early surrenders"}
    assert reached >= {"matches at a copy", "merges", "moves in mid-round"}


def test_a_seed_gives_the_same_frames_in_another_process():
    soak = subprocess.run(
        [sys.executable, "-m", "tests.simulation.soak", "--seed", "3", "--steps", "300"],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": "random"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert simulate(3, 300)[1] in soak.stdout


def show_before_storing(patch):
    commit = SlowDisk.commit

    def hasty(disk, batch, done):
        disk.finish()
        commit(disk, batch, lambda _: None)
        done({})

    patch.setattr(SlowDisk, "commit", hasty)


def count_the_hole_card(patch):
    draw, show = Shoe.draw, Shoe.show

    def draw_and_count(shoe):
        show(shoe, card := draw(shoe))
        return card

    patch.setattr(Shoe, "draw", draw_and_count)
    patch.setattr(Shoe, "draw_face_up", draw_and_count)
    patch.setattr(Shoe, "show", lambda *_: None)


def pay_for_a_push(patch):
    outcome_of = settlement.outcome_of
    patch.setattr(
        settlement, "outcome_of", lambda *hands: outcome_of(*hands).replace("push", "win")
    )


def store_no_answers(patch):
    snapshot_of = Table.snapshot

    def forgetful(table):
        snapshot = snapshot_of(table)
        snapshot.round = snapshot.round and replace(snapshot.round, journal=())
        return snapshot

    patch.setattr(Table, "snapshot", forgetful)


def reveal_the_live_secret(patch):
    shuffle = Dealer.shuffle

    def careless(dealer, reason):
        shuffle(dealer, reason)
        if dealer.game.view():
            events = dealer._events  # noqa: SLF001
            events[-1] = replace(events[-1], old_secret=dealer.game.save().secret)

    patch.setattr(Dealer, "shuffle", careless)


def take_any_answer(patch):
    answered_by = Questions.answered_by

    def lax(questions, name, answer):
        question = questions.open.get(name)
        return answered_by(questions, name, replace(answer, question=question and question.id))

    patch.setattr(Questions, "answered_by", lax)


def never_clear_a_result(patch):
    step = flow.step
    patch.setattr(flow, "step", lambda table, now: table.phase != "result" and step(table, now))


def keep_what_a_match_lent(patch):
    patch.setattr(Bank, "undo_levelling", lambda *_: None)


def deal_in_at_two_tables(patch):
    patch.setattr(FreePlay, "dealt_in", lambda format: format.table.seating.in_play())


def never_wake_another_table(patch):
    patch.setattr(Pit, "take_woken", lambda _: [])


def lose_the_house_in_a_merge(patch):
    absorb = Bank.absorb

    def careless(bank, other):
        absorb(bank, other)
        bank.house -= other.house

    patch.setattr(Bank, "absorb", careless)


def keep_the_shoe_over_a_restart(patch):
    patch.setattr(Dealer, "shuffle_due", lambda dealer, seats: dealer.game.shuffle_due(seats))


def let_anybody_drop_a_hand(patch):
    patch.setattr(lobby, "Environment", lambda *given: Environment(*given[:-1], private=True))


def forget_the_evening_on_a_restart(patch):
    start = Evening.__init__

    def forgetful(evening, number, bank, names):
        for account in bank.accounts.values():
            account.evening = None
        start(evening, number, bank, names)

    patch.setattr(Evening, "__init__", forgetful)


def allow_every_claim(patch):
    patch.setattr(PendingClaims, "ask", lambda claims, *asked: asked[-1](None))


def fail_to_deal(patch):
    def deal(*_):
        raise AssertionError("a contained fault")

    patch.setattr(Dealer, "deal", deal)


def never_answer_again(patch):
    receive = Client.receive

    def deaf(client, message, now):
        if not (isinstance(message, Refused) and client.up):
            receive(client, message, now)

    patch.setattr(Client, "receive", deaf)


def forget_the_rounds_heard_of(patch):
    with_missed = RoundCounter.with_missed

    def forgetful(rounds, state, recent):
        rounds.last_ended = 0
        return with_missed(rounds, state, recent)

    patch.setattr(RoundCounter, "with_missed", forgetful)


def check_another_order(patch):
    patch.setattr(shuffle_check, "Shuffle", lambda secret, decks: Shuffle(secret[::-1], decks))


LIKELY_SEEDS = {
    count_the_hole_card: 1,
    take_any_answer: 3,
    never_wake_another_table: 7,
    lose_the_house_in_a_merge: 5,
    let_anybody_drop_a_hand: 1,
    allow_every_claim: 1,
}
"""Tried first, to save time. If such a seed stops reaching its fault, the others are searched."""


@pytest.mark.parametrize(
    ("sabotage", "complaint"),
    [
        (show_before_storing, "before it was stored"),
        (count_the_hole_card, "cards lost|the count leaks"),
        (pay_for_a_push, "wrong payout"),
        (store_no_answers, "taken back"),
        (reveal_the_live_secret, "secret is in use"),
        (take_any_answer, "answered twice"),
        (never_clear_a_result, "stuck"),
        (keep_what_a_match_lent, "outlasted its match"),
        (deal_in_at_two_tables, "at two tables|more was staked|chips shown"),
        (never_wake_another_table, "stuck|before it was stored"),
        (lose_the_house_in_a_merge, "does not balance"),
        (keep_the_shoe_over_a_restart, "before a restart"),
        (let_anybody_drop_a_hand, "did not count|vanished|taken back"),
        (forget_the_evening_on_a_restart, "standings"),
        (allow_every_claim, "without the host"),
        (fail_to_deal, "a contained fault"),
        (never_answer_again, "stuck"),
        (forget_the_rounds_heard_of, "told twice"),
        (check_another_order, "the shuffle check failed"),
    ],
)
def test_the_auditor_notices_a_fault(sabotage, complaint, monkeypatch):
    sabotage(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        for seed in sorted(range(20), key=lambda seed: seed != LIKELY_SEEDS.get(sabotage, 0)):
            simulate(seed, 500)
