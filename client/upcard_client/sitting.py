"""One person's time at a server: what both front ends keep track of, apart from drawing it."""

from collections.abc import Callable
from dataclasses import dataclass

from upcard_client.coach import adviser
from upcard_client.connection import Connection
from upcard_client.link import LinkChanged, Update
from upcard_client.narration import PRACTICE, Remark, verdict_remark
from upcard_client.preferences import Preferences
from upcard_protocol.commands import Admin, Control
from upcard_protocol.events import Announced, Event, Said
from upcard_protocol.messages import Notice, Refused, State, Tables
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.tally import Tally
from upcard_protocol.text import counted, name_key


@dataclass(frozen=True)
class Hosting:
    """What the person who runs the server has that guests do not."""

    admin_key: str
    invitation: tuple[str, ...] = ()
    """The line that guests should type, and then any advice. A private table has none."""
    count_guests: Callable[[], int] = lambda: 0
    warning: str | None = None
    """Something to be told on sitting down."""


class Sitting:
    """Give it every update with `absorb`, and answer through it."""

    def __init__(
        self,
        connection: Connection,
        preferences: Preferences,
        hosting: Hosting | None = None,
        reviews: bool = False,
    ) -> None:
        self.connection = connection
        self.preferences = preferences
        self.hosting = hosting
        self.tally = Tally()
        self.review = adviser.RunningReview(connection.name) if reviews else None
        self.lobby: Tables | None = None
        self.link_is_up = True
        self.last_bet: int | None = None
        self.came_to_play = False
        self.had_chips = False
        self.muted: set[str] = set()
        self.mutes_everyone = False
        self._table = ""
        self._last_notice: str | None = None
        self._quizzed_at = 0
        self._rang_in_round = 0

    @property
    def training(self) -> bool:
        """Whether the coach speaks up unasked."""
        return self.preferences.training and not adviser.why_no_coach(self.connection.view.rules)

    def absorb(self, update: Update) -> list[Remark]:
        """Take in an update. Returns what there is to say of it, beyond its events."""
        match update:
            case State():
                return self._absorb_state(update)
            case LinkChanged(up):
                self.link_is_up = up
                news = "Reconnected." if up else "Connection lost. Reconnecting; the seat is kept."
                return [Remark(news, "notice")]
            case Tables():
                self.lobby = update
            case Notice(text):
                self._last_notice = text
                return [Remark(text, "notice")]
            case Refused(code, message) if code not in (Code.STALE, Code.NOT_ASKED):
                return [Remark(message, "bad")]
        return []

    def on_arrival(self) -> list[Remark]:
        """What somebody who has just come to this table should know."""
        warning = self.hosting.warning if self.hosting else None
        notes = (PRACTICE if self.connection.view.practice else None, warning)
        return [Remark(note, "notice") for note in notes if note]

    def is_muted(self, event: Event) -> bool:
        """Whether this is chat that we have muted, or the echo of a control of our own."""
        if isinstance(event, Announced) and event.text == self._last_notice:
            self._last_notice = None
            return True
        if not isinstance(event, Said) or event.name == self.connection.name:
            return False
        return self.mutes_everyone or name_key(event.name) in self.muted

    async def answer(self, choice: str | int) -> Remark | None:
        """Answer the open question. In training, returns the coach's word on a mistake."""
        question, view = self.connection.question, self.connection.me
        await self.connection.answer(choice)
        if isinstance(choice, int):
            self.last_bet = choice
        elif self.training and question and question.is_turn:
            correction = await adviser.correction(question.kind, view, choice)
            return Remark(correction, "notice") if correction else None
        return None

    def should_ring(self) -> bool:
        """Whether the open question starts our turn in company. Call it once for each question."""
        question, view = self.connection.question, self.connection.view
        if question is None or question.kind != "move" or self._rang_in_round == view.round:
            return False
        self._rang_in_round = view.round
        return self.preferences.bell and len(view.seats) > 1

    def take_quiz(self) -> bool:
        """Whether it is time to ask for the count. It is then not, for a few rounds."""
        due = self.tally.rounds >= self._quizzed_at + adviser.ROUNDS_BETWEEN_QUIZZES
        if due and self.training:
            self._quizzed_at = self.tally.rounds
            return True
        return False

    async def hint(self) -> tuple[str, ...]:
        """The coach's advice on the open question."""
        question, view = self.connection.question, self.connection.me
        if why_not := adviser.why_no_coach(view.rules):
            return (why_not,)
        return await adviser.hint(question.kind if question else None, view)

    def count(self) -> str:
        """The Hi-Lo count."""
        view = self.connection.me
        return adviser.why_no_coach(view.rules) or adviser.count_of(view)

    async def control(self, control: Control) -> None:
        """Use a host's control on this table."""
        if self.hosting is None:
            raise Refusal(Code.FORBIDDEN, "Only the host can do that.")
        await self.connection.send(
            Admin(self.hosting.admin_key, control, self.connection.view.name)
        )

    def guests_warning(self) -> str | None:
        """Why a host should think twice before quitting."""
        guests = self.hosting.count_guests() if self.hosting else 0
        if not guests:
            return None
        return f"Quitting closes the table for {counted(guests, 'guest')}. Hands in play stand."

    def stake_warning(self) -> str | None:
        """Why a player should think twice before quitting."""
        seat, view = self.connection.seat, self.connection.view
        staked = seat.staked if seat and view.phase == "playing" else 0
        return f"You have {staked} at stake. Your hand will stand and settle." if staked else None

    def _absorb_state(self, state: State) -> list[Remark]:
        name = self.connection.name
        self.came_to_play |= bool(state.view.seat_of(name) or name in state.view.queue)
        if state.view.name != self._table:
            self._table, self.last_bet = state.view.name, None
        for record in self.connection.records:
            if seat := record.seat_of(name):
                self.came_to_play = True
                self.tally.add(seat)
                self.had_chips |= state.view.rules.betting
                if self.review:
                    self.review.add(record, state.view.rules)
        return [verdict_remark(verdict) for verdict in self.connection.verdicts]
