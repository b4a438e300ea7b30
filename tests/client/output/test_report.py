"""Tables, colour and progress bars."""

import sys
import threading

import click
import pytest

from upcard_client.output import progress, report
from upcard_client.output.report import Report, width_of


@pytest.fixture
def terminal(capsys, monkeypatch):
    """Call it inside a test: both streams then claim to be a terminal."""

    def become():
        monkeypatch.setenv("TERM", "xterm-256color")
        monkeypatch.setenv("COLUMNS", "40")
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)

    return become


def test_a_table_lines_up_wide_names_and_reads_no_markup():
    page = Report()
    rows = [["李小龍", "5"], [page.paint("[red]:smile:\x1b"), "-120"]]
    assert [line.rstrip() for line in page.table(["Who", "Net"], rows)] == [
        "Who             Net",
        "李小龍            5",
        "[red]:smile:?  -120",
    ]


def test_on_a_narrow_terminal_text_wraps_and_figures_keep_their_colour(terminal):
    terminal()
    page = Report()
    lines = page.table(["Who", "Net"], [["x" * 60, page.gain("+1234567", 1)]])
    assert max(map(width_of, lines)) == 39
    assert "".join(lines).count("x") == 60 and "\x1b[32m+1234567" in lines[1]


def test_windows_gets_the_same_text_through_rich(terminal, monkeypatch, capsys):
    terminal()
    monkeypatch.setattr(report, "WINDOWS", True)
    page = Report()
    page.show(page.paint("[b] " + "long " * 20 + "line", "good"), "", "end")
    assert click.unstyle(capsys.readouterr().out) == "[b] " + "long " * 20 + "line\n\nend\n"


def test_slow_work_shows_its_progress_on_a_terminal(terminal, monkeypatch, capsys):
    terminal()
    monkeypatch.setattr(progress, "SECONDS_BEFORE_SHOWING", 0)
    shown = ""
    for item in progress.tracked("abcd", "Dealing [b]", 4):
        while item == "c" and "50%" not in shown:
            threading.Event().wait(0.01)
            shown += capsys.readouterr().err
    assert "Dealing [b]" in shown


def test_quick_work_and_pipes_show_nothing(terminal, monkeypatch, capsys):
    threads = threading.active_count()
    with progress.progress("Dealing"):
        assert threading.active_count() == threads
    terminal()
    monkeypatch.setattr(progress, "SECONDS_BEFORE_SHOWING", 3600)
    assert list(progress.tracked("ab", "Dealing", 2)) == ["a", "b"]
    assert capsys.readouterr() == ("", "")


def test_paragraphs_break_between_words(capsys):
    page = Report()
    page.width = 24
    page.show_paragraphs("Luck and mistakes make +25.0 chips.", "Thanks!")
    assert capsys.readouterr().out == "Luck and mistakes make\n  +25.0 chips.\nThanks!\n"
