"""Checks a stored history against itself: the shoes, the rounds, the ledger and the balances."""

import contextlib
import sqlite3
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import asdict, replace

from upcard_protocol.record import RoundRecord
from upcard_protocol.text import printable
from upcard_protocol.wire import Value
from upcard_server.game.catalogue import SavedRound, open_game
from upcard_server.game.chance import Chance
from upcard_server.game.round import Box, SavedShoe
from upcard_server.store.database import check_pages, explained, open_for_reading
from upcard_server.store.loading import read_accounts, read_aliases
from upcard_server.store.schema import version_of
from upcard_server.table.bank import Account, Movement, MovementKind
from upcard_server.table.saved import Snapshot

_Stored = TypeVar("_Stored")
_LedgerRow = tuple[str, MovementKind, int, int, int]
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
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def audit(path: Path, on_round: Callable[[], object] = lambda: None) -> Audit:
    """Check the file as it is at this moment. Raises `StoreError` if it cannot be read."""
    with contextlib.closing(open_for_reading(path)) as connection, explained(path):
        connection.execute("BEGIN")
        if not version_of(connection):
            return Audit(0, 0, 0)
        check_pages(connection, "integrity_check(1)")
        names = connection.execute(
            "SELECT name FROM tables UNION SELECT table_name FROM rounds "
            "UNION SELECT table_name FROM ledger UNION SELECT table_name FROM accounts"
        )
        aliases = read_aliases(connection)
        books = {name: _Books(connection, name, aliases, on_round) for (name,) in names}
        fault = None
        try:
            for table, *row in connection.execute(
                "SELECT table_name, player, kind, round, staked, paid FROM ledger ORDER BY id"
            ):
                books[table].enter(row)
            for book in books.values():
                book.close()
        except _Found as found:
            fault = found.fault
        return Audit(
            sum(book.rounds for book in books.values()),
            sum(book.shoes for book in books.values()),
            sum(book.movements for book in books.values()),
            fault,
        )


def _tells_of(stored: RoundRecord, replayed: RoundRecord) -> bool:
    # Release 1.0 did not record the order of decisions.
    return stored == (replayed if stored.decisions else replace(replayed, decisions=""))


