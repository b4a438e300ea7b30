"""Plays an evening into a database. Run as a module, it writes a new version's fixture."""

import contextlib
import sqlite3
import sys
from pathlib import Path

from upcard_protocol.commands import Answer, Join
from upcard_protocol.rules import PRESETS
from upcard_protocol.strategy import view_for
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.hub.access import digest
from upcard_server.store.batch import Batch
from upcard_server.store.store import Store
from upcard_server.table.settings import Pacing, Setup
from upcard_server.table.table import Table

SETUPS = {
    "casino": Setup(PRESETS["casino"], robots=1, match_rounds=8),
    "chips": Setup(PRESETS["chips"]),
    "classic": Setup(PRESETS["classic"]),
    "duel": Setup(PRESETS["duel"]),
}
ADAS_TOKEN = "the token that ada keeps"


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


def open_table(store: Store, name: str) -> Table:
    saved = store.saved.tables.get(name)
    chance = Chance(seeded_secrets((name, bool(saved))))
    table = Table(name, SETUPS[name], Pacing("instant", 2), chance, lambda _: decide, 0, saved)
    for player in ("ada", "bo"):
        table.handle(player, Join(), 0)
    return table


def play_until(store: Store, table: Table, rounds: int) -> None:
    """Play until this many rounds have ended and the next is waiting for a move."""
    while True:
        view = table.view()
        seat = next(seat for seat in view.seats if seat.question)
        if view.round > rounds and seat.question.kind == "move":
            break
        choice = decide(seat.question.kind, view_for(view, seat))
        table.handle(seat.name, Answer(seat.question.id, choice), 0)
    batch = Batch()
    batch.add_table(table.name, table.take_changes())
    store.commit(batch)


def write_history(path: Path, rounds: int = 12) -> Path:
    with contextlib.closing(Store(path)) as store:
        store.commit(Batch(players=[("ada", digest(ADAS_TOKEN)), ("bo", None)]))
        tables = [open_table(store, name) for name in SETUPS]
        for so_far in (rounds // 2, rounds):
            for table in tables:
                play_until(store, table, so_far)
    return path


def execute(path: Path, script: str) -> None:
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def query(path: Path, statement: str, *values: object) -> list[tuple]:
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, values).fetchall()


if __name__ == "__main__":
    write_history(Path(sys.argv[1]))
