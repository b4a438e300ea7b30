"""The games by name, and a round saved as just enough to play it again."""

from collections.abc import Callable

from upcard_protocol.events import Event
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import TournamentHand
from upcard_protocol.wire import Value
from upcard_server.game.blackjack import Blackjack
from upcard_server.game.chance import Chance
from upcard_server.game.duel import Duel
from upcard_server.game.round import Entry, Game, Round, SavedShoe

GAMES: dict[str, Callable[[Rules, SavedShoe, Chance, list[Event]], Game]] = {
    "blackjack": Blackjack,
    "duel": Duel,
}


def open_game(rules: Rules, shoe: SavedShoe, chance: Chance, events: list[Event]) -> Game:
    """The game that these rules are for, dealing from this shoe and reporting to `events`."""
    return GAMES[rules.game](rules, shoe, chance, events)


class SavedRound(Value, frozen=True):
    """A round as its starting point and the answers given. Recovery and audits replay it."""

    rules: Rules
    shoe: SavedShoe
    entries: tuple[Entry, ...]
    """In the order in which they are dealt to."""
    journal: tuple[tuple[int, str], ...] = ()
    tournament: TournamentHand | None = None

    def replay(self, chance: Chance, events: list[Event]) -> tuple[Game, Round]:
        """Play the round again. Raises `ValueError` or `KeyError` if the answers do not fit."""
        game = open_game(self.rules, self.shoe, chance, events)
        replayed = game.deal(self.entries)
        replayed.replay(self.journal)
        return game, replayed
