"""The subprotocols that a server speaks, and what the oldest of them can describe."""

import functools
from enum import StrEnum

import msgspec

from upcard_protocol.rules import Rules


class Subprotocol(StrEnum):
    """A version and an encoding, as named in the websocket handshake. The best comes first."""

    V2 = "upcard.v2"
    V2_JSON = "upcard.v2.json"
    V1 = "upcard.v1"

    @property
    def is_json(self) -> bool:
        """Whether frames are JSON text. The others are msgpack, and share their bytes."""
        return self is Subprotocol.V2_JSON

    def can_describe(self, rules: Rules) -> bool:
        """Whether every client that speaks this could follow a table with these rules."""
        return self is not Subprotocol.V1 or _fits_version_1(rules)


_VERSION_1_GAMES = {"blackjack", "duel"}
_VERSION_1_RULES = {
    *("game", "decks", "seats", "shuffle_every", "penetration", "dealer_hits_soft_17", "hole_card"),
    *("betting", "starting_chips", "min_bet", "max_bet", "blackjack_pays", "double"),
    *("double_after_split", "split_hands", "resplit_aces", "surrender", "insurance", "coach"),
    *("turn_seconds", "bet_seconds"),
}


@functools.lru_cache(maxsize=256)
def _fits_version_1(rules: Rules) -> bool:
    # A rule that has its default is left off the wire, so a later one counts only when it is set.
    return rules.game in _VERSION_1_GAMES and msgspec.to_builtins(rules).keys() <= _VERSION_1_RULES
