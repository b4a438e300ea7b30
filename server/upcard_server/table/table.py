"""A table: takes commands and the time, and gives back events, a view and its next deadline."""

from collections.abc import Callable
from typing import assert_never

from upcard_protocol.commands import Answer, Join, React, Say, SitOut, TableCommand, TakeBackBet
from upcard_protocol.events import Event, Reacted, Said
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.strategy import view_for
from upcard_protocol.text import MAX_CHAT_LENGTH, clipped, printable
from upcard_protocol.view import TableSummary, TableView
from upcard_protocol.words import REACTIONS
from upcard_server.game.round import PersonId
from upcard_server.table import attendance, flow, viewing
from upcard_server.table.questions import default_choice
from upcard_server.table.saved import PlayedRound
from upcard_server.table.seating import Player
from upcard_server.table.state import TableState

SECONDS_AFTER_FAULT = 1


class Table(TableState):
    """One table, as the rest of the server uses it. A pit makes it.

    Every call that takes `now` plays on as far as it can before it returns. A call that raises
    `Refusal` has changed nothing.
    """

    def handle(self, person: PersonId, command: Join | TableCommand, now: float) -> None:
        match command:
            case Answer():
                self._take_answer(person, command, now)
                return
            case Join():
                attendance.join(self, person, command, now)
            case SitOut(out):
                attendance.sit_out(self, person, out, now)
            case TakeBackBet():
                self._refuse_if_paused()
                attendance.take_back_bet(self, person)
            case Say(text):
                if text := printable(clipped(text, MAX_CHAT_LENGTH)).strip():
                    self.events.append(Said(self.names[person], text))
            case React(reaction):
                if reaction not in REACTIONS:
                    raise Refusal(Code.NOT_ON_OFFER, f"Choose one of: {', '.join(REACTIONS)}.")
                self.events.append(Reacted(self.names[person], reaction, REACTIONS[reaction]))
            case _:
                assert_never(command)
        self.tick(now)

    def drop(self, person: PersonId, now: float) -> None:
        attendance.drop(self, person, now)
        self.tick(now)

    def leave(self, person: PersonId, now: float) -> None:
        attendance.leave(self, person)
        self.tick(now)

    def resume(self, now: float) -> None:
        """Get ready to go on after a restart, with everybody away and a new shoe due.

        The file may be a restored backup, whose shoe's secret has been given away since.
        """
        for player in self.players.values():
            player.dropped_at = None if player.robot else now
        self.restart_clocks(now)
        if self.dealer.live_round:
            self.dealer.shoe_is_stale = True
        elif self.has_new_rules:
            self.adopt_rules()
        else:
            self.start_over()
            self.dealer.shuffle("restart")

    def close(self, now: float) -> None:
        """Everybody leaves, the round settles, and the shoe's secret is given away."""
        self.paused = False
        for person in [*self.present, *(p.person for p in self.players.values() if not p.robot)]:
            attendance.leave(self, person)
        self.tick(now)
        self.start_over()
        self.arrange()
        if self.dealer.game.save().position:
            self.dealer.shuffle("closed")

    def suspend(self, _now: float) -> None:
        """The server is stopping: keep any round, and the seats of those in it or who will wait."""
        self.questions.reset_clock()
        self.unseat(lambda player: not player.waits)

    def unseat(self, chosen: Callable[[Player], bool]) -> None:
        """Free the chosen people's seats, unless they hold cards."""
        holding_cards = self.dealer.people_in_round()
        for player in list(self.players.values()):
            if not player.robot and player.person not in holding_cards and chosen(player):
                attendance.give_up_seat(self, player.person)

    def void(self, now: float) -> None:
        """Recover from a fault: abandon the round, and wait a moment before the next."""
        self.dealer.void()
        flow.end_round(self, [])
        self.start_over()
        self.resume_at = now + SECONDS_AFTER_FAULT
        self.arrange()

    def renew(self, now: float) -> None:
        """Start every clock again, after time that the players could not use."""
        self.restart_clocks(now)
        self.tick(now)

    def tick(self, now: float) -> None:
        """Do whatever is due."""
        if self.paused:
            self.questions.reset_clock()
        else:
            attendance.run_out_clocks(self, now)
        self.format.note_attendance()
        self._play_on(now)

    def deadline(self, now: float) -> float | None:
        """When `tick` next has something to do."""
        if self.paused:
            return None
        rules = self.dealer.rules
        times = (
            [self.resume_at] if self.resume_at > now and (self.present or self.is_awaited) else []
        )
        if expiry := self.seating.next_expiry(rules.seats):
            times.append(expiry[0])
        if (deadline := self.questions.first_deadline(self.players, rules)) is not None:
            times.append(deadline)
        return min(times) if times else None

    def view(self) -> TableView:
        """The table as everyone may see it."""
        return viewing.table_view(self)

    def summary(self) -> TableSummary:
        return viewing.table_summary(self)

    def take_events(self) -> tuple[Event, ...]:
        """What has happened since the last call. If the table `awaits_frame`, `tick` it next."""
        events = tuple(self.events)
        self.events.clear()
        return events

    def take_rounds(self) -> list[PlayedRound]:
        """The rounds that have ended since the last call."""
        rounds, self.dealer.finished = self.dealer.finished, []
        return rounds

    def _take_answer(self, person: PersonId, answer: Answer, now: float) -> None:
        """This is most of a table's work, so it does only what an answer can make due."""
        self._refuse_if_paused()
        question = self.questions.answered_by(person, answer)
        player = self.players[person]
        flow.answer(self, player, answer.choice)
        player.timeouts = 0
        if question.kind == "bet" and self.questions.open:  # the deal waits for the others
            self._update_clock(now)
        else:
            self._play_on(now)

    def _play_on(self, now: float) -> None:
        if not self.paused:
            while self._may_go_on(now) and (self._answer_for_others() or flow.step(self, now)):
                pass
            self._update_clock(now)
        # An idle table takes no steps, so new rules would otherwise never come into force.
        idle = self.phase == "waiting" or (self._is_deserted() and self.phase != "playing")
        if idle and self.has_new_rules:
            self.adopt_rules()

    def _update_clock(self, now: float) -> None:
        """The clock runs while a connected person is waiting on somebody else, and only then."""
        questions = self.questions
        if questions.open:
            for person, player in self.players.items():
                if person not in questions.open and player.attentive:
                    return questions.start_clock(now)
            if self.is_awaited:
                return questions.start_clock(now)
        return questions.reset_clock()

    def _refuse_if_paused(self) -> None:
        if self.paused:
            raise Refusal(Code.PAUSED, "The host has paused this table.")

    def _may_go_on(self, now: float) -> bool:
        if self.present:
            return now >= self.resume_at
        if self._is_deserted():  # finish off a round that nobody is coming back to
            return self.phase in ("playing", "result")
        return self.is_awaited and now >= self.resume_at

    def _is_deserted(self) -> bool:
        return not self.present and all(p.robot or p.leaving for p in self.players.values())

    def _answer_for_others(self) -> bool:
        """Answer one question for a bot, or for somebody who holds nobody up."""
        players = self.players
        for person, question in self.questions.open.items():
            player = players[person]
            if player.robot:
                view, name = self.view(), self.names[person]
                strategy = self.environment.robots(self.rules)
                choice = strategy(question.kind, view_for(view, view.seat_of(name)))
                try:
                    flow.answer(self, player, choice)
                except Refusal as refusal:
                    # A fault of the table's, not a refusal of whoever's command led here.
                    raise ValueError(f"{name} bet {choice!r}: {refusal}") from None
                return True
            if attendance.is_answered_for(player):
                by: flow.AnsweredBy = "player" if player.leaving else "skip"
                flow.answer(self, player, default_choice(question), by)
                return True
        return False
