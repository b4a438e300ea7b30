"""What a client may send. Commands are intentions: the server decides everything."""

from typing import Annotated

from msgspec import Meta

from upcard_protocol.rules import MAX_SEATS, MAX_SECONDS, Rules
from upcard_protocol.tournament import MAX_TOURNAMENT_HANDS
from upcard_protocol.view import SeatNumber
from upcard_protocol.wire import Count, Tagged

MAX_MATCH_ROUNDS = 10_000
MAX_ROUNDS = 10**12

_Rounds = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
_Seconds = Annotated[int, Meta(ge=0, le=MAX_SECONDS)]
_Id = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
"""JSON carries numbers of any size, but a refusal has to give this one back in msgpack."""


class Hello(Tagged, frozen=True):
    """Claim a name, or prove that it is ours."""

    name: str
    token: Annotated[str, Meta(min_length=16, max_length=128)]
    """A random string that the client makes up, once for each server."""
    password: str | None = None
    suffix: Annotated[int, Meta(ge=0, le=10**6)] | None = None
    """None: exactly this name. N: the first free one of `name-N` and up. 0: try it bare first."""
    spectator: bool = False
    """With a `suffix`, a name for which a seat is being kept is not free either."""
    claim: bool = False
    """If the name is another token's, ask the host to move it to this one, and wait."""


class Join(Tagged, frozen=True):
    """Go to a table, to play or to watch. At the same table: change seats, sit or stand up."""

    table: str | None = None
    seat: SeatNumber | None = None
    watch: bool = False
    rounds: _Rounds | None = None
    """Give the seat up after this many rounds."""
    since: Annotated[int, Meta(ge=0)] | None = None
    """On reconnecting, the last round heard of; ours after it count towards `rounds`."""
    lingers: bool = False
    """When alone, hold each result until a `continue` question is answered."""
    waits: bool = False
    """We will wait for a server that stops, so keep the seat through a restart."""
    follow: bool = False
    """With `watch`: be taken from table to table, and be sent `Party` whenever it changes."""


class Answer(Tagged, frozen=True):
    """Answer the question of this id, with one of its options or a bet in whole chips."""

    question: _Id
    choice: int | str


class SitOut(Tagged, frozen=True):
    """Keep the seat but miss rounds; with `out` false, come back."""

    out: bool


class Say(Tagged, frozen=True):
    """Chat to the table and its copies."""

    text: str


class React(Tagged, frozen=True):
    """Show one of `words.REACTIONS` at our seat."""

    reaction: str


class TakeBackBet(Tagged, frozen=True):
    """Take back the bet for a round that has not been dealt, and be asked again."""


class TakeBackChoice(Tagged, frozen=True):
    """Withdraw the answer that we gave ahead to the question of this id."""

    question: _Id


class PickChampion(Tagged, frozen=True):
    """Say who will win the tournament. It is for those who are not in it, or are out."""

    name: str


class Rename(Tagged, frozen=True):
    """Go by another name, keeping seat, chips and history. The reply is a `Welcome`."""

    name: str


class GetHint(Tagged, frozen=True):
    """Ask the server's coach about our open question or the one ahead, which has this id."""

    question: Count


class GetLessons(Tagged, frozen=True):
    """Ask for the lines that teach this table's game."""


class Ping(Tagged, frozen=True):
    """Ask for a `Pong`. It is for web pages, which cannot see the websocket's own pings."""


class ListTables(Tagged, frozen=True):
    """Ask for the lobby. Needs no hello."""


class GetParty(Tagged, frozen=True):
    """Ask for our table's `Party`."""


class RedeemLink(Tagged, frozen=True):
    """Trade the code of a host's link for a `HostPass`. Needs no hello."""

    code: str


class OpenTable(Tagged, frozen=True):
    """Open a new table from a preset, and sit down at it."""

    preset: str
    rounds: _Rounds | None = None
    lingers: bool = False
    waits: bool = False


class Leave(Tagged, frozen=True):
    """Give up the seat and say goodbye. Just closing the socket keeps the seat for a while."""


class Pause(Tagged, frozen=True):
    """Stop play and the clocks; with `paused` false, go on."""

    paused: bool


class SetClocks(Tagged, frozen=True):
    """Change the clocks that are given."""

    turn_seconds: _Seconds | None = None
    bet_seconds: _Seconds | None = None


class SetBots(Tagged, frozen=True):
    """Have this many of the table's own bots."""

    count: Annotated[int, Meta(ge=0, le=MAX_SEATS)]


class SetMatch(Tagged, frozen=True):
    """Start a match with the next round; with 0 rounds, go back to free play."""

    rounds: Annotated[int, Meta(ge=0, le=MAX_MATCH_ROUNDS)]


class SetRules(Tagged, frozen=True):
    """Play by these rules from the next round, with a new shoe."""

    rules: Rules


class SetPreset(Tagged, frozen=True):
    """As `SetRules`, with the rules of this preset."""

    preset: str


class SetTournament(Tagged, frozen=True):
    """Start a tournament with this many hands in each stage; with 0, call it off."""

    hands: Annotated[int, Meta(ge=0, le=MAX_TOURNAMENT_HANDS)]


class Start(Tagged, frozen=True):
    """Deal now, however few have come. After a tournament, go back to free play."""


class Close(Tagged, frozen=True):
    """End the evening, and say goodbye to everybody. The server goes on."""


class MovePlayer(Tagged, frozen=True):
    """Seat a player at another copy of their table, once any hand of theirs is over."""

    name: str
    table: str


class ShowParty(Tagged, frozen=True):
    """Be sent the `Party`."""


class MakeLink(Tagged, frozen=True):
    """Be sent a `HostLink`. It takes the admin key itself, and not a pass."""


class Skip(Tagged, frozen=True):
    """Answer a player's open question as the clock would, and sit them out."""

    name: str


class SitOutPlayer(Tagged, frozen=True):
    """Sit a player out. They still finish any hand that they hold."""

    name: str


class ListClaims(Tagged, frozen=True):
    """Be sent `Claims`, now and whenever they change."""


class AnswerClaim(Tagged, frozen=True):
    """Allow or refuse the request to move this name, and its chips, to another device."""

    name: str
    allow: bool


class Remove(Tagged, frozen=True):
    """Put a player off the server, and keep their name out for a while."""

    name: str


class Release(Tagged, frozen=True):
    """Forget a name's token, so that the next to ask gets the name and its chips."""

    name: str


TableControl = Pause | SetClocks | SetBots | SetMatch | SetRules | SetTournament | Start
PlayerControl = Skip | SitOutPlayer | MovePlayer
ServerControl = Remove | Release | ListClaims | AnswerClaim | Close | ShowParty | MakeLink
Control = TableControl | SetPreset | PlayerControl | ServerControl


class Admin(Tagged, frozen=True):
    """A host's control, for one table or for all. Needs no hello, only the admin key or a pass."""

    key: str
    control: Control
    table: str | None = None


TableRequest = SitOut | React | TakeBackBet | TakeBackChoice
Request = (
    Hello
    | Join
    | TableRequest
    | Say
    | Rename
    | GetHint
    | GetLessons
    | Ping
    | ListTables
    | GetParty
    | PickChampion
    | RedeemLink
    | OpenTable
    | Leave
    | Admin
)
"""What a client may send without having been asked."""
Command = Answer | Request
