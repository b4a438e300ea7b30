"""A match: a set number of rounds from a level start, with standings."""

from collections.abc import Container, Mapping

import msgspec

from upcard_protocol.rules import Rules
from upcard_protocol.view import MatchView
from upcard_server.game.round import Box
from upcard_server.table.bank import Bank
from upcard_server.table.scores import Score, ranked
from upcard_server.table.seating import ROBOT_NAMES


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

    def enter(self, name: str, bank: Bank, rules: Rules) -> None:
        """Put a newcomer on the board, level with the rest at the start."""
        if name not in self.scores:
            self.scores[name] = Score()
            self.yet_to_play.append(name)
            bank.level(name, rules)

    def strike_off_absent(self, players: Container[str], bank: Bank) -> None:
        """Forget entrants who left without playing, so that passers-by cost nothing."""
        for name in [name for name in self.yet_to_play if name not in players]:
            self.yet_to_play.remove(name)
            del self.scores[name]
            bank.undo_levelling(name)

    def add_round(self, boxes: list[Box]) -> None:
        """Count a settled round."""
        self.played += 1
        for box in boxes:
            self.scores[box.entry.name].add(box)
            if box.entry.name in self.yet_to_play:
                self.yet_to_play.remove(box.entry.name)

    def undo_levelling(self, bank: Bank) -> None:
        """Give everyone their own chips again."""
        for name in self.scores:
            bank.undo_levelling(name)

    def rename(self, new_names: Mapping[str, str]) -> None:
        """Put scores under other names."""
        self.scores = {new_names.get(name, name): score for name, score in self.scores.items()}
        self.yet_to_play = [new_names.get(name, name) for name in self.yet_to_play]

    def view(self, rules: Rules) -> MatchView:
        """The standings. The table's own bots are rivals only to somebody who has no others."""
        unplaced = self.yet_to_play if self.finished else ()
        placed = [item for item in self.scores.items() if item[0] not in unplaced]
        people = sum(name not in ROBOT_NAMES for name, _ in placed)
        return MatchView(self.rounds, self.played, ranked(placed, rules, robots_last=people > 1))
