"""Choosing ahead: a choice stays secret until its turn, and no bet precedes its shoe."""

from tests.simulation import reference
from tests.simulation.evidence import person
from tests.simulation.referees.referee import Referee
from upcard_protocol.commands import Answer, TakeBackBet, TakeBackChoice
from upcard_protocol.events import Answered
from upcard_protocol.messages import Joined


class Choosing(Referee):
    """`tests/simulation/probe.py` checks that what others are sent does not depend on a choice."""

    def __init__(self, *shared) -> None:
        super().__init__(*shared)
        self._bet_asked: dict[tuple[str, str], tuple[int, str | None]] = {}
        """By table and person, their last question about a bet, and the shoe on show with it."""
        self._ever_chosen: dict[str, set[str | int]] = {}
        self._waiting: dict[str, tuple[str, int, str | int]] = {}
        """The table, question and choice of those who have sent nothing since choosing ahead."""
        self._ahead: set[tuple[str, int]] = set()

    def restarted(self):
        self._waiting.clear()

    def sent(self, who, command):
        if isinstance(command, Answer | TakeBackChoice | TakeBackBet):
            self._waiting.pop(who, None)
        if isinstance(command, Answer):
            self._ever_chosen.setdefault(who, set()).add(command.choice)

    def answered(self, who, table, question, choice):
        if (table, question.id) in self._ahead:
            self.expect(who, table, question.id, choice)

    def expect(self, who: str, table: str, question: int, choice: str | int) -> None:
        self._waiting[who] = table, question, choice

    def check_joined(self, who: str, joined: Joined) -> None:
        if joined.chosen is not None and not isinstance(joined.chosen, int):
            assert joined.chosen in self._ever_chosen.get(who, ()), "another's choice leaked"

    def committed(self, before, after, now):
        dealt = [(record.table, saved) for record, saved in after.rounds]
        dealt += [(name, table.round) for name, table in after.tables.items() if table.round]
        for table, saved in dealt:
            was = before.tables[table].round if table in before.tables else None
            if was and was.shoe == saved.shoe:
                continue
            # In a tournament the minimum is bet for whoever does not answer.
            forced = saved.rules.min_bet if saved.tournament else 0
            for entry in saved.entries:
                if entry.person > 0 and entry.bet > forced:
                    who = after.who(entry.person)
                    assert entry.bet in self._ever_chosen.get(who, ()), "a bet that nobody made"
                    _, shoe = self._bet_asked[table, who]
                    assert shoe == reference.commitment(saved.shoe.secret), (
                        "a bet was taken before its shoe's commitment"
                    )

    def shown(self, state, earlier, stored):
        view, table = state.view, state.view.name
        played = {}
        for event in state.events:
            if isinstance(event, Answered):
                played.setdefault(person(event.name), event)
        for seat in view.seats:
            who, question = person(seat.name), seat.question or seat.ahead
            last_id, _ = self._bet_asked.get((table, who), (0, None))
            if question and question.kind == "bet" and question.id != last_id:
                self._bet_asked[table, who] = question.id, view.shoe.commitment
            if seat.ahead:
                assert not (seat.question or seat.robot), "asked ahead, and out of place"
                assert not seat.bet, "a bet made ahead leaked"
                self._ahead.add((table, seat.ahead.id))
            elif question:
                self._ahead.discard((table, question.id))
            was = earlier and earlier.seat_of(seat.name)
            if was and was.ahead and seat.ahead and was.ahead.id == seat.ahead.id:
                assert who not in played, "a choice leaked before its turn"
                assert seat.ahead.kind == "bet" or seat.hands == was.hands, "a move leaked"
            if was and was.decided and was.ahead and who in self._waiting:
                self._check_carried_out(who, table, was.ahead, seat, played.get(who))

    def _check_carried_out(self, who, table, asked, seat, played):
        *where, choice = self._waiting[who]
        if where != [table, asked.id]:
            return
        if not self.requests.lately(who, Answer):  # or this frame may be older than the choice
            assert not (seat.question and seat.question.id == asked.id), "a choice was not played"
        if played and played.kind == asked.kind and not played.timed_out:
            assert played.choice == choice, "another choice was played than the last"
            self.sights[f"{asked.kind}s chosen ahead"] += 1
