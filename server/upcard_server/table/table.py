"""A table: takes commands and the time, and gives back events, a view and its next deadline."""

from collections.abc import Callable
from typing import assert_never

from upcard_protocol.commands import (
    Answer,
    Join,
    React,
    SitOut,
    TableRequest,
    TakeBackBet,
    TakeBackChoice,
)
from upcard_protocol.events import Event, Reacted
from upcard_protocol.refusals import Code, Refusal, checked_bet
from upcard_protocol.strategy import view_for
from upcard_protocol.view import TableSummary, TableView
from upcard_protocol.words import REACTIONS
from upcard_server.game.round import PersonId
from upcard_server.table import attendance, flow, viewing
from upcard_server.table.saved import PlayedRound
from upcard_server.table.seating import Player
from upcard_server.table.state import TableState

SECONDS_AFTER_FAULT = 1


class Table(TableState):
    """One table, as the rest of the server uses it. A pit makes it.

    Every call that takes `now` plays on as far as it can before it returns. A call that raises
    `Refusal` has changed nothing.
    """

    def answer(self, person: PersonId, answer: Answer, now: float) -> None:
        """This is most of a table's work, so it does only what an answer can make due."""
        self._refuse_if_paused()
        questions, choice = self.questions, answer.choice
        question, player = questions.named(person, answer.question), self.players[person]
        if question.kind == "bet":
            checked_bet(choice, self.dealer.rules, self.bank.chips_of(person))
        elif choice not in question.options:
            raise Refusal(Code.NOT_ON_OFFER, f"Choose one of: {', '.join(question.options)}.")
        if self.format.is_tournament:  # sitting out there only means that nobody waits for them
            self.seating.sit_out(player, False, now)
        player.timeouts = 0
        if person in questions.ahead:
            questions.chosen[person] = choice
            self._update_clock(now)
            return
        flow.answer(self, player, choice)
        if question.kind == "bet" and questions.open:  # the deal waits for the others
            self._update_clock(now)
        else:
            self._play_on(now)

    def handle(self, person: PersonId, command: Join | TableRequest, now: float) -> None:
        match command:
            case Join():
                attendance.join(self, person, command, now)
            case SitOut(out):
                attendance.sit_out(self, person, out, now)
            case TakeBackBet():
                self._refuse_if_paused()
                attendance.take_back_bet(self, person)
            case TakeBackChoice(question):
                self._refuse_if_paused()
                self.questions.named(person, question)
                self.questions.chosen.pop(person, None)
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
        has_bets = self.format.is_tournament and any(p.bet for p in self.players.values())
        if self.dealer.live_round or has_bets:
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
        if not self.format.is_tournament:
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
        flow.end_round(self, [], now)
        self.start_over()
        self.resume_at = now + SECONDS_AFTER_FAULT
        self.arrange()

    def renew(self, now: float) -> None:
        """Start every clock again, after time that the players could not use."""
        self.restart_clocks(now)
        self.tick(now)

    def tick(self, now: float) -> None:
        """Do whatever is due."""
        if self.phase != "playing":
            self.last_scoreboard = None
        if self.paused:
            self.questions.reset_clock()
        else:
            attendance.run_out_clocks(self, now)
        self.format.note_attendance(now)
        self._play_on(now)

    def deadline(self) -> float | None:
        """When `tick` next has something to do. If it is late, that time has passed already."""
        if self.paused:
            return None
        is_waiting = self.resume_at > self.played_on_at and (self.present or self.is_awaited)
        times = [self.resume_at] if is_waiting else []
        if expiry := self.next_expiry:
            times.append(expiry[0])
        if (deadline := self.questions.first_deadline(self.players)) is not None:
            times.append(deadline)
        return min(times) if times else None

    def waiting_choice(self, person: PersonId) -> int | str | None:
        """This player's own secret: their choice made ahead, or their sealed bet."""
        player = self.players.get(person)
        sealed = player.bet if player and self.format.seals_bets else None
        return self.questions.chosen.get(person, sealed)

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

    def _play_on(self, now: float) -> None:
        self.played_on_at = now
        if not self.paused:
            while self._may_go_on(now) and (self._answer_for_others(now) or flow.step(self, now)):
                pass
            self._update_clock(now)
        # An idle table takes no steps, so new rules would otherwise never come into force.
        idle = self.phase == "waiting" or (self.phase != "playing" and self._is_deserted())
        if idle and self.has_new_rules:
            self.adopt_rules()

    def _update_clock(self, now: float) -> None:
        """The clock runs while a connected person is waiting on somebody else, and only then."""
        questions = self.questions
        if questions.open:
            for person, player in self.players.items():
                if person not in questions.open and player.attentive:
                    return questions.start_clock(now, self.dealer.rules)
            if self.is_awaited:
                return questions.start_clock(now, self.dealer.rules)
        return questions.reset_clock()

    def _refuse_if_paused(self) -> None:
        if self.paused:
            raise Refusal(Code.PAUSED, "The host has paused this table.")

    def _may_go_on(self, now: float) -> bool:
        if self.present:
            return now >= self.resume_at
        if self._is_deserted() and not self.format.is_tournament:
            # Finish off a round that nobody is coming back to, with no pause for them to see it.
            return self.phase in ("playing", "result")
        return self.is_awaited and now >= self.resume_at

    def _is_deserted(self) -> bool:
        return not self.present and all(p.robot or p.leaving for p in self.players.values())

    def _answer_for_others(self, now: float) -> bool:
        """Answer one question: for a bot, as it was chosen ahead, or for somebody absent."""
        players, chosen = self.players, self.questions.chosen
        for person, question in self.questions.open.items():
            player = players[person]
            if person in chosen:
                flow.answer(self, player, chosen[person])
            elif player.robot:
                self._answer_for_robot(player, question.kind)
            elif attendance.is_answered_for(player):
                flow.answer_by_default(self, player, "player" if player.leaving else "skip")
            else:
                continue
            if self.format.is_tournament and question.kind == "bet" and not self.format.seals_bets:
                self.pause_after("bet", now)
            return True
        return False

    def _answer_for_robot(self, robot: Player, kind: str) -> None:
        view, name = self.view(), self.names[robot.person]
        choice = self.environment.robots(self.rules)(kind, view_for(view, view.seat_of(name)))
        try:
            if kind == "bet":
                checked_bet(choice, self.rules, self.bank.chips_of(robot.person))
            flow.answer(self, robot, choice)
        except Refusal as refusal:
            # A fault of the table's, not a refusal of whoever's command led here.
            raise ValueError(f"{name} bet {choice!r}: {refusal}") from None
