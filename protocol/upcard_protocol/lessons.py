"""What the first hands teach somebody who has never played, a line for each topic."""

from upcard_protocol.rules import Rules

_OFFERS = {
    "hit": "Hit takes another card. You may hit again, but over 21 you lose at once.",
    "stand": "Stand keeps the cards that you have, and ends your turn.",
    "double": "Double doubles your bet for exactly one more card. It is best on 10 or 11.",
    "split": "Split makes a pair into two hands, each with its own bet. It suits aces and eights.",
    "surrender": "Surrender gives up a bad hand, and you get half your bet back.",
    "insurance": "Insurance is a side bet that the dealer has blackjack. It loses in the long run.",
}


def lessons_for(rules: Rules) -> dict[str, str]:
    """Each topic's line. The topics besides the four below are options and kinds of question."""
    if rules.game == "duel":
        return {
            "goal": "Race the dealer to 21. Whoever goes over loses.",
            "cards": "Each draw is a number from 1 to 11.",
            "dealer": "The dealer goes first each turn, and draws until past 17.",
            "hit": "Hit draws another number.",
            "stand": "Stand draws nothing this turn.",
        }
    soft_17 = ", and on a soft 17 too" if rules.dealer_hits_soft_17 else ""
    return {
        "goal": "Get closer to 21 than the dealer, without going over.",
        "cards": "Number cards count their number, J, Q and K count 10, and an ace 1 or 11.",
        "soft": "Soft means that your ace counts 11. It can drop to 1, so one hit cannot bust you.",
        "dealer": f"The dealer plays last, and has no choice: draws on 16 or less{soft_17}.",
        **_OFFERS,
    }
