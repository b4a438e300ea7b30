"""What a server may send."""

from typing import Annotated

from msgspec import Meta, field

from upcard_protocol.events import Event, Said
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import RaceView, TournamentResult, TournamentView
from upcard_protocol.view import Ending, Highlight, MatchView, Standing, TableSummary, TableView
from upcard_protocol.wire import Count, Finite, Tagged, Value


class Greeting(Tagged, frozen=True):
    """The first message on every connection."""

    server_id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    """Random, and the same after a restart. Clients file their token under it."""
    title: str
    needs_password: bool = False
    stores_rounds: bool = False
    gives_hints: bool = False
    reactions: dict[str, str] = field(default_factory=dict)
    """What `React` may name, and how each is shown."""


class Welcome(Tagged, frozen=True):
    """The hello or the rename was accepted, under this name."""

    name: str


class Joined(Tagged, frozen=True):
    """States of this table follow. `recent` is our last few rounds there, in case we missed any."""

    table: str
    recent: tuple[RoundRecord, ...] = ()
    chat: tuple[Said, ...] = ()
    """The party's last lines of chat."""
    chosen: int | str | None = None
    """Our choice made ahead, or our sealed bet, if one is waiting."""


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
    presets: dict[str, str] = field(default_factory=dict)
    """What `OpenTable` may name, with a line on each."""


class PartyTable(Value, frozen=True):
    """Who is at one of the party's tables."""

    name: str
    players: tuple[str, ...] = ()
    """The people, in seat order."""
    robots: Count = 0
    queue: tuple[str, ...] = ()
    wait_for: Count = 0
    paused: bool = False
    voting: tuple[str, ...] = ()
    """Those who have yet to say whether they want a rematch."""
    race: RaceView | None = None


class Party(Tagged, frozen=True):
    """A table and its open copies: who sits where, and the whole of each list of standings."""

    rules: Rules
    tables: tuple[PartyTable, ...]
    evening: tuple[Standing, ...] = ()
    unit: str = "chips"
    """Of the evening's scores."""
    highlights: tuple[Highlight, ...] = ()
    match: MatchView | None = None
    """The one that is running, or else the last."""
    tournament: TournamentView | None = None
    """As in a table's view, but with each race under its table."""
    results: TournamentResult | None = None
    """Of the tournament that is running, or else the last."""
    ending: Ending | None = None
    """The last evening's, from its closing until somebody sits down."""
    news: tuple[str, ...] = ()
    """For a follower: the big moments since the last `Party`, each in a sentence."""


class Chances(Tagged, frozen=True):
    """For spectators of a stage's last hand: each player's chance of going through, 0 to 1."""

    table: str
    round: Count
    chances: dict[str, Finite]


class HostLink(Tagged, frozen=True):
    """A code for `RedeemLink`. It works once, within this many seconds."""

    code: str
    seconds: Count


class HostPass(Tagged, frozen=True):
    """A key for `Admin` that lasts until the server stops. It is not the admin key."""

    key: str
    presets: dict[str, str] = field(default_factory=dict)
    """What `SetPreset` may name, with a line on each."""


class Notice(Tagged, frozen=True):
    """A line from the server to show: a control's result, or that play has had to stop."""

    text: str


class Hint(Tagged, frozen=True):
    """The coach's advice on the question of this id, for its player alone."""

    question: int
    lines: tuple[str, ...]


class Lessons(Tagged, frozen=True):
    """What there is to teach at our table."""

    lessons: dict[str, str]
    """A line for each topic, such as `goal`, `push` or `double`."""
    due: tuple[str, ...] = ()
    """The topics that fit our seat at this moment, the most pressing first."""
    house_rules: tuple[str, ...] = ()


class Pong(Tagged, frozen=True):
    """The server is there."""


class Claim(Value, frozen=True):
    """Somebody at this IP address says that this name is theirs."""

    name: str
    address: str
    connected: bool = False
    """The name's present owner is connected."""


class Claims(Tagged, frozen=True):
    """The requests that are waiting for the host, oldest first."""

    claims: tuple[Claim, ...] = ()


class Refused(Tagged, frozen=True):
    """A command was refused, and changed nothing."""

    code: str
    """One of `upcard_protocol.refusals.Code`; later versions may add more."""
    message: str
    question: int | None = None
    """The question that a refused answer named."""
    claimable: bool = False
    """The name is another device's, and a hello with `claim` would ask the host for it."""


class Goodbye(Tagged, frozen=True):
    """The server is closing this connection. The client should not retry unless it `returns`."""

    code: str
    message: str
    recent: tuple[RoundRecord, ...] = ()
    returns: bool = False
    """The server has stopped, but kept the table: a person may wait for it to come back."""
    ending: Ending | None = None
    """The evening's final standings, when the host has closed the table."""


Message = (
    Greeting
    | Welcome
    | Joined
    | State
    | Tables
    | Party
    | Chances
    | HostLink
    | HostPass
    | Notice
    | Hint
    | Lessons
    | Pong
    | Claims
    | Refused
    | Goodbye
)