class _Books:
    """One table's history, worked out afresh. Rounds are replayed as the ledger reaches them."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        table: str,
        aliases: dict[str, str],
        on_round: Callable[[], object],
    ) -> None:
        self.rounds = self.shoes = self.movements = 0
        self._connection = connection
        self._table = table
        self._aliases = aliases
        self._on_round = on_round
        self._accounts: dict[str, Account] = {}
        self._unpaid: deque[Box] = deque()
        """The last replayed round's seats that the ledger has yet to settle."""
        self._shoe: SavedShoe | None = None
        """As the last round left it. None if that had no shoe."""
        self._hands_may_withdraw = False

    def enter(self, row: list[object]) -> None:
        """Check the table's next ledger row, and move its chips."""
        try:
            movement = Movement(*msgspec.convert(row, _LedgerRow))
        except msgspec.ValidationError:
            number = row[2] if isinstance(row[2], int) and row[2] else None
            raise self._fault(number, "a ledger entry cannot be read") from None
        if movement.kind == "round":
            self._check_settlement(movement)
        else:
            self._check_top_up(movement)
        self._account(movement.name).chips += movement.paid - movement.staked
        self.movements += 1

    def close(self) -> None:
        """Check the rounds that the ledger did not reach, then the balances."""
        while not self._unpaid and self._replay_next():
            pass
        self._check_paid()
        row = self._connection.execute(
            "SELECT snapshot FROM tables WHERE name = ?", (self._table,)
        ).fetchone()
        snapshot = self._decode(row and row[0], Snapshot, None, "the table's state")
        (stored,) = self._connection.execute(
            "SELECT count(*) FROM rounds WHERE table_name = ?", (self._table,)
        ).fetchone()
        if snapshot.rounds_played > self.rounds or stored > self.rounds:
            raise self._fault(self.rounds + 1, "the round is missing or misnumbered")
        if snapshot.rounds_played < self.rounds:
            raise self._fault(snapshot.rounds_played + 1, "the table never played this round")
        if self._shoe and snapshot.shoe.secret == self._shoe.secret:
            self._check_position(self._shoe, snapshot.shoe, None)
        # An evening's score moves no chips, and where an evening began is not recorded.
        stored_accounts = read_accounts(self._connection, self._table)
        accounts = {name: row | {"evening": None} for name, row in stored_accounts.items()}
        expected = {name: asdict(account) for name, account in self._accounts.items()}
        for name in sorted(accounts.keys() | expected.keys(), key=str):
            if accounts.get(name) != expected.get(name):
                raise self._fault(None, f"{name}'s account does not follow from the ledger")
        if snapshot.house + sum(account.chips for account in self._accounts.values()):
            raise self._fault(None, "the house's chips and the players' do not balance")

    def _check_settlement(self, movement: Movement) -> None:
        while self.rounds < movement.round:
            self._check_paid()
            if not self._replay_next():
                raise self._fault(self.rounds + 1, "the round is missing or misnumbered")
        if movement.round != self.rounds or not self._unpaid:
            raise self._fault(movement.round, f"the ledger has an extra entry for {movement.name}")
        box = self._unpaid.popleft()
        name, account = box.entry.name, self._account(box.entry.name)
        if movement != Movement(name, "round", self.rounds, box.staked, box.staked + box.net):
            raise self._fault(self.rounds, f"the ledger does not match {name}'s result")
        if (account.chips, account.rebuys) != (box.entry.chips, box.entry.rebuys):
            raise self._fault(self.rounds, f"{name}'s chips do not follow from the ledger")

    def _check_top_up(self, movement: Movement) -> None:
        name, staked, paid = movement.name, movement.staked, movement.paid
        known = self._aliases.get(name, name) in self._accounts
        account = self._account(name)
        match movement.kind:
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
                sound = known == (movement.kind == "rebuy") and not staked
                account.rebuys += known
        if not sound or movement.round or min(staked, paid) != 0:
            kind = movement.kind.replace("_", "-")
            raise self._fault(None, f"{name}'s {kind} entry in the ledger is out of place")

    def _account(self, name: str) -> Account:
        return self._accounts.setdefault(self._aliases.get(name, name), Account())

    def _check_paid(self) -> None:
        if self._unpaid:
            name = self._unpaid[0].entry.name
            raise self._fault(self.rounds, f"the ledger has no entry for {name}")

    def _replay_next(self) -> bool:
        number = self.rounds + 1
        row = self._connection.execute(
            "SELECT record, replay FROM rounds WHERE table_name = ? AND round = ?",
            (self._table, number),
        ).fetchone()
        if row is None:
            return False
        record = self._decode(row[0], RoundRecord, number, "the record")
        saved = self._decode(row[1], SavedRound, number, "the replay")
        try:
            game, played = saved.replay(_NO_NEW_SHOES, [])
        except (ValueError, LookupError):
            raise self._fault(number, "the moves do not fit the shoe's cards") from None
        if played.commitment != record.shoe:
            raise self._fault(number, "the shoe's secret does not match its commitment")
        shuffled = self._follow_shoe(saved, game.save() if played.commitment else None, record)
        if played.asks or not _tells_of(record, played.record(self._table, number, shuffled)):
            raise self._fault(number, "the record is not what the shoe and the moves give")
        for box in played.boxes.values():
            if not box.withdrawn:
                self._account(box.entry.name).add(box)
                if box.staked:
                    self._unpaid.append(box)
        self.rounds = number
        self._on_round()
        return True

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

    def _decode(self, blob: bytes, kind: type[_Stored], number: int | None, what: str) -> _Stored:
        try:
            return msgspec.msgpack.decode(blob, type=kind)
        except (ValueError, TypeError, RecursionError, msgspec.DecodeError):
            raise self._fault(number, f"{what} is missing or cannot be read") from None

    def _fault(self, number: int | None, problem: str) -> _Found:
        return _Found(Fault(printable(str(self._table)), number, printable(problem)))
