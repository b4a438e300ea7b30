"""Judges a run from outside: it sees only the frames that are sent and the rows that are stored."""

import hashlib
import re
import sqlite3
from collections import Counter

import msgspec
from msgspec.structs import replace

from tests.simulation import reference
from tests.simulation.evidence import HOST, Requests, Stored, decoded, person, tenths
from tests.simulation.fakes import FakeLink
from tests.simulation.referees.choosing import Choosing
from tests.simulation.referees.evenings import Evenings
from tests.simulation.referees.matches import Matches
from tests.simulation.referees.seats import Seats
from tests.simulation.referees.tournaments import Tournaments
from upcard_protocol.codec import decode_message
from upcard_protocol.commands import Answer, AnswerClaim, Command, Control, Release
from upcard_protocol.events import (
    DEALER,
    Answered,
    Dealt,
    HoleShown,
    PlayerChanged,
    Refilled,
    Renamed,
    RoundEnded,
    RoundStarted,
    RoundVoided,
    Shuffled,
)
from upcard_protocol.messages import (
    Goodbye,
    Greeting,
    HostLink,
    HostPass,
    Joined,
    Message,
    Party,
    State,
    Welcome,
)
from upcard_protocol.record import RoundRecord
from upcard_protocol.view import Question, TableView
from upcard_server.game.catalogue import SavedRound
from upcard_server.game.round import SavedShoe
from upcard_server.table.saved import TableSnapshot

_CARD = re.compile(r'"([A2-9TJQK][SHDC])"')


def _cards_by_name(shown: TableView | RoundRecord) -> dict[str, Counter]:
    held = {
        person(s.name): Counter(str(c) for hand in s.hands for c in hand.cards) for s in shown.seats
    }
    return {**held, "the dealer": Counter(map(str, shown.dealer.cards))}


def _unnamed(record: RoundRecord) -> RoundRecord:
    return replace(record, seats=tuple(replace(s, name=person(s.name)) for s in record.seats))


