"""Plays an evening into a database."""

import contextlib
import sqlite3
from pathlib import Path

from upcard_protocol.codec import encode
from upcard_protocol.commands import Answer, Join
from upcard_protocol.rules import PRESETS
from upcard_protocol.strategy import view_for
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.hub.access import digest
from upcard_server.pit.pit import Pit
from upcard_server.pit.saved import Setup
from upcard_server.store.batch import Batch
from upcard_server.store.loading import SavedPerson
from upcard_server.store.store import Store
from upcard_server.table.names import Names
from upcard_server.table.settings import Environment, Pacing

SETUPS = {
    "casino": Setup(PRESETS["casino"], robots=1, match_rounds=8),
    "chips": Setup(PRESETS["chips"]),
    "classic": Setup(PRESETS["classic"]),
    "duel": Setup(PRESETS["duel"]),
}
ADAS_TOKEN = "the token that ada keeps"
PEOPLE = [SavedPerson(1, "ada", digest(ADAS_TOKEN)), SavedPerson(2, "bo", None)]


def decide(kind, view):
    if kind == "bet":
        return min(int(view.chips), 40)
    wanted = (
        "yes",
        "split",
        "double" if view.total == 11 else "",
        "hit" if view.total < 15 else "",
    )
    return next((move for move in wanted if move in view.moves), "stand")


def open_table(store: Store, name: str) -> Pit:
    """The pit of this one table, with ada and bo at it."""
    saved = store.saved.pits.get(name)
    chance = Chance(seeded_secrets((name, bool(saved))))
    names = Names({person.id: person.name for person in store.saved.people or PEOPLE})
    around = Environment(names, Pacing("instant", 2), lambda _: chance, lambda _: decide, True)
    pit = Pit(name, SETUPS[name], around, 0, saved)
    for person in list(names)[:2]:
        pit.join(pit.table(name), person, Join(), 0)
    return pit


def play_until(store: Store, pit: Pit, rounds: int) -> None:
    """Play until this many rounds have ended and the next is waiting for a move."""
    table = pit.table(pit.name)
    while True:
        view = table.view()
        seat = next(seat for seat in view.seats if seat.question)
        if view.round > rounds and seat.question.kind == "move":
            break
        choice = decide(seat.question.kind, view_for(view, seat))
        table.answer(table.seating.at(seat.number).person, Answer(seat.question.id, choice), 0)
    batch = Batch()
    if changes := pit.take_changes():
        batch.add_pit(pit.name, changes)
    batch.add_table(pit.name, table.name, encode(table.snapshot()), table.take_rounds())
    store.commit(batch)


def batch_of(people) -> Batch:
    batch = Batch()
    for person in people:
        batch.add_person(person)
    return batch


def write_history(path: Path, rounds: int = 12) -> Path:
    with contextlib.closing(Store(path)) as store:
        store.commit(batch_of(PEOPLE))
        pits = [open_table(store, name) for name in SETUPS]
        for so_far in (rounds // 2, rounds):
            for pit in pits:
                play_until(store, pit, so_far)
    return path


def execute(path: Path, script: str) -> None:
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def query(path: Path, statement: str, *values: object) -> list[tuple]:
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, values).fetchall()
