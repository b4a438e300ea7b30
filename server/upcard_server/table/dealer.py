"""The dealer: keeps the shoe, runs each round's cards, and pays."""

from collections.abc import Sequence

from msgspec.structs import replace

from upcard_protocol.events import Event, RoundEnded, RoundStarted, RoundVoided, Shuffled
from upcard_protocol.tournament import TournamentHand
from upcard_protocol.words import seat_result
from upcard_server.game.catalogue import SavedRound, open_game
from upcard_server.game.chance import Chance
from upcard_server.game.round import Box, Entry, PersonId, Round, SavedShoe
from upcard_server.table.bank import Bank
from upcard_server.table.names import Names
from upcard_server.table.saved import PlayedRound, TableSnapshot


class Dealer:
    """Everything about a table that does not depend on who is connected or what time it is."""

    def __init__(
        self, table: str, saved: TableSnapshot, chance: Chance, events: list[Event]
    ) -> None:
        self.rules = saved.rules
        self.rounds_played = saved.rounds_played
        self.shuffled = saved.shuffled
        """Whether a shuffle has come since the last recorded round."""
        self.round: Round | None = None
        """The round in play or, once that is settled, still on show."""
        self.live_round: Round | None = None
        """The same, but only until it is settled."""
        self.finished: list[PlayedRound] = []
        self.shoe_is_stale = False
        """Whether the shoe dates from before a restart, and must go when this round has ended."""
        self._start: SavedRound | None = None
        self._table = table
        self._events = events
        self.game = open_game(self.rules, saved.shoe, chance, events)
        self._chance = chance.without_stack()
        if saved.round:
            self._resume(saved.round)

    def saved_round(self) -> SavedRound | None:
        if self._start is None or self.round is None:
            return None
        return replace(self._start, journal=tuple(self.round.journal))

    def people_in_round(self) -> list[PersonId]:
        return [entry.person for entry in self._start.entries] if self._start else []

    def shuffle_due(self, seats_in_play: int) -> str | None:
        return "restart" if self.shoe_is_stale else self.game.shuffle_due(seats_in_play)

    def shuffle(self, reason: str) -> None:
        """Retire the shoe, give its secret away, and open a new one under `rules`."""
        old_shoe, old_secret = self.game.view(), self.game.save().secret
        shoe = SavedShoe(self._chance.next_secret())
        self.game = open_game(self.rules, shoe, self._chance, self._events)
        new_shoe, self.shoe_is_stale = self.game.view(), False
        if old_shoe or new_shoe:
            self.shuffled = True
            commitment = new_shoe.commitment if new_shoe else None
            revealed = old_secret if old_shoe and old_shoe.commitment else None
            self._events.append(Shuffled(reason, commitment, revealed))

    def deal(self, entries: Sequence[Entry], tournament: TournamentHand | None) -> None:
        shoe = self.game.save()
        names = tuple(entry.name for entry in entries)
        self._events.append(RoundStarted(self.rounds_played + 1, names, shoe.position))
        self._start = SavedRound(self.rules, shoe, tuple(entries), (), tournament)
        self.round = self.live_round = self.game.deal(entries)

    def settle(self, bank: Bank, names: Names) -> list[Box]:
        """Record the round that has just ended, and pay it. Returns the seats that counted."""
        ended, start = self.round, self._start
        assert ended is not None and start is not None
        for box in ended.boxes.values():  # the record has the names that people have by now
            if (name := names[box.entry.person]) != box.entry.name:
                box.entry = replace(box.entry, name=name)
        entries = tuple([box.entry for box in ended.boxes.values()])
        replay = replace(start, entries=entries, journal=tuple(ended.journal))
        boxes = [box for box in ended.boxes.values() if not box.withdrawn]
        if boxes:
            self.rounds_played += 1
            record = ended.record(self._table, self.rounds_played, self.shuffled, start.tournament)
            self.shuffled = False
            for box in boxes:
                bank.settle(box, self._table, record.round)
            self.finished.append(PlayedRound(record, replay))
            results = tuple([seat_result(seat, record, ended.rules) for seat in record.seats])
            self._events.append(RoundEnded(record, results))
        self.live_round = self._start = None
        return boxes

    def void(self) -> None:
        """Abandon the round. No chips have moved yet, so every bet is back with its player."""
        self.round = self.live_round = self._start = None
        self._events.append(RoundVoided())
        self.shuffle("voided")

    def _resume(self, saved: SavedRound) -> None:
        try:
            self.game, self.round = saved.replay(self._chance, self._events)
        except (ValueError, LookupError):
            self._events.clear()
            self.void()
        else:
            self._events.clear()
            self.live_round, self._start = self.round, saved
