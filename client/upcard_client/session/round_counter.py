"""Counts a client's rounds as they end, across reconnects."""

from collections.abc import Sequence

from msgspec.structs import replace

from upcard_protocol.events import MatchEnded, RoundEnded
from upcard_protocol.messages import State
from upcard_protocol.record import RoundRecord


def renamed(state: State, old: str, new: str) -> State:
    """The state, with our old name changed to the new one in the records of its rounds."""
    events = list(state.events)
    for index, event in enumerate(events):
        if isinstance(event, RoundEnded) and not event.record.seat_of(new):
            seats = tuple(replace(s, name=new) if s.name == old else s for s in event.record.seats)
            events[index] = replace(event, record=replace(event.record, seats=seats))
    return replace(state, events=tuple(events))


class RoundCounter:
    """Counts down `--rounds`: the rounds that a player was dealt into, or all for a spectator."""

    def __init__(self, wanted: int | None, spectator: bool) -> None:
        self.left = wanted
        self.last_ended = 0
        """The number of the table's last round whose end we have heard of."""
        self._spectator = spectator

    def with_missed(self, state: State, recent: Sequence[RoundRecord]) -> State:
        """The first state after a reconnect, with the ends of the rounds that we missed."""
        if not recent:
            return state
        told = [event.record.round for event in state.events if isinstance(event, RoundEnded)]
        missed = [
            RoundEnded(r) for r in recent if r.round > self.last_ended and r.round not in told
        ]
        return replace(state, events=(*missed, *state.events))

    def count(self, state: State, name: str) -> tuple[State, list[RoundRecord]]:
        """The state, cut short after the last round that was wanted, and the rounds it ends."""
        view = state.view
        self.last_ended = view.round if view.phase in ("result", "podium") else view.round - 1
        records = []
        for index, event in enumerate(state.events):
            if isinstance(event, RoundEnded) and (self._spectator or event.record.seat_of(name)):
                records.append(event.record)
                if self.left:
                    self.left -= 1
                if self.left == 0:
                    podium = [e for e in state.events[index:][:2] if isinstance(e, MatchEnded)]
                    return replace(state, events=(*state.events[: index + 1], *podium)), records
        return state, records
