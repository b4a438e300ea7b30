"""Chips belong to a table's name. A host who opens a new name is told where the old chips are."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from upcard_protocol.text import name_key
from upcard_server.pit.saved import Setup
from upcard_server.store.archive import pits_with_chips


def new_table_warning(tables: Mapping[str, Setup], store: Path) -> str | None:
    """What to say if the first table is new, and the one last played for chips is not open."""
    name, setup = next(iter(tables.items()))
    played = pits_with_chips(store)
    if not (setup.rules.betting and played) or name_key(name) in map(name_key, played):
        return None
    if name_key(last := played[0]) in map(name_key, tables):
        return None
    return (
        f"{name} is another table than {last}, so everyone starts on "
        f"{setup.rules.starting_chips} chips. To carry their chips over, quit and add "
        f"--table-name {shlex.quote(last)} to this command."
    )
