"""The parts of a table, and the few changes that every other module makes to them."""

from upcard_protocol.events import Dealt, Event, RoundEnded, RoundVoided
from upcard_protocol.rules import Rules
from upcard_protocol.view import MatchView, Phase
from upcard_server.game.chance import Chance
from upcard_server.table.bank import Bank
from upcard_server.table.dealer import Dealer
from upcard_server.table.questions import Questions
from upcard_server.table.saved import Changes, SavedTable, Snapshot
from upcard_server.table.seating import Seating
from upcard_server.table.settings import Pacing


class TableState:
    """All that a table knows. `flow`, `attendance` and `controls` are functions that change it."""

    def __init__(self, name: str, saved: SavedTable, pacing: Pacing, chance: Chance) -> None:
        snapshot = saved.snapshot
        self.name = name
        self.pacing = pacing
        self.practice = chance.practice
        self.configured = snapshot.configured
        self.setup = snapshot.setup
        self.paused = snapshot.paused
        self.present: set[str] = set()
        """Everyone connected here, seated or not."""
        self.events: list[Event] = []
        self.dealer = Dealer(name, snapshot, chance, self.events)
        self.bank = Bank(saved.accounts, snapshot.house, snapshot.evening)
        self.seating = Seating(snapshot.players, self.events)
        self.questions = Questions(snapshot.questions_asked)
        self.match = snapshot.match
        self.matches_declined = snapshot.matches_declined
        self.finished_matches: list[MatchView] = []
        self.rematch_votes: dict[str, str] = {}
        self.phase: Phase = "playing" if self.dealer.live_round else "waiting"
        if self.match and self.match.podium_due:
            self.phase = "result"
        people = any(not player.robot for player in snapshot.players)
        interrupted = snapshot.round or (people and snapshot.rounds_played)
        self.wait_for = 0 if interrupted else pacing.wait_for
        self.resume_at = 0.0
        """The end of the pause that lets people take in the last step."""

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.dealer.rules

    @property
    def has_new_rules(self) -> bool:
        """Whether the host has set rules that are not yet in force."""
        return self.setup.rules != self.rules

    @property
    def awaits_frame(self) -> bool:
        """Whether new rules are waiting for the last round's events to be taken.

        Clients read a frame's events by the rules in its view, so the two must belong together.
        """
        return (
            self.phase == "waiting"
            and self.has_new_rules
            and any(isinstance(event, Dealt | RoundEnded | RoundVoided) for event in self.events)
        )

    @property
    def seats_awaited(self) -> int:
        """How many seats must be taken before the first deal; 0 once they are."""
        wanted = min(self.wait_for, self.rules.seats)
        return wanted if len(self.seating.seated) < wanted else 0

    def pause_after(self, beat: str, now: float) -> None:
        """Give people time to take this in."""
        self.resume_at = now + self.pacing.pause_after(beat)

    def arrange(self) -> None:
        """Bring the seats up to date, as far as the round on the table allows."""
        shown, players = self.dealer.round, self.seating.players
        in_round = shown.boxes if shown and self.phase in ("playing", "result") else ()
        self.seating.arrange(self.rules.seats, self.setup.robots, in_round)
        for player in self.seating.seated:
            self.bank.open(player.name, self.rules)
        for name, question in list(self.questions.open.items()):
            asked = players.get(name)
            if asked is None or not (asked.in_play or question.is_turn):
                del self.questions.open[name]
        if self.match:
            self.match.strike_off_absent(players, self.bank)
        if self.matches_declined and all(player.robot for player in players.values()):
            self.matches_declined = False

    def start_over(self) -> None:
        """Give back the bets for a round that has not been dealt, and close every question."""
        self._return_bets()
        self.questions.open.clear()
        self.questions.reset_clock()
        self.phase = "waiting"

    def adopt_rules(self) -> None:
        """Between rounds, take up the new rules with a new shoe, unless that `awaits_frame`."""
        self.start_over()
        if not self.awaits_frame:
            if self.setup.rules.betting != self.rules.betting:
                self.end_match()  # chips won and hands won cannot be added up, so it starts again
            self.dealer.rules, self.dealer.round = self.setup.rules, None
            self.dealer.shuffle("rules")
            self.arrange()

    def end_match(self) -> None:
        """Between rounds, put any match away and give everyone their own chips again."""
        if self.match:
            self.match.undo_levelling(self.bank)
            self.match = None
            self._return_bets()  # they may have been made with lent chips

    def take_changes(self) -> Changes:
        """What has to be stored since the last call."""
        dealer, bank = self.dealer, self.bank
        live = dealer.saved_round()
        snapshot = Snapshot(
            configured=self.configured,
            setup=self.setup,
            rules=dealer.rules,
            shoe=live.shoe if live else dealer.game.save(),
            players=tuple(self.seating.players.values()),
            round=live,
            match=self.match,
            rounds_played=dealer.rounds_played,
            questions_asked=self.questions.reserved,
            shuffled=dealer.shuffled,
            paused=self.paused,
            house=bank.house,
            evening=bank.evening,
            matches_declined=self.matches_declined,
        )
        accounts = {name: bank.accounts[name] for name in bank.changed}
        changes = Changes(
            snapshot, accounts, bank.movements, dealer.finished, self.finished_matches
        )
        bank.changed, bank.movements, dealer.finished, self.finished_matches = set(), [], [], []
        return changes

    def _return_bets(self) -> None:
        for player in self.seating.players.values():
            player.bet = None
