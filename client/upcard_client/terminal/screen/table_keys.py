"""What each key does at a table."""

from collections.abc import Callable
from functools import partial

from upcard_client.output.wording import MOVE_KEYS
from upcard_client.session.player_session import PlayerSession
from upcard_client.session.questions import choices, number_from, takes_number
from upcard_client.session.race import is_decided, is_gathering, race_at
from upcard_client.session.slash import run_slash
from upcard_client.terminal.keyboard.layouts import latin_keys, layout_advice
from upcard_client.terminal.keyboard.strays import TOO_LATE
from upcard_client.terminal.screen.host_menus import HostMenus
from upcard_client.terminal.screen.keys import (
    ALL_IN_KEY,
    ALLOW_KEY,
    QUIT_KEY,
    REACTION_KEYS,
    REFUSE_KEY,
)
from upcard_client.terminal.screen.menu import Item, Menu
from upcard_client.terminal.screen.party_menus import PartyMenus
from upcard_client.terminal.screen.table_menus import TableMenus, help_menu
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.messages import Claim
from upcard_protocol.view import Question

_Actions = dict[str, Callable[[], object]]

_MOVE_OF_KEY = {key: move for move, key in MOVE_KEYS.items()}
_MAX_AMOUNT_LETTERS = 13
_STEPS = {"up": 1, "right": 1, "down": -1, "left": -1}
_NOT_PLAYED = "Pasted text is never played. To say it, press t first."


