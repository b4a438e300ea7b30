"""What a server may send."""

from typing import Annotated

from msgspec import Meta

from upcard_protocol.events import Event
from upcard_protocol.record import RoundRecord
from upcard_protocol.view import TableSummary, TableView
from upcard_protocol.wire import Finite, Tagged


class Greeting(Tagged, frozen=True):
    """The first message on every connection."""

    server_id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    """Random, and the same after a restart. Clients file their token under it."""
    title: str
    needs_password: bool = False
    stores_rounds: bool = False


class Welcome(Tagged, frozen=True):
    """The hello was accepted, under this name."""

    name: str


class Joined(Tagged, frozen=True):
    """States of this table follow. `recent` is our last few rounds there, in case we missed any."""

    table: str
    recent: tuple[RoundRecord, ...] = ()


class State(Tagged, frozen=True):
    """The whole public view, and the events that led to it. Everyone gets the same bytes."""

    sequence: int
    now: Finite
    """The server's clock, in seconds. Only differences mean anything."""
    view: TableView
    events: tuple[Event, ...] = ()


class Tables(Tagged, frozen=True):
    """The lobby."""

    tables: tuple[TableSummary, ...]
    may_open: bool = False


class Notice(Tagged, frozen=True):
    """A line from the server to show: a control's result, or that play has had to stop."""

    text: str


class Refused(Tagged, frozen=True):
    """A command was refused, and changed nothing."""

    code: str
    """One of `upcard_protocol.refusals.Code`; later versions may add more."""
    message: str
    question: int | None = None
    """The question that a refused answer named."""


class Goodbye(Tagged, frozen=True):
    """The server is closing this connection, and the client should not retry."""

    code: str
    message: str
    recent: tuple[RoundRecord, ...] = ()


Message = Greeting | Welcome | Joined | State | Tables | Notice | Refused | Goodbye
