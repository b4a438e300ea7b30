"""All five less usual rules at once, at a real table that crashes in mid-question."""

from tests.client.cli.invoking import in_process
from tests.end_to_end.driving import seated, until
from tests.end_to_end.test_restarts import reconnected
from tests.processes import records
from upcard_client.testing import serve

RULES = """
decks = 1
split_hands = 1
penetration = 0.5
hole_card = false
charlie = 5
hit_split_aces = true
early_surrender = "any"
original_bets_only = true
burn = 3
"""
ANSWERS = {"bet": 10, "move": "hit", "insurance": "no", "surrender": "no"}


async def play_until(table, condition):
    while not condition():
        if table.question:
            await table.answer(ANSWERS[table.question.kind])
        await anext(aiter(table))


async def test_an_early_surrender_survives_a_crash_and_the_shoes_and_books_verify(tmp_path, data):
    (rules := tmp_path / "ours.toml").write_text(RULES)
    with serve(rules, data=data) as server:
        async with seated(server) as ada:
            await play_until(ada, lambda: ada.verdict and ada.verdict.result != "not checked")
            assert ada.verdict.result == "verified"
            await play_until(ada, lambda: ada.question and ada.question.kind == "surrender")
            number = ada.view.round
            server.restart()
            await reconnected(ada)
            await until(ada, lambda: ada.question)
            await ada.answer("yes")
            await until(ada, lambda: any(one.round == number for one in ada.records))
    (record,) = (one for one in ada.records if one.round == number)
    assert (record.decisions, record.seats[0].moves, record.seats[0].net) == (
        "1e",
        ("surrender",),
        -5,
    )
    assert in_process("verify").returncode == 0
    (found,) = records(in_process("review", "--name", "ada", "--json").stdout)
    assert (found["rounds"], found["left_out"]) == (number, 0)


def test_line_mode_asks_for_early_surrender_and_names_a_charlie(tmp_path):
    (rules := tmp_path / "ours.toml").write_text(RULES)
    table = ("--rules", rules, "--pace", "instant", "--rounds", 1, "--cards", "2 T 3 2 2 3 9")
    talk = in_process("play", *table, typed=["10", "/hint", "n", "h", "h", "h"]).stdout
    assert "Best: play on." in talk and "5-card Charlie" in talk