class TableKeys:
    """Turns keys into the session's intents. Only what has been drawn can be answered."""

    def __init__(self, session: PlayerSession, terminal: Terminal) -> None:
        self._session, self._client = session, session.client
        self._terminal, self._strays = terminal, terminal.strays
        self._invitation = session.hosting.invitation if session.hosting else None
        self._was_racing = False
        self.menus = TableMenus(session, terminal)
        self.party_menus = PartyMenus(session, terminal, self.menus)
        self.host_menus = HostMenus(session, terminal, self.menus)
        self.shows_invitation = self._invitation is not None
        self.typed_amount = ""
        """What has been typed over the usual bet."""
        self.seen_claim: Claim | None = None
        """The request for a name that was last drawn. No other may be answered by a key."""

    def note_what_is_seen(self) -> None:
        """Call this when the screen has been drawn."""
        question = self._session.question
        if question != self._strays.question:
            self.typed_amount = ""
        self._strays.shown(question)
        is_racing = race_at(self._client.view) is not None
        if is_racing and not self._was_racing:
            self.shows_invitation = False  # it would cover the tournament's first hand
        self._was_racing = is_racing
        self.seen_claim = next(iter(self._session.claims), None)

    def amount_text(self) -> str:
        """What Enter would answer, if a number is being asked for."""
        question = self._session.question
        if question is None:
            return ""
        typed = self.typed_amount if question == self._strays.question else ""
        chosen = self._client.chosen
        usual = chosen if isinstance(chosen, int) else self._session.usual_bet
        return typed or str(_within(question, usual or 0))

    def press(self, key: str) -> None:
        question = self._open_question()
        wants_number = question is not None and takes_number(question)
        if action := self._viewing_keys().get(key):
            action()
        elif self._terminal.came_with_others:
            if question and wants_number and key not in ("enter", ALL_IN_KEY):
                self._edit_amount(key, question)
            else:
                self._session.advise(_NOT_PLAYED)
        elif self._strays.is_double:
            return
        elif action := self._seat_keys().get(key):
            action()
        elif question is None:
            if key.isdecimal():  # the 1 of 150 may come too early, and 50 must not be bet
                self._strays.interrupted()
            if advice := layout_advice(key):
                self._session.advise(advice)
        elif wants_number and key not in (choice.key for choice in choices(question)):
            self._edit_amount(key, question)
        else:
            self._choose(key, question)

    def paste(self, text: str) -> None:
        """A number is put in the bet, for Enter to place. Nothing else is of any use here."""
        question = self._open_question()
        if question and takes_number(question):
            self.typed_amount = latin_keys(text)[:_MAX_AMOUNT_LETTERS]
            self._session.advise()
            if number_from(text) is not None:
                return
        self._session.advise(_NOT_PLAYED)

    def _open_question(self) -> Question | None:
        question = self._session.question
        return question if question == self._strays.question else None

    def _viewing_keys(self) -> _Actions:
        """The keys that only show something, or open something that Escape closes."""
        session, terminal, menus = self._session, self._terminal, self.menus
        keys: _Actions = {
            "q": self._quit,
            QUIT_KEY: self._quit,
            "?": lambda: terminal.show(help_menu(self._client.view, session.hosting is not None)),
            "c": session.coach.hint,
            "k": session.coach.count,
            "t": lambda: terminal.read_line("Say:", self._say, session.take_unsent()),
            "/": lambda: terminal.read_line("Command:", self._say, "/", on_key=self._complete),
            "l": lambda: terminal.show(self.party_menus.lobby()),
            "e": lambda: terminal.show(menus.seats()),
            "m": lambda: terminal.show(menus.settings()),
            "i": lambda: terminal.show(self.party_menus.standings()),
            "g": lambda: terminal.show(menus.log()),
            "pageup": lambda: terminal.show(menus.chat()),
        }
        view = self._client.view
        if view.tournament and view.tournament.may_pick and not self._session.question:
            keys["p"] = lambda: terminal.show(self.party_menus.champions())
        if session.hosting:
            invite = partial(self._show_invitation, True) if self._invitation else None
            keys["a"] = lambda: terminal.show(self.host_menus.admin(invite))
        if self._invitation:
            keys["v"] = partial(self._show_invitation, not self.shows_invitation)
            if self.shows_invitation:
                keys |= {"escape": keys["v"], "tab": self._invitation.pick_next}
        return keys

    def _seat_keys(self) -> _Actions:
        """The keys that act at the table, and mean the same whatever is being asked."""
        session, client = self._session, self._client
        sitting_out = client.seat is not None and client.seat.status == "sitting_out"
        commands = {key: f"/react {reaction}" for key, reaction in REACTION_KEYS.items()} | {
            "o": "/back" if sitting_out else "/out",
            "w": "/watch" if client.view.has_place(client.name) else "/sit",
            "u": "/takeback",
        }
        if session.hosting and is_gathering(client.view) and not self._strays.is_late:
            commands["s"] = "/start"
        if session.is_private and client.view.tournament and is_decided(client.view):
            commands["y"] = f"/tournament {client.view.tournament.hands}"
        if client.seat is None and client.name not in client.view.queue:
            commands["f"] = "/follow"
        keys: _Actions = {key: partial(run_slash, session, line) for key, line in commands.items()}
        if self.seen_claim in session.claims[:1]:
            keys[ALLOW_KEY] = partial(session.answer_claim, True)
            keys[REFUSE_KEY] = partial(session.answer_claim, False)
        return keys

    def _edit_amount(self, key: str, question: Question) -> None:
        shown = self.amount_text()
        if key == "enter":
            self._answer(shown if (number := number_from(shown)) is None else number)
            self.typed_amount = ""
        elif key == ALL_IN_KEY and question.most and race_at(self._client.view):
            self._answer(question.most)
            self.typed_amount = ""
        elif key in _STEPS:
            stepped = int(shown) + _STEPS[key] * (question.least or 1) if shown.isdecimal() else 0
            self.typed_amount = str(_within(question, stepped))
        elif key in ("backspace", "escape"):
            self.typed_amount = self.typed_amount[:-1] if key == "backspace" else ""
        else:
            # A key that may have been meant as part of a number stays in the field, so that Enter
            # refuses it. Dropping it would bet 25 for 2.5, or the usual bet for an AZERTY's é(.
            is_numeric = len(key) == 1 and key in "0123456789.,-"
            if is_numeric or (len(key) == 1 and (not key.isascii() or key in "&\"'(_")):
                self.typed_amount = (self.typed_amount + key)[:_MAX_AMOUNT_LETTERS]
            if not is_numeric:
                problem = "Type a whole number, or use the arrows; then Enter."
                self._session.advise(layout_advice(key) or problem)

    def _choose(self, key: str, question: Question) -> None:
        options = {choice.key: choice.option for choice in choices(question)}
        if question.kind == "continue":
            self._answer(question.options[0])
        elif key in options:
            self._answer(options[key])
        elif key in _MOVE_OF_KEY and question.kind == "move":
            self._session.advise(
                f"You cannot {_MOVE_OF_KEY[key]} now. Your choices are below; ? is help."
            )
        elif key == "escape":
            self._session.advise()
        else:
            problem = "That key does nothing. Your choices are below; ? is help."
            self._session.advise(layout_advice(key) or problem)

    def _answer(self, choice: str | int) -> None:
        if self._strays.is_late:
            self._session.advise(TOO_LATE)
        elif self._session.answer(choice):
            # A choice made ahead can still be changed, so its question counts as unanswered.
            if not self._client.ahead:
                self._strays.answered()
            self.shows_invitation = False

    def _say(self, text: str) -> None:
        """Chat, or run a command. On the full screen, a few commands open a menu instead."""
        show, is_host = self._terminal.show, self._session.hosting is not None
        match text.lower().split():
            case ["/"] | ["/help"]:
                show(self.menus.commands)
            case ["/tables", *_]:
                show(self.party_menus.lobby())
            case ["/standings", *_]:
                show(self.party_menus.standings())
            case ["/pick"]:
                show(self.party_menus.champions())
            case ["/rules"] if is_host:
                self.host_menus.edit_rules()
            case [_, *_]:
                run_slash(self._session, text if text.startswith("/") else f"/say {text}")

    def _complete(self, key: str) -> None:
        terminal = self._terminal
        if key != "tab":
            self.menus.commands.press(key, terminal.area)
        elif (fitting := self.menus.commands.items()) and " " not in (terminal.typed or ""):
            terminal.retype(f"{fitting[0].label.split()[0]} ")

    def _show_invitation(self, shown: bool) -> None:
        self._terminal.show(None)
        self.shows_invitation = shown

    def _quit(self) -> None:
        session, terminal = self._session, self._terminal
        warnings = [w for w in (session.guests_warning(), session.stake_warning()) if w]
        if terminal.came_with_others and not warnings:
            warnings = ["That came with other keys, as a paste does."]
        if not warnings:
            terminal.close()
            return
        # Staying comes first, so that a stray Enter costs nothing.
        stay, leave = partial(terminal.show, None), terminal.close
        items = [Item("No, stay", action=stay, key="n"), Item("Yes, quit", action=leave, key="y")]
        terminal.show(Menu("Quit?", lambda: items, warnings, shortcuts={QUIT_KEY: leave}))


def _within(question: Question, amount: int) -> int:
    return max(amount if question.most is None else min(amount, question.most), question.least or 0)
