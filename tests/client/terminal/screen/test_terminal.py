"""The screen's `Terminal`: which keys and pastes reach a table, a menu or a line of typing."""

import pytest

from tests.client.terminal.screen.typist import typist
from upcard_client.terminal.screen.menu import Item, Menu


@pytest.mark.parametrize(
    "pasted",
    ["hello, hi shop\r", "\x1b[200~h\x1b[201~", "\x1b[200~25\r\x1b[201~", "5 hits\r\rs", "\x1bh"],
    ids=ascii,
)
async def test_a_paste_or_an_alt_key_is_never_a_key(pasted):
    async with typist() as person:
        await person.types(pasted)
        await person.types("k")
        assert person.keys == ["k"]


@pytest.mark.parametrize("line_end", ["\r", "\n", "\r\n"], ids=ascii)
async def test_lines_pasted_into_chat_without_brackets_are_one_message(line_end):
    async with typist() as person:
        await person.types("t")
        await person.types(f"look at this{line_end}s{line_end}")
        assert (person.lines, person.keys) == (["look at this s"], ["t"])


async def test_a_paste_that_goes_on_in_the_next_read_is_still_a_paste(monkeypatch):
    monkeypatch.setattr("upcard_client.terminal.screen.terminal.PASTE_GAP_SECONDS", 600)
    async with typist() as person:
        for read in ("t", "first line\r", "\n", "s", "5\r"):
            await person.types(read)
        assert (person.lines, person.keys) == (["first line"], ["t"])


async def test_a_fast_typist_loses_nothing():
    async with typist() as person:
        for burst in ("25\r", "thush now\r", "/pause\r/resume\r"):
            await person.types(burst)
        assert person.keys == ["2", "5", "enter", "t", "/", "/"]
        assert person.lines == ["hush now", "/pause", "/resume"]


@pytest.mark.parametrize(
    ("burst", "hurried"),
    [
        ("hh", False),
        ("s", False),
        ("2.5\r", False),
        ("ok", True),
        ("12:30\r", True),
        ("10\r20", True),
    ],
    ids=ascii,
)
async def test_keys_in_one_read_are_hurried_unless_they_are_a_number_or_a_held_key(burst, hurried):
    async with typist() as person:
        await person.types(burst)
        assert person.hurried == [hurried] * len(burst)


async def test_a_paste_does_not_work_a_menu_and_escape_with_the_next_key_does():
    async with typist() as person:
        item = Item("Pause", action=lambda: person.lines.append("paused"), key="p")
        person.terminal.show(Menu("Admin", lambda: [item]))
        await person.types("please pass\r")
        await person.types("\x1bs")
        assert (person.lines, person.keys, person.terminal.menu) == ([], ["s"], None)


async def test_a_line_can_be_edited_and_alt_does_not_drop_it():
    async with typist() as person:
        await person.types("tone 15\x1b[D2")
        await person.types("\x1bx\x1bb\x1bb🧑\u200d🚀 \r")
        assert person.lines == ["🧑\u200d🚀 one 125"]


@pytest.mark.parametrize(
    "emoji", ["❤\ufe0f", "🧑\u200d🚀", "🇩🇪", "👍🏽", "1\ufe0f\u20e3"], ids=ascii
)
async def test_columns_line_up_in_a_terminal_that_measures_emoji_otherwise(emoji):
    def draw(canvas):
        canvas.write(canvas.area, text)
        canvas.write(canvas.area.columns(12), "| end")

    text = f"{emoji * 3}a"
    async with typist(draw) as person:
        assert person.output.count(emoji) == 3
        for text in (f"{emoji * 3}c", f"b{emoji}", "plain"):  # noqa: B007 (draw reads it)
            await person.types("k")
            row = person.screen.buffer[0]
            assert [row[x].data for x in range(8, 17)] == [*"    | end"]
        assert person.text.startswith("plain       | end")


async def test_an_emoji_that_replaces_another_is_drawn():
    shown = ["🍀"]
    async with typist(lambda canvas: canvas.write(canvas.area, shown[-1])) as person:
        shown.append("🎉")
        await person.types("k")
        assert person.text.startswith("🎉")
