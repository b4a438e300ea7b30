"""The full screen at a table: keeps the scene up to date, and turns keys into commands."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from upcard_client.coach import adviser
from upcard_client.link import Update
from upcard_client.narration import Narrator, Remark, result_tone
from upcard_client.racing import first_of
from upcard_client.screen.canvas import Canvas
from upcard_client.screen.layout import draw_table
from upcard_client.screen.menu import Menu
from upcard_client.screen.scene import Scene
from upcard_client.screen.table_menus import TableMenus, help_menu, quit_menu
from upcard_client.screen.terminal import QUIT_KEY, Terminal
from upcard_client.sitting import Sitting
from upcard_client.slash import run_slash
from upcard_client.wording import MOVE_KEYS, seat_result, short_card
from upcard_protocol.commands import ListTables
from upcard_protocol.events import RoundStarted
from upcard_protocol.messages import Refused, State
from upcard_protocol.refusals import Refusal
from upcard_protocol.view import Question

LAST_RESULT_SECONDS = 2.5
_TICK_SECONDS = 0.25
_MOST_BET_LETTERS = 13
_CHOICE_OF_KEY = {key: move for move, key in MOVE_KEYS.items()} | {"y": "yes", "n": "no"}
_ARROW_STEPS = {"up": 1, "right": 1, "down": -1, "left": -1}
_RESULT_WORDS = {"good": "You win", "bad": "You lose"}


class TableScreen:
    """One sitting on the full screen."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._table = table = sitting.connection
        self._terminal = Terminal(sitting.preferences, self._draw, self._press)
        self._menus = TableMenus(sitting, self._terminal, self._run_command)
        self._narrator = Narrator(table.name, short_card)
        self._scene = scene = Scene(table.view, table.name, tally=sitting.tally)
        if hosting := sitting.hosting:
            scene.is_host, scene.is_private = True, not hosting.invitation
            scene.invitation = next(iter(hosting.invitation), "")
            scene.log.extend(Remark(advice, "quiet") for advice in hosting.invitation[1:2])
        scene.log.extend(sitting.on_arrival())
        self._jobs: asyncio.Queue[Callable[[], Coroutine[Any, Any, object]]] = asyncio.Queue()
        self._clock_offset = 0.0
        self._drawn: Question | None = None
        """The question that is on the screen and has not had its key."""
        self._answered: Question | None = None
        self._hint_is_for: Question | None = None
        self._lobby: Menu | None = None
        self._changed = asyncio.Event()

    async def run(self) -> None:
        """Play until the player quits, or the rounds asked for are over."""
        await first_of(self._terminal.run(), self._listen(), self._work(), self._tick())

    async def _listen(self) -> None:
        async for update in self._table.updates():
            self._absorb(update)
            self._changed.set()
            self._terminal.redraw()
        await asyncio.sleep(LAST_RESULT_SECONDS)

    async def _work(self) -> None:
        """Key handlers cannot wait, so what they ask for is done here, in order."""
        while True:
            job = await self._jobs.get()
            await job()
            self._terminal.redraw()

    async def _tick(self) -> None:
        """Keep a countdown or an open lobby fresh, and otherwise sleep."""
        while True:
            self._changed.clear()
            if self._lobby and self._terminal.menu is self._lobby:
                await self._table.send(ListTables())
                await asyncio.sleep(1)
            elif clocked := [seat for seat in self._table.view.seats if seat.deadline is not None]:
                shown = self._scene.seconds_left(clocked[0])
                await asyncio.sleep(_TICK_SECONDS)
                self._scene.now = time.monotonic() + self._clock_offset
                if self._scene.seconds_left(clocked[0]) != shown:
                    self._terminal.redraw()
            else:
                await self._changed.wait()

    def _absorb(self, update: Update) -> None:
        scene, sitting = self._scene, self._sitting
        remarks = sitting.absorb(update)
        if isinstance(update, Refused):
            scene.advice, self._answered = tuple(remarks), None
            return
        if isinstance(update, State):
            self._absorb_state(update)
        scene.log.extend(remarks)

    def _absorb_state(self, state: State) -> None:
        scene, sitting, table = self._scene, self._sitting, self._table
        self._clock_offset = state.now - time.monotonic()
        if state.view.name != scene.view.name:
            scene.log.clear()
            scene.log.extend(sitting.on_arrival())
            scene.result, scene.advice = None, ()
        scene.view = state.view
        for event in state.events:
            if not sitting.is_muted(event):
                scene.log.extend(self._narrator.tell(event, state.view.rules))
            if isinstance(event, RoundStarted):
                scene.result = None
        for record in table.records:
            if seat := record.seat_of(table.name):
                tone = result_tone(seat)
                words = _RESULT_WORDS.get(tone, "Even")
                scene.result = Remark(f"{words}. {seat_result(seat, record).capitalize()}", tone)
        if table.question != scene.question:
            scene.question, scene.typed_bet = table.question, ""
            if self._hint_is_for:
                scene.advice, self._hint_is_for = (), None
            if sitting.should_ring():
                self._terminal.ring()
            if scene.question and not self._terminal.is_covered and sitting.take_quiz():
                self._terminal.read_line(adviser.QUIZ, self._mark_quiz)

    def _draw(self, canvas: Canvas) -> None:
        scene, sitting, seat = self._scene, self._sitting, self._table.seat
        question = self._table.question
        scene.question = self._drawn = None if question == self._answered else question
        scene.now = time.monotonic() + self._clock_offset
        scene.verdict, scene.link_is_up = self._table.verdict, sitting.link_is_up
        scene.four_colour = sitting.preferences.four_colour
        if seat:
            scene.usual_bet = self._within_limits(sitting.last_bet or 0)
        draw_table(canvas, scene)

    def _press(self, key: str) -> None:
        # Only a question that has been drawn can be answered, so no early key is ever applied.
        question = self._drawn if self._drawn == self._table.question else None
        if action := self._standing_keys().get(key):
            action()
        elif question is None:
            return
        elif question.kind == "bet":
            self._edit_bet(key, question)
        elif question.kind == "continue":
            self._answer(question, question.options[0])
        elif (choice := _CHOICE_OF_KEY.get(key)) in question.options:
            self._answer(question, choice)
        else:
            problem = (
                f"You cannot {choice} now." if choice in MOVE_KEYS else "That key does nothing."
            )
            self._advise(Remark(f"{problem} Your choices are below; ? is help.", "notice"))

    def _standing_keys(self) -> dict[str, Callable[[], object]]:
        """The keys that mean the same whatever is being asked."""
        table, terminal, menus = self._table, self._terminal, self._menus
        seat, is_host = table.seat, self._scene.is_host
        has_place = table.view.has_place(table.name)
        sitting_out = seat is not None and seat.status == "sitting_out"
        return {
            "q": self._quit,
            QUIT_KEY: self._quit,
            "?": lambda: self._show(help_menu(table.view.rules, is_host)),
            "c": lambda: self._jobs.put_nowait(self._hint),
            "k": lambda: self._advise(Remark(self._sitting.count(), "chat")),
            "t": lambda: terminal.read_line("Say:", self._say),
            "/": lambda: terminal.read_line("Command:", self._say, "/"),
            "l": self._open_lobby,
            "e": lambda: self._show(menus.seats()),
            "m": lambda: self._show(menus.settings()),
            "o": lambda: self._run_command("/back" if sitting_out else "/out"),
            "w": lambda: self._run_command("/watch" if has_place else "/sit"),
        } | ({"a": lambda: self._show(menus.admin())} if is_host else {})

    def _edit_bet(self, key: str, question: Question) -> None:
        scene = self._scene
        typed = scene.typed_bet or str(scene.usual_bet)
        if key == "enter":
            self._answer(question, int(typed) if typed.removeprefix("-").isdecimal() else typed)
            scene.typed_bet = ""
        elif key in _ARROW_STEPS:
            step = _ARROW_STEPS[key] * scene.view.rules.min_bet
            scene.typed_bet = str(
                self._within_limits(int(typed) + step if typed.isdecimal() else 0)
            )
        elif key in ("backspace", "escape"):
            scene.typed_bet = scene.typed_bet[:-1] if key == "backspace" else ""
        elif key in "0123456789.,-":
            # A point or a sign is kept, so that 2.5 is refused rather than taken for 25.
            scene.typed_bet = (scene.typed_bet + key)[:_MOST_BET_LETTERS]
        else:
            self._advise(Remark("Type a whole number, or use the arrows. Enter bets.", "notice"))

    def _within_limits(self, bet: int) -> int:
        rules = self._table.view.rules
        return max(min(bet, rules.most_bet(self._table.me.chips)), rules.min_bet)

    def _answer(self, question: Question, choice: str | int) -> None:
        async def send() -> None:
            if self._table.question != question:
                return
            try:
                if correction := await self._sitting.answer(choice):
                    self._advise(correction)
                    self._scene.log.append(correction)
            except Refusal as refusal:
                self._answered = None
                self._advise(Remark(str(refusal), "bad"))

        self._drawn, self._answered = None, question
        if question.kind != "continue":
            self._advise()
        self._jobs.put_nowait(send)

    async def _hint(self) -> None:
        question = self._table.question
        lines = await self._sitting.hint()
        if self._table.question == question:
            self._advise(*(Remark(line, "chat") for line in lines))
            self._hint_is_for = question

    def _advise(self, *remarks: Remark) -> None:
        self._scene.advice, self._hint_is_for = remarks, None

    def _mark_quiz(self, typed: str) -> None:
        self._advise(Remark(adviser.mark_quiz(typed, self._table.me), "chat"))

    def _say(self, text: str) -> None:
        if text.strip("/"):
            self._run_command(text if text.startswith("/") else f"/say {text}")

    def _run_command(self, typed: str) -> None:
        async def run() -> None:
            reply = await run_slash(self._sitting, typed)
            self._advise(*[Remark(reply, "notice")] if reply else [])

        if typed.split()[0] == "/tables":
            self._open_lobby()
        else:
            self._jobs.put_nowait(run)

    def _show(self, menu: Menu | None) -> None:
        self._terminal.menu = menu

    def _open_lobby(self) -> None:
        self._lobby = self._menus.lobby()
        self._show(self._lobby)
        self._changed.set()

    def _quit(self) -> None:
        warnings = [w for w in (self._sitting.guests_warning(), self._sitting.stake_warning()) if w]
        if warnings:
            self._show(quit_menu(warnings, self._terminal.close, lambda: self._show(None)))
        else:
            self._terminal.close()
