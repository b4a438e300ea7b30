"""Spectators who follow the whole party, as the TV does."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from upcard_protocol.commands import Join
from upcard_protocol.messages import Party
from upcard_server.hub.guest import Guest
from upcard_server.hub.lobby import Lobby
from upcard_server.hub.outbox import Outbox
from upcard_server.hub.room import Room
from upcard_server.pit.heat import Heat
from upcard_server.pit.report import news_between
from upcard_server.table.table import Table

MIN_STAY_SECONDS = 6
MAX_WAIT_SECONDS = 20
"""For a table to deal, while others are playing."""
RESULT_SECONDS_FORGONE = 1.2
"""Followers are looked at once a second, so they may have to go this long before a result does."""


@dataclass
class _Visit:
    room: Room
    since: float
    rounds_played: int
    told: Party | None = None


class Followers:
    """Call `beat` once a second. It sends each the party, and takes them to where the play is."""

    def __init__(
        self, lobby: Lobby, outbox: Outbox, bring: Callable[[Guest, Room, Join], None]
    ) -> None:
        self._lobby = lobby
        self._outbox = outbox
        self._bring = bring
        self._visits: dict[Guest, _Visit] = {}

    def add(self, guest: Guest, room: Room, now: float) -> None:
        self._visits[guest] = visit = _Visit(room, now, room.table.dealer.rounds_played)
        self._tell(guest, visit)

    def remove(self, guest: Guest) -> None:
        self._visits.pop(guest, None)

    def beat(self, now: float) -> None:
        for guest, visit in list(self._visits.items()):
            room = guest.room
            if room is None or guest.person in room.table.players:
                self.remove(guest)
                continue
            if room is visit.room and (elsewhere := self._next_room(visit, now)):
                self._bring(guest, room := elsewhere, Join(watch=True))
            if room is not visit.room:
                rounds_played = room.table.dealer.rounds_played
                self._visits[guest] = visit = _Visit(room, now, rounds_played, visit.told)
            self._tell(guest, visit)

    def _tell(self, guest: Guest, visit: _Visit) -> None:
        before, party = visit.told, self._lobby.party_at(visit.room)
        if party != before:
            visit.told = party
            is_same_party = before and before.tables[0].name == party.tables[0].name
            news = news_between(before, party) if before and is_same_party else ()
            self._outbox.reply(guest.link, replace(party, news=news))

    def _next_room(self, visit: _Visit, now: float) -> Room | None:
        """The next in turn of the tables with most to see, if it is time to go to another."""
        here, rooms = visit.room, list(self._lobby.rooms.values())
        interest = _interest(here.table)
        if not _is_at_a_break(here.table, now) and interest:
            return None
        after = rooms.index(here) + 1
        party = [room for room in rooms[after:] + rooms[: after - 1] if room.pit is here.pit]
        choices = party if interest or any(_interest(room.table) for room in party) else rooms
        best = max(choices, key=lambda room: _interest(room.table), default=here)
        if _interest(best.table) != interest:
            return best if _interest(best.table) > interest else None
        has_seen_round = here.table.dealer.rounds_played > visit.rounds_played
        stay = MIN_STAY_SECONDS if has_seen_round else MAX_WAIT_SECONDS
        return best if interest and now - visit.since >= stay else None


def _is_at_a_break(table: Table, now: float) -> bool:
    """Whether no hand is out, and any result has been seen. At instant pace none can be."""
    if table.environment.pacing.is_instant:
        return table.phase != "podium"
    has_been_seen = table.resume_at - now <= RESULT_SECONDS_FORGONE
    return table.phase not in ("playing", "podium") and has_been_seen


def _interest(table: Table) -> int:
    """0 if nobody is playing; then free play, a stage, and most of all its last hand or the end."""
    if isinstance(heat := table.format, Heat):
        if heat.has_podium or (heat.seals_bets and not heat.race.is_over):
            return 3
        return 2 if table.phase == "result" or not heat.race.is_over else 1
    if table.phase == "podium":
        return 1
    return any(player.attentive and player.seat for player in table.players.values())
