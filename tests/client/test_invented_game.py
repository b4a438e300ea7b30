"""Both front ends show and play a game, questions, options, an outcome and an event, all new."""

from tests.client.cli.invoking import in_process
from tests.client.invented_game import inventing
from tests.terminal import ENTER, terminal


def test_line_mode_plays_it():
    with inventing() as (address, answers):
        typed = ["10", "lots", "7", "/hint", "hit", "waddle AWAY"]
        run = in_process("join", address, "--rounds", 1, "--train", typed=typed)

    assert (run.returncode, answers) == (0, [7, "waddle_off"])
    for words in (
        "Table pond: Goose, for up to nine beans.",
        "How many beans? (2 to 9) 10\nGive a whole number from 2 to 9.",
        "The goose hisses.",
        "[[k :of spades] [q :of hearts] [9 :of diamonds]]: 77",
        "Will you bluff the goose? (h = Honk loudly, 1 = Waddle away)",
        "The coach knows only blackjack.",
        "You: the goose gave way: +7",
        ":WIN :> Overall: 1",
    ):
        assert words in run.stdout
    assert "bust" not in run.stdout and "  h  hit" not in run.stdout
    assert all(in_process(report).returncode == 0 for report in ("history", "stats"))


def test_the_full_screen_plays_it():
    with inventing() as (address, answers), terminal("join", address, "--name", "ada") as screen:
        screen.shows("pond", "for up to nine beans", "How many beans")
        screen.press("7" + ENTER)
        screen.shows("The goose hisses.", "Will you bluff the goose?", "[1] waddle away", "77")
        screen.press("1")
        assert "bust" not in screen.shows("The goose gave way.", "GOOSED +7").lower()
        screen.press("q")
        assert (screen.exit_status(), answers) == (0, [7, "waddle_off"])
