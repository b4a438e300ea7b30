"""Tells the spectators of a stage's last hand each player's chance of going through."""

import logging

from upcard_protocol.messages import Chances
from upcard_protocol.view import TableView
from upcard_server.hub.config import Config
from upcard_server.hub.frame import Frame
from upcard_server.hub.interfaces import Offload
from upcard_server.hub.outbox import Outbox
from upcard_server.hub.room import Room

log = logging.getLogger(__name__)


class Forecasts:
    """The forecaster is given the public view and nothing else, and no table waits for it."""

    def __init__(self, config: Config, outbox: Outbox, offload: Offload) -> None:
        self._forecaster = config.forecaster
        self._outbox = outbox
        self._offload = offload
        self._wanted: dict[Room, TableView] = {}
        """Each table's latest view. One that is overtaken before its turn is never worked on."""
        self._is_busy = False

    def request(self, room: Room, view: TableView) -> None:
        race = view.tournament and view.tournament.race
        if race and race.sealed and view.phase == "playing" and view.rules.coach:
            self._wanted[room] = view
            self._work()
        else:
            self._wanted.pop(room, None)

    def _work(self) -> None:
        forecaster = self._forecaster
        if self._is_busy or not self._wanted or forecaster is None:
            return
        room = next(iter(self._wanted))
        view, chances = self._wanted.pop(room), {}

        def work() -> None:
            try:
                chances.update(forecaster(view))
            except Exception:
                log.exception("the forecaster failed")

        def done() -> None:
            self._is_busy = False
            if chances and room.table.dealer.rounds_played < view.round:
                frame = Frame(Chances(view.name, view.round, chances))
                for person, link in room.links.items():
                    if person not in room.table.players:
                        self._outbox.reply(link, frame)
            self._work()

        self._is_busy = True
        self._offload(work, done)
