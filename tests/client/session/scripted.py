"""A client whose server is the test itself."""

from random import Random

from msgspec.structs import replace

from upcard_client.session.client import Client
from upcard_client.session.updates import UNREACHABLE, TableError
from upcard_protocol.commands import Hello, Join
from upcard_protocol.hands import Hand, hand_of
from upcard_protocol.messages import Greeting, Joined, State, Welcome
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord, SeatRecord
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import Contender, RaceView, TournamentView
from upcard_protocol.view import Question, SeatView, TableView

GREETING = Greeting("0" * 32, "test", stores_rounds=True)
LOST = TableError(UNREACHABLE, "The link was lost.")
BET = Question(1, "bet", prompt="Bet", least=5, most=500)
MOVE = Question(2, "move", ("hit", "stand", "double", "surrender"), prompt="Move")


def view_of(question=None, cards="TS 6H", me="ada", **changes):
    playing = question is not None and question.is_turn
    hands = (hand_of(cards.split(), bet=10),) if playing else ()
    usual = {
        "name": "casino",
        "rules": Rules(),
        "phase": "playing" if playing else "betting",
        "round": 1,
        "dealer": hand_of(["9C"]) if playing else Hand(),
        "seats": (SeatView(1, me, 1000, hands=hands, question=question),),
        "summary": "the rules",
    }
    return TableView(**usual | changes)


def ahead_of(question, decided=False, **changes):
    """The table while ada may choose ahead: in bo's turn or, for a bet, at the result."""
    view = view_of(question, phase="playing" if question.is_turn else "result", **changes)
    [mine] = view.seats
    bo = replace(mine, name="bo", question=replace(MOVE, id=99) if question.is_turn else None)
    return replace(
        view, seats=(bo, replace(mine, number=2, question=None, ahead=question, decided=decided))
    )


def racing(names=("bo", "ada", "cy"), **changes):
    """A tournament's first stage, in which these players have 300, 200, 100 chips and so on."""
    contenders = tuple(
        Contender(name, n + 1, 100 * (len(names) - n), standing=f"{n + 1} of {len(names)}")
        for n, name in enumerate(names)
    )
    race = RaceView("casino", 8, 1, 1, contenders, headline="Stage 1, hand 3 of 10")
    return TournamentView(10, 1, 2, "Stage 1.", replace(race, **changes), may_pick=True)


def record_of(number, name="ada", net=10, insurance=0):
    hand = HandRecord(("TS", "TH"), 20, 10, "win" if net > 0 else "lose", 10 if net > 0 else -10)
    seat = SeatRecord(1, name, ("stand",), insurance, net, 1000 + net, (hand,))
    return RoundRecord("casino", number, False, DealerRecord(("9C", "TD"), 19), (seat,))


class Scripted:
    """`sent` is what the client has sent. Each update goes to `on_update` as it is handed out."""

    def __init__(self, hello=None, join=None, **options):
        self.client = Client(hello or Hello("ada", "t" * 16), join or Join(), **options)
        self.sent, self.updates, self.now = [], [], 0.0
        self.on_update = self.updates.append
        self._sequence = 0

    def admit(self, view, name="ada", events=(), **joined):
        self.client.opened(GREETING, self.sent.append)
        self.say(Welcome(name), Joined(view.name, **joined))
        self.show(view, *events)
        return self

    def show(self, view, *events):
        self._sequence += 1
        self.say(State(self._sequence, self.now, view, events))

    def say(self, *messages):
        for message in messages:
            self.client.receive(message, self.now)
            self.hand_out()

    def hand_out(self):
        while update := self.client.next_update():
            self.on_update(update)

    def cut(self, error=LOST):
        delay = self.client.closed(error, self.now, Random(0))
        self.hand_out()
        self.sent.clear()
        return delay
