"""One person's time at a server: all that either front end shows, and all that it may do."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from upcard_client.output.wording import short_card
from upcard_client.session.chat import Chat
from upcard_client.session.client import LATE_ANSWER_CODES, Client
from upcard_client.session.coaching import Coach, Coaching
from upcard_client.session.invitation import Invitation, host_link_url
from upcard_client.session.last_bet import LastBet
from upcard_client.session.narration import (
    PRACTICE,
    Narrator,
    Remark,
    Tone,
    claim_words,
    verdict_remark,
)
from upcard_client.session.party import PartyNews
from upcard_client.session.settings import Settings
from upcard_client.session.updates import LinkChanged, Update
from upcard_protocol.cards import Card
from upcard_protocol.commands import (
    Admin,
    AnswerClaim,
    Control,
    ListClaims,
    Pause,
    SetBots,
    TakeBackBet,
)
from upcard_protocol.events import Answered, Event, Reacted, Renamed, RoundEnded, RoundStarted, Said
from upcard_protocol.lessons import lessons_at, topics_due
from upcard_protocol.messages import (
    Chances,
    Claim,
    Claims,
    HostLink,
    Notice,
    Party,
    Refused,
    State,
    Tables,
)
from upcard_protocol.record import RoundRecord
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View
from upcard_protocol.tally import Tally
from upcard_protocol.text import counted
from upcard_protocol.view import Question

MAX_LOG_LINES = 200
_HOW_TO_STOP_TIPS = "Tips come one at a time. Type /lessons to turn them off."
_LOST = "Connection lost. Reconnecting."
_STOPPED = "The server has stopped. Waiting for it to come back."


@dataclass(frozen=True)
class Hosting:
    """What the person who runs the server has that guests do not."""

    admin_key: str
    find_rules: Callable[[str], Rules]
    """The preset or the file of this name. Raises `Refusal` if there is none."""
    invitation: Invitation | None = None
    """A private table has none."""
    count_guests: Callable[[], int] = lambda: 0
    warning: str | None = None
    """Something that the host is told on sitting down."""

    @property
    def page(self) -> str | None:
        """Where a browser finds the server, unless it serves no pages."""
        return self.invitation.chosen.url if self.invitation else None


class Cue(NamedTuple):
    """What to do as a new question comes: ring the bell, and ask for the count before it."""

    ring: bool
    quiz: bool


class PlayerSession:
    """A front end passes each of the client's updates to `absorb`, and answers with `answer`.

    With `recalls_bet`, the usual bet starts as the player's last at this table before this run.
    With `chooses_ahead`, `question` is also one whose turn has not come yet.
    """

    def __init__(
        self,
        client: Client,
        settings: Settings,
        coach: Coach,
        hosting: Hosting | None = None,
        *,
        recalls_bet: bool = True,
        chooses_ahead: bool = False,
        card_name: Callable[[Card], str] = short_card,
        on_round: Callable[[RoundRecord, Rules], None] = lambda _record, _rules: None,
    ) -> None:
        self.client = client
        self.settings = settings
        self.hosting = hosting
        self.coach = Coaching(client, settings, coach, self.advise, self._highlight)
        self.tip = ""
        """The lesson that is on show for a newcomer, or nothing."""
        self.chat = Chat()
        self.tally = Tally()
        self.log: deque[Remark] = deque(maxlen=MAX_LOG_LINES)
        self.on_told: Callable[[Event | None, Sequence[Remark]], None] = lambda _event, _told: None
        """Called with each event and its remarks, and with whatever else goes in the log."""
        self.on_reply: Callable[[str], None] = lambda _text: None
        """Called with advice that does not go in the log."""
        self.on_host_link: Callable[[str, int], None] = lambda _url, _seconds: None
        """Called with the address for the host's phone, and how long it lasts."""
        self.party = PartyNews(client, self.tell, is_host=hosting is not None)
        self.lobby: Tables | None = None
        self.claims: tuple[Claim, ...] = ()
        """For a host: the requests for a name on a new device, oldest first."""
        self.came_to_play = False
        """Whether they have had a seat or a place in the queue, rather than only watching."""
        self.had_chips = False
        """Whether they have played a round for chips of their own, which a tournament's are not."""
        self._narrator = Narrator(card_name)
        self._last_bet = LastBet()
        self._recalls_bet = recalls_bet
        self._chooses_ahead = chooses_ahead
        self._chosen_at: tuple[Question, View] | None = None
        """What we last chose ahead for. The coach waits to judge the choice that is played."""
        self._on_round = on_round
        self._table: str | None = None
        self._advice: tuple[Remark, ...] = ()
        self._advice_is_for: Question | None = None
        self._cued: tuple[Question, bool] | None = None
        """The last question that was cued, and whether its turn had come."""
        self._rang_in_round = 0

    @property
    def question(self) -> Question | None:
        """What `answer` would answer."""
        return self.client.question or (self.client.ahead if self._chooses_ahead else None)

    @property
    def is_private(self) -> bool:
        """Whether nobody else can come to this server."""
        return self.hosting is not None and self.hosting.invitation is None

    @property
    def advice(self) -> tuple[Remark, ...]:
        """The reply to the last thing that the player did: a hint, or what was wrong with it."""
        is_current = self._advice_is_for in (None, self.client.question, self.client.ahead)
        return self._advice if is_current else ()

    @property
    def usual_bet(self) -> int | None:
        """Our last bet, if that would answer the open question."""
        return self._last_bet.answer_to(self.question)

    @property
    def link_trouble(self) -> str:
        """What is wrong with the link, if anything."""
        if (outage := self.client.outage) is None:
            return ""
        return _STOPPED if outage.server_stopped else _LOST

    def absorb(self, update: Update) -> None:
        """Take in the update that the client has just handed out."""
        match update:
            case State():
                self._absorb_state(update)
            case LinkChanged(up=True):
                self.tell(Remark("Reconnected.", "notice"))
                self._listen_for_claims()
            case LinkChanged(server_stopped=stopped):
                self.tell(Remark(_STOPPED if stopped else _LOST, "notice"))
            case Tables():
                self.lobby = update
            case Claims(claims):
                for claim in claims:
                    if claim not in self.claims:
                        asking = f"{claim_words(claim)} Type /allow or /deny."
                        self.tell(Remark(asking, "notice", "own"))
                self.claims = claims
            case Party() | Chances():
                self.party.absorb(update)
            case HostLink(code, seconds):
                if self.hosting and self.hosting.page:
                    self.on_host_link(host_link_url(self.hosting.page, code), seconds)
            case Notice(text):
                self.tell(Remark(text, "notice"))
            case Refused(code, message):
                if code not in LATE_ANSWER_CODES:
                    self._highlight([message, *self._unsent_words()], "bad")
            case _:
                assert_never(update)

    def take_cue(self) -> Cue | None:
        """The open question's cue. It is given once, and once more if its turn comes only later."""
        question, view = self.question, self.client.view
        is_due = question == self.client.question
        if question is None or (question, is_due) == self._cued:
            return None
        was_cued_ahead = self._cued == (question, False)
        self._cued = (question, is_due)
        ring = is_due and question.kind == "move" and self._rang_in_round != view.round
        if ring:
            self._rang_in_round = view.round
        ring &= self.settings.bell and len(view.seats) > 1
        if not self.tip:
            self.teach_next()
        return Cue(ring, not was_cued_ahead and self.coach.take_quiz(self.tally.rounds))

    def teach_next(self) -> None:
        """Show the first lesson that fits our seat at this moment and was never shown before."""
        settings, rules = self.settings, self.client.view.rules
        if not (settings.lessons and rules.known):
            return
        for topic in topics_due(self.client.seat, self.client.view):
            if (taught := f"{rules.game} {topic}") not in settings.learned:
                if not settings.learned:
                    self.tell(Remark(_HOW_TO_STOP_TIPS, "quiet"))
                settings.remember(learned=(*settings.learned, taught))
                self.tip = lessons_at(self.client.view)[topic]
                self.tell(Remark(f"Tip: {self.tip}", "notice", "own"))
                return

    def answer(self, choice: str | int) -> bool:
        """Answer the open question. If that is not allowed, `advice` says why and this is False."""
        question, view = self.question, self.client.me
        is_ahead = question != self.client.question
        try:
            (self.client.choose_ahead if is_ahead else self.client.answer)(choice)
        except Refusal as refusal:
            self.advise(str(refusal), tone="bad")
            return False
        assert question is not None
        self.tip = ""
        if question.kind != "continue":
            self.advise()
        if question.kind == "bet" and isinstance(choice, int):
            self._last_bet.amount = choice
        self._chosen_at = (question, view) if is_ahead else None
        if not is_ahead:
            self.coach.judge(question, view, choice)
        return True

    def take_back(self) -> None:
        """Withdraw our choice made ahead, or else our bet."""
        if self.client.ahead:
            self.client.choose_ahead(None)
        else:
            self.client.send(TakeBackBet())

    def say(self, text: str) -> None:
        """Chat to the table. With no text, send again whatever was not sent."""
        self.client.say(text or self.take_unsent())
        waiting = [] if self.client.up else ["It will be sent when the link is back."]
        self.advise(*(self._unsent_words() or waiting))

    def take_unsent(self) -> str:
        """The chat that was not sent, as one line. It is then the caller's to send."""
        text = " ".join(self.client.chat.unsent)
        self.client.chat.unsent.clear()
        return text

    def advise(self, *lines: str, tone: Tone = "notice", about: Question | None = None) -> None:
        """Replace the advice. If it is `about` a question, it lasts only while that is open."""
        self._advice, self._advice_is_for = tuple(Remark(line, tone) for line in lines), about
        if lines:
            self.on_reply(" ".join(lines))

    def tell(self, *remarks: Remark, event: Event | None = None) -> None:
        """Add to the log. What the full screen shows in a place of its own is left out."""
        self.log.extend(remark for remark in remarks if remark.place != "own")
        self.on_told(event, remarks)

    def control(self, control: Control, only_here: bool = False) -> None:
        """Use a host's control on our table and its copies.

        A pause stops every table on the server, unless it is `only_here`.
        """
        if self.hosting is None:
            raise Refusal(Code.FORBIDDEN, "Only the host can do that.")
        view = self.client.view
        # A pause or a count of bots that names a table does not reach its copies.
        is_for_all = isinstance(control, Pause) or (
            isinstance(control, SetBots) and view.copies > 1
        )
        table = None if is_for_all and not only_here else view.name
        self.client.send(Admin(self.hosting.admin_key, control, table))

    def answer_claim(self, allow: bool, name: str = "") -> None:
        """Allow or refuse the request for this name, or else the oldest. Raises `Refusal`."""
        name = name or next((claim.name for claim in self.claims), "")
        if self.hosting and not name:
            raise Refusal(Code.NOT_FOUND, "Nobody is asking for a name.")
        self.control(AnswerClaim(name, allow))

    def guests_warning(self) -> str | None:
        guests = self.hosting.count_guests() if self.hosting else 0
        warning = f"Quitting closes the table for {counted(guests, 'guest')}. Hands in play stand."
        return warning if guests else None

    def stake_warning(self) -> str | None:
        seat, view = self.client.seat, self.client.view
        staked = seat.staked if seat and view.phase == "playing" else 0
        return f"You have {staked} at stake. Your hand will stand and settle." if staked else None

    def _unsent_words(self) -> list[str]:
        unsent = " ".join(self.client.chat.unsent)
        return [f"Type /say to send the rest of your chat: {unsent}"] if unsent else []

    def _highlight(self, lines: Sequence[str], tone: Tone = "notice") -> None:
        """Log these, and also show them as advice."""
        if remarks := tuple(Remark(line, tone) for line in lines):
            self.tell(*remarks)
            self._advice, self._advice_is_for = remarks, None

    def _listen_for_claims(self) -> None:
        if self.hosting and self.hosting.invitation:
            self.control(ListClaims())

    def _absorb_state(self, state: State) -> None:
        moment = self.client.moment
        if state.view.name != self._table:
            self._arrive()
        self.came_to_play |= state.view.has_place(moment.name)
        for event in (*moment.joined.chat, *state.events):
            self._absorb_event(event, state)
        if self.client.seat is None:
            self.tip = ""
        self._last_bet.note_stakes(state.view)
        for record in moment.records:
            self._on_round(record, moment.rules)
        self.tell(*map(verdict_remark, moment.verdicts))

    def _absorb_event(self, event: Event, state: State) -> None:
        me, rules = self.client.name, self.client.moment.rules
        if isinstance(event, Said | Reacted) and not self.chat.hear(event, me, state.now):
            return
        if isinstance(event, Renamed):
            self.chat.follow(event)
            if event.new == me:
                self.settings.remember(name=me)
        elif isinstance(event, RoundStarted):
            self.party.round_started()
        elif isinstance(event, Answered) and event.name == me and self._chosen_at:
            (question, view), self._chosen_at = self._chosen_at, None
            if event.kind == question.kind and not event.timed_out:
                self.coach.judge(question, view, event.choice)
        elif isinstance(event, RoundEnded) and (mine := event.record.seat_of(me)):
            self.came_to_play = True
            are_own_chips = rules.betting and not event.record.tournament
            self.had_chips |= are_own_chips
            self.tally.add(mine, are_own_chips)
            self._last_bet.amount = self._last_bet.amount or mine.first_bet or None
        self.tell(*self._narrator.tell(event, rules, me), event=event)
        if isinstance(event, RoundEnded) and event.record.seat_of(me):
            self.teach_next()

    def _arrive(self) -> None:
        """Forget the last table, whose questions and rounds had numbers of their own."""
        view, me = self.client.view, self.client.name
        if self._table is None:
            self._listen_for_claims()
            notes = (PRACTICE if view.practice else None, self.hosting and self.hosting.warning)
            self.tell(*(Remark(note, "notice") for note in notes if note))
        self._table, self._rang_in_round = view.name, 0
        self._cued = self._chosen_at = None
        if self._recalls_bet:
            self._last_bet.recall(view, self.client.moment.joined.recent, me)
        self.tip = ""
        self.advise()
        self.party.arrived()
