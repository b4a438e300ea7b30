"""Upcard's client, and the API for scripts. The names below are the ones that will keep working.

```python
async with connect("localhost", name="ada", rounds=10) as table:
    async for state in table:
        if table.question and table.question.kind == "move":
            await table.answer("hit" if table.me.total < 17 else "stand")
```
"""

from typing import TYPE_CHECKING

from upcard_client.net.address import AddressError
from upcard_client.session.shuffle_check import Verdict
from upcard_client.session.updates import LinkChanged, TableError
from upcard_protocol.hands import Hand
from upcard_protocol.messages import Notice, Refused, State, Tables
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Refusal
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import Question, SeatView, TableView

if TYPE_CHECKING:
    from upcard_client.net.connection import Connection, connect

__all__ = [
    "AddressError",
    "Connection",
    "Hand",
    "LinkChanged",
    "Notice",
    "Question",
    "Refusal",
    "Refused",
    "RoundRecord",
    "Rules",
    "RulesError",
    "SeatView",
    "State",
    "TableError",
    "TableView",
    "Tables",
    "Verdict",
    "View",
    "connect",
]


def __getattr__(name: str) -> object:
    # The sockets are slow to import, and the simulator's many processes have no use for them.
    if name not in ("Connection", "connect"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from upcard_client.net import connection

    return getattr(connection, name)
