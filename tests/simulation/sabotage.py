"""Faults to plant in the product, each with the complaint that it must draw from the auditor."""

from msgspec.structs import replace

from tests.simulation.fakes import SlowDisk
from tests.simulation.scenes import (
    KILLED_TOURNAMENT,
    LONG_MATCH,
    MATCH,
    NO_BETS,
    PARTY,
    RESTARTS,
    TOURNAMENT,
)
from upcard_client.session import shuffle_check
from upcard_client.session.client import Client
from upcard_client.session.round_counter import RoundCounter
from upcard_protocol.commands import TakeBackChoice
from upcard_protocol.messages import Refused
from upcard_protocol.shuffle import Shuffle
from upcard_server.game import settlement
from upcard_server.game.shoe import Shoe
from upcard_server.hub import lobby
from upcard_server.hub.claims import PendingClaims
from upcard_server.pit import copies, director, formats, match
from upcard_server.pit.evening import Evening
from upcard_server.pit.formats import FreePlay, MatchPlay
from upcard_server.pit.heat import Heat
from upcard_server.pit.pit import Pit
from upcard_server.pit.state import PitState
from upcard_server.pit.tournament import Race, Tournament
from upcard_server.table import attendance, flow, viewing
from upcard_server.table.bank import Bank
from upcard_server.table.dealer import Dealer
from upcard_server.table.questions import Questions
from upcard_server.table.scores import MatchScore
from upcard_server.table.settings import Environment
from upcard_server.table.table import Table

SABOTAGES = {}


def caught_by(complaint, scene=None, seed=0):
    """The `seed` is tried first, to save time. If it misses the fault, others are searched."""

    def register(sabotage):
        SABOTAGES[sabotage] = complaint, scene, seed
        return sabotage

    return register


def then(patch, owner, name, change):
    """Have `change` see each result of a function, and its arguments, and give another."""
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *given: change(real(*given), *given))


# Any table


@caught_by("stuck", PARTY, seed=9)
def forget_a_pause_whose_timer_is_late(patch):
    then(patch, Table, "answer", lambda _, table, *given: setattr(table, "played_on_at", given[-1]))


@caught_by("before it was stored")
def show_before_storing(patch):
    commit = SlowDisk.commit

    def hasty(disk, batch, done):
        disk.finish()
        commit(disk, batch, lambda _: None)
        done({})

    patch.setattr(SlowDisk, "commit", hasty)


@caught_by("cards lost|the count leaks", seed=1)
def count_the_hole_card(patch):
    draw, show = Shoe.draw, Shoe.show

    def draw_and_count(shoe):
        show(shoe, card := draw(shoe))
        return card

    patch.setattr(Shoe, "draw", draw_and_count)
    patch.setattr(Shoe, "draw_face_up", draw_and_count)
    patch.setattr(Shoe, "show", lambda *_: None)


@caught_by("wrong payout")
def pay_for_a_push(patch):
    outcome_of = settlement.outcome_of
    patch.setattr(
        settlement, "outcome_of", lambda *hands: outcome_of(*hands).replace("push", "win")
    )


@caught_by("taken back", RESTARTS)
def store_no_answers(patch):
    snapshot_of = Table.snapshot

    def forgetful(table):
        snapshot = snapshot_of(table)
        snapshot.round = snapshot.round and replace(snapshot.round, journal=())
        return snapshot

    patch.setattr(Table, "snapshot", forgetful)


@caught_by("secret is in use")
def reveal_the_live_secret(patch):
    shuffle = Dealer.shuffle

    def careless(dealer, reason):
        shuffle(dealer, reason)
        if dealer.game.view():
            events = dealer._events  # noqa: SLF001
            events[-1] = replace(events[-1], old_secret=dealer.game.save().secret)

    patch.setattr(Dealer, "shuffle", careless)


@caught_by("answered twice", seed=1)
def take_any_answer(patch):
    named = Questions.named

    def lax(questions, person, number):
        question = questions.open.get(person)
        return named(questions, person, question.id if question else number)

    patch.setattr(Questions, "named", lax)


@caught_by("stuck")
def never_clear_a_result(patch):
    step = flow.step
    patch.setattr(flow, "step", lambda table, now: table.phase != "result" and step(table, now))


@caught_by("outlasted its match", MATCH)
def keep_what_a_match_lent(patch):
    patch.setattr(Bank, "undo_levelling", lambda *_: None)


@caught_by("at two tables|more was staked|chips shown", PARTY, seed=4)
def deal_in_at_two_tables(patch):
    patch.setattr(FreePlay, "dealt_in", lambda format: format.table.seating.in_play())


