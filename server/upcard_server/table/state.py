"""The parts of a table, and the few changes that every other module makes to them."""

from upcard_protocol.events import Dealt, Event, RoundEnded, RoundVoided
from upcard_protocol.rules import Rules
from upcard_protocol.view import Phase
from upcard_server.game.chance import Chance
from upcard_server.game.round import PersonId
from upcard_server.table.bank import Bank
from upcard_server.table.dealer import Dealer
from upcard_server.table.format import Format, Scoreboard
from upcard_server.table.questions import Questions
from upcard_server.table.saved import TableSnapshot
from upcard_server.table.seating import Seating
from upcard_server.table.settings import Environment


class TableState:
    """All that a table knows. `flow` and `attendance` are functions that change it."""

    format: Format
    """The pit sets this as soon as the table is made."""

    def __init__(
        self, name: str, saved: TableSnapshot, bank: Bank, chance: Chance, environment: Environment
    ) -> None:
        self.name = name
        self.bank = bank
        self.environment = environment
        self.names = environment.names
        self.practice = chance.practice
        self.next_rules = saved.rules
        """The pit's rules. They come into force here between rounds."""
        self.robots = saved.robots
        """How many of its own bots the table keeps."""
        self.paused = saved.paused
        self.present: set[PersonId] = set()
        """Everyone connected here, seated or not."""
        self.events: list[Event] = []
        self.dealer = Dealer(name, saved, chance, self.events)
        self.seating = Seating(saved.players, self.names, self.events)
        self.players = self.seating.players
        self.questions = Questions(saved.questions_asked)
        self.phase: Phase = "playing" if self.dealer.live_round else "waiting"
        bank.in_round.update(dict.fromkeys(self.dealer.people_in_round(), name))
        interrupted = saved.round or (self.has_people and saved.rounds_played)
        self.wait_for = 0 if interrupted else environment.pacing.wait_for
        self.resume_at = 0.0
        """The end of the pause that lets people take in the last step."""
        self.played_on_at = 0.0
        """When it last played on as far as it could."""
        self.last_scoreboard: Scoreboard | None = None

    @property
    def rules(self) -> Rules:
        return self.dealer.rules

    @property
    def has_people(self) -> bool:
        """Whether anybody but the table's own bots has a seat or is queueing."""
        return any(not player.robot for player in self.players.values())

    @property
    def is_awaited(self) -> bool:
        """Whether somebody at another table is waiting for this one."""
        return self.format.is_awaited or any(player.moved for player in self.players.values())

    @property
    def next_expiry(self) -> tuple[float, PersonId] | None:
        """When the next place that is not being used will be given up, and whose it is."""
        return None if self.format.is_tournament else self.seating.next_expiry(self.rules.seats)

    @property
    def has_new_rules(self) -> bool:
        """Whether the host has set rules that are not yet in force."""
        return self.next_rules != self.dealer.rules

    @property
    def has_begun(self) -> bool:
        """Whether the round has been dealt, or a person has bet on it."""
        seated = self.seating.in_play()
        return self.phase == "playing" or any(player.bet and not player.robot for player in seated)

    @property
    def free_seats(self) -> int:
        """How many more people could be dealt into the next round. Bots make way for them."""
        people = sum(not (player.robot or player.leaving) for player in self.players.values())
        return 0 if self.format.is_tournament else max(self.rules.seats - people, 0)

    @property
    def awaits_frame(self) -> bool:
        """Whether the table is waiting until the last round's events have been sent.

        Clients read a frame's events by its view. So new rules wait, and so does a format that
        may take somebody's seat away.
        """
        if self.phase == "result":
            waits = self.format.is_tournament
        else:
            waits = self.phase == "waiting" and self.has_new_rules
        return waits and any(isinstance(e, Dealt | RoundEnded | RoundVoided) for e in self.events)

    @property
    def seats_awaited(self) -> int:
        """How many seats must be taken before the first deal; 0 once they are."""
        wanted = min(self.wait_for, self.rules.seats)
        return wanted if len(self.seating.seated) < wanted else 0

    def scoreboard(self) -> Scoreboard:
        """A large party's is brought up to date once a round, so it is kept from frame to frame."""
        board = self.last_scoreboard
        if board is None or board.ranked == len(board.standings):
            board = self.last_scoreboard = self.format.scoreboard()
        return board

    def must_queue(self, person: PersonId) -> bool:
        """Whether this player has more people before them than there are seats."""
        waiting = [p for p in self.seating.queue if not p.leaving]
        free = max(self.rules.seats - self.seating.people_seated, 0)
        return any(player.person == person for player in waiting[free:])

    def pause_after(self, beat: str, now: float) -> None:
        """Give people time to take this in."""
        self.resume_at = max(self.resume_at, now + self.environment.pacing.pause_after(beat))

    def arrange(self) -> None:
        """Bring the seats up to date, as far as the round on the table allows."""
        shown, questions = self.dealer.round, self.questions
        self.format.arrange(shown.boxes if shown and self.phase in ("playing", "result") else ())
        for person, question in (questions.open | questions.ahead).items():
            asked = self.players.get(person)
            if not (asked and (asked.in_play or question.is_turn or self.format.is_tournament)):
                questions.close(person)

    def start_over(self) -> None:
        """Give back the bets for a round that has not been dealt, and close every question."""
        for player in self.players.values():
            player.bet = None
        self.questions.withdraw_offers()
        self.stop_asking()

    def stop_asking(self) -> None:
        """Close the open questions. Bets and choices that were made ahead stand."""
        self.questions.open.clear()
        self.questions.reset_clock()
        self.phase = "waiting"

    def adopt_rules(self) -> None:
        """Between rounds, take up the new rules with a new shoe, unless that `awaits_frame`."""
        self.start_over()
        if not self.awaits_frame:
            self.dealer.rules, self.dealer.round = self.next_rules, None
            self.dealer.shuffle("rules")
            self.arrange()

    def restart_clocks(self, now: float) -> None:
        """Give everybody their full time again: to answer, to reconnect and to come back."""
        self.questions.reset_clock()
        for player in self.players.values():
            if player.dropped_at is not None:
                player.dropped_at = now
            if player.sitting_out:
                player.sat_out_at = now

    def snapshot(self) -> TableSnapshot:
        dealer = self.dealer
        live = dealer.saved_round()
        return TableSnapshot(
            rules=dealer.rules,
            shoe=live.shoe if live else dealer.game.save(),
            robots=self.robots,
            players=tuple(self.players.values()),
            round=live,
            match=self.format.save(),
            rounds_played=dealer.rounds_played,
            questions_asked=self.questions.reserved,
            shuffled=dealer.shuffled,
            paused=self.paused,
        )
