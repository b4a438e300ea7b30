"""The parts of a pit, and the few changes that every other module makes to them."""

from collections import deque

from upcard_protocol.events import Announced, Said
from upcard_server.game.round import PersonId
from upcard_server.pit.evening import Evening
from upcard_server.pit.match import Match
from upcard_server.pit.saved import MatchResult, SavedPit
from upcard_server.pit.tournament import Tournament
from upcard_server.table.bank import Bank
from upcard_server.table.seating import Player
from upcard_server.table.settings import Environment
from upcard_server.table.table import Table

CHAT_LINES_KEPT = 30


class PitState:
    """All that a pit knows. The formats, `copies`, `director` and `controls` change it."""

    def __init__(self, name: str, saved: SavedPit, environment: Environment) -> None:
        snapshot = saved.snapshot
        self.name = name
        self.environment = environment
        self.names = names = environment.names
        self.configured, self.setup = snapshot.configured, snapshot.setup
        self.tables: dict[str, Table] = {}
        self.closed: set[str] = set()
        """The tables that have been put away. They keep their rounds and their shoe."""
        self.woken: dict[str, Table] = {}
        """The tables that have something to do or to show, because of what happened at another."""
        self.moved: list[tuple[PersonId, Table]] = []
        """Those whom the pit has taken to another table, and whose links have yet to follow."""
        self.bookings: dict[PersonId, tuple[Table, Table]] = {}
        """Whom the host is moving, from where and to where, once their hand is over."""
        self.bank = Bank(name, saved.accounts, snapshot.house)
        self.evening = Evening(snapshot.evening, self.bank, names)
        self.chat: deque[Said] = deque(maxlen=CHAT_LINES_KEPT)
        match, rules = snapshot.match, self.setup.rules
        self.match = Match(match, rules, self.bank, names) if match else None
        """The latest, which may be over."""
        self.matches_declined = snapshot.matches_declined
        self.tournament = snapshot.tournament
        self.unstored_matches: list[MatchResult] = []
        self.unstored_tournaments: list[Tournament] = []
        self.awaits_merge = False
        """No contest starts while this pit is waiting for a quiet moment to merge with another."""

    @property
    def open_tables(self) -> list[Table]:
        return [table for name, table in self.tables.items() if name not in self.closed]

    @property
    def copies(self) -> int:
        return len(self.tables) - len(self.closed)

    @property
    def running_match(self) -> Match | None:
        return self.match if self.match and self.match.is_running else None

    @property
    def is_gathering(self) -> bool:
        """Whether a tournament is to start, so that no more rounds are dealt."""
        return self.setup.tournament_hands > 0

    @property
    def shown_tournament(self) -> Tournament | None:
        """The one that is running, or whose result is still up."""
        return None if self.tournament is None or self.tournament.dismissed else self.tournament

    @property
    def running_tournament(self) -> Tournament | None:
        return None if self.tournament is None or self.tournament.champion else self.tournament

    @property
    def takes_picks(self) -> bool:
        """Whether a champion may still be picked, which is until the final's first deal."""
        if (tournament := self.running_tournament) is None:
            return False
        first = tournament.races[0]
        has_dealt = first.played or self.tables[first.table].dealer.live_round
        return not (tournament.is_at_final and has_dealt)

    def entrants(self) -> list[Player]:
        """Everybody who is seated or queueing, and so would be in a tournament."""
        return [p for table in self.open_tables for p in table.players.values() if not p.leaving]

    def wake_all(self) -> None:
        self.woken |= self.tables

    def wake_tables_of(self, person: PersonId) -> None:
        self.woken |= {name: each for name, each in self.tables.items() if person in each.players}

    def announce(self, news: str) -> None:
        """Tell every table."""
        for table in self.open_tables:
            table.events.append(Announced(news))
        self.wake_all()

    def call_off_match(self) -> None:
        """End any match, and any podium of one."""
        if self.match and not self.match.called_off:
            self.match.called_off = True
            self.end_levelling()
        for table in self.tables.values():
            if table.phase == "podium" and not table.format.is_tournament:
                table.start_over()

    def end_levelling(self) -> None:
        """After a match, give everyone their own chips. Those who hold cards get them later."""
        for table in self.tables.values():
            if table.format.is_tournament:
                continue
            if table.phase == "betting":  # its bets may have been made with lent chips
                table.start_over()
            for player in table.seating.seated:
                if player.sat_out_by == "vote":
                    table.seating.sit_out(player, False, 0)
        for person in self.bank.accounts:
            self.undo_levelling_if_due(person)
        self.wake_all()

    def undo_levelling_if_due(self, person: PersonId) -> None:
        """Give a player their own chips, unless they are still in the match or hold cards."""
        match = self.running_match
        is_busy = (match and match.score_to_count(person)) or person in self.bank.in_round
        if not is_busy and person in self.bank.accounts:
            self.bank.undo_levelling(person)
