"""A table, the people at it and a clock that the test moves."""

import msgspec
import pytest

from tests.server.game.dealing import house, ranks
from upcard_protocol.cards import parse_cards
from upcard_protocol.commands import Answer, Join
from upcard_protocol.events import PlayerChanged, RoundEnded
from upcard_protocol.refusals import Refusal
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.table.saved import SavedTable
from upcard_server.table.settings import Pacing, Setup
from upcard_server.table.table import Table

MEEK = {"move": "stand", "insurance": "no", "bet": 10, "rebuy": "yes", "continue": "deal"}


def meek_robots(rules):
    return lambda kind, view: rules.min_bet if kind == "bet" else MEEK[kind]


class Room:
    """`people` sit down in order, and the first deal waits for them all."""

    def __init__(
        self, people="", cards="", *, bots=0, match=0, pace="instant", seed=0, saved=None, **rules
    ):
        self.now = 1000.0
        self.events = []
        self.rules = house(**rules)
        names = people.split()
        chance = Chance(seeded_secrets(seed), top=parse_cards(cards, self.rules.decks))
        setup, pacing = Setup(self.rules, bots, match), Pacing(pace, len(names) + bots)
        self.table = Table("table", setup, pacing, chance, meek_robots, self.now, saved)
        self._accounts = dict(saved.accounts) if saved else {}
        for name in names:
            self.join(name)

    def send(self, name, command):
        self.table.handle(name, command, self.now)

    def join(self, name, **options):
        self.send(name, Join(**options))

    def leave(self, name):
        self.table.leave(name, self.now)

    def drop(self, name):
        self.table.drop(name, self.now)

    def control(self, control):
        return self.table.control(control, self.now)

    def answer(self, name, *choices):
        for choice in choices:
            self.send(name, Answer(self.seat(name).question.id, choice))

    def bet(self, amount=10):
        """Everyone who is being asked for a bet places this one."""
        for name in [name for name, kind in self.asked.items() if kind == "bet"]:
            self.answer(name, amount)

    def play(self, rounds=1):
        """Bet 10 and stand, until this many more rounds have ended."""
        goal = len(self.records) + rounds
        while len(self.records) < goal:
            if asked := self.asked:
                name = next(iter(asked))
                self.answer(name, MEEK[asked[name]])
            else:
                self.wait(self.table.deadline(self.now) - self.now)

    def wait(self, seconds):
        """Let time pass, waking the table only when it has asked to be woken."""
        end = self.now + seconds
        while (due := self.table.deadline(self.now)) is not None and due <= end + 1e-9:
            assert due > self.now, "the table would spin"
            self.now = due
            self.table.tick(due)
        self.now = max(self.now, end)

    def refusal(self, name, command):
        """The code with which this command is refused, having changed nothing."""
        before = self.view, len(self.told(object))
        with pytest.raises(Refusal) as refused:
            self.send(name, command)
        assert (self.view, len(self.told(object))) == before
        return refused.value.code

    def save(self):
        """The table as it would come back from storage."""
        changes = self.table.take_changes()
        self._accounts |= changes.accounts
        stored = msgspec.msgpack.encode(SavedTable(changes.snapshot, self._accounts))
        return msgspec.msgpack.decode(stored, type=SavedTable)

    @property
    def view(self):
        if self.table.awaits_frame:
            self.told(object)
        return self.table.view()

    def seat(self, name):
        return self.view.seat_of(name)

    def cards(self, name):
        return [ranks(hand.cards) for hand in self.seat(name).hands]

    def seconds_left(self, name):
        deadline = self.seat(name).deadline
        return None if deadline is None else deadline - self.now

    @property
    def seated(self):
        return {seat.number: seat.name for seat in self.view.seats}

    @property
    def asked(self):
        return {seat.name: seat.question.kind for seat in self.view.seats if seat.question}

    def told(self, kind):
        awaited = self.table.awaits_frame
        self.events += self.table.take_events()
        if awaited:
            self.table.tick(self.now)
            self.events += self.table.take_events()
        return [event for event in self.events if isinstance(event, kind)]

    def changes(self, name):
        return [event.change for event in self.told(PlayerChanged) if event.name == name]

    @property
    def records(self):
        return [event.record for event in self.told(RoundEnded)]

    def dealt_in(self, index=-1):
        return [seat.name for seat in self.records[index].seats]
