"""What players are ranked by, and the ranking."""

from collections.abc import Iterable

import msgspec

from upcard_protocol.chips import Chips, Tenths, to_chips
from upcard_protocol.rules import Rules
from upcard_protocol.tally import RESULT_OF
from upcard_protocol.view import Standing
from upcard_server.game.round import Box
from upcard_server.table.seating import ROBOT_NAMES

MAX_STANDINGS_SHOWN = 50


class Score(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What standings go by."""

    net: Tenths = 0
    lead: int = 0
    """Hands won less hands lost."""
    rebuys: int = 0

    def add(self, box: Box) -> None:
        """Count a settled round."""
        self.net += box.net
        for hand in box.hands:
            self.lead += RESULT_OF[hand.outcome or "push"]

    def shown(self, rules: Rules) -> Chips:
        """Net winnings or, without betting, wins less losses."""
        return to_chips(self.net) if rules.betting else self.lead


def ranked(
    scores: Iterable[tuple[str, Score]], rules: Rules, robots_last: bool
) -> tuple[Standing, ...]:
    """The standings, best first. Equal scores share a place."""
    rows = [
        (robots_last and name in ROBOT_NAMES, -score.shown(rules), order, name, score.rebuys)
        for order, (name, score) in enumerate(scores)
    ]
    rows.sort()
    standings = []
    place, above = 0, None
    for number, (last, loss, _, name, rebuys) in enumerate(rows[:MAX_STANDINGS_SHOWN], start=1):
        if (last, loss) != above:
            place, above = number, (last, loss)
        standings.append(Standing(place, name, -loss, rebuys, name in ROBOT_NAMES))
    return tuple(standings)
