"""Everything that is drawn at a table, as plain data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from upcard_client.output.standings import bots_unplaced
from upcard_client.output.wording import total_of
from upcard_client.session.invitation import Invitation
from upcard_client.session.narration import Remark
from upcard_client.session.player_session import Hosting
from upcard_client.session.race import race_at
from upcard_client.session.shuffle_check import Verdict
from upcard_client.terminal.screen.canvas import Span
from upcard_protocol.events import Said
from upcard_protocol.hands import Hand
from upcard_protocol.tally import Tally
from upcard_protocol.tournament import RaceView
from upcard_protocol.view import Question, SeatView, Standing, TableView


@dataclass(frozen=True, kw_only=True)
class Scene:
    """The table's view, and what this client adds to it."""

    view: TableView
    me: str
    question: Question | None = None
    """Ours, and not yet answered; or the one ahead."""
    chosen: str | int | None = None
    """Our choice made ahead, or our sealed bet."""
    chances: Mapping[str, float] = field(default_factory=dict)
    follows: bool = False
    now: float = 0.0
    """Our estimate of the server's clock."""
    tally: Tally = field(default_factory=Tally)
    log: Sequence[Remark] = ()
    chat: Sequence[Said] = ()
    reactions: Mapping[str, str] = field(default_factory=dict)
    """What to show at each player's seat, for the moment."""
    notes: Sequence[Span] = ()
    """Lines for above the footer: a lesson, a hint, or what was wrong with a key."""
    amount: str = ""
    """What Enter would bet."""
    verdict: Verdict | None = None
    link_trouble: str = ""
    """Why the table has stopped, while the server cannot be reached."""
    hosting: Hosting | None = None
    shows_invitation: bool = False
    four_colour: bool = False

    @property
    def invitation(self) -> Invitation | None:
        """How guests come, on the screen of a host who can have any."""
        return self.hosting.invitation if self.hosting else None

    @property
    def is_private(self) -> bool:
        """Whether nobody else can come to this table."""
        return self.hosting is not None and self.invitation is None

    @property
    def seat(self) -> SeatView | None:
        return self.view.seat_of(self.me)

    @property
    def is_ahead(self) -> bool:
        """Whether `question` is for later."""
        return bool(self.question and self.seat and self.question == self.seat.ahead)

    @property
    def race(self) -> RaceView | None:
        return race_at(self.view)

    @property
    def between_rounds(self) -> bool:
        """Whether any cards on the table are left over from the last round."""
        return self.view.phase in ("betting", "waiting", "podium")

    @property
    def to_move(self) -> SeatView | None:
        """The seat whose turn it is. In a game that we do not know, the only one being asked."""
        asked = [seat for seat in self.view.seats if seat.question]
        if len(asked) == 1 and not self.view.rules.known and not self.between_rounds:
            return asked[0]
        return next((s for s in asked if s.question and s.question.kind == "move"), None)

    @property
    def standings(self) -> Sequence[Standing]:
        return self.view.match.standings if self.view.match else bots_unplaced(self.view.standings)

    @property
    def ranked(self) -> int:
        """How many the whole list has, of which `standings` may be a part."""
        whole = self.view.match.entrants if self.view.match else self.view.ranked
        return max(whole, len(self.standings))

    def total_words(self, hand: Hand) -> str:
        """`soft 17`; in a game that we do not know, only the server's number."""
        return total_of(hand) if self.view.rules.known else str(hand.total)

    def seconds_left(self, seat: SeatView) -> int | None:
        left = math.inf if seat.deadline is None or self.link_trouble else seat.deadline - self.now
        return max(math.ceil(left), 0) if math.isfinite(left) else None
