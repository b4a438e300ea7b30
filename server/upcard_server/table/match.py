"""A match: a set number of rounds from a level start, with standings."""

import msgspec

from upcard_protocol.rules import Rules
from upcard_protocol.view import MatchView, Standing
from upcard_server.game.round import Box
from upcard_server.table.bank import Score

MOST_STANDINGS_SHOWN = 50


class Match(msgspec.Struct, omit_defaults=True):
    """The score of everyone who has taken part, including those who have left."""

    rounds: int
    played: int = 0
    scores: dict[str, Score] = msgspec.field(default_factory=dict)
    dismissed: bool = False
    """Called off, or its podium is over: it goes when the next round opens."""
    yet_to_play: list[str] = msgspec.field(default_factory=list)
    """Entrants who have not been dealt in. Their score of nothing wins no place at the end."""

    @property
    def finished(self) -> bool:
        """Whether the last round has been played."""
        return self.played >= self.rounds

    @property
    def podium_due(self) -> bool:
        """Whether the players have yet to be shown the podium and asked for a rematch."""
        return self.finished and not self.dismissed

    def enter(self, name: str) -> None:
        """Put a newcomer on the board."""
        self.scores[name] = Score()
        self.yet_to_play.append(name)

    def add_round(self, boxes: list[Box]) -> None:
        """Count a settled round."""
        self.played += 1
        for box in boxes:
            self.scores[box.entry.name].add(box)
            if box.entry.name in self.yet_to_play:
                self.yet_to_play.remove(box.entry.name)

    def view(self, rules: Rules) -> MatchView:
        """The standings, best first."""
        unplaced = self.yet_to_play if self.finished else ()
        placed = [item for item in self.scores.items() if item[0] not in unplaced]
        ranked = sorted(placed, key=lambda item: -item[1].shown(rules))
        standings: list[Standing] = []
        for place, (name, score) in enumerate(ranked[:MOST_STANDINGS_SHOWN], start=1):
            shown = score.shown(rules)
            tied = bool(standings) and standings[-1].score == shown
            standings.append(
                Standing(standings[-1].place if tied else place, name, shown, score.rebuys)
            )
        return MatchView(self.rounds, self.played, tuple(standings))
