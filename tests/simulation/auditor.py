"""Judges a run from outside: it sees only the frames that are sent and the rows that are stored."""

import functools
import hashlib
import re
import sqlite3
from collections import Counter
from fractions import Fraction

import msgspec
from msgspec.structs import replace

from tests.simulation import reference
from tests.simulation.evenings import Evenings
from tests.simulation.fakes import FakeLink
from upcard_protocol.codec import decode_message
from upcard_protocol.commands import AnswerClaim, Control, Release
from upcard_protocol.events import (
    DEALER,
    Answered,
    Dealt,
    HoleShown,
    MatchEnded,
    PlayerChanged,
    Refilled,
    Renamed,
    RoundEnded,
    RoundStarted,
    RoundVoided,
    Shuffled,
)
from upcard_protocol.messages import Goodbye, Greeting, Joined, Message, State, Welcome
from upcard_protocol.record import RoundRecord
from upcard_protocol.view import TableView
from upcard_server.game.catalogue import SavedRound
from upcard_server.game.round import SavedShoe
from upcard_server.pit.saved import PitSnapshot
from upcard_server.table.saved import TableSnapshot

_CARD = re.compile(r'"([A2-9TJQK][SHDC])"')
_decode = msgspec.msgpack.decode


def _person(name: str) -> str:
    """In the simulation, every name that somebody goes by begins with the same word."""
    return name.split()[0]


def _cards_by_name(shown: TableView | RoundRecord) -> dict[str, Counter]:
    held = {
        _person(s.name): Counter(str(c) for hand in s.hands for c in hand.cards)
        for s in shown.seats
    }
    return {**held, "the dealer": Counter(map(str, shown.dealer.cards))}


def _unnamed(record: RoundRecord) -> RoundRecord:
    return replace(record, seats=tuple(replace(s, name=_person(s.name)) for s in record.seats))


@functools.cache
def _tenths(chips: float) -> Fraction:
    return Fraction(str(chips)) * 10


