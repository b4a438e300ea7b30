"""A server from a later version, whose one table plays a game that no client has heard of."""

import contextlib
import threading

import msgpack
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

HAND = {"cards": ["KS", "QH", "9D"], "total": 77}
QUESTIONS = [
    {"id": 1, "kind": "wager", "prompt": "How many beans?", "least": 2, "most": 9},
    {
        "id": 2,
        "kind": "bluff",
        "prompt": "Will you bluff the goose?",
        "options": ["honk", "waddle_off"],
        "labels": ["Honk loudly", "Waddle away"],
    },
]


def _state(sequence, name, phase, events=(), **seat):
    view = {
        "name": "pond",
        "rules": {"game": "goose", "beans": 9},
        "summary": "Goose, for up to nine beans",
        "phase": phase,
        "round": 1,
        "dealer": {"cards": ["2C"], "total": 40},
        "seats": [{"number": 1, "name": name, "chips": 50, "status": "perched", **seat}],
    }
    return {"type": "state", "sequence": sequence, "now": 0.0, "view": view, "events": events}


def _play(socket, answers):
    def send(message):
        socket.send(msgpack.packb(message))

    def receive(kind):
        while (command := msgpack.unpackb(socket.recv()))["type"] != kind:
            pass
        return command

    send({"type": "greeting", "server_id": "a" * 32, "title": "later", "stores_rounds": True})
    send({"type": "welcome", "name": (name := receive("hello")["name"])})
    receive("join")
    send({"type": "joined", "table": "pond"})
    send({"type": "weather", "sky": "grey"})
    send(_state(1, name, "gathering", question=QUESTIONS[0]))
    answers.append(beans := receive("answer")["choice"])
    events = [{"type": "feather_fell"}, {"type": "hissed", "text": "The goose hisses."}]
    send(_state(2, name, "bluffing", events, hands=[HAND], question=QUESTIONS[1]))
    answers.append(move := receive("answer")["choice"])
    hand = HAND | {"bet": beans, "outcome": "goosed", "net": beans}
    seat = {"seat": 1, "name": name, "moves": [move], "insurance": 0, "net": beans, "chips": 57}
    record = {
        "table": "pond",
        "round": 1,
        "shuffled": False,
        "dealer": {"cards": ["2C"], "total": 40},
        "seats": [seat | {"hands": [hand]}],
    }
    events = [
        {"type": "answered", "seat": 1, "name": name, "kind": "bluff", "choice": move},
        {"type": "round_ended", "record": record, "results": [f"the goose gave way: +{beans}"]},
    ]
    send(_state(3, name, "result", events, hands=[hand], reasons=["the goose gave way"]))
    receive("leave")
    send({"type": "goodbye", "code": "left", "message": "Goodbye."})


@contextlib.contextmanager
def inventing():
    """The server's address, and the answers that it has been given."""
    answers = []

    def converse(socket):
        with contextlib.suppress(ConnectionClosed):
            _play(socket, answers)

    with serve(converse, "127.0.0.1", 0, subprotocols=["upcard.v2"]) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.socket.getsockname()[1]}", answers