@caught_by("does not balance", RESTARTS, seed=3)
def lose_the_house_in_a_merge(patch):
    absorb = Bank.absorb

    def careless(bank, other):
        absorb(bank, other)
        bank.house -= other.house

    patch.setattr(Bank, "absorb", careless)


@caught_by("before a restart", RESTARTS)
def keep_the_shoe_over_a_restart(patch):
    patch.setattr(Dealer, "shuffle_due", lambda dealer, seats: dealer.game.shuffle_due(seats))


@caught_by("did not count|vanished|taken back", NO_BETS, seed=3)
def let_anybody_drop_a_hand(patch):
    patch.setattr(lobby, "Environment", lambda **given: Environment(**given | {"private": True}))


@caught_by("standings", RESTARTS)
def forget_the_evening_on_a_restart(patch):
    start = Evening.__init__

    def forgetful(evening, number, bank, names):
        for account in bank.accounts.values():
            account.evening = None
        start(evening, number, bank, names)

    patch.setattr(Evening, "__init__", forgetful)


@caught_by("without the host", RESTARTS)
def allow_every_claim(patch):
    patch.setattr(PendingClaims, "ask", lambda claims, *asked: asked[-1](None))


@caught_by("a contained fault")
def fail_to_deal(patch):
    def deal(*_):
        raise AssertionError("a contained fault")

    patch.setattr(Dealer, "deal", deal)


@caught_by("stuck", seed=3)
def never_answer_again(patch):
    receive = Client.receive

    def deaf(client, message, now):
        if not (isinstance(message, Refused) and client.up):
            receive(client, message, now)

    patch.setattr(Client, "receive", deaf)


@caught_by("told twice", RESTARTS)
def forget_the_rounds_heard_of(patch):
    with_missed = RoundCounter.with_missed

    def forgetful(rounds, state, recent):
        rounds.last_ended = 0
        return with_missed(rounds, state, recent)

    patch.setattr(RoundCounter, "with_missed", forgetful)


@caught_by("the shuffle check failed", seed=3)
def check_another_order(patch):
    patch.setattr(shuffle_check, "Shuffle", lambda secret, decks: Shuffle(secret[::-1], decks))


# Choosing ahead


@caught_by("a choice leaked", PARTY)
def hint_at_a_choice(patch):
    def telling(view, table):
        return replace(view, summary=str([*table.questions.chosen.values()]))

    then(patch, viewing, "table_view", telling)


@caught_by("another's choice leaked", PARTY)
def give_a_newcomer_somebodys_choice(patch):
    patch.setattr(
        Table, "waiting_choice", lambda table, _: [None, *table.questions.chosen.values()][-1]
    )


@caught_by("a choice was not played", PARTY, seed=2)
def forget_a_choice(patch):
    then(patch, Questions, "ask", lambda _, questions, *__: questions.chosen.clear())


@caught_by("could not be withdrawn", PARTY)
def ignore_a_withdrawal(patch):
    handle = Table.handle

    def deaf(table, person, command, now):
        if not isinstance(command, TakeBackChoice):
            handle(table, person, command, now)

    patch.setattr(Table, "handle", deaf)


@caught_by("before its shoe's commitment", PARTY, seed=2)
def take_bets_ahead_of_a_shuffle(patch):
    def eager(table):
        if table.rules.betting:
            flow.offer_bets(table, table.format.dealt_in())

    patch.setattr(flow, "_offer_next_bets", eager)
    patch.setattr(Questions, "withdraw_offers", lambda _: None)


# The party and its matches


@caught_by("lost their seat", PARTY, seed=1)
def drop_whoever_is_moved(patch):
    patch.setattr(copies, "seat", lambda *_: None)


@caught_by("stuck", MATCH, seed=6)
def never_grow(patch):
    patch.setattr(lobby, "Environment", lambda **given: Environment(**given | {"max_tables": 1}))


@caught_by("an empty copy stays open", PARTY)
def never_close_a_copy(patch):
    patch.setattr(lobby.Lobby, "_close_empty_copies", lambda *_: None)


@caught_by("wrong match score", MATCH)
def let_a_missed_round_cost_nothing(patch):
    patch.setattr(match, "TENTHS_PER_CHIP", 0)


@caught_by("wrong places|out of order", MATCH)
def place_everybody(patch):
    patch.setattr(MatchScore, "is_placed", True)


@caught_by("no level start", MATCH)
def start_a_match_on_own_chips(patch):
    patch.setattr(Bank, "level", lambda *_: None)


@caught_by("counted the wrong rounds", MATCH, seed=16)
def count_rounds_of_bots_alone(patch):
    patch.setattr(formats, "is_robot", lambda _: False)


@caught_by("did not wait for the last table", MATCH, seed=1)
def end_a_match_with_its_first_table(patch):
    patch.setattr(FreePlay, "is_awaited", False)


