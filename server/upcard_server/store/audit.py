"""Checks a stored history against itself: the shoes, the rounds, the ledger and the balances."""

import contextlib
import sqlite3
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import asdict, replace

from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths
from upcard_protocol.record import RoundRecord
from upcard_protocol.text import printable
from upcard_protocol.tournament import TournamentHand
from upcard_protocol.wire import Value
from upcard_server.game.catalogue import SavedRound, open_game
from upcard_server.game.chance import Chance
from upcard_server.game.round import Box, PersonId, Round, SavedShoe
from upcard_server.pit.saved import PitSnapshot
from upcard_server.pit.tournament import Tournament
from upcard_server.store.database import check_pages, explained, open_as_current
from upcard_server.store.loading import read_accounts, with_people
from upcard_server.store.schema import version_of
from upcard_server.table.bank import Account, Movement, MovementKind
from upcard_server.table.names import Names, is_robot
from upcard_server.table.saved import TableSnapshot

_Stored = TypeVar("_Stored")
_LedgerRow = tuple[str, PersonId, MovementKind, int, int, int]
_NO_NEW_SHOES = Chance(bytes)


class Fault(Value, frozen=True):
    """What is wrong, and where. `round` is None if it is in no one round. Safe to print."""

    table: str
    round: int | None
    problem: str


class Audit(Value, frozen=True):
    """How much was found to be sound, and the first fault if there is one."""

    rounds: int
    shoes: int
    movements: int
    fault: Fault | None = None


class _Found(Exception):
    def __init__(self, table: str, number: int | None, problem: str) -> None:
        self.fault = Fault(printable(str(table)), number, printable(problem))


def audit(path: Path, on_round: Callable[[], object] = lambda: None) -> Audit:
    """Check the file as it is at this moment. Raises `StoreError` if it cannot be read."""
    with contextlib.closing(open_as_current(path)) as connection, explained(path):
        connection.execute("BEGIN")
        if not version_of(connection):
            return Audit(0, 0, 0)
        check_pages(connection, "integrity_check(1)")
        names = connection.execute(
            "SELECT name FROM tables UNION SELECT table_name FROM rounds "
            "UNION SELECT table_name FROM ledger UNION SELECT pit FROM accounts"
        )
        books = _Books(connection)
        tables = {name: _TableHistory(connection, name, books, on_round) for (name,) in names}
        fault, movements = None, 0
        try:
            for row in connection.execute(
                "SELECT table_name, person, kind, round, staked, paid FROM ledger ORDER BY id"
            ):
                tables[row[0]].enter(row)
                movements += 1
            for table in tables.values():
                table.close()
            books.close()
            _check_tournaments(connection, tables)
        except _Found as found:
            fault = found.fault
        rounds = sum(table.rounds for table in tables.values())
        return Audit(rounds, sum(table.shoes for table in tables.values()), movements, fault)


def _check_tournaments(connection: sqlite3.Connection, tables: "dict[str, _TableHistory]") -> None:
    """Each race of a tournament, finished or running, must stand as its rounds left it."""
    rows = connection.execute("SELECT pit, result FROM tournaments").fetchall()
    found = [_decode(blob, Tournament, pit, None, "a tournament's result") for pit, blob in rows]
    for pit, blob in connection.execute("SELECT name, snapshot FROM pits").fetchall():
        if tournament := _decode(blob, PitSnapshot, pit, None, "the table's state").tournament:
            found.append(tournament)
    for race in (race for tournament in found for stage in tournament.stages for race in stage):
        stored = race.played, {runner.person: runner.chips for runner in race.runners}
        table = tables.get(race.table)
        if race.played and stored != (table and table.races.get(race.first_round)):
            raise _Found(race.table, race.first_round, "the tournament does not fit its hands")


def _decode(blob: bytes, kind: type[_Stored], table: str, number: int | None, what: str) -> _Stored:
    try:
        return msgspec.msgpack.decode(blob, type=kind)
    except (ValueError, TypeError, RecursionError, msgspec.DecodeError):
        raise _Found(table, number, f"{what} is missing or cannot be read") from None


def _is_record_of(stored: RoundRecord, replayed: RoundRecord) -> bool:
    # Release 1.0 did not record the order of decisions.
    return stored == (replayed if stored.decisions else replace(replayed, decisions=""))


