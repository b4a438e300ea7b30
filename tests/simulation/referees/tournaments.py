"""Tournaments: holds what is stored and shown to `tournament_rules`, and to how bets are taken."""

from collections import Counter

from msgspec.structs import replace

from tests.simulation import reference
from tests.simulation.evidence import HOST, Stored, person, tenths
from tests.simulation.referees.referee import Referee
from tests.simulation.tournament_rules import Race, Tournament
from upcard_protocol.commands import (
    Answer,
    Close,
    Join,
    PickChampion,
    SetTournament,
    SitOut,
    TakeBackBet,
)
from upcard_protocol.events import Answered, RoundStarted, Shuffled
from upcard_protocol.rules import Rules

MOST_DELAYS = 2


def _entrants(tables, first_stage) -> list[int]:
    """Everybody who has a place. A closed table keeps its bots, so those may be left out."""
    drawn, entrants = {runner.person for race in first_stage for runner in race.runners}, []
    for table in tables:
        here = [player.person for player in table.players if not player.leaving]
        if any(number > 0 or number in drawn for number in here):
            entrants += here
    return entrants


class Tournaments(Referee):
    def __init__(self, *shared) -> None:
        super().__init__(*shared)
        self.latest: dict[str, Tournament] = {}
        """By pit."""
        self._races: dict[tuple[str, int], tuple[int, Race]] = {}
        """By its table and first round, a race that is not over, and its stage."""
        self._rules: dict[Tournament, Rules] = {}
        self._delays: Counter[str] = Counter()
        self._picks: set[tuple[str, str]] = set()

    def restarted(self):
        self.sights["restarts in a tournament"] += bool(self._races)

    def sent(self, who, command):
        if isinstance(command, Answer | Join | SitOut):
            self._delays[who] = 0
        elif isinstance(command, PickChampion):
            self._picks.add((who, person(command.name)))

    def committed(self, before, after, now):
        for pit in after.pits:
            self._follow_draws(pit, before, after)
        for record, saved in after.rounds:
            if record.tournament:
                self._check_hand(record, saved, after)
        for pit, snapshot in after.pits.items():
            if snapshot.tournament:
                self._check_stored(pit, before, after)
            elif (model := self.latest.pop(pit, None)) and not model.champion:
                assert self.was_called_off(), "a tournament vanished"
                self.sights["tournaments called off"] += 1
        going = [race for model in self.latest.values() for race in model.races.values()]
        self._races = {k: v for k, v in self._races.items() if v[1] in going and v[1].hands_left}

    def shown(self, state, earlier, stored):
        view, pit = state.view, stored.pit_of[state.view.name]
        if not (view.tournament and view.tournament.stage):
            return
        model, told = self.latest[pit], view.tournament
        assert (told.stage, told.tables) == (len(model.stages), len(model.races)), "wrong stage"
        assert (told.champion and person(told.champion)) == model.champion, "wrong champion"
        for backer in told.backers:
            assert (person(backer), model.champion) in self._picks, "a pick that nobody made"
            self.sights["champions picked"] += 1
        final = next(iter(model.races))
        has_dealt = model.races[final].played or stored.tables[final].round
        assert told.may_pick != bool(told.tables == 1 and has_dealt), "picks at the wrong time"
        assert bool(told.race) == (view.name in model.races), "a race at the wrong table"
        if told.race:
            race = model.races[view.name]
            self._check_race(told.race, race)
            self._check_bets(state, race, model)
            self._count_delays(state, earlier)

    def told(self, party, stored):
        model = self.latest.get(stored.pit_of[party.tables[0].name])
        # A reply is made at once and sent after the commit, so only a final result is the same.
        if model and model.champion and party.results and party.results.finished:
            model.check_result(party.results, person)
            self.sights["results told"] += 1

    def was_called_off(self) -> bool:
        return self.requests.lately(HOST, SetTournament, Close)

    def _follow_draws(self, pit: str, before: Stored, after: Stored) -> None:
        if (stored := after.pits[pit].tournament) is None:
            return
        was = before.pits[pit].tournament if pit in before.pits else None
        if not (was and was.secret == stored.secret):
            assert not was or self.latest[pit].champion, "a tournament was drawn again"
            entrants = _entrants(before.tables_in(pit).values(), stored.stages[0])
            rules = after.pits[pit].setup.rules
            self.latest[pit] = Tournament([*map(after.who, entrants)], stored.hands, rules)
            self._delays.clear()
        model = self.latest[pit]
        for stage in stored.stages[len(model.stages) :]:
            model.draw({r.table: {after.who(x.person): x.seat for x in r.runners} for r in stage})
            for race in stage:
                self._races[race.table, race.first_round] = (
                    len(model.stages),
                    model.races[race.table],
                )
            self.sights["later stages"] += len(model.stages) > 1
            self.sights["third stages"] += len(model.stages) > 2

    def _check_hand(self, record, saved, after: Stored) -> None:
        hand, rules = record.tournament, saved.rules
        stage, race = self._races.get((record.table, record.round - hand.hand + 1), (0, None))
        if race is None:
            assert self.was_called_off(), "a hand of no tournament"
            return
        unclocked = replace(rules, turn_seconds=0, bet_seconds=0)
        assert self._rules.setdefault(race.tournament, unclocked) == unclocked, "the rules changed"
        assert (hand.stage, hand.hand) == (stage, race.played + 1), "a hand was misnumbered"
        assert hand.hand > 1 or saved.shoe.position <= rules.burn, "a stage began on a used shoe"
        race.see_button(hand.button)
        in_turn = [race.seats[name] for name in race.in_turn()]
        seats = {seat.seat: seat for seat in record.seats}
        assert list(seats) == sorted(in_turn), "somebody sat out, or changed seats"
        coming = reference.shoe_order(saved.shoe.secret, rules.decks)[saved.shoe.position :]
        for number, card in zip(in_turn, coming, strict=False):
            assert seats[number].hands[0].cards[0] == card, "the cards did not start at the button"
        moves = (seat for seat, choice in saved.journal if not choice.startswith(("yes", "no")))
        turns = [in_turn.index(seat) for seat in moves]
        assert turns == sorted(turns), "the turns did not start at the button"
        race.play(hand.button, {person(seat.name): tenths(seat.net) for seat in record.seats})
        for seat in record.seats:
            assert tenths(seat.chips) == race.chips(person(seat.name)), "a race's chips were lost"
            self.sights["players out"] += race.is_out(person(seat.name))

    def _check_stored(self, pit: str, before: Stored, after: Stored) -> None:
        model, stored = self.latest[pit], after.pits[pit].tournament
        was = before.pits[pit].tournament
        for saved, (table, race) in zip(stored.stages[-1], model.races.items(), strict=True):
            places = [(after.who(each.person), each.seat) for each in saved.runners]
            assert saved.table == table and dict(places) == race.seats, "the draw changed"
            assert [who for who, _ in places] == race.order(), "the order at a table is wrong"
            if stored.dismissed:
                continue
            seated = {after.who(p.person): p for p in after.tables[table].players}
            for who in () if model.champion else race.through() or race.in_turn():
                assert who in seated and seated[who].seat == race.seats[who], (
                    f"{who} lost their seat"
                )
            if was and was.stages[-1:] == stored.stages[-1:]:
                self._check_hand_kept(before.tables[table], after.tables[table], after)
        if was and was.secret == stored.secret:
            for backer, choice in set(stored.picks) - set(was.picks):
                assert after.who(backer) not in model.still_in(), "a pick by somebody still in"
                assert (after.who(backer), after.who(choice)) in self._picks, "a pick was made up"
            self.sights["champions"] += bool(model.champion) and was.stages != stored.stages

    def _check_hand_kept(self, was, table, after: Stored) -> None:
        assert table.round or not was.round, "a hand vanished"
        bets = {
            each.person: each.bet
            for each in (table.round.entries if table.round else table.players)
        }
        for player in was.players:
            if player.bet and not self.requests.lately(after.who(player.person), TakeBackBet):
                assert bets[player.person] == player.bet, "a bet was lost"

    def _check_race(self, shown, race: Race) -> None:
        told = [(person(c.name), c.seat, tenths(c.chips), c.out) for c in shown.contenders]
        right = [(n, race.seats[n], race.chips(n), race.is_out(n)) for n in race.order()]
        assert told == right, f"the order at a table is wrong: {told}, {right}"
        assert shown.advance == race.advance, "the wrong number go through"
        assert shown.hands_left == race.hands_left, "a race ends at the wrong time"
        assert shown.sealed == (race.hands_left == 1), "the wrong hand is sealed"
        if race.hands_left:
            race.see_button(shown.button)

    def _check_bets(self, state, race: Race, model: Tournament) -> None:
        view = state.view
        seats = {person(seat.name): seat for seat in view.seats}
        for who, seat in seats.items():
            staked = seat.insurance + seat.staked if view.phase == "playing" else seat.bet
            assert tenths(seat.chips) + tenths(staked) == race.chips(who), "a race's chips leaked"
            assert not seat.question or seat.question.kind != "rebuy", "a rebuy in a tournament"
        bets = []
        for event in state.events:
            if isinstance(event, RoundStarted):
                bets.clear()
            elif isinstance(event, Answered) and event.kind == "bet":
                bets.append(event)
        if view.phase != "betting":
            return
        in_turn = [seats[who] for who in race.in_turn()]
        if race.hands_left == 1:
            assert not bets and not any(seat.bet for seat in in_turn), "a sealed bet leaked"
            assert not any(seat.ahead for seat in in_turn), "sealed bets are made all at once"
            self.sights["sealed bets"] += any(seat.decided for seat in in_turn)
            return
        waiting = [seat for seat in in_turn if not seat.bet]
        assert waiting == in_turn[len(in_turn) - len(waiting) :], "a bet out of turn"
        assert not any(seat.question for seat in waiting[1:]), "a bet out of turn"
        for bet in bets:
            assert not bet.timed_out or bet.choice * 10 == model.min_bet, "absent, and no minimum"

    def _count_delays(self, state, earlier) -> None:
        """A delay is a question that stayed open until its clock ran out."""
        for event in state.events:
            if isinstance(event, Answered) and event.kind == "move" and event.timed_out:
                assert event.choice == "stand", "somebody absent did not stand"
        if not (earlier and earlier.tournament and earlier.tournament.race):
            return
        if any(isinstance(event, Shuffled) and event.reason == "stage" for event in state.events):
            return  # if nobody was here meanwhile, the last frame is of an earlier tournament
        for seat in earlier.seats:
            later = state.view.seat_of(seat.name)
            is_closed = seat.question and later and later.question != seat.question
            who, is_late = person(seat.name), seat.deadline and seat.deadline <= state.now
            if is_closed and is_late and not self.requests.lately(who, Answer, Join, SitOut):
                self._delays[who] += 1
                assert self._delays[who] <= MOST_DELAYS, f"{who} delayed a table again"
                self.sights["absentees"] += self._delays[who] == MOST_DELAYS
