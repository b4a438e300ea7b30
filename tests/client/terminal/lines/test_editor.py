"""Line mode on a real terminal: editing, and pastes that must not play."""

import io
import time

import pyte
import pytest
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.keys import Keys

from tests.server.net.rig import eventually
from tests.terminal import CTRL_C, ENTER, terminal
from upcard_client.terminal.lines import editor
from upcard_client.terminal.lines.editor import PASTE_SECONDS, edited

LEFT = "\x1b[D"


def playing(**options):
    fixed = ("play", "--plain", "--rules", "casino", "--pace", "instant")
    return terminal(*fixed, "--cards", "TS TH QS 9H " * 2, width=120, height=60, **options)


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        (["1", "5", Keys.Left, "2"], "12|5"),
        ([Keys.Left, Keys.Backspace, "a", Keys.Right, Keys.Delete], "a|"),
        (["abc", Keys.Home, Keys.Delete, Keys.End, Keys.Backspace], "b|"),
        (["one two ", Keys.ControlW], "one |"),
        (["abcd", Keys.Left, Keys.ControlU], "|d"),
        (["abcd", Keys.Left, Keys.ControlK], "abc|"),
        (["a", Keys.F5, Keys.Up], "a|"),
    ],
)
def test_keys_edit_the_line(keys, line):
    text, cursor = "", 0
    for key in keys:
        text, cursor = edited(text, cursor, key)
    assert f"{text[:cursor]}|{text[cursor:]}" == line


@pytest.mark.parametrize("kind", ["xterm-256color", "dumb"])
def test_a_bet_is_edited_and_the_keypad_types_digits(kind):
    with playing(TERM=kind) as screen:
        screen.shows("Bet 5 to 500")
        keypad_2, unknown = "\x1bOr", "\x1b[99;5u"
        screen.press("1日5" + LEFT + "\x7f" + keypad_2 + unknown)
        screen.shows("(q to quit): 125\n")
        screen.press(ENTER)
        screen.shows(": 01 :>")
        screen.press("s" + ENTER)
        screen.shows("20 beats 19: +125")
        screen.press(CTRL_C)
        assert screen.exit_status() == 0
        assert screen.process.getecho()
    assert "You finish 125 chips up." in screen.text and "Final Statistics" in screen.text


def test_pasted_text_never_plays():
    with playing() as screen:
        screen.shows("Bet 5 to 500")
        screen.press("\x1b[200~\uff12\uff150\n\x1b[201~")
        screen.shows("(q to quit): \uff12\uff150")
        assert ":play:>" not in screen.text
        screen.press(ENTER)
        screen.shows(": 01 :>")
        screen.press("/say one\rh\r")
        screen.shows(": 01 :> /say one h")
        time.sleep(2 * PASTE_SECONDS)  # any sooner, and the Enter would be part of the paste
        screen.press(ENTER)
        screen.shows("<login> one h")
        screen.press("s" + ENTER)
        screen.shows("20 beats 19: +250")


@pytest.mark.parametrize(("typed", "entered"), [("s", ""), ("/say hi", "/say hi")])
async def test_half_an_answer_is_dropped_with_its_question_but_chat_is_not(
    typed, entered, monkeypatch
):
    with create_pipe_input() as keys:
        monkeypatch.setattr(editor, "create_input", lambda: keys)
        console = editor.EditingConsole(io.StringIO())
        with console.reading():
            console.ask("First: ")
            keys.send_text(typed)
            await eventually(lambda: console.out.getvalue().endswith(typed))
            console.ask("Second: ")
            keys.send_text(ENTER)
            assert await console.next_line() == entered


async def test_news_takes_the_place_of_the_prompt_and_what_is_half_typed(monkeypatch):
    with create_pipe_input() as keys:
        monkeypatch.setattr(editor, "create_input", lambda: keys)
        console = editor.EditingConsole(io.StringIO())
        with console.reading():
            console.ask("A long question: ")
            keys.send_text("25")
            await eventually(lambda: console.out.getvalue().endswith("25"))
            for news in ("bo bet", "lin bet"):
                console.say(news)
                console.ask("A long question: ")
    screen = pyte.Screen(80, 3)
    pyte.Stream(screen).feed(console.out.getvalue().replace("\n", "\r\n"))
    assert [row.rstrip() for row in screen.display] == ["bo bet", "lin bet", "A long question: 25"]
