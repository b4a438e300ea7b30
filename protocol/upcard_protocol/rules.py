"""House rules as data, and the presets."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from upcard_protocol.wire import Value

GAMES = ("blackjack", "duel")
MAX_SEATS = 7
MAX_CHIPS = 10**9
MAX_SECONDS = 3600
ABSENT_SECONDS = 30
"""The clock of a player whose link is down, at a table that has no clock."""

NATURAL_PAYS_TENTHS = {"3:2": 15, "6:5": 12, "1:1": 10, "2:1": 20}
"""What a natural wins for each chip bet."""
INSURANCE_PAYS = 2
"""What insurance wins for each chip staked on it. The stake is half the bet."""

_EARLY_SURRENDER_AGAINST = {"never": (), "ten": (10,), "any": (10, 1)}


def _key(description: str, least: float | None = None, most: float | None = None) -> Meta:
    return Meta(description=description, ge=least, le=most)


def _table_key(description: str, least: float | None = None, most: float | None = None) -> Meta:
    """A key that cannot change the best play, or the edge, of a hand dealt from a full shoe."""
    return Meta(description=description, ge=least, le=most, extra={"changes_play": False})


class Rules(Value, frozen=True, cache_hash=True):
    """One table's rules. The defaults are the `casino` preset.

    The descriptions and ranges here check frames and rule files, and annotate `blackjack rules`.
    """

    game: str = "blackjack"
    decks: Annotated[int, _key("Decks in the shoe", 1, 8)] = 6
    seats: Annotated[int, _table_key("Seats at the table", 1, MAX_SEATS)] = 7
    shuffle_every: Annotated[int, _table_key("Rounds between shuffles; 0 is off", 0, 1000)] = 0
    penetration: Annotated[
        float, _table_key("Share of the shoe dealt before a shuffle", 0.1, 1)
    ] = 0.75
    dealer_hits_soft_17: Annotated[bool, _key("The dealer draws on a soft 17")] = False
    hole_card: Annotated[bool, _key("The dealer takes a face-down card, and peeks")] = True
    betting: Annotated[bool, _key("Play for chips; without them, only hit and stand")] = True
    starting_chips: Annotated[
        int, _table_key("Chips on sitting down or rebuying", 1, MAX_CHIPS)
    ] = 1000
    min_bet: Annotated[int, _table_key("The smallest bet", 1, MAX_CHIPS)] = 5
    max_bet: Annotated[int, _table_key("The largest bet; 0 is no limit", 0, MAX_CHIPS)] = 500
    blackjack_pays: Annotated[Literal["3:2", "6:5", "1:1", "2:1"], _key("A natural wins")] = "3:2"
    double: Annotated[Literal["any", "9-11", "10-11", "never"], _key("Totals that double")] = "any"
    double_after_split: Annotated[bool, _key("A split hand may double")] = True
    split_hands: Annotated[int, _key("Most hands that a seat may hold", 1, 4)] = 4
    resplit_aces: Annotated[bool, _key("Split aces may be split again")] = False
    surrender: Annotated[bool, _key("Late surrender, for half the bet")] = True
    insurance: Annotated[bool, _table_key("Insurance is offered against an ace")] = True
    coach: Annotated[bool, _table_key("Our client offers hints here")] = True
    turn_seconds: Annotated[int, _table_key("Time for a move; 0 is no clock", 0, MAX_SECONDS)] = 30
    bet_seconds: Annotated[int, _table_key("Time for a bet; 0 is no clock", 0, MAX_SECONDS)] = 20
    charlie: Annotated[Literal[0, 5, 6, 7], _key("A hand of this many cards wins; 0 is off")] = 0
    hit_split_aces: Annotated[bool, _key("Split aces may hit, though not double")] = False
    early_surrender: Annotated[
        Literal["never", "ten", "any"], _key("Surrender before the peek: against a ten, or any")
    ] = "never"
    original_bets_only: Annotated[
        bool, _key("With no hole card, a dealer's natural takes only the first bet")
    ] = False
    burn: Annotated[int, _table_key("Cards discarded unseen after each shuffle", 0, 5)] = 0
    unknown: tuple[str, ...] = ()
    """Keys that a later server sent, whose name or value this version does not know."""

    @property
    def known(self) -> bool:
        """Whether this version knows the game, and every one of these rules."""
        return self.game in GAMES and not self.unknown

    @property
    def moves(self) -> tuple[str, ...]:
        """Every move that these rules ever offer."""
        more = {
            "double": self.double != "never",
            "split": self.split_hands > 1,
            "surrender": self.surrender,
        }
        return ("hit", "stand", *(move for move, on in more.items() if on and self.betting))

    @property
    def offers_insurance(self) -> bool:
        return self.insurance and self.betting

    @property
    def suits_tournament(self) -> bool:
        """Whether there are chips to race for, and a seat for a rival."""
        return self.betting and self.seats > 1

    def surrenders_early(self, up: int) -> bool:
        """Whether surrender is offered before the peek, against this value; an ace is 1."""
        return up in _EARLY_SURRENDER_AGAINST[self.early_surrender] and self.betting

    def most_bet(self, chips: float) -> int:
        """The largest bet that a player with these chips may place."""
        return int(min(chips, self.max_bet or chips))

    def summary(self) -> tuple[str, ...]:
        """The rules that a player asks about first, as short phrases."""
        if self.game == "duel":
            return ("a race to 21", "no deck", "no bets")
        decks = "1 deck" if self.decks == 1 else f"{self.decks} decks"
        dealer = "dealer hits soft 17" if self.dealer_hits_soft_17 else "dealer stands on 17"
        stakes = f"pays {self.blackjack_pays}" if self.betting else "no bets"
        unusual = {
            "no hole card": not self.hole_card,
            "original bets only": self.betting and self.original_bets_only and not self.hole_card,
            f"{self.charlie}-card Charlie": self.charlie,
            "split aces may hit": self.hit_split_aces and "split" in self.moves,
            "early surrender": self.surrenders_early(1),
            "early surrender to a ten": self.surrenders_early(10) and not self.surrenders_early(1),
            f"burns {self.burn}": self.burn,
        }
        return (decks, dealer, stakes, *(phrase for phrase, holds in unusual.items() if holds))


_HIT_OR_STAND = Rules(
    decks=1, blackjack_pays="1:1", double="never", split_hands=1, surrender=False, insurance=False
)
_CLASSIC = replace(
    _HIT_OR_STAND, shuffle_every=6, penetration=1.0, dealer_hits_soft_17=True, betting=False
)

PRESETS = {
    "classic": _CLASSIC,
    "chips": replace(_HIT_OR_STAND, penetration=0.7, starting_chips=100, min_bet=1, max_bet=0),
    "casino": Rules(),
    "european": Rules(hole_card=False, double="9-11", split_hands=2, surrender=False),
    "duel": replace(_CLASSIC, game="duel", coach=False),
}
DEFAULT_PRESET = "classic"

PRESET_BLURBS = {
    "classic": "Hit or stand. One deck, no bets. Start here.",
    "chips": "Hit or stand, with 100 chips to bet.",
    "casino": "Six decks: double, split, insure, surrender. Pays 3:2.",
    "european": "Six decks, no hole card, doubles on 9 to 11.",
    "duel": "A race to 21 against the dealer, turn by turn.",
}
