"""An evening at a table: everything since it was last closed, or stood unused for hours."""

from collections.abc import Mapping

from upcard_protocol.chips import Tenths, signed, to_chips
from upcard_protocol.view import Highlight
from upcard_server.game.round import Box
from upcard_server.table.scores import Score
from upcard_server.table.seating import ROBOT_NAMES


class EveningScore(Score, kw_only=True, array_like=True):
    """One player's evening. It is stored after every round, so without its keys."""

    evening: int = 0
    """Which of the table's evenings this is."""
    biggest_win: Tenths = 0
    streak: int = 0
    longest_streak: int = 0
    lowest: Tenths = 0
    comeback: Tenths = 0
    """The most that they won after being down, if it made up for the loss."""
    blackjacks: int = 0

    def add(self, box: Box) -> None:
        """Count a settled round."""
        lead = self.lead
        Score.add(self, box)
        result = box.net if box.staked else self.lead - lead
        if result > 0:
            self.streak += 1
            self.longest_streak = max(self.longest_streak, self.streak)
            self.biggest_win = max(self.biggest_win, box.net)
            self.blackjacks += box.hands[0].outcome == "blackjack"
            if self.lowest < 0 <= self.net:
                self.comeback = max(self.comeback, self.net - self.lowest)
        elif result < 0:
            self.streak = 0
            self.lowest = min(self.lowest, self.net)


def highlights(scores: Mapping[str, EveningScore]) -> tuple[Highlight, ...]:
    """The best that any person did at a few things. One that nobody did is left out."""
    people = [item for item in scores.items() if item[0] not in ROBOT_NAMES]
    if not people:
        return ()
    found = []
    name, best = max(people, key=lambda item: item[1].biggest_win)
    if won := to_chips(best.biggest_win):
        found.append(Highlight("Biggest win", name, f"{signed(won)} in one round"))
    name, best = max(people, key=lambda item: item[1].longest_streak)
    if best.longest_streak > 1:
        found.append(Highlight("Longest streak", name, f"{best.longest_streak} wins in a row"))
    name, best = max(people, key=lambda item: item[1].comeback)
    if won := to_chips(best.comeback):
        found.append(Highlight("Best comeback", name, f"{signed(won)} after being down"))
    name, best = max(people, key=lambda item: item[1].blackjacks)
    if best.blackjacks > 1:
        found.append(Highlight("Most blackjacks", name, f"{best.blackjacks} blackjacks"))
    return tuple(found)