class _Books:
    """Every pit's accounts, worked out afresh from the ledger."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._names = Names(connection.execute("SELECT id, name FROM people"))
        self._pit_of = dict(connection.execute("SELECT name, pit FROM tables"))
        """As far as the ledger has been read: a merge moves tables to another pit."""
        self._accounts: defaultdict[str, dict[PersonId, Account]] = defaultdict(dict)

    def name_of(self, person: PersonId) -> str:
        return self._names[person] if person in self._names or is_robot(person) else "somebody"

    def account(self, table: str, person: PersonId) -> Account:
        """The account from which this person plays at this table."""
        return self._accounts[self._pit_of.get(table, table)].setdefault(person, Account())

    def check_transfer(self, movement: Movement) -> None:
        """Check a movement that is not a round's, and note what it sets aside or lends."""
        staked, paid = movement.staked, movement.paid
        known = movement.person in self._accounts[movement.table]
        account = self.account(movement.table, movement.person)
        match movement.kind:
            case "buy_in":
                sound = not account.has_bet
            case "match":  # in a file from 1.0, also a top-up that was never taken back
                sound = known and account.set_aside in (0, paid)
                account.set_aside = staked
            case "loan":
                sound = known and not (account.lent or account.set_aside or staked)
                account.lent = paid
            case "repayment":
                sound = account.lent > 0 and (staked, paid) == (min(account.lent, account.chips), 0)
                account.lent = 0
            case _:
                sound = known and not staked
                account.rebuys += 1
        if not sound or movement.round or min(staked, paid) != 0:
            entry = f"{self.name_of(movement.person)}'s {movement.kind.replace('_', '-')} entry"
            raise _Found(movement.table, None, f"{entry} in the ledger is out of place")

    def merge(self, pit: str) -> None:
        """Add a pit's accounts to those of the pit that took it over."""
        query = "SELECT merged_into FROM pits WHERE name = ?"
        (into,) = self._connection.execute(query, (pit,)).fetchone() or (None,)
        if not into:
            raise _Found(pit, None, "the ledger has a merge that never happened")
        for person, theirs in self._accounts.pop(pit, {}).items():
            if (ours := self._accounts[into].setdefault(person, theirs)) is not theirs:
                ours.merge(theirs)
        self._pit_of = {table: into if own == pit else own for table, own in self._pit_of.items()}

    def close(self) -> None:
        """Check the stored balances against those worked out here."""
        stored_pits = (pit for (pit,) in self._connection.execute("SELECT pit FROM accounts"))
        for pit in sorted({*self._pit_of.values(), *self._accounts, *stored_pits}, key=str):
            # An evening's or a match's score moves no chips, and where it began is not recorded.
            unscored = {"evening": None, "match": None}
            stored = {p: row | unscored for p, row in read_accounts(self._connection, pit).items()}
            expected = {person: asdict(account) for person, account in self._accounts[pit].items()}
            for person in sorted(stored.keys() | expected.keys(), key=str):
                if stored.get(person) != expected.get(person):
                    problem = f"{self.name_of(person)}'s account does not follow from the ledger"
                    raise _Found(pit, None, problem)
            query = "SELECT snapshot FROM pits WHERE name = ?"
            row = self._connection.execute(query, (pit,)).fetchone()
            house = _decode(row and row[0], PitSnapshot, pit, None, "the table's state").house
            if house + sum(account.chips for account in self._accounts[pit].values()):
                raise _Found(pit, None, "the house's chips and the players' do not balance")