@caught_by("miscounted|sits a rematch out", MATCH)
def count_every_vote_as_yes(patch):
    patch.setattr(
        MatchPlay, "take_vote", lambda format, who, _: format.match.votes.update({who: "yes"})
    )


@caught_by("stuck", MATCH)
def never_show_anybody_as_away(patch):
    patch.setattr(attendance, "drop", lambda table, person, _: table.present.discard(person))


@caught_by("outlasted its evening", LONG_MATCH)
def keep_a_match_for_the_next_evening(patch):
    patch.setattr(PitState, "call_off_match", lambda _: None)


# Tournaments


@caught_by("not of those who are in", TOURNAMENT)
def enter_no_bots(patch):
    then(patch, PitState, "entrants", lambda players, _: [p for p in players if not p.robot])


@caught_by("button is at the wrong seat", TOURNAMENT)
def leave_the_button(patch):
    then(patch, Race, "after_hand", lambda later, race, *_: replace(later, button=race.button))


@caught_by("did not start at the button|a bet out of turn", TOURNAMENT)
def start_from_seat_one(patch):
    then(patch, Race, "in_turn", lambda runners, _: sorted(runners, key=lambda each: each.seat))


@caught_by("a bet out of turn", TOURNAMENT)
def take_every_bet_at_once(patch):
    patch.setattr(Heat, "ask_for_bets", FreePlay.ask_for_bets)


@caught_by("order at a table is wrong", TOURNAMENT)
def break_ties_by_seat(patch):
    def by_seat(race, *_):
        runners = sorted(race.runners, key=lambda r: (-(r.out_after or 10**6), -r.chips, -r.seat))
        return replace(race, runners=tuple(runners))

    then(patch, Race, "after_hand", by_seat)


@caught_by("wrong number go through|race ends at the wrong time|played on", TOURNAMENT)
def send_only_one_through(patch):
    def strict(tournament, *_):
        races = tuple(replace(race, advance=1) for race in tournament.races)
        return replace(tournament, stages=(*tournament.stages[:-1], races))

    then(patch, Tournament, "with_stage", strict)


@caught_by("a sealed bet leaked|made all at once", TOURNAMENT)
def seal_no_bets(patch):
    patch.setattr(Heat, "seals_bets", False)


@caught_by("a choice leaked", TOURNAMENT)
def hint_at_a_sealed_bet(patch):
    def telling(view, table):
        bets = [player.bet for player in table.players.values() if table.format.seals_bets]
        return replace(view, summary=str(bets))

    then(patch, viewing, "table_view", telling)


@caught_by("delayed a table again", TOURNAMENT, seed=1)
def wait_for_the_absent_every_time(patch):
    patch.setattr(attendance, "TIMEOUTS_BEFORE_SITTING_OUT", 100)


@caught_by("a bet was lost", KILLED_TOURNAMENT, seed=1)
def ask_for_bets_again_after_a_restart(patch):
    then(
        patch, Table, "resume", lambda _, table, now: table.phase == "playing" or table.start_over()
    )


@caught_by("a tournament vanished", KILLED_TOURNAMENT)
def call_a_tournament_off_on_a_restart(patch):
    then(patch, Pit, "__init__", lambda _, pit, *__: director.dismiss(pit))


@caught_by("chips lost", TOURNAMENT, seed=1)
def play_for_own_chips(patch):
    def costly(_, heat, people, *__):
        bank = heat.pit.bank
        for person in bank.accounts.keys() & people:
            bank.accounts[person].chips += 10
            bank.house -= 10
            bank.changed.add(person)

    then(patch, Heat, "end_round", costly)


@caught_by("stuck", TOURNAMENT, seed=2)
def never_draw_a_second_stage(patch):
    then(patch, director, "is_draw_due", lambda due, pit, _: due and not pit.running_tournament)


@caught_by("picks at the wrong time", TOURNAMENT)
def take_picks_to_the_end(patch):
    patch.setattr(PitState, "takes_picks", True)


@caught_by("the rules changed", TOURNAMENT)
def change_the_rules_for_the_final(patch):
    def changed(_, pit, now):
        for table in pit.tables.values():
            if pit.tournament.stages[1:]:
                table.next_rules = table.dealer.rules = replace(table.rules, coach=False)

    then(patch, director, "draw", changed)


@caught_by("a bet that nobody made|absent, and no minimum", TOURNAMENT)
def bet_more_for_the_absent(patch):
    answer = flow.answer

    def reckless(table, player, choice, by="player"):
        most = table.questions.open[player.person].most
        answer(table, player, most if most and choice and by != "player" else choice, by)

    patch.setattr(flow, "answer", reckless)
