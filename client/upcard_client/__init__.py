"""Upcard's client, and the API for scripts. The names below are the ones that will keep working.

```python
async with connect("localhost", name="ada", rounds=10) as table:
    async for state in table:
        if table.question and table.question.kind == "move":
            await table.answer("hit" if table.me.total < 17 else "stand")
```
"""

from upcard_client.connection import Connection, connect
from upcard_client.dialing import TableError
from upcard_protocol.hands import Hand
from upcard_protocol.messages import State
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Refusal
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.view import Question, SeatView, TableView

__all__ = [
    "Connection",
    "Hand",
    "Question",
    "Refusal",
    "RoundRecord",
    "Rules",
    "SeatView",
    "State",
    "TableError",
    "TableView",
    "View",
    "connect",
]
