"""Spectators who follow the whole party, as the TV does."""

import functools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from upcard_protocol.commands import Join
from upcard_protocol.messages import Party
from upcard_server.hub.frame import Frame
from upcard_server.hub.guest import Guest
from upcard_server.hub.listings import Listings
from upcard_server.hub.lobby import Lobby
from upcard_server.hub.outbox import Outbox
from upcard_server.hub.room import Room
from upcard_server.pit.heat import Heat
from upcard_server.pit.pit import Pit
from upcard_server.pit.report import news_between
from upcard_server.table.table import Table

MIN_STAY_SECONDS = 6
MAX_WAIT_SECONDS = 20
"""For anything to happen at a table, while others are playing."""
RESULT_SECONDS_FORGONE = 1.2
"""Followers are looked at once a second, so they may have to go this long before a result does."""

_EMPTY, _STALLED, _PLAY, _RACE, _CLIMAX = range(5)
"""How much there is to see at a table."""


@dataclass
class _Visit:
    room: Room
    since: float
    rounds_played: int


class Followers:
    """Call `beat` once a second. It sends each the party, and takes them to where the play is."""

    def __init__(
        self,
        lobby: Lobby,
        listings: Listings,
        outbox: Outbox,
        bring: Callable[[Guest, Room, Join], None],
    ) -> None:
        self._lobby = lobby
        self._listings = listings
        self._outbox = outbox
        self._bring = bring
        self._visits: dict[Guest, _Visit] = {}
        self._told: dict[Pit, Party] = {}

    def add(self, guest: Guest, room: Room, now: float) -> None:
        """Follow from this table. Somebody who is new to its party is sent that at once."""
        before = self._visits.get(guest)
        self._visits[guest] = _Visit(room, now, room.table.dealer.rounds_played)
        if before is None or before.room.pit is not room.pit:
            party, frame = self._listings.party(room.pit)
            self._told.setdefault(room.pit, party)
            self._outbox.reply(guest.link, frame)

    def remove(self, guest: Guest) -> None:
        self._visits.pop(guest, None)

    def beat(self, now: float) -> None:
        interest = functools.cache(lambda room: _interest(room.table, now - room.last_used))
        for guest, visit in list(self._visits.items()):
            if guest.room is None or guest.person in guest.room.table.players:
                self.remove(guest)
            elif guest.room is not visit.room:  # the pit has moved them
                self.add(guest, guest.room, now)
            elif room := self._next_room(visit, now, interest):
                self._bring(guest, room, Join(watch=True))
                self.add(guest, room, now)
        self._send_changes()

    def _send_changes(self) -> None:
        links = defaultdict(list)
        for guest, visit in self._visits.items():
            links[visit.room.pit].append(guest.link)
        told, self._told = self._told, {pit: self._listings.party(pit)[0] for pit in links}
        for pit, party in self._told.items():
            if (before := told.get(pit)) != party:
                frame = Frame(replace(party, news=news_between(before, party) if before else ()))
                for link in links[pit]:
                    self._outbox.reply(link, frame)

    def _next_room(self, visit: _Visit, now: float, interest: Callable[[Room], int]) -> Room | None:
        """The next in turn of the tables with most to see, if it is time to go to another."""
        here, rooms, hosts = visit.room, list(self._lobby.rooms.values()), self._lobby.hosts_pits
        if interest(here) > _STALLED and not _is_at_a_break(here.table, now):
            return None

        def worth(room: Room) -> tuple[bool, bool, int]:
            """Any play in the host's party comes before a table that a guest has opened."""
            return interest(room) > _EMPTY, room.pit in hosts, interest(room)

        after = rooms.index(here) + 1
        best = max(rooms[after:] + rooms[: after - 1], key=worth, default=here)
        if worth(best) != worth(here):
            return best if worth(best) > worth(here) else None
        has_seen_round = here.table.dealer.rounds_played > visit.rounds_played
        stay = MIN_STAY_SECONDS if has_seen_round else MAX_WAIT_SECONDS
        return best if interest(here) > _STALLED and now - visit.since >= stay else None


def _is_at_a_break(table: Table, now: float) -> bool:
    """Whether no hand is out, and any result has been seen. At instant pace none can be."""
    if table.environment.pacing.is_instant:
        return table.phase != "podium"
    has_been_seen = table.resume_at - now <= RESULT_SECONDS_FORGONE
    return table.phase not in ("playing", "podium") and has_been_seen


def _interest(table: Table, idle_seconds: float) -> int:
    if isinstance(heat := table.format, Heat):
        if heat.has_podium or (heat.seals_bets and not heat.race.is_over):
            return _CLIMAX
        return _RACE if table.phase == "result" or not heat.race.is_over else _PLAY
    if any(player.attentive and player.seat for player in table.players.values()):
        return _STALLED if idle_seconds > MAX_WAIT_SECONDS and table.phase != "podium" else _PLAY
    return _STALLED if table.phase == "podium" else _EMPTY
