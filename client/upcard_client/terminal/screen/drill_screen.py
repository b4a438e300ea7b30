"""A drill on the full screen. A key answers, and the last mark stays under the next question."""

import asyncio

from upcard_client.output.glyphs import wrap
from upcard_client.storage.preferences import Preferences
from upcard_client.study.trainer.practice import Mark, Practice
from upcard_client.study.trainer.questions import MAX_DIGIT, ChartRow, DrillQuestion
from upcard_client.terminal.keyboard.layouts import layout_advice
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.terminal.screen.cards import FACE_DOWN, draw_cards
from upcard_client.terminal.screen.keys import LEAVE_KEYS, key_row
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.cards import Card

SECONDS_TO_GET_READY = 1.0
_MARK_ROWS = 5
_CARD_WIDTH, _MAX_CARD_HEIGHT, _MAX_TRAY_HEIGHT = 11, 9, 17


class DrillScreen:
    """Shows a practice until it is finished, or the learner leaves."""

    def __init__(self, practice: Practice, preferences: Preferences, title: str) -> None:
        self._practice, self._preferences, self._title = practice, preferences, title
        self._terminal = Terminal(preferences, self._draw, self._press)
        self._minus = False
        self._notice = ""
        self._flashing: asyncio.Task[None] | None = None
        self._flashed: int | None = None
        """How many of the question's cards have been flashed; None once it may be answered."""
        self._is_reading = False
        """Whether the cards wait for a key, while the instructions or a miss are read."""

    async def run(self) -> None:
        self._begin_question()
        try:
            await self._terminal.run()
        finally:
            if self._flashing:
                self._flashing.cancel()

    def _begin_question(self) -> None:
        self._minus = False
        if self._practice.question.flashed and not self._practice.finished:
            self._flashed, self._is_reading = 0, True
            if self._practice.streak:
                self._start_flashing()

    def _start_flashing(self) -> None:
        self._is_reading = False
        self._flashing = asyncio.create_task(self._flash(self._practice.question))

    async def _flash(self, question: DrillQuestion) -> None:
        await asyncio.sleep(SECONDS_TO_GET_READY)
        for self._flashed in range(1, len(question.flashed) + 1):
            self._terminal.redraw()
            await asyncio.sleep(question.seconds_a_card)
        self._flashed = None
        self._practice.start_clock()
        self._terminal.redraw()

    def _press(self, key: str) -> None:
        question, self._notice = self._practice.question, ""
        if key in LEAVE_KEYS or self._practice.finished:
            self._terminal.close()
        elif self._is_reading:
            self._start_flashing()
        elif self._flashed is not None:
            return
        elif question.options:
            self._answer(question.options.get(key), key)
        elif key == "enter":
            self._terminal.read_line(
                "Count:", lambda text: self._answer(question.parse_answer(text))
            )
        elif key in ("-", "+", "backspace"):
            self._minus = key == "-" and not self._minus
        else:
            self._answer(question.parse_answer(f"-{key}" if self._minus else key), key)

    def _answer(self, answer: str | None, key: str = "") -> None:
        if answer is None:
            self._notice = layout_advice(key) or "Answer with the keys under the question."
            return
        mark = self._practice.answer(answer)
        if self._practice.finished and mark.right:  # a last miss stays to be read
            self._terminal.close()
        self._begin_question()

    def _draw(self, canvas: Canvas) -> None:
        area, practice = canvas.area, self._practice
        self._draw_heading(canvas, area.row(0))
        felt = area.rows(1, max(area.height - _MARK_ROWS - 3, 1))
        canvas.fill(felt, "felt")
        if practice.finished:
            canvas.write(felt.row(felt.height // 2), "That was the last one.", "strong", "centre")
        else:
            self._draw_question(canvas, felt, practice.question)
        keys = area.rows(felt.y + felt.height, 1)
        canvas.fill(keys, "bar")
        canvas.write_spans(keys, self._keys(), "centre")
        below = area.rows(keys.y + 1, _MARK_ROWS).inset()
        if practice.marks:
            _draw_mark(canvas, below, practice.marks[-1])
        else:
            _write_lines(canvas, below, practice.drill.instructions, "quiet")
        footer = [("notice", self._notice)] if self._notice else key_row([("q", "quit")])
        canvas.write_spans(area.row(-1).inset(), footer, "right")

    def _draw_heading(self, canvas: Canvas, row: Area) -> None:
        practice = self._practice
        answered = len(practice.marks)
        score = f"{practice.right} of {answered} right, streak {practice.streak}"
        to_go = f"{practice.max_questions - answered} to go" if practice.max_questions else ""
        score = ", ".join(filter(None, [score if answered else "", to_go]))
        canvas.fill(row, "bar")
        canvas.write(row.inset().columns(0, row.width - len(score) - 3), self._title, "strong")
        canvas.write(row.inset(), score, align="right")

    def _draw_question(self, canvas: Canvas, felt: Area, question: DrillQuestion) -> None:
        picture, text = felt.rows(0, felt.height - 2), question.text
        if self._flashed is not None:
            card = question.flashed[self._flashed - 1] if self._flashed else FACE_DOWN
            self._draw_cards(canvas, picture, "", (card,))
            pace = f"{1 / question.seconds_a_card:.1f} cards a second"
            text = f"Card {self._flashed}, at {pace}" if self._flashed else "Ready: start from 0"
        elif question.tray:
            height = min(picture.height - 1, _MAX_TRAY_HEIGHT)
            lines = question.tray.lines(height, not canvas.ascii_only)
            canvas.write_lines(picture.rows(picture.height - len(lines)), lines, align="centre")
        elif question.hand:
            yours = picture.width * 3 // 5
            self._draw_cards(canvas, picture.columns(0, yours), "You", question.hand)
            self._draw_cards(canvas, picture.columns(yours), "Dealer", question.dealer)
        elif question.dealer:
            self._draw_cards(canvas, picture, "Dealer", question.dealer)
        else:
            felt = felt.rows(0, felt.height // 2 + 1)
        canvas.write(felt.row(-1), text, "strong", "centre")

    def _draw_cards(self, canvas: Canvas, area: Area, label: str, cards: tuple[Card, ...]) -> None:
        height = min(area.height - 1, _MAX_CARD_HEIGHT)
        area = area.rows((area.height - height) // 2, height + 1).centred(_CARD_WIDTH * len(cards))
        canvas.write(area.row(0), label, "quiet", "centre")
        draw_cards(canvas, area.rows(1), cards, self._preferences.four_colour, centre=True)

    def _keys(self) -> list[Span]:
        question = self._practice.question
        if self._practice.finished:
            return [("quiet", "Press any key")]
        if self._is_reading:
            return [("key", "Press any key to deal the cards")]
        if self._flashed is not None:
            return [("quiet", "Keep the count")]
        if self._minus:
            return [("strong", "minus "), ("key", f"1-{MAX_DIGIT}")]
        counting = {f"0-{MAX_DIGIT}": "answer", "-": "minus", "Enter": "longer number"}
        return key_row((question.options or counting).items())


def _draw_mark(canvas: Canvas, area: Area, mark: Mark) -> None:
    question = mark.question
    verdict = ("good" if mark.right else "bad", mark.verdict)
    canvas.write_spans(
        area.row(0), [verdict, ("quiet", f"  {question.text}  {mark.seconds:.1f} s")]
    )
    if not mark.right:
        _write_lines(canvas, area.rows(1, 2 if question.row else None), mark.why, "plain")
        if question.row:
            _draw_row(canvas, area.rows(3), question.row)


def _draw_row(canvas: Canvas, area: Area, row: ChartRow) -> None:
    columns = row.columns()
    heading = [("key" if picked else "quiet", text) for text, _, picked in columns]
    cells = [("active" if picked else "plain", text) for _, text, picked in columns]
    if width_of([*cells, legend := ("quiet", row.legend)]) <= area.width:
        cells.append(legend)
    canvas.write_spans(area.row(0), heading)
    canvas.write_spans(area.row(1), cells)


def _write_lines(canvas: Canvas, area: Area, text: str, style: str) -> None:
    canvas.write_lines(area, wrap(text, max(area.width, 20), ""), style)