class Auditor:
    """Each broken promise is an `AssertionError`."""

    def __init__(self) -> None:
        self.stored: Stored | None = None
        self.views: dict[str, TableView] = {}
        self.rounds: Counter[str] = Counter()
        self.frames = 0
        self.sights: Counter[str] = Counter()
        """The rarer things that clients were shown, as proof that a run reached them."""
        self.fingerprint = hashlib.sha256()
        self._states: dict[str, tuple[int, bytes, State]] = {}
        self._snapshots: dict[str, TableSnapshot] = {}
        self._questions: dict[tuple[str, int], tuple[str, Question]] = {}
        self._accepted: set[tuple[str, int]] = set()
        self._revealed: set[bytes] = set()
        self._stale: set[bytes] = set()
        self._interrupted: set[SavedShoe] = set()
        self._bet_on: set[SavedShoe] = set()
        self._offered: set[tuple[str, int]] = set()
        self._dry: set[bytes] = set()
        self._won: Counter[tuple[str, str]] = Counter()
        self._owners: dict[str, bytes] = {}
        self._may_move: set[str] = set()
        self._requests = Requests()
        shared = self._requests, self.sights
        self.choosing, self.seats = Choosing(*shared), Seats(*shared)
        self.tournaments = Tournaments(*shared)
        self._referees = (
            self.choosing,
            self.seats,
            self.tournaments,
            Matches(*shared),
            Evenings(*shared),
        )

    def server_started(self, database: sqlite3.Connection) -> None:
        self.database, self.stored = database, Stored(database, self.stored)
        self._states.clear()
        self._accepted.clear()
        for referee in self._referees:
            referee.restarted()
        for snapshot in self.stored.tables.values():
            if snapshot.round:
                self._interrupted.add(snapshot.round.shoe)
            elif any(player.bet for player in snapshot.players):
                self._bet_on.add(snapshot.shoe)
            self._stale.add(snapshot.shoe.secret)

    def note_command(self, who: str, command: Command) -> None:
        self._requests.note(who, command)
        for referee in self._referees:
            referee.sent(who, command)

    def answer_accepted(self, who: str, table: str, answer: Answer) -> None:
        assert (table, answer.question) not in self._accepted, "one question was answered twice"
        asked, question = self._questions.get((table, answer.question), (None, None))
        assert asked == who, "a question was answered twice, or before it was shown"
        for referee in self._referees:
            referee.answered(who, table, question, answer.choice)
        if (table, answer.question) not in self._offered:
            self._accepted.add((table, answer.question))

    def note_control(self, control: Control) -> None:
        self._requests.note(HOST, control)
        if isinstance(control, Release) or (isinstance(control, AnswerClaim) and control.allow):
            self._may_move.add(control.name)

    def tap(self, link: FakeLink, frame: bytes) -> Message:
        """Check a frame against what is committed at the moment when it is sent."""
        self.frames += 1
        known = self._states.get(link.table)
        message = known[2] if known and known[1] == frame else self._check_new(frame)
        if isinstance(message, Joined):
            link.table, link.sequence = message.table, 0
            self.choosing.check_joined(link.person, message)
        elif isinstance(message, State):
            assert message.view.name == link.table, "a state of a table that was not joined"
            assert message.sequence > link.sequence, "a state out of order"
            link.sequence = message.sequence
        return message

    def committed(self, now: float) -> None:
        """Check what has just been stored, before any of it is shown."""
        self._requests.commits += 1
        before, self.stored = self.stored, Stored(self.database, self.stored)
        for record, saved in self.stored.rounds:
            self.rounds[record.table] += 1
            assert record.round == self.rounds[record.table], "a round's number was skipped"
            assert len(record.seats) == len(saved.entries), "a hand that was dealt did not count"
            # A tournament's bets outlast a restart, and keep the shoe that they were made on.
            resumed = saved.shoe in self._interrupted or (
                saved.tournament and saved.shoe in self._bet_on
            )
            assert resumed or saved.shoe.secret not in self._stale, (
                "a new round was dealt from the shoe of before a restart"
            )
            if saved.rules.game == "blackjack":
                self._check_round(record, saved)
        for referee in self._referees:
            referee.committed(before, self.stored, now)

    def check_balances(self) -> None:
        """Every account is its buy-ins plus the winnings worked out here, and all add up to 0."""
        stored, chips = self.stored, Counter()
        for (table, who), won in self._won.items():
            chips[stored.pit_of[table], who] += won
        for table, number, amount in self.database.execute(
            "SELECT table_name, person, paid - staked FROM ledger WHERE kind != 'round'"
        ):
            if number:
                chips[stored.pit_of[table], stored.who(number)] += amount
        rows = self.database.execute("SELECT pit, person, chips FROM accounts").fetchall()
        accounts = Counter({(pit, stored.who(number)): held for pit, number, held in rows})
        assert accounts == chips and len(accounts) == len(rows), "chips lost"
        for pit, snapshot in stored.pits.items():
            players = sum(held for (at, _), held in chips.items() if at == pit)
            assert snapshot.house == -players, "the house does not balance"
            holding_cards = self._holding_cards(pit)
            match = snapshot.match
            if match is None or match.finished or match.called_off:
                query = "SELECT person FROM accounts WHERE pit = ? AND (lent OR set_aside)"
                levelled = {number for (number,) in self.database.execute(query, (pit,))}
                assert levelled <= holding_cards, "a loan outlasted its match"

    def _holding_cards(self, pit: str) -> set[int]:
        live = (table.round for table in self.stored.tables_in(pit).values() if table.round)
        people = [entry.person for each in live for entry in each.entries]
        assert len(people) == len(set(people)), "the same chips are in play at two tables"
        return set(people)

    def _check_round(self, record: RoundRecord, saved: SavedRound) -> None:
        rules, start = saved.rules, saved.shoe.position
        cards = sum(_cards_by_name(record).values(), Counter())
        coming = reference.shoe_order(saved.shoe.secret, rules.decks)[start:]
        assert max(cards.values()) <= rules.decks, "a card on the table was dealt twice"
        assert Counter(coming[: cards.total()]) <= cards, "the cards are not the shoe's"
        for seat in record.seats:
            won = reference.winnings(seat, record.dealer.cards, rules) * 10
            assert tenths(seat.net) == won, f"wrong payout: {record}"
            if not record.tournament:
                self._won[record.table, person(seat.name)] += won

    def _check_new(self, frame: bytes) -> Message:
        message = decode_message(frame)
        if not isinstance(message, Greeting | HostLink | HostPass):  # no seed decides these
            self.fingerprint.update(frame)
        match message:
            case State():
                self._check_state(message, frame)
            case Joined() | Goodbye():
                for record in message.recent:
                    self._check_stored(record)
            case Welcome(name):
                self._check_owner(person(name))
            case Party():
                for referee in self._referees:
                    referee.told(message, self.stored)
        shown = (message.view.name,) if isinstance(message, State) else self._snapshots
        for secret in (self._snapshots[table].shoe.secret for table in shown):
            assert secret not in self._revealed, "a revealed secret is in use"
            assert secret not in frame and secret.hex().encode() not in frame, "secret leaked"
        return message

    def _check_owner(self, who: str) -> None:
        query = "SELECT token_hash FROM people WHERE name = ?1 OR name LIKE ?1 || ' %'"
        owners = self.database.execute(query, (who,)).fetchall()
        assert len(owners) == 1, "a name was given before it was stored"
        (owner,) = owners[0]
        if owner and self._owners.setdefault(who, owner) != owner:
            assert who in self._may_move, "a name changed hands without the host"
            self._owners[who] = owner
            self.sights["names moved"] += 1

    def _check_state(self, state: State, frame: bytes) -> None:
        view, table = state.view, state.view.name
        last_sequence, _, earlier = self._states.get(table, (0, b"", None))
        assert state.sequence > last_sequence, "two clients were sent different frames"
        self._states[table] = state.sequence, frame, state
        snapshot = self.stored.tables.get(table)
        assert snapshot, "a table was shown before it was stored"
        assert (view.phase == "playing") == bool(snapshot.round), "shown before it was stored"
        for event in state.events:
            if isinstance(event, RoundVoided):
                assert self.tournaments.was_called_off(), "a round was voided"
            elif isinstance(event, RoundEnded):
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
        self._check_seats(view, snapshot)
        for referee in self._referees:
            referee.shown(state, earlier and earlier.view, self.stored)
        pit = self.stored.pit_of[table]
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
            if question := seat.question or seat.ahead:
                assert question.id <= snapshot.questions_asked, "asked before it was stored"
                asked = person(seat.name), question
                assert self._questions.setdefault((view.name, question.id), asked) == asked
                if seat.ahead:
                    self._offered.add((view.name, question.id))
            if view.rules.betting and not (view.tournament and view.tournament.race):
                staked = seat.bet
                if view.phase == "playing":
                    staked = seat.insurance + sum(hand.bet for hand in seat.hands)
                (player,) = (each for each in snapshot.players if each.seat == seat.number)
                assert self.stored.who(player.person) == person(seat.name), "somebody else's seat"
                query = "SELECT chips FROM accounts WHERE pit = ? AND person = ?"
                stored = self._row(query, self.stored.pit_of[view.name], player.person)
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
            if was.round.tournament and not (saved and saved.shoe == was.round.shoe):
                return  # its referee says whether it was called off
            assert saved and saved.shoe == was.round.shoe, "a round vanished"
            later, journal = _cards_by_name(record), saved.journal
        assert journal[: len(was.round.journal)] == was.round.journal, "an answer was taken back"
        for name, cards in _cards_by_name(before).items():
            assert cards <= later.get(name, Counter()), "a card was taken back"

    def _stored(self, table: str, number: int) -> tuple[RoundRecord | None, SavedRound | None]:
        query = "SELECT record, replay FROM rounds WHERE table_name = ? AND round = ?"
        if row := self._row(query, table, number):
            return decoded(row[0], RoundRecord), decoded(row[1], SavedRound)
        return None, None

    def _row(self, query: str, *values: object) -> tuple | None:
        return self.database.execute(query, values).fetchone()