class _TableHistory:
    """One table's rounds, which are replayed as the ledger reaches them."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        name: str,
        books: _Books,
        on_round: Callable[[], object],
    ) -> None:
        self.rounds = self.shoes = 0
        self.races: dict[int, tuple[int, dict[PersonId, Tenths]]] = {}
        """By its first round, each tournament race's count of hands, and its chips."""
        self._connection = connection
        self._name = name
        self._books = books
        self._on_round = on_round
        self._unpaid: deque[Box] = deque()
        """The last replayed round's seats that the ledger has yet to settle."""
        self._shoe: SavedShoe | None = None
        """As the last round left it. None if that had no shoe."""
        self._hands_may_withdraw = False

    def enter(self, row: tuple[object, ...]) -> None:
        """Check the table's next ledger row, and move its chips."""
        try:
            movement = Movement(*msgspec.convert(row, _LedgerRow))
        except msgspec.ValidationError:
            number = row[3] if isinstance(row[3], int) and row[3] else None
            raise self._fault(number, "a ledger entry cannot be read") from None
        if movement.kind == "merge":
            self._books.merge(self._name)
            return
        if movement.kind == "round":
            self._check_settlement(movement)
        else:
            self._books.check_transfer(movement)
        self._books.account(self._name, movement.person).chips += movement.paid - movement.staked

    def close(self) -> None:
        """Check the rounds that the ledger did not reach, and that the table goes on from them."""
        while not self._unpaid and self._replay_next():
            pass
        self._check_paid()
        row = self._connection.execute(
            "SELECT snapshot FROM tables WHERE name = ?", (self._name,)
        ).fetchone()
        snapshot = _decode(row and row[0], TableSnapshot, self._name, None, "the table's state")
        (stored,) = self._connection.execute(
            "SELECT count(*) FROM rounds WHERE table_name = ?", (self._name,)
        ).fetchone()
        if snapshot.rounds_played > self.rounds or stored > self.rounds:
            raise self._fault(self.rounds + 1, "the round is missing or misnumbered")
        if snapshot.rounds_played < self.rounds:
            raise self._fault(snapshot.rounds_played + 1, "the table never played this round")
        if self._shoe and snapshot.shoe.secret == self._shoe.secret:
            self._check_position(self._shoe, snapshot.shoe, None)

    def _check_settlement(self, movement: Movement) -> None:
        while self.rounds < movement.round:
            self._check_paid()
            if not self._replay_next():
                raise self._fault(self.rounds + 1, "the round is missing or misnumbered")
        if movement.round != self.rounds or not self._unpaid:
            name = self._books.name_of(movement.person)
            raise self._fault(movement.round, f"the ledger has an extra entry for {name}")
        box = self._unpaid.popleft()
        entry, paid = box.entry, box.staked + box.net
        if movement != Movement(self._name, entry.person, "round", self.rounds, box.staked, paid):
            raise self._fault(self.rounds, f"the ledger does not match {entry.name}'s result")
        account = self._books.account(self._name, entry.person)
        if (account.chips, account.rebuys) != (entry.chips, entry.rebuys):
            raise self._fault(self.rounds, f"{entry.name}'s chips do not follow from the ledger")
        account.has_bet = True

    def _check_paid(self) -> None:
        if self._unpaid:
            name = self._unpaid[0].entry.name
            raise self._fault(self.rounds, f"the ledger has no entry for {name}")

    def _replay_next(self) -> bool:
        number = self.rounds + 1
        row = self._connection.execute(
            "SELECT record, replay FROM rounds WHERE table_name = ? AND round = ?",
            (self._name, number),
        ).fetchone()
        if row is None:
            return False
        record = _decode(row[0], RoundRecord, self._name, number, "the record")
        saved = _decode(row[1], SavedRound, self._name, number, "the replay")
        try:
            game, played = with_people(self._connection, saved).replay(_NO_NEW_SHOES, [])
        except (ValueError, LookupError):
            raise self._fault(number, "the moves do not fit the shoe's cards") from None
        if played.commitment != record.shoe:
            raise self._fault(number, "the shoe's secret does not match its commitment")
        shuffled = self._follow_shoe(saved, game.save() if played.commitment else None, record)
        replayed = played.record(self._name, number, shuffled, saved.tournament)
        if played.asks or not _is_record_of(record, replayed):
            raise self._fault(number, "the record is not what the shoe and the moves give")
        if saved.tournament:
            self._follow_race(number, saved.tournament, played)
        for box in played.boxes.values():
            if not (box.withdrawn or saved.tournament):
                self._books.account(self._name, box.entry.person).add(box)
                if box.staked:
                    self._unpaid.append(box)
        self.rounds = number
        self._on_round()
        return True

    def _follow_race(self, number: int, hand: TournamentHand, played: Round) -> None:
        """A tournament's chips are in no ledger, so each hand's must follow from the last."""
        start = played.rules.starting_chips * TENTHS_PER_CHIP
        first, boxes = number - hand.hand + 1, list(played.boxes.values())
        if hand.hand == 1:
            self.races[first] = 0, {box.entry.person: start for box in boxes}
        hands, chips = self.races.get(first, (-1, {}))
        if hands + 1 != hand.hand or boxes[0].seat != hand.button:
            raise self._fault(number, "the tournament's hand is out of order")
        for box in boxes:
            if chips.get(box.entry.person) != box.entry.chips:
                raise self._fault(number, f"{box.entry.name}'s chips do not follow from the race")
            chips[box.entry.person] += box.net
        self.races[first] = hand.hand, chips

    def _follow_shoe(self, saved: SavedRound, end: SavedShoe | None, record: RoundRecord) -> bool:
        """Check that a round began where the last ended. Returns whether a shuffle came between."""
        last, self._shoe = self._shoe, end
        self._hands_may_withdraw = not saved.rules.betting
        if last and last.secret == saved.shoe.secret:
            self._check_position(last, saved.shoe, self.rounds + 1)
            return False
        if end:
            fresh = open_game(saved.rules, SavedShoe(end.secret), _NO_NEW_SHOES, []).save()
            self._check_position(fresh, saved.shoe, self.rounds + 1)
            self.shoes += 1
        # With no earlier shoe to compare with, only the record knows.
        return last is not None or record.shuffled

    def _check_position(self, last: SavedShoe, shoe: SavedShoe, number: int | None) -> None:
        # A round that everyone withdrew from uses cards, yet leaves no record.
        skipped = shoe.rounds > last.rounds and shoe.position > last.position
        in_place = (shoe.rounds, shoe.position) == (last.rounds, last.position)
        if not (in_place or (skipped and self._hands_may_withdraw)):
            raise self._fault(number, "cards were skipped or dealt again from the shoe")

    def _fault(self, number: int | None, problem: str) -> _Found:
        return _Found(self._name, number, problem)
