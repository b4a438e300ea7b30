"""A drill in line mode."""

import time
from collections.abc import Callable
from typing import TextIO

from upcard_client.output.wording import ranks_of
from upcard_client.study.trainer.practice import Mark, Practice
from upcard_client.study.trainer.questions import DrillQuestion
from upcard_client.terminal.keyboard.layouts import latin_keys
from upcard_client.terminal.lines.answers import QUIT
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.lines.line_input import ask_line

_TRAY_HEIGHT = 12
_SECONDS_TO_GET_READY = 1.5


def drill_in_lines(
    practice: Practice, out: TextIO, unicode: bool, on_mark: Callable[[Mark], None]
) -> None:
    """Ask until the last question, `q`, or the end of input."""
    console = Console(out)
    console.say(f"{practice.drill.instructions} Type q to stop.")
    while not practice.finished:
        question = practice.question
        console.say("")
        if question.tray:
            console.say(*question.tray.lines(_TRAY_HEIGHT, unicode))
        if question.flashed and console.interactive and out.isatty():
            if not practice.streak and _is_quit(ask_line(console, "Enter deals the cards: ")):
                break
            _flash(question, out)
        elif question.flashed:
            console.say(f"Cards: {ranks_of(question.flashed)}")
        console.say(question.text)
        practice.start_clock()
        if (answer := _read_answer(question, console)) is None:
            break
        mark = practice.answer(answer)
        console.say(mark.verdict, *([] if mark.right else _lesson(mark)))
        on_mark(mark)
    console.ask(None)


def _flash(question: DrillQuestion, out: TextIO) -> None:
    """Show each card in place of the last. Its number tells two of one rank apart."""
    frames = [("Ready...", _SECONDS_TO_GET_READY)]
    for number, card in enumerate(question.flashed, 1):
        frames.append((f"Card {number:2}:  {ranks_of([card])}", question.seconds_a_card))
    for text, seconds in [*frames, ("", 0)]:
        out.write(f"\r{text:16}\r")
        out.flush()
        time.sleep(seconds)


def _is_quit(line: str | None) -> bool:
    return line is None or latin_keys(line).removeprefix("/") in QUIT


def _read_answer(question: DrillQuestion, console: Console) -> str | None:
    options = ", ".join(f"[{key}] {answer}" for key, answer in question.options.items())
    while True:
        line = ask_line(console, f"{options or 'Count'}: ")
        if line is None or _is_quit(line):
            return None
        if (answer := question.parse_answer(latin_keys(line))) is not None:
            return answer
        console.say("Type one of those, or q to stop." if options else "Type a number, such as -2.")


def _lesson(mark: Mark) -> list[str]:
    if not (row := mark.question.row):
        return [mark.why]
    headings, cells, _ = zip(*row.columns(), strict=True)
    return [mark.why, "".join(headings).rstrip(), "".join(cells) + row.legend]
