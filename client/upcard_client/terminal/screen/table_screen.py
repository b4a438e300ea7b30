"""The full screen at a table: follows the session, and draws it whenever anything has changed."""

import asyncio
import contextlib
import time
from collections.abc import Sequence

from upcard_client.net.driver import Driver
from upcard_client.net.tasks import first_of, run_jobs
from upcard_client.session.coaching import QUIZ
from upcard_client.session.narration import Remark, claim_words
from upcard_client.session.player_session import Cue, PlayerSession
from upcard_client.terminal.screen.canvas import Canvas, Span
from upcard_client.terminal.screen.drawing.layout import draw_table
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.keys import ALLOW_KEY, REFUSE_KEY
from upcard_client.terminal.screen.table_keys import TableKeys
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.commands import SitOut
from upcard_protocol.events import Event

LAST_RESULT_SECONDS = 2.5
_TICK_SECONDS = 0.25
_REFRESH_SECONDS = 1
_LESSON_SECONDS = 8
_NEWS_SECONDS = 10
"""How long an announcement stays above the footer. A busy log would scroll it away too soon."""


class TableScreen:
    """One session on the full screen. It keeps nothing of the game."""

    def __init__(self, session: PlayerSession) -> None:
        self._session = session
        self._client = session.client
        self._terminal = Terminal(
            session.settings,
            self._draw,
            lambda key: self._keys.press(key),
            on_drawn=self._drawn,
            on_paste=lambda text: self._keys.paste(text),
            line_keys="t/",
        )
        self._keys = TableKeys(session, self._terminal)
        self._news, self._news_at = "", 0.0
        self._was_covered = self._was_timed_out = False
        self._redrawn = asyncio.Event()
        session.on_told = self._note_news

    async def run(self, driver: Driver) -> None:
        """Play until the player quits, or the rounds asked for are over."""
        chores = self._run_coach_jobs(), self._tick(), self._refresh_menus(), self._show_next_tips()
        await first_of(self._terminal.run(), self._listen(driver), *chores)

    async def _listen(self, driver: Driver) -> None:
        async for update in driver.updates():
            self._session.absorb(update)
            if cue := self._session.take_cue():
                self._take_cue(cue)
            self._terminal.redraw()
        await asyncio.sleep(LAST_RESULT_SECONDS)

    def _note_news(self, _event: Event | None, remarks: Sequence[Remark]) -> None:
        for remark in remarks:
            if remark.place == "news":
                self._news, self._news_at = remark.text, time.monotonic()

    def _take_cue(self, cue: Cue) -> None:
        if cue.ring:
            self._terminal.ring()
        if cue.quiz and not self._terminal.is_covered:
            self._terminal.read_line(QUIZ, self._session.coach.mark_quiz)

    def _drawn(self) -> None:
        if self._session.claims and self._keys.seen_claim is None and self._session.settings.bell:
            self._terminal.ring()
        self._keys.note_what_is_seen()
        self._keep_place_under_menus()
        self._redrawn.set()
        self._redrawn = asyncio.Event()

    def _keep_place_under_menus(self) -> None:
        """Pause for a host in the admin menus. Bring back anyone who timed out under a menu."""
        seat, is_covered = self._client.seat, self._terminal.is_covered
        self._keys.host_menus.pause_while_open(self._scene().seconds_left(seat) if seat else None)
        if not is_covered:
            is_timed_out = seat is not None and seat.sat_out_by == "clock"
            if is_timed_out and self._was_covered and not self._was_timed_out:
                self._client.send(SitOut(False))
            self._was_timed_out = is_timed_out
        self._was_covered = is_covered

    async def _run_coach_jobs(self) -> None:
        """Run any jobs for the coach after each redraw, which follows every key."""
        while await self._redrawn.wait():
            if self._session.coach.jobs:
                await run_jobs(self._session.coach.jobs)
                self._terminal.redraw()

    async def _tick(self) -> None:
        """Redraw as clocks and reactions change. Otherwise sleep."""
        while True:
            if any(shown := self._timed_things()):
                await asyncio.sleep(_TICK_SECONDS)
                if self._timed_things() != shown:
                    self._terminal.redraw()
            else:
                await self._redrawn.wait()

    async def _refresh_menus(self) -> None:
        """Have a menu ask for its list as it opens, and about once a second after that."""
        while await self._redrawn.wait():
            while (menu := self._terminal.menu) and menu.refresh:
                menu.refresh()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_REFRESH_SECONDS):
                        while self._terminal.menu is menu:
                            await self._redrawn.wait()

    async def _show_next_tips(self) -> None:
        """Move on to the next tip when one has been in view for a while at the same question."""
        while await self._redrawn.wait():
            if all(shown := self._lesson_on_show()):
                await asyncio.sleep(_LESSON_SECONDS)
                if self._lesson_on_show() == shown:
                    self._session.teach_next()
                if self._lesson_on_show() != shown:
                    self._terminal.redraw()

    def _lesson_on_show(self) -> tuple[object, ...]:
        session = self._session
        is_in_view = not (self._terminal.is_covered or session.advice)
        return (session.question, session.tip, is_in_view)

    def _timed_things(self) -> tuple[object, ...]:
        scene = self._scene()
        clocks = [left for seat in scene.view.seats if (left := scene.seconds_left(seat))]
        return (clocks, scene.reactions, self._fresh_news())

    def _fresh_news(self) -> str:
        return self._news if time.monotonic() - self._news_at < _NEWS_SECONDS else ""

    def _draw(self, canvas: Canvas) -> None:
        draw_table(canvas, self._scene())
        commands = self._keys.menus.commands
        if (self._terminal.typed or "").startswith("/") and commands.items():
            commands.draw_box(canvas)

    def _scene(self) -> Scene:
        session, client = self._session, self._client
        now, news = time.monotonic() + client.clock_ahead, self._fresh_news()
        names = (seat.name for seat in client.view.seats)
        return Scene(
            view=client.view,
            me=client.name,
            question=session.question,
            chosen=client.chosen,
            chances=session.party.chances,
            follows=client.follows,
            now=now,
            tally=session.tally,
            log=_without_latest(session.log, {news, *(each.text for each in session.advice)}),
            chat=session.chat.lines,
            reactions={
                name: text for name in names if (text := session.chat.reaction_of(name, now))
            },
            notes=self._notes(),
            amount=self._keys.amount_text(),
            verdict=client.moment.verdict,
            link_trouble=session.link_trouble,
            hosting=session.hosting,
            shows_invitation=self._keys.shows_invitation,
            four_colour=session.settings.four_colour,
        )

    def _notes(self) -> list[Span]:
        """The lines above the footer, most urgent last: the first are dropped if room is short."""
        session = self._session
        notes: list[Span] = [("notice", news)] if (news := self._fresh_news()) else []
        if session.tip and not session.advice:
            notes.append(("lesson", f"Tip: {session.tip}"))
        if advice := session.advice:
            notes.append((advice[0].tone, "\n".join(remark.text for remark in advice)))
        if session.claims:
            keys = f" [{ALLOW_KEY}] gives them the chips; [{REFUSE_KEY}] refuses. "
            notes += [("key", claim_words(session.claims[0])), ("active", keys)]
        return notes


def _without_latest(log: Sequence[Remark], on_show: set[str]) -> list[Remark]:
    """The log, less what the felt shows and less the latest remark with each text in `on_show`."""
    kept = []
    for remark in reversed(log):
        if remark.text in on_show:
            on_show = on_show - {remark.text}
        elif remark.place != "felt":
            kept.append(remark)
    return kept[::-1]
