"""An evening: everything since the tables were last closed, or stood unused for hours."""

from upcard_protocol.chips import signed, to_chips
from upcard_protocol.view import Ending, Highlight, Unit
from upcard_server.game.round import PersonId
from upcard_server.pit.leaderboard import Leaderboard
from upcard_server.table.bank import Bank
from upcard_server.table.names import Names, is_robot
from upcard_server.table.scores import EveningScore


def unit_of(betting: bool) -> Unit:
    return "chips" if betting else "hands"


class Evening:
    """The scores of those who have played. Each is stored with the player's account."""

    def __init__(self, number: int, bank: Bank, names: Names) -> None:
        self.number = number
        scores = {
            person: account.evening
            for person, account in bank.accounts.items()
            if account.evening and account.evening.evening == number
        }
        self.board = Leaderboard(scores, names)
        self._bank = bank
        self._names = names

    def update(self, person: PersonId) -> EveningScore:
        """This player's score, which the caller is about to change."""
        if person not in self.board.scores:
            score = EveningScore(evening=self.number, has_chips=False, has_hands=False)
            self.board.scores[person] = self._bank.accounts[person].evening = score
        return self.board.update(person)

    def standings(self, betting: bool) -> Leaderboard[EveningScore]:
        """Of chips or of hands, with the tables' own bots after the people."""
        return self.board.sort(betting, robots_last=True)

    def ending(self, betting: bool) -> Ending:
        """How the evening went: in the present unit if anybody played for it, and in the other."""
        betting = betting if self.standings(betting) else not betting
        scores = self.board.scores.values()
        has_other = any(score.has_hands if betting else score.has_chips for score in scores)
        other = self.standings(not betting).everybody() if has_other else ()
        standings = self.standings(betting).everybody()
        return Ending(standings, self.highlights(), unit_of(betting), other)

    def highlights(self) -> tuple[Highlight, ...]:
        """The best that any person did at a few things. One that nobody did is left out."""
        people = [
            (self._names[p], score) for p, score in self.board.scores.items() if not is_robot(p)
        ]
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