class Auditor:
    """Each broken promise is an `AssertionError`."""

    def __init__(self) -> None:
        self.database: sqlite3.Connection
        self.views: dict[str, TableView] = {}
        self.rounds: Counter[str] = Counter()
        self.frames = 0
        self.sights: Counter[str] = Counter()
        """The rarer things that clients were shown, as proof that a run reached them."""
        self.fingerprint = hashlib.sha256()
        self._states: dict[str, tuple[int, bytes, State]] = {}
        self._snapshots: dict[str, TableSnapshot] = {}
        self._questions: dict[tuple[str, int], tuple[str, object]] = {}
        self._accepted: set[tuple[str, int]] = set()
        self._revealed: set[bytes] = set()
        self._stale: set[bytes] = set()
        self._interrupted: set[SavedShoe] = set()
        self._merged: set[str] = set()
        self._dry: set[bytes] = set()
        self._won: Counter[tuple[str, str]] = Counter()
        self._last_round_id = 0
        self._evenings = Evenings()
        self._owners: dict[str, bytes] = {}
        self._may_move: set[str] = set()

    def server_started(self, database: sqlite3.Connection) -> None:
        self.database = database
        self._states.clear()
        self._accepted.clear()
        self.check_rounds()
        for (blob,) in database.execute("SELECT snapshot FROM tables"):
            snapshot = _decode(blob, type=TableSnapshot)
            self._stale.add(snapshot.shoe.secret)
            if snapshot.round:
                self._interrupted.add(snapshot.round.shoe)

    def answer_accepted(self, table: str, question: int) -> None:
        assert (table, question) not in self._accepted, "one question was answered twice"
        self._accepted.add((table, question))

    def note_control(self, control: Control) -> None:
        if isinstance(control, Release) or (isinstance(control, AnswerClaim) and control.allow):
            self._may_move.add(control.name)

    def tap(self, link: FakeLink, frame: bytes) -> Message:
        """Check a frame against what is committed at the moment when it is sent."""
        self.frames += 1
        known = self._states.get(link.table)
        message = known[2] if known and known[1] == frame else self._check_new(frame)
        if isinstance(message, Joined):
            link.table, link.sequence = message.table, 0
        elif isinstance(message, State):
            assert message.view.name == link.table, "a state of a table that was not joined"
            assert message.sequence > link.sequence, "a state out of order"
            link.sequence = message.sequence
        return message

    def check_rounds(self) -> None:
        """Check the rounds stored since the last call against the shoe and the payouts."""
        for pit, into in self.database.execute("SELECT name, merged_into FROM pits").fetchall():
            if into and pit not in self._merged:
                self._merged.add(pit)
                self._evenings.merge(pit, into)
                self.sights["merges"] += 1
        rows = self.database.execute(
            "SELECT id, record, replay FROM rounds WHERE id > ?", (self._last_round_id,)
        )
        for self._last_round_id, record_blob, replay_blob in rows.fetchall():
            record = _decode(record_blob, type=RoundRecord)
            saved = _decode(replay_blob, type=SavedRound)
            self.rounds[record.table] += 1
            assert record.round == self.rounds[record.table], "a round's number was skipped"
            self._evenings.add(
                self._pit_of(record.table), {_person(s.name): _tenths(s.net) for s in record.seats}
            )
            assert len(record.seats) == len(saved.entries), "a hand that was dealt did not count"
            assert saved.shoe.secret not in self._stale or saved.shoe in self._interrupted, (
                "a new round was dealt from the shoe of before a restart"
            )
            if saved.rules.game == "blackjack":
                self._check_round(record, saved)

    def check_balances(self) -> None:
        """Every account is its buy-ins plus the winnings worked out here, and all add up to 0."""
        self.check_rounds()
        chips = Counter()
        for (table, person), won in self._won.items():
            chips[self._pit_of(table), person] += won
        for table, person, amount in self.database.execute(
            "SELECT table_name, person, paid - staked FROM ledger WHERE kind != 'round'"
        ):
            if person:
                chips[self._pit_of(table), self._who(person)] += amount
        rows = self.database.execute("SELECT pit, person, chips FROM accounts").fetchall()
        stored = Counter({(pit, self._who(person)): held for pit, person, held in rows})
        assert stored == chips and len(stored) == len(rows), "chips lost"
        for (pit,) in self.database.execute("SELECT name FROM pits WHERE merged_into IS NULL"):
            players = sum(held for (at, _), held in chips.items() if at == pit)
            snapshot = self._pit_snapshot(pit)
            assert snapshot.house == -players, "the house does not balance"
            holding_cards = self._holding_cards(pit)
            match = snapshot.match
            if match is None or match.finished or match.called_off:
                query = "SELECT person FROM accounts WHERE pit = ? AND (lent OR set_aside)"
                levelled = {person for (person,) in self.database.execute(query, (pit,))}
                assert levelled <= holding_cards, "a loan outlasted its match"

    def _holding_cards(self, pit: str) -> set[int]:
        people = []
        for name, blob in self.database.execute("SELECT name, snapshot FROM tables").fetchall():
            if self._pit_of(name) == pit and (live := _decode(blob, type=TableSnapshot).round):
                people += [entry.person for entry in live.entries]
        assert len(people) == len(set(people)), "the same chips are in play at two tables"
        return set(people)

    def _pit_of(self, table: str) -> str:
        (pit,) = self._row("SELECT pit FROM tables WHERE name = ?", table)
        while into := self._row("SELECT merged_into FROM pits WHERE name = ?", pit)[0]:
            pit = into
        return pit

    def _pit_snapshot(self, pit: str) -> PitSnapshot:
        return _decode(
            *self._row("SELECT snapshot FROM pits WHERE name = ?", pit), type=PitSnapshot
        )

    def _who(self, person: int) -> str:
        if person < 0:
            return f"robot{person}"
        return _person(*self._row("SELECT name FROM people WHERE id = ?", person))

    def _check_round(self, record: RoundRecord, saved: SavedRound) -> None:
        rules, start = saved.rules, saved.shoe.position
        cards = sum(_cards_by_name(record).values(), Counter())
        coming = reference.shoe_order(saved.shoe.secret, rules.decks)[start:]
        assert max(cards.values()) <= rules.decks, "a card on the table was dealt twice"
        assert Counter(coming[: cards.total()]) <= cards, "the cards are not the shoe's"
        for seat in record.seats:
            won = reference.winnings(seat, record.dealer.cards, rules) * 10
            assert _tenths(seat.net) == won, f"wrong payout: {record}"
            self._won[record.table, _person(seat.name)] += won

    def _check_new(self, frame: bytes) -> Message:
        message = decode_message(frame)
        if not isinstance(message, Greeting):  # its id is the one thing that no seed decides
            self.fingerprint.update(frame)
        match message:
            case State():
                self._check_state(message, frame)
            case Joined() | Goodbye():
                for record in message.recent:
                    self._check_stored(record)
            case Welcome(name):
                self._check_owner(_person(name))
        for snapshot in self._snapshots.values():
            secret = snapshot.shoe.secret
            assert secret not in self._revealed, "a revealed secret is in use"
            if not isinstance(message, State) or snapshot is self._snapshots[message.view.name]:
                assert secret not in frame and secret.hex().encode() not in frame, "secret leaked"
        return message

    def _check_owner(self, person: str) -> None:
        query = "SELECT token_hash FROM people WHERE name = ?1 OR name LIKE ?1 || ' %'"
        owners = self.database.execute(query, (person,)).fetchall()
        assert len(owners) == 1, "a name was given before it was stored"
        (owner,) = owners[0]
        if owner and self._owners.setdefault(person, owner) != owner:
            assert person in self._may_move, "a name changed hands without the host"
            self._owners[person] = owner
            self.sights["names moved"] += 1

    def _check_state(self, state: State, frame: bytes) -> None:
        view, table = state.view, state.view.name
        last_sequence = self._states.get(table, (0,))[0]
        assert state.sequence > last_sequence, "two clients were sent different frames"
        self._states[table] = state.sequence, frame, state
        row = self._row("SELECT snapshot FROM tables WHERE name = ?", table)
        assert row, "a table was shown before it was stored"
        snapshot = _decode(row[0], type=TableSnapshot)
        assert (view.phase == "playing") == bool(snapshot.round), "shown before it was stored"
        for event in state.events:
            assert not isinstance(event, RoundVoided), "a round was voided"
            if isinstance(event, RoundEnded):
                self._check_stored(event.record)
            elif isinstance(event, Shuffled) and event.old_secret:
                self._revealed.add(event.old_secret)
                self.sights["rule changes"] += event.reason == "rules"
            elif isinstance(event, Answered):
                self.sights["time-outs"] += event.timed_out
                self.sights["splits"] += event.choice == "split"
                self.sights["rebuys"] += (event.kind, event.choice) == ("rebuy", "yes")
                self.sights["early surrenders"] += event.kind == "surrender"
            elif isinstance(event, PlayerChanged):
                self.sights["bets taken back"] += event.change == "took_back"
            self.sights["renames"] += isinstance(event, Renamed)
            self.sights["dry shoes"] += isinstance(event, Refilled)
            self.sights["matches"] += isinstance(event, MatchEnded)
        self._check_seats(view, snapshot)
        self.check_rounds()
        pit = self._pit_of(table)
        if view.rules.betting:
            shown = {_person(line.name): _tenths(line.score) for line in view.standings}
            self._evenings.check(pit, self._pit_snapshot(pit).evening, shown)
        if view.match and view.match.played < view.match.rounds:
            self.sights["matches at a copy"] += pit != table
        if any(isinstance(event, RoundStarted) for event in state.events):
            self._holding_cards(pit)
        self.sights["moves in mid-round"] += any(player.moved for player in snapshot.players)
        if view.shoe:
            self._check_shoe(state, snapshot)
        if table in self.views:
            self._check_nothing_taken_back(view, snapshot)
        self.views[table], self._snapshots[table] = view, snapshot

    def _check_stored(self, record: RoundRecord) -> None:
        stored, _ = self._stored(record.table, record.round)
        assert stored and _unnamed(stored) == _unnamed(record), "shown before it was stored"

    def _check_seats(self, view: TableView, snapshot: TableSnapshot) -> None:
        numbers = [seat.number for seat in view.seats]
        assert numbers == sorted(set(numbers)), "two players in one seat"
        for seat in view.seats:
            if question := seat.question:
                assert question.id <= snapshot.questions_asked, "asked before it was stored"
                asked = _person(seat.name), question
                assert self._questions.setdefault((view.name, question.id), asked) == asked
            if view.rules.betting:
                staked = seat.bet
                if view.phase == "playing":
                    staked = seat.insurance + sum(hand.bet for hand in seat.hands)
                (player,) = (each for each in snapshot.players if each.seat == seat.number)
                assert self._who(player.person) == _person(seat.name), "somebody else's seat"
                query = "SELECT chips FROM accounts WHERE pit = ? AND person = ?"
                stored = self._row(query, self._pit_of(view.name), player.person)
                assert stored == (round((seat.chips + staked) * 10),), "chips shown are not stored"
                assert seat.chips >= 0, "more was staked than the player has"

    def _check_shoe(self, state: State, snapshot: TableSnapshot) -> None:
        view, live = state.view, snapshot.round
        order = reference.shoe_order(snapshot.shoe.secret, view.rules.decks)
        assert view.shoe.commitment == reference.commitment(snapshot.shoe.secret)
        unaccounted = len(order) - view.shoe.left - sum(view.shoe.seen) - view.hole_card
        ran_dry = any(isinstance(event, Refilled) for event in state.events)
        if ran_dry or snapshot.shoe.position > len(order):
            self._dry.add(snapshot.shoe.secret)
        # Burnt cards stay unseen, until a dry shoe takes them back.
        burnt = view.rules.burn
        may_be_dry = live or snapshot.shoe.secret in self._dry
        assert unaccounted == burnt or (may_be_dry and not unaccounted), "cards lost"
        if live is None:
            return
        # Any card anywhere in the view, whatever the field, must be one that lies face up.
        mentioned = Counter(_CARD.findall(msgspec.json.encode(view).decode()))
        start = live.shoe.position
        drawn = order[start : start + mentioned.total() + view.hole_card]
        if len(drawn) < mentioned.total() + view.hole_card:
            return  # the shoe ran dry, and its order no longer says what comes next
        if view.hole_card:
            del drawn[2 * len(live.entries) + 1]
            assert view.dealer.total == reference.total(drawn[len(live.entries) :][:1])
            dealers = [
                event
                for event in state.events
                if isinstance(event, HoleShown)
                or (isinstance(event, Dealt) and event.seat == DEALER)
            ]
            assert dealers[-1:] in ([], [Dealt(DEALER, None, view.dealer.total)]), (
                "hole card leaked"
            )
        assert mentioned == Counter(drawn), "the view shows other cards than those face up"
        ranks = Counter(card[0] for card in order[burnt:start] + drawn)
        assert view.shoe.seen == tuple(ranks[rank] for rank in "A23456789TJQK"), "the count leaks"

    def _check_nothing_taken_back(self, view: TableView, snapshot: TableSnapshot) -> None:
        before, was = self.views[view.name], self._snapshots[view.name]
        assert snapshot.rounds_played >= was.rounds_played, "a round was taken back"
        if was.round is None:
            return
        if snapshot.round and snapshot.round.shoe == was.round.shoe:
            later, journal = _cards_by_name(view), snapshot.round.journal
        else:
            record, saved = self._stored(view.name, before.round)
            assert saved and saved.shoe == was.round.shoe, "a round vanished"
            later, journal = _cards_by_name(record), saved.journal
        assert journal[: len(was.round.journal)] == was.round.journal, "an answer was taken back"
        for name, cards in _cards_by_name(before).items():
            assert cards <= later.get(name, Counter()), "a card was taken back"

    def _stored(self, table: str, number: int) -> tuple[RoundRecord | None, SavedRound | None]:
        query = "SELECT record, replay FROM rounds WHERE table_name = ? AND round = ?"
        if row := self._row(query, table, number):
            return _decode(row[0], type=RoundRecord), _decode(row[1], type=SavedRound)
        return None, None

    def _row(self, query: str, *values: object) -> tuple | None:
        return self.database.execute(query, values).fetchone()
