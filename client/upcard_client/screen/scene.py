"""Everything that is drawn at a table, as plain data."""

import math
from collections import deque
from dataclasses import dataclass, field

from upcard_client.narration import Remark
from upcard_client.proof import Verdict
from upcard_protocol.tally import Tally
from upcard_protocol.view import Question, SeatView, TableView

MOST_LOG_LINES = 200


@dataclass
class Scene:
    """The table's view, and what this client adds to it."""

    view: TableView
    me: str
    question: Question | None = None
    """Ours, and not yet answered."""
    now: float = 0.0
    """Our estimate of the server's clock."""
    tally: Tally = field(default_factory=Tally)
    log: deque[Remark] = field(default_factory=lambda: deque(maxlen=MOST_LOG_LINES))
    result: Remark | None = None
    """Our last result, until the next deal."""
    advice: tuple[Remark, ...] = ()
    """The reply to the last key: a hint, the count, or what was wrong with it."""
    typed_bet: str = ""
    usual_bet: int = 0
    """What Enter bets if nothing is typed."""
    verdict: Verdict | None = None
    link_is_up: bool = True
    invitation: str = ""
    is_host: bool = False
    is_private: bool = False
    four_colour: bool = False

    @property
    def seat(self) -> SeatView | None:
        """Our seat, if we have one."""
        return self.view.seat_of(self.me)

    @property
    def to_move(self) -> SeatView | None:
        """The seat whose turn it is."""
        return next((s for s in self.view.seats if s.question and s.question.kind == "move"), None)

    def seconds_left(self, seat: SeatView) -> int | None:
        """The seat's countdown, if its clock is running."""
        if (
            seat.deadline is None
            or not self.link_is_up
            or not math.isfinite(seat.deadline - self.now)
        ):
            return None
        return max(math.ceil(seat.deadline - self.now), 0)

    def name_of(self, name: str) -> str:
        """A player's name, or `you`."""
        return "you" if name == self.me else name
