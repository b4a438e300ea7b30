"""`blackjack grade`, held to the exact coach and to edges that were worked out elsewhere."""

import csv
import functools

import pytest
from msgspec.structs import replace

from tests.client.bots.scripts import script
from tests.client.cli.invoking import facts, run
from upcard_client.bots.bot import Bot
from upcard_client.bots.built_in import basic
from upcard_client.lab.grading.exam import Exam
from upcard_client.lab.grading.gradebook import Gradebook
from upcard_client.lab.grading.grader import CellMove, Grader
from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.referee import ExamAnswer, Referee
from upcard_client.lab.submissions.submission import Submission
from upcard_client.output.report import Report
from upcard_client.storage.rule_files import load_rules
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.odds import evaluate
from upcard_client.study.coach.positions import position
from upcard_protocol.rules import PRESETS

pytestmark = pytest.mark.usefixtures("charts")

CASINO = PRESETS["casino"]
grader_for = functools.cache(Grader)


@pytest.fixture(autouse=True)
def random_hashes(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "random")


@pytest.fixture(autouse=True)
def values_shared(monkeypatch):
    """A grader takes seconds to work out the values of a rule set, and keeps them."""
    monkeypatch.setattr("upcard_client.lab.grading.gradebook.Grader", grader_for)


def graded(bot, rules=CASINO):
    referee = Referee(bot, lenient=False, traced=False)
    exam = Exam(rules)
    assert sum(1 for _ in exam.play(referee, 0)) == exam.rounds
    return grader_for(rules).grade(referee.notes.decisions)


def test_basic_makes_no_mistakes_and_has_its_known_edge():
    grade = graded(basic())
    assert grade.mistakes == {}
    # By Hugues Hoppe's analyser (hhoppe/blackjack), for the chart played to the letter.
    assert grade.edge == pytest.approx(-0.0033322, abs=1e-5)


def test_never_surrendering_early_costs_what_the_rule_is_worth():
    rules = replace(CASINO, early_surrender="any")
    grade = graded(Bot(basic().move), rules)
    assert {choice.kind for choice in grade.mistakes} == {"early surrender"}
    assert grade.cost == pytest.approx(chart_for(rules).edge - chart_for(CASINO).edge, abs=5e-5)
    assert grade.edge == pytest.approx(-0.0033322, abs=1e-5)


def test_a_mistake_costs_its_exact_chance_times_the_coachs_difference():
    def move(view):
        is_king_and_queen = {card[0] for card in view.cards} == {"K", "Q"}
        if is_king_and_queen and view.hands_held == 1 and view.upcard == 11:
            return "hit"
        return "stand" if (view.total, view.upcard) == (11, 6) else chart.move(view)

    chart = chart_for(CASINO)
    grade = graded(Bot(move, insure=lambda _: True))
    assert list(grade.mistakes) == [
        CellMove("hard 11", "6", "stand", "double"),
        CellMove("any hand", "A", "insure", "no insurance"),
        CellMove("pair T", "A", "hit", "stand"),
        CellMove("hard 11", "6", "stand", "hit"),
    ]
    _, insurance, king_and_queen, _ = grade.mistakes.values()
    assert insurance == pytest.approx(1 / 13 * (1 - 3 * 96 / 311) / 2)
    values = evaluate(position(CASINO, "K Q", "A")).ev
    chance = 2 * 24**3 / (312 * 311 * 310) * (1 - 94 / 309)
    assert king_and_queen == pytest.approx(chance * (values["stand"] - values["hit"]))


def test_the_last_split_allowed_is_valued_as_one_split():
    decision = ExamAnswer("move", (8, 8), 6, ("hit", "stand", "split"), hands_held=3, chose="stand")
    values = evaluate(position(replace(CASINO, split_hands=2), "8 8", "6")).ev
    cost = grader_for(CASINO).grade({decision: 1}).cost
    assert cost == pytest.approx(values["split"] - values["stand"])


