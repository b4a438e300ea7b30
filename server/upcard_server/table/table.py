"""A table: takes commands and the time, and gives back events, a view and its next deadline."""

from collections.abc import Callable
from typing import assert_never

from upcard_protocol.commands import (
    Answer,
    Join,
    Pause,
    PlayerControl,
    React,
    Say,
    SetClocks,
    SitOut,
    TableCommand,
    TableControl,
    TakeBackBet,
)
from upcard_protocol.events import Announced, Event, Reacted, Said
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rule_checks import checked_rules
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import Strategy, view_for
from upcard_protocol.text import MAX_CHAT_LENGTH, clipped, printable
from upcard_protocol.view import Ending, TableSummary, TableView
from upcard_protocol.words import REACTIONS
from upcard_server.game.chance import Chance
from upcard_server.game.round import SavedShoe
from upcard_server.table import attendance, controls, flow, viewing
from upcard_server.table.questions import default_choice
from upcard_server.table.saved import SavedTable, Snapshot
from upcard_server.table.seating import Player
from upcard_server.table.settings import Pacing, Setup
from upcard_server.table.state import TableState

SECONDS_AFTER_FAULT = 1

RobotStrategies = Callable[[Rules], Strategy]
"""Gives the strategy of the table's own bots, at once."""


class Table(TableState):
    """One table, as the rest of the server uses it.

    Every call that takes `now` plays on as far as it can before it returns. A call that raises
    `Refusal` has changed nothing.
    """

    def __init__(
        self,
        name: str,
        setup: Setup,
        pacing: Pacing,
        chance: Chance,
        robots: RobotStrategies,
        now: float,
        saved: SavedTable | None = None,
    ) -> None:
        checked_rules(setup.rules)
        if saved is None:
            shoe = SavedShoe(chance.next_secret())
            saved = SavedTable(Snapshot(setup, setup, setup.rules, shoe), {})
        super().__init__(name, saved, pacing, chance)
        self.players = self.seating.players
        """Those who have a seat or are queueing, by name."""
        self.ending: Ending | None = None
        """How the evening went, once the table has closed."""
        self._robots = robots
        if self.configured != setup:
            if self.match and self.setup.match_rounds != setup.match_rounds:
                self.match.dismissed = True
            self.configured = self.setup = setup
            self.matches_declined = False
        for player in self.players.values():
            player.dropped_at = None if player.robot else now
        self._restart_clocks(now)
        if self.has_new_rules and self.phase == "waiting":
            self.adopt_rules()
        self.arrange()

    @property
    def unstored_rounds(self) -> list[RoundRecord]:
        """The rounds that have ended since the last `take_changes`."""
        return [record for record, _ in self.dealer.finished]

    def handle(self, name: str, command: Join | TableCommand, now: float) -> None:
        """Carry out a command from the person of this name."""
        match command:
            case Answer():
                self._take_answer(name, command, now)
                return
            case Join():
                attendance.join(self, name, command, now)
            case SitOut(out):
                attendance.sit_out(self, name, out, now)
            case TakeBackBet():
                self._refuse_if_paused()
                attendance.take_back_bet(self, name)
            case Say(text):
                if text := printable(clipped(text, MAX_CHAT_LENGTH)).strip():
                    self.events.append(Said(name, text))
            case React(reaction):
                if reaction not in REACTIONS:
                    raise Refusal(Code.NOT_ON_OFFER, f"Choose one of: {', '.join(REACTIONS)}.")
                self.events.append(Reacted(name, reaction, REACTIONS[reaction]))
            case _:
                assert_never(command)
        self.tick(now)

    def control(self, control: TableControl | PlayerControl, now: float) -> str:
        """Carry out a host's control and tell the table. Returns what it was told."""
        news = controls.apply_control(self, control, now)
        self.events.append(Announced(news))
        if isinstance(control, Pause | SetClocks):
            self._restart_clocks(now)
        self.tick(now)
        return news

    def drop(self, name: str, now: float) -> None:
        """This person's link is gone. Any seat is kept for them for a while."""
        attendance.drop(self, name, now)
        self.tick(now)

    def leave(self, name: str, now: float) -> None:
        """This person has gone for good. Any hands of theirs stand, and settle as usual."""
        self.present.discard(name)
        attendance.give_up_seat(self, name)
        self.tick(now)

    def close(self, now: float) -> None:
        """End the evening: the round settles, the shoe is revealed, and controls are undone."""
        self.present.clear()
        self.paused = False
        self._unseat(lambda _: True)
        self.tick(now)
        self.start_over()
        self.end_match()
        self.arrange()
        self.ending = self.bank.end_evening(self.rules)
        if self.dealer.game.save().position:
            self.dealer.shuffle("closed")
        self.setup = self.configured

    def reopen(self, now: float) -> None:
        """Undo the host's controls, for a guest who opens this table from its preset again."""
        self.paused, self.setup = False, self.configured
        if self.match:
            self.match.dismissed = True
        self.tick(now)
        self.arrange()

    def suspend(self, now: float) -> None:
        """The server is stopping: keep any round, and the seats of those in it or who will wait."""
        self.questions.reset_clock()
        self._unseat(lambda player: not (player.waits or self._is_in_play(player)))

    def begin_evening(self, now: float) -> None:
        """Start the standings afresh, and stop keeping seats for those who were here before."""
        self.bank.end_evening(self.rules)
        self._unseat(lambda player: player.dropped_at is not None and not self._is_in_play(player))

    def void(self, now: float) -> None:
        """Recover from a fault: abandon the round, and wait a moment before the next."""
        self.dealer.void()
        self.start_over()
        self.resume_at = now + SECONDS_AFTER_FAULT
        self.arrange()

    def renew(self, now: float) -> None:
        """Start every clock again, after time that the players could not use."""
        self._restart_clocks(now)
        self.tick(now)

    def tick(self, now: float) -> None:
        """Do whatever is due."""
        if self.paused:
            self.questions.reset_clock()
        else:
            attendance.run_out_clocks(self, now)
        self._play_on(now)

    def deadline(self, now: float) -> float | None:
        """When `tick` next has something to do."""
        if self.paused:
            return None
        rules = self.dealer.rules
        times = [self.resume_at] if self.resume_at > now and self.present else []
        if expiry := self.seating.next_expiry(rules.seats):
            times.append(expiry[0])
        if (deadline := self.questions.first_deadline(self.players, rules)) is not None:
            times.append(deadline)
        return min(times) if times else None

    def view(self) -> TableView:
        """The table as everyone may see it."""
        return viewing.table_view(self)

    def summary(self) -> TableSummary:
        """The table's line in the lobby."""
        return viewing.table_summary(self)

    def take_events(self) -> tuple[Event, ...]:
        """What has happened since the last call. If the table `awaits_frame`, `tick` it next."""
        events = tuple(self.events)
        self.events.clear()
        return events

    def _take_answer(self, name: str, answer: Answer, now: float) -> None:
        """This is most of a table's work, so it does only what an answer can make due."""
        self._refuse_if_paused()
        question = self.questions.answered_by(name, answer)
        player = self.players[name]
        flow.answer(self, player, answer.choice)
        player.timeouts = 0
        if question.kind == "bet" and self.questions.open:  # the deal waits for the others
            self.questions.watch(self.players.values(), now)
        else:
            self._play_on(now)

    def _play_on(self, now: float) -> None:
        if not self.paused:
            while self._may_go_on(now) and (self._answer_for_others() or flow.step(self, now)):
                pass
            self.questions.watch(self.players.values(), now)
        idle = self.phase == "waiting" or (self._is_deserted() and self.phase != "playing")
        if idle and self.has_new_rules:  # it takes no steps
            self.adopt_rules()

    def _refuse_if_paused(self) -> None:
        if self.paused:
            raise Refusal(Code.PAUSED, "The host has paused this table.")

    def _restart_clocks(self, now: float) -> None:
        self.questions.reset_clock()
        for player in self.players.values():
            if player.dropped_at is not None:
                player.dropped_at = now
            if player.sitting_out:
                player.sat_out_at = now

    def _is_in_play(self, player: Player) -> bool:
        live = self.dealer.live_round
        return live is not None and player.seat in live.boxes

    def _unseat(self, chosen: Callable[[Player], bool]) -> None:
        for player in list(self.players.values()):
            if not player.robot and chosen(player):
                attendance.give_up_seat(self, player.name)

    def _may_go_on(self, now: float) -> bool:
        if self.present:
            return now >= self.resume_at
        # With nobody here, only finish off a round that no one is coming back to.
        return self.phase in ("playing", "result") and self._is_deserted()

    def _is_deserted(self) -> bool:
        return not self.present and all(p.robot or p.leaving for p in self.players.values())

    def _answer_for_others(self) -> bool:
        """Answer one question for a bot, or for somebody who holds nobody up."""
        players = self.players
        for name, question in self.questions.open.items():
            player = players[name]
            if player.robot:
                view = self.view()
                choice = self._robots(self.rules)(question.kind, view_for(view, view.seat_of(name)))
                try:
                    flow.answer(self, player, choice)
                except Refusal as refusal:
                    # A fault of the table's, not a refusal of whoever's command led here.
                    raise ValueError(f"{name} bet {choice!r}: {refusal}") from None
                return True
            if attendance.holds_nobody_up(player):
                by: flow.AnsweredBy = "player" if player.leaving else "skip"
                flow.answer(self, player, default_choice(question), by)
                return True
        return False
