"""What is counted for each player: over all time, over an evening, and in a match."""

from typing import Self

import msgspec

from upcard_protocol.chips import Tenths
from upcard_protocol.tally import RESULT_OF
from upcard_server.game.round import Box


class Score(msgspec.Struct, kw_only=True):
    """What standings go by."""

    net: Tenths = 0
    lead: int = 0
    """Hands won less hands lost."""
    rebuys: int = 0

    def add(self, box: Box) -> None:
        self.net += box.net
        for hand in box.hands:
            self.lead += RESULT_OF[hand.outcome or "push"]

    def absorb(self, other: Self) -> None:
        """Add what the same player scored elsewhere."""
        self.net += other.net
        self.lead += other.lead
        self.rebuys += other.rebuys

    def points(self, betting: bool) -> int:
        """Net winnings in tenths or, without betting, wins less losses."""
        return self.net if betting else self.lead

    def is_listed(self, betting: bool) -> bool:
        """Whether it belongs in standings of chips, or in those of hands."""
        return True

    @property
    def is_placed(self) -> bool:
        return True


class MatchScore(Score, kw_only=True, array_like=True):
    """One player's match. It is stored after every round, so without its keys."""

    match: int = 0
    """Which of the pit's matches this is."""
    rounds: int = 0
    done: bool = False
    """They have played their share, and have their own chips again while others finish."""
    missed: int = 0
    unplaced: bool = False
    table: str = ""
    """Where they last played, and so whose rounds they miss."""

    @property
    def is_placed(self) -> bool:
        return not self.unplaced


class EveningScore(Score, kw_only=True, array_like=True):
    """One player's evening. It is stored after every round, so without its keys."""

    evening: int = 0
    """Which of the pit's evenings this is."""
    biggest_win: Tenths = 0
    streak: int = 0
    longest_streak: int = 0
    lowest: Tenths = 0
    comeback: Tenths = 0
    """The most that they won after being down, if it made up for the loss."""
    blackjacks: int = 0
    has_chips: bool | None = None
    has_hands: bool | None = None
    """Whether they have played with bets, and without. Release 1.1 did not store either."""

    def is_listed(self, betting: bool) -> bool:
        return (self.has_chips if betting else self.has_hands) is not False

    def add(self, box: Box) -> None:
        lead = self.lead
        Score.add(self, box)
        if box.staked:
            result, self.lead, self.has_chips = box.net, lead, True
        else:
            result, self.has_hands = self.lead - lead, True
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

    def absorb(self, other: Self) -> None:
        """Add the same player's evening at another table."""
        Score.absorb(self, other)
        self.biggest_win = max(self.biggest_win, other.biggest_win)
        self.longest_streak = max(self.longest_streak, other.longest_streak)
        self.comeback = max(self.comeback, other.comeback)
        self.blackjacks += other.blackjacks
        self.has_chips = self.has_chips or other.has_chips
        self.has_hands = self.has_hands or other.has_hands
