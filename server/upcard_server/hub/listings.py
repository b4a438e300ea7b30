"""The list of tables, and each party's report. Long ones are reused, so that asking is cheap."""

from upcard_protocol.messages import Party, Tables
from upcard_protocol.rules import PRESET_BLURBS
from upcard_server.hub.frame import Frame
from upcard_server.hub.interfaces import Clock
from upcard_server.hub.lobby import Lobby
from upcard_server.pit.pit import Pit
from upcard_server.pit.report import party_of

MAX_LISTED_AFRESH = 100
REUSE_SECONDS = 0.9
"""Just under the heartbeat, so that a follower gets a new report with each."""


class Listings:
    """Each is encoded once, however many ask."""

    def __init__(self, lobby: Lobby, may_open: bool, clock: Clock) -> None:
        self._lobby = lobby
        self._may_open = may_open
        self._clock = clock
        self._tables: tuple[float, Frame] | None = None
        self._parties: dict[Pit, tuple[float, Party, Frame]] = {}

    def tables(self) -> Frame:
        rooms, may_open = self._lobby.rooms.values(), self._may_open
        if self._tables is None or self._is_due(self._tables[0], len(rooms)):
            summaries = tuple(room.table.summary() for room in rooms)
            frame = Frame(Tables(summaries, may_open, PRESET_BLURBS if may_open else {}))
            self._tables = self._clock.now(), frame
        return self._tables[1]

    def party(self, pit: Pit) -> tuple[Party, Frame]:
        made = self._parties.get(pit)
        if made is None or self._is_due(made[0], len(pit.bank.accounts) + pit.copies):
            party = party_of(pit)
            made = self._parties[pit] = self._clock.now(), party, Frame(party)
        return made[1:]

    def _is_due(self, made_at: float, length: int) -> bool:
        return length <= MAX_LISTED_AFRESH or self._clock.now() - made_at >= REUSE_SECONDS
