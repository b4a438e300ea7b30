"""A table, the people at it and a clock that the test moves."""

import copy
from types import SimpleNamespace

import msgspec
import pytest

from tests.server.game.dealing import house, ranks
from upcard_protocol.cards import parse_cards
from upcard_protocol.commands import Answer, Join, Say
from upcard_protocol.events import PlayerChanged, RoundEnded
from upcard_protocol.refusals import Refusal
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.pit.controls import apply_control, check_control
from upcard_server.pit.pit import Pit
from upcard_server.pit.saved import SavedPit, Setup
from upcard_server.table.names import Names, is_robot_name
from upcard_server.table.settings import Environment, Pacing

MEEK = {"move": "stand", "insurance": "no", "bet": 10, "rebuy": "yes", "continue": "deal"}


def meek_robots(rules):
    return lambda kind, view: rules.min_bet if kind == "bet" else MEEK[kind]


class Ids(dict):
    """Gives each name an id the first time that it is used."""

    def __init__(self, names):
        super().__init__({name: person for person, name in names.items()})
        self.names = names

    def __missing__(self, name):
        if is_robot_name(name):
            return -int(name.removeprefix("robot-"))
        self[name] = person = max([0, *self.names]) + 1
        self.names[person] = name
        return person


class Room:
    """`people` sit down in order, and the first deal waits for them all."""

    def __init__(
        self,
        people="",
        cards="",
        *,
        bots=0,
        match=0,
        pace="instant",
        seed=0,
        saved=None,
        private=False,
        **rules,
    ):
        self.clock = SimpleNamespace(now=1000.0)
        self.events = []
        self.rules = house(**rules)
        names = people.split()
        chance = Chance(seeded_secrets(seed), top=parse_cards(cards, self.rules.decks))
        self.ids = Ids(Names(saved.names if saved else {}))
        pacing = Pacing(pace, len(names) + bots)
        around = Environment(self.ids.names, pacing, lambda _: chance, meek_robots, private)
        self.pit = Pit("table", Setup(self.rules, bots, match), around, self.now, saved)
        self.table = self.pit.table("table")
        self._accounts = dict(saved.accounts) if saved else {}
        self._changes = None
        self.act(self.table.tick)
        for name in names:
            self.join(name)

    def copy(self, name, people=""):
        """Another table of the same pit, which is dealt the same stacked cards."""
        other = copy.copy(self)
        other.table, other.events = self.pit.table(name), []
        other.table.wait_for = len(people.split())
        for each in people.split():
            other.join(each)
        return other

    @property
    def now(self):
        return self.clock.now

    def act(self, change):
        """Change something, and let the pit's tables catch up, as the hub does."""
        result = change(self.now)
        while woken := self.pit.take_woken():
            for table in woken:
                table.tick(self.now)
        return result

    def send(self, name, command):
        if isinstance(command, Join):
            self.act(lambda now: self.pit.join(self.table, self.ids[name], command, now))
        elif isinstance(command, Answer):
            self.act(lambda now: self.table.answer(self.ids[name], command, now))
        elif isinstance(command, Say):
            self.act(lambda _: self.pit.say(self.ids[name], command.text))
        else:
            self.act(lambda now: self.table.handle(self.ids[name], command, now))

    def join(self, name, **options):
        self.send(name, Join(**options))

    def leave(self, name):
        self.act(lambda now: self.table.leave(self.ids[name], now))

    def drop(self, name):
        self.act(lambda now: self.table.drop(self.ids[name], now))

    def rename(self, old, new):
        self.ids[new] = person = self.ids[old]
        self.ids.names[person] = new
        self.act(lambda _: self.pit.relabel(person, old))

    def control(self, control):
        check_control(self.pit, control)
        return self.act(lambda now: apply_control(self.pit, self.table, control, now))

    def close(self):
        self.act(self.pit.end_contests)
        for table in self.pit.tables.values():
            self.act(table.close)
        self.act(self.pit.close)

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
                self.wait(self.table.deadline() - self.now)

    def wait(self, seconds):
        """Let time pass, waking the table only when it has asked to be woken."""
        end = self.now + seconds
        while (due := self.table.deadline()) is not None and due <= end + 1e-9:
            assert due > self.now, "the table would spin"
            self.clock.now = due
            self.act(self.table.tick)
        self.clock.now = max(self.now, end)

    def refusal(self, name, command):
        """The code with which this command is refused, having changed nothing."""
        before = self.view, len(self.told(object))
        with pytest.raises(Refusal) as refused:
            self.send(name, command)
        assert (self.view, len(self.told(object))) == before
        return refused.value.code

    def save(self):
        """The pit as it would come back from storage, with everybody's names."""
        self._changes = self.pit.take_changes() or self._changes
        self._accounts |= self._changes.accounts
        tables = {name: table.snapshot() for name, table in self.pit.tables.items()}
        stored = msgspec.msgpack.encode(SavedPit(self._changes.snapshot, self._accounts, tables))
        saved = msgspec.msgpack.decode(stored, type=SavedPit)
        saved.names = dict(self.ids.names)
        return saved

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
            self.act(self.table.tick)
            self.events += self.table.take_events()
        return [event for event in self.events if isinstance(event, kind)]

    def changes(self, name):
        return [event.change for event in self.told(PlayerChanged) if event.name == name]

    @property
    def records(self):
        return [event.record for event in self.told(RoundEnded)]

    def dealt_in(self, index=-1):
        return [seat.name for seat in self.records[index].seats]