def test_a_class_gets_a_summary_and_each_student_a_report_of_their_own(tmp_path):
    timid = "def move(view):\n    return 'Hit' if view.total < 12 else 'stand'"
    script(tmp_path / "class/Ada Lovelace_1_assignsubmission_file_", "bot", timid)
    for name in ("Bo", "bo ", "=Cy"):
        script(tmp_path / f"class/{name}_2_assignsubmission_file_", "bot", "def move(view)")
    reports = tmp_path / "reports"
    result = run("grade", tmp_path / "class", "--reports", reports, status=1)
    assert "stands on hard totals that should hit" in result.stdout
    assert "Bo: bot.py, line 1: SyntaxError" in result.stderr
    written = {path.name: path.read_text("utf-8") for path in reports.iterdir()}
    assert len({name.casefold() for name in written}) == 4
    assert "SyntaxError" in written["_Cy report.txt"]
    card = written["Ada Lovelace report.txt"]
    assert "bot.py, line 2: move(): 'Hit' is not on offer" in card
    assert "Bo" not in card and str(tmp_path) not in card
    assert "hard 16  S  S  S  S  S *S *S *S *S *S     S  S  S  S  S  H  H  R  R  R" in card
    assert max(map(len, card.splitlines())) < 80


def test_a_chart_is_graded_for_a_script(tmp_path):
    (path := tmp_path / "mine.csv").write_text(",2,3,4,5,6,7,8,9,T,A\n13,S,S,S,S,S,S,H,H,H,S\n")
    (result,) = facts("grade", path)["results"]
    assert result["incomplete"] is True
    costs = [mistake.pop("cost") for mistake in result["mistakes"]]
    assert costs == sorted(costs, reverse=True)
    assert result["by_kind"] == {"hard": pytest.approx(sum(costs))}
    assert result["mistakes"] == [
        {"hand": "hard 13", "dealer": dealer, "chose": "stand", "best": "hit"} for dealer in "7A"
    ]


def test_a_spreadsheet_gets_a_row_for_each_student_with_names_kept_as_text(capsys):
    ada, failed = Entrant(Submission("=ada")), Entrant(Submission("-bo", problem="no file"))
    ada.notes.decisions[ExamAnswer("insurance", (7, 9), 1, ("yes", "no"), 1, "yes")] = 0.01
    Gradebook([failed, ada], load_rules("casino")).print_csv(excel=False)
    first, second = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (first["strategy"], first["mistakes"], first["error"]) == ("'=ada", "1", "")
    assert float(first["cost"]) == pytest.approx(0.01 * (1 - 3 * 96 / 309) / 2)
    assert first["dearest"] == "any hand against A: insure; better is no insurance"
    assert (second["strategy"], second["cost"], second["error"]) == ("'-bo", "", "'-bo: no file")


def test_a_habits_cost_to_the_class_is_a_mean_over_everyone():
    entrants = [Entrant(Submission(name)) for name in ("ada", "bo", "cy", "di")]
    for entrant, answer in zip(entrants, ("yes", "yes", "yes", "no"), strict=True):
        entrant.notes.decisions[ExamAnswer("insurance", (7, 9), 1, ("yes", "no"), 1, answer)] = 0.5
    *_, habit = Gradebook(entrants, load_rules("casino")).summary_lines(Report())
    each = 0.5 * (1 - 3 * 96 / 309) / 2
    assert habit.split() == ["takes", "insurance", "3", f"{each * 3 / 4:.3%}"]


def test_an_incomplete_chart_comes_last_and_is_marked_everywhere(tmp_path, capsys):
    lazy, whole = Entrant(Submission("lazy")), Entrant(Submission("whole"))
    lazy.notes.incomplete = True
    for entrant, answer in ((lazy, "no"), (whole, "yes")):
        entrant.notes.decisions[ExamAnswer("insurance", (7, 9), 1, ("yes", "no"), 1, answer)] = 0.5
    book = Gradebook([lazy, whole], load_rules("casino"))
    assert [row.get("incomplete") for row in book.results()] == [None, True]
    book.print_csv(excel=False)
    rows = csv.DictReader(capsys.readouterr().out.splitlines())
    assert [(row["strategy"], row["incomplete"]) for row in rows] == [
        ("whole", ""),
        ("lazy", "True"),
    ]
    first, second = book.summary_lines(Report())[3:5]
    assert ("incomplete" in first, "incomplete" in second) == (False, True)
    book.write_reports(tmp_path)
    assert "incomplete" not in (tmp_path / "whole report.txt").read_text("utf-8")
    card = (tmp_path / "lazy report.txt").read_text("utf-8")
    assert "incomplete" in card and "no mistakes" not in card


def test_it_needs_a_strategy():
    assert "Name a strategy" in run("grade", status=2).stderr
