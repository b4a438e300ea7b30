"""A table: takes commands and the time, and gives back events, a view and its next deadline."""

from collections.abc import Callable

from upcard_protocol.commands import Answer, Join, Say, SitOut
from upcard_protocol.events import Event, PlayerChanged, Said
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import Strategy, view_for
from upcard_protocol.text import MOST_CHAT_LENGTH, printable
from upcard_protocol.view import TableSummary, TableView
from upcard_server.game.chance import Chance
from upcard_server.game.round import SavedShoe
from upcard_server.table.flow import TIMEOUTS_BEFORE_SITTING_OUT, Flow
from upcard_server.table.questions import DEFAULT_CHOICE
from upcard_server.table.saved import Changes, SavedTable, Snapshot
from upcard_server.table.seating import Player
from upcard_server.table.settings import Pacing, Setup
from upcard_server.table.viewing import table_view

SEAT_KEPT_SECONDS = 120
SECONDS_AFTER_FAULT = 1

RobotStrategies = Callable[[Rules], Strategy]
"""Gives the strategy of the table's own bots, at once."""


class Table:
    """One table. Every call that takes `now` plays on as far as it can before it returns.

    A call that raises `Refusal` has changed nothing.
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
        if saved is None:
            shoe = SavedShoe(chance.next_secret())
            saved = SavedTable(Snapshot(setup, setup, setup.rules, shoe), {})
        self.name = name
        self.practice = chance.practice
        self.paused = saved.snapshot.paused
        self.present: set[str] = set()
        """Everyone connected here, seated or not."""
        self.flow = flow = Flow(name, saved, pacing, chance)
        self._robots = robots
        if flow.configured != setup:
            if flow.match and flow.setup.match_rounds != setup.match_rounds:
                flow.match.dismissed = True
            flow.configured = flow.setup = setup
        for player in flow.seating.players.values():
            player.dropped_at = None if player.robot else now
        if not flow.dealer.live_round:
            flow.adopt_rules()

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.flow.dealer.rules

    @property
    def players(self) -> dict[str, Player]:
        """Those who have a seat or are queueing, by name."""
        return self.flow.seating.players

    @property
    def configured(self) -> Setup:
        """How the table was opened, before any of the host's controls."""
        return self.flow.configured

    @property
    def unstored_rounds(self) -> list[RoundRecord]:
        """The rounds that have ended since the last `take_changes`."""
        return [record for record, _ in self.flow.dealer.finished]

    def handle(self, name: str, command: Join | Answer | SitOut | Say, now: float) -> None:
        """Carry out a command from the person of this name."""
        if isinstance(command, Answer):
            self._answer(name, command)
        elif isinstance(command, Join):
            self._join(name, command)
        elif isinstance(command, SitOut):
            self._sit_out(name, command.out)
        elif text := printable(command.text[:MOST_CHAT_LENGTH]).strip():
            self.flow.events.append(Said(name, text))
        self.tick(now)

    def check_join(self, name: str, join: Join) -> None:
        """Refuse a `Join` as `handle` would, so that nobody leaves one table for a refusal."""
        if not join.watch:
            self.flow.seating.check_room(name, join.seat, self.rules.seats)

    def drop(self, name: str, now: float) -> None:
        """This person's link is gone. Any seat is kept for them for a while."""
        self.present.discard(name)
        if (player := self.players.get(name)) and not player.leaving:
            player.dropped_at = now
            self.flow.events.append(PlayerChanged(name, "dropped", player.seat))
        self.tick(now)

    def leave(self, name: str, now: float) -> None:
        """This person has gone for good. Any hands of theirs stand, and settle as usual."""
        self.present.discard(name)
        self._give_up_seat(name)
        self.tick(now)

    def close(self, now: float) -> None:
        """End the sitting: the round settles, the shoe is revealed, and controls are undone."""
        self.present.clear()
        self.paused = False
        for name, player in list(self.players.items()):
            if not player.robot:
                self._give_up_seat(name)
        self.tick(now)
        self.flow.end_match()
        if self.flow.dealer.game.save().position:
            self.flow.dealer.shuffle("closed")
        self.flow.setup = self.configured
        self.flow.adopt_rules()

    def suspend(self, now: float) -> None:
        """The server is stopping: keep the round in play, and only the seats that are in it."""
        live = self.flow.dealer.live_round
        self.flow.questions.reset_clock()
        for name, player in list(self.players.items()):
            if not (player.robot or (live and player.seat in live.boxes)):
                self._give_up_seat(name)

    def void(self, now: float) -> None:
        """Recover from a fault: abandon the round, and wait a moment before the next."""
        self.flow.dealer.void()
        self.flow.start_over()
        self.flow.resume_at = now + SECONDS_AFTER_FAULT
        self.flow.adopt_rules()

    def renew(self, now: float) -> None:
        """Start every clock again, after time that the players could not use."""
        self.flow.questions.reset_clock()
        for player in self.players.values():
            if player.dropped_at is not None:
                player.dropped_at = now
        self.tick(now)

    def tick(self, now: float) -> None:
        """Do whatever is due."""
        flow = self.flow
        if self.paused:
            flow.questions.reset_clock()
            return
        self._run_out_clocks(now)
        while self._may_go_on(now) and (self._answer_for_others() or flow.step(now)):
            pass
        flow.questions.watch(self.players.values(), now)

    def deadline(self, now: float) -> float | None:
        """When `tick` next has something to do."""
        if self.paused:
            return None
        flow, rules = self.flow, self.rules
        times = [flow.resume_at] if self.present and flow.resume_at > now else []
        for player in self.players.values():
            if player.dropped_at is not None and not player.leaving:
                times.append(player.dropped_at + SEAT_KEPT_SECONDS)
        for name in flow.questions.open:
            if (deadline := flow.questions.deadline(self.players[name], rules)) is not None:
                times.append(deadline)
        return min(times, default=None)

    def view(self) -> TableView:
        """The table as everyone may see it."""
        return table_view(self.name, self.flow, self._watching(), self.practice, self.paused)

    def summary(self) -> TableSummary:
        """The table's line in the lobby."""
        seated = self.flow.seating.seated
        robots = sum(player.robot for player in seated)
        return TableSummary(
            self.name, self.rules, len(seated) - robots, robots, self._watching(), self.practice
        )

    def take_events(self) -> tuple[Event, ...]:
        """What has happened since the last call."""
        events = tuple(self.flow.events)
        self.flow.events.clear()
        return events

    def take_changes(self) -> Changes:
        """What has to be stored since the last call."""
        flow, dealer, bank = self.flow, self.flow.dealer, self.flow.bank
        live = dealer.saved_round()
        snapshot = Snapshot(
            flow.configured,
            flow.setup,
            dealer.rules,
            live.shoe if live else dealer.game.save(),
            tuple(self.players.values()),
            live,
            flow.match,
            dealer.rounds_played,
            flow.questions.asked,
            dealer.shuffled,
            self.paused,
            bank.house,
        )
        accounts = {name: bank.accounts[name] for name in bank.changed}
        changes = Changes(snapshot, accounts, bank.movements, dealer.finished)
        bank.changed, bank.movements, dealer.finished = set(), [], []
        return changes

    def _watching(self) -> int:
        return len(self.present) - sum(p.name in self.present for p in self.flow.seating.seated)

    def _answer(self, name: str, answer: Answer) -> None:
        if self.paused:
            raise Refusal(Code.PAUSED, "The host has paused this table.")
        self.flow.questions.answered_by(name, answer)
        self.flow.answer(self.players[name], answer.choice)

    def _join(self, name: str, join: Join) -> None:
        self.check_join(name, join)
        self.present.add(name)
        if join.watch:
            self._give_up_seat(name)
            return
        newcomer = name not in self.players
        player = self.players.setdefault(name, Player(name))
        if player.dropped_at is not None:
            self.flow.events.append(PlayerChanged(name, "returned", player.seat))
        player.dropped_at, player.leaving = None, False
        player.rounds_left, player.lingers = join.rounds, join.lingers
        player.wants_seat = join.seat or player.wants_seat
        if join.since is None:
            self._sit_out(name, False)
        self.flow.arrange()
        if newcomer and not player.seat:
            self.flow.events.append(PlayerChanged(name, "queued"))

    def _sit_out(self, name: str, out: bool) -> None:
        player = self.players.get(name)
        if player is None:
            raise Refusal(Code.UNEXPECTED, "You have no seat here. Sit down first.")
        if player.sitting_out != out:
            player.sitting_out, player.timeouts = out, 0
            change = "sat_out" if out else "came_back"
            self.flow.events.append(PlayerChanged(name, change, player.seat))
            if out and player.bet:
                player.bet = None
            self.flow.arrange()

    def _give_up_seat(self, name: str) -> None:
        player = self.players.get(name)
        if player is None:
            return
        player.leaving = True
        live = self.flow.dealer.live_round
        if live and not self.flow.match and live.may_withdraw(player.seat):
            live.withdraw(player.seat)
            self.flow.questions.open.pop(name, None)
        self.flow.arrange()

    def _run_out_clocks(self, now: float) -> None:
        questions = self.flow.questions
        for player in list(self.players.values()):
            if player.name in questions.open:
                deadline = questions.deadline(player, self.rules)
                if deadline is not None and now >= deadline:
                    choice = DEFAULT_CHOICE[questions.open[player.name].kind]
                    self.flow.answer(player, choice, timed_out=True)
            dropped = player.dropped_at
            if dropped is not None and now >= dropped + SEAT_KEPT_SECONDS and not player.leaving:
                self._give_up_seat(player.name)

    def _may_go_on(self, now: float) -> bool:
        if self.present:
            return now >= self.flow.resume_at
        # With nobody here, only finish off a round that no one is coming back to.
        return self.flow.phase in ("playing", "result") and all(
            player.robot or player.leaving for player in self.players.values()
        )

    def _answer_for_others(self) -> bool:
        """Answer one question for a bot, or for somebody who holds nobody up."""
        for name, question in self.flow.questions.open.items():
            player = self.players[name]
            if player.robot:
                view = self.view()
                choice = self._robots(self.rules)(question.kind, view_for(view, view.seat_of(name)))
                try:
                    self.flow.answer(player, choice)
                except Refusal as refusal:
                    # A fault of the table's, not a refusal of whoever's command led here.
                    raise ValueError(f"{name} bet {choice!r}: {refusal}") from None
                return True
            if player.leaving or player.timeouts >= TIMEOUTS_BEFORE_SITTING_OUT:
                timed_out = not player.leaving
                self.flow.answer(player, DEFAULT_CHOICE[question.kind], timed_out)
                return True
        return False
