"""`blackjack simulate`, with its real worker processes."""

import csv
import itertools
import json
import os
import random
import signal
import sys
import zipfile

import click
import pytest

from tests.client.bots.scripts import script
from tests.client.cli.invoking import facts, run
from tests.client.lab.exports import write
from tests.processes import blackjack, started
from upcard_client.lab.simulator.entrant import Entrant
from upcard_client.lab.simulator.ranking import groups_of, ranking_lines, result_rows
from upcard_client.lab.simulator.referee import Notes
from upcard_client.lab.simulator.simulation import BATCH_ROUNDS, Simulation
from upcard_client.lab.simulator.totals import Totals
from upcard_client.lab.submissions.submission import Submission
from upcard_client.output.report import Report, width_of
from upcard_protocol.rules import Rules

STANDS = "def move(view):\n    return 'stand'\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture(autouse=True)
def hash_seed_restored(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "random")


def each(*strategies):
    return [word for strategy in strategies for word in ("--strategy", strategy)]


def test_a_seed_gives_one_result_whatever_the_jobs(new_interpreters, tmp_path):
    script(tmp_path, "_memory", "calls = []")
    source = """
        import random
        from _memory import calls
        def move(view):
            calls.append(1)
            if len(calls) % 7 == 0:
                return next(iter(set(view.moves)))
            return random.choice(view.moves)
    """
    strategy = script(tmp_path, "fickle", source)
    arguments = ("simulate", *each(strategy), "--rounds", BATCH_ROUNDS + 500, "--seed", 5)
    alone = facts(*arguments, "--jobs", 1)
    assert alone == facts(*arguments, "--jobs", 2)
    assert alone["results"][0]["rounds"] == BATCH_ROUNDS + 500


def test_the_seed_that_was_picked_repeats_the_run_and_another_does_not():
    arguments = ("simulate", *each("random"), "--rounds", 2000)
    first = facts(*arguments)
    assert facts(*arguments, "--seed", first["seed"]) == first
    assert facts(*arguments, "--seed", -1)["results"] != first["results"]


def test_a_folder_is_ranked_on_the_same_shoes_each_in_a_process_of_its_own(tmp_path, charts):
    source = f"import os\nprint('process', os.getpid())\nos.write(1, b'raw\\n')\n{STANDS}"
    twins = [script(tmp_path / "class", name, source) for name in ("ada", "bo")]
    arguments = ("--rounds", 3000, "--seed", 1, "--jobs", 1, "--json")
    result = run("simulate", *each(tmp_path / "class", "basic"), *arguments)
    basic, ada, bo = json.loads(result.stdout)["results"]
    assert [basic["strategy"], ada["strategy"], bo["strategy"]] == ["basic", *twins]
    assert basic["edge"] > ada["edge"] == bo["edge"] == ada["net"] / ada["bets"]
    assert (basic["rounds"], basic["bets"]) == (3000, 15_000)
    assert basic["high"] - basic["edge"] == pytest.approx(1.96 * basic["stderr"])
    assert (basic["rank"], ada["rank"], bo["rank"]) == (1, 2, 2)
    printed = dict(line.split(" process ") for line in result.stderr.splitlines())
    assert list(printed) == [f"[{twin}]" for twin in twins]
    assert len(set(printed.values())) == 2


def test_faults_are_placed_and_the_other_results_stand(tmp_path):
    faults = {
        "exits": ("__import__('os')._exit(3)", ": its process ended, with status 3"),
        "hangs": (
            "__import__('time').sleep(600)",
            ", line 3: no answer in 3 s. Is there an endless loop?",
        ),
        "illegal": ("return 'fold'", ", line 3: move(): 'fold' is not on offer"),
        "quits": ("raise SystemExit", ", line 3: SystemExit"),
        "raises": ("return 1 / 0", ", line 3: ZeroDivisionError: division by zero"),
    }
    expected = []
    for name, (line, complaint) in faults.items():
        source = f"def move(view):\n    if view.total == 16:\n        {line}\n    return 'stand'\n"
        expected.append(script(tmp_path / "class", name, source) + complaint)
    expected.append(script(tmp_path / "class", "typo", "def move(view)") + ", line 1: SyntaxError")
    arguments = ("simulate", *each("dealer"), "--rounds", 500, "--seed", 1)
    result = blackjack(*arguments, *each(tmp_path / "class"), "--timeout", 3, "--json")
    report = json.loads(result.stdout)
    assert result.returncode == 1
    assert report["results"] == facts(*arguments)["results"]
    for failure, start in zip(report["failures"], expected, strict=True):
        assert failure["error"].startswith(start)
        assert failure["error"] in result.stderr
    assert "6 strategies failed" in result.stderr


def test_the_fault_reported_is_the_first_whatever_the_jobs(tmp_path):
    source = """
        import itertools
        calls = itertools.count()
        def move(view):
            assert next(calls) < 2000, view.seen
            return "stand"
    """
    arguments = ("simulate", *each(script(tmp_path, "tires", source)), "--seed", 1)
    assert facts(*arguments, "--jobs", 1, status=1) == facts(*arguments, "--jobs", 3, status=1)


def tiring(tmp_path):
    """Plays one batch, and then says its process's number and waits."""
    source = """
        import os, sys, time
        if hasattr(sys, "played"):
            print(os.getpid(), flush=True)
            time.sleep(600)
        sys.played = True
        def move(view):
            return "stand"
    """
    return ("simulate", *each(script(tmp_path, "tiring", source)), "--jobs", 1, "--timeout", 600)


@posix_only
def test_ctrl_c_prints_the_results_so_far(tmp_path):
    with started(*tiring(tmp_path), "--json", start_new_session=True) as command:
        command.stderr.readline()
        os.killpg(command.pid, signal.SIGINT)
        output, errors = command.communicate(timeout=60)
    report = json.loads(output)
    assert (command.returncode, report["interrupted"]) == (130, True)
    assert report["results"][0]["rounds"] == BATCH_ROUNDS
    assert errors == "Interrupted. These are the results so far.\n"


@posix_only
def test_no_worker_outlives_the_command(tmp_path):
    with started(*tiring(tmp_path), fork=False, variables={"TMPDIR": str(tmp_path)}) as command:
        command.stderr.readline()
        command.kill()
        # A worker holds the command's stderr, so this ends only once they have all gone.
        assert command.communicate(timeout=60) == ("", "")


def test_csv_keeps_a_name_as_text_and_lists_failures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script(tmp_path, "=1+1", STANDS)
    script(tmp_path, "empty", "")
    arguments = ("simulate", *each("=1+1.py", "empty.py"), "--rules", "classic", "--rounds", 200)
    good, bad = csv.DictReader(run(*arguments, "--csv", status=1).stdout.splitlines())
    assert (good["rank"], good["strategy"], good["bets"]) == ("1", "'=1+1.py", "200")
    assert float(good["edge"]) == float(good["net"]) / 200
    assert (bad["strategy"], bad["edge"]) == ("empty.py", "")
    assert "must define move(view)" in bad["error"]


def test_the_ranking_falls_back_to_ascii():
    arguments = ("simulate", *each("random", "dealer"), "--rounds", "2k", "--seed", 1)
    title, _, _, first, second, *_ = run(*arguments, charset="ascii").stdout.splitlines()
    assert title == "casino: 6 decks, dealer stands on 17, pays 3:2; seed 1"
    assert first.split()[:3] == ["1", "dealer", "2,000"]
    assert second.split()[:3] == ["2", "random", "2,000"]
    assert second.index("-#-") < first.index("-#-") < first.index("|") == second.index("|")


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_bars_share_a_zero_line_and_fit_80_columns_whatever_the_names(monkeypatch, no_colour):
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    wins = {"deep/" * 20 + "ada.py": 600, "大きい\x1b[2J.py": 400}
    ranking = [
        Entrant(Submission(n), Totals.of({(1, 10): w, (1, -10): 1000 - w})) for n, w in wins.items()
    ]
    lines = ranking_lines(Report(), ranking)
    assert ("\x1b" in "".join(lines)) == (not no_colour)
    assert "\x1b[2J" not in "".join(lines)
    assert max(map(width_of, lines)) < 80
    winner, loser = map(click.unstyle, lines[1:3])
    assert "/ada.py" in winner
    assert width_of(winner.partition("│")[0]) == width_of(loser.partition("│")[0])
    assert winner.index("│") < winner.index("█")
    assert loser.index("█") < loser.index("│")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("--rules", "duel"), "The duel cannot be simulated"),
        (("--strategy", "bassic"), "Choose basic, counter"),
        (("--json", "--csv"), "Choose one"),
        (("--rounds", 0), "--rounds"),
        (("--jobs", 0), "--jobs"),
    ],
)
def test_wrong_usage(arguments, advice):
    assert advice in run("simulate", *arguments, status=2).stderr


def test_what_a_folder_holds_besides_strategies_is_named_and_paths_stay_as_typed(tmp_path):
    for name in ("ADA.PY", "lin.md", "_helpers.py"):
        (tmp_path / name).write_text("def move(view): return 'stand'")
    result = run("simulate", tmp_path, "--rounds", 5, "--json")
    assert f"Skipped, as not strategies: {tmp_path / 'lin.md'}" in result.stderr
    report = json.loads(result.stdout)
    assert report["skipped"] == [str(tmp_path / "_helpers.py"), str(tmp_path / "lin.md")]
    assert [each["strategy"] for each in report["results"]] == [str(tmp_path / "ADA.PY")]


def test_a_spreadsheet_with_no_chart_is_named_with_the_cause_after_the_results(tmp_path):
    write(tmp_path / "class", {"ada.py": STANDS, "bo.csv": "16,S,S,S,S,S,H,H,H,H,H"})
    last = run("simulate", tmp_path / "class", "--rounds", 5).output.splitlines()[-1]
    assert last.startswith("Skipped, as spreadsheets with no chart (which needs a row of the")
    assert last.endswith("bo.csv")


def test_a_chart_with_one_row_is_marked_and_ranked_below_a_worse_but_complete_one(tmp_path, charts):
    header = ",2,3,4,5,6,7,8,9,T,A\n"
    # As printed charts do, the complete one leaves out the hands that everyone plays alike.
    rows = ("8-17", "soft 13-19", *(f"pair {rank}" for rank in "23456789TA"))
    whole = header + "".join(f"{row}{',S' * 10}\n" for row in rows)
    write(tmp_path / "class", {"lazy/a.csv": header + "17" + ",S" * 10, "whole/a.csv": whole})
    result = run("simulate", tmp_path / "class", "--rounds", 1000, "--seed", 1, "--csv")
    first, second = csv.DictReader(result.stdout.splitlines())
    assert (first["rank"], first["student"], first["incomplete"]) == ("1", "whole", "")
    assert (second["rank"], second["student"], second["incomplete"]) == ("2", "lazy", "True")
    assert float(second["edge"]) > float(first["edge"])


def test_an_incomplete_chart_is_marked_in_the_table_and_in_json():
    lazy = Entrant(Submission("lazy"), Totals.of({(1, 10): 9}), Notes(incomplete=True))
    entrants = [lazy, Entrant(Submission("whole"), Totals.of({(1, -10): 9}))]
    _, first, second, *_ = ranking_lines(Report(), entrants)
    assert "whole" in first and "incomplete" not in first
    assert "lazy" in second and "incomplete" in second
    rows = result_rows(entrants, Simulation(Rules(), 9, 1))
    assert [row.get("incomplete") for row in rows] == [None, True]


def test_an_export_plays_under_the_students_names_each_with_their_own_files(tmp_path):
    bot = """import helpers
def move(view):
    return "hit" if view.total < helpers.limit() else "stand"
"""
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as export:
        for name, limit in {"Ada Lovelace": "17", "Bo Li": "12", "Cy": "x"}.items():
            folder = f"{name}_12_assignsubmission_file_"
            export.writestr(f"{folder}/bot.py", bot)
            export.writestr(f"{folder}/helpers.py", "limit = lambda: int(open('n.txt').read())")
            export.writestr(f"{folder}/n.txt", limit)
    arguments = ("simulate", tmp_path / "class.zip", "dealer", "--rounds", 300, "--seed", 1)
    report = facts(*arguments, status=1)
    edges = {result["strategy"]: result["edge"] for result in report["results"]}
    assert edges["Ada Lovelace"] == edges["dealer"] != edges["Bo Li"]
    (failure,) = report["failures"]
    assert failure["error"].startswith("Cy: bot.py, line 3, then helpers.py, line 1: ValueError")


def test_lenient_counts_each_fault_and_plays_on_as_a_table_would(tmp_path):
    source = """
        def move(view):
            open("asked", "a").write("x")
            if view.total == 16:
                raise ValueError
            return "Hit"
    """
    wrong, stands = script(tmp_path, "wrong", source), script(tmp_path, "stands", STANDS)
    result = run("simulate", wrong, stands, "--rounds", 200, "--seed", 1, "--lenient", "--json")
    first, second = json.loads(result.stdout)["results"]
    assert first["net"] == second["net"]
    assert (first["forgiven"], second["forgiven"]) == (len((tmp_path / "asked").read_text()), 0)
    illegal, raised = result.stderr.splitlines()
    assert illegal.startswith(f"{wrong}, line 5: move(): 'Hit' is not on offer")
    assert raised.startswith(f"{wrong}, line 4: ValueError (forgiven ")


def test_an_illegal_answer_after_the_first_batch_is_placed_too(tmp_path):
    source = """
        import sys
        is_later, sys.played = hasattr(sys, "played"), True
        def move(view):
            if is_later:
                return "fold"
            return "stand"
    """
    report = facts("simulate", script(tmp_path, "late", source), "--jobs", 1, status=1)
    assert "late.py, line 5: move()" in report["failures"][0]["error"]


def test_a_bet_of_0_sits_out_and_flat_ignores_bets(tmp_path, charts):
    source = """
        from upcard_client.bots import basic_move as move
        def bet(view): return 10 if view.true_count >= 1 else 0
    """
    code = script(tmp_path, "code", source)
    never = script(tmp_path, "never", f"def bet(view): return 0\n{STANDS}")
    (plan := tmp_path / "plan.toml").write_text("[bets]\n0 = 0\n1 = 2")
    arguments = ("simulate", never, code, plan, "--rounds", 1000, "--seed", 1)
    first, second, last = facts(*arguments)["results"]
    assert first | {"strategy": str(plan)} == second
    assert 500 < first["sat_out"] == 1000 - first["bets"] / 10 < 950
    assert (last["rank"], last["strategy"], last["edge"], last["sat_out"]) == (3, never, None, 1000)
    flat = facts("simulate", code, "basic", "--rounds", 1000, "--seed", 1, "--flat")["results"]
    assert flat[0] | {"strategy": "basic"} == flat[1]


def test_prints_are_labelled_capped_and_harmless(tmp_path):
    source = """
        import sys
        sys.stdout.reconfigure(encoding="utf-8")
        def move(view):
            print("\\x1b[2J" + "x" * 10_000, file=sys.stderr)
            return "stand"
    """
    path = script(tmp_path, "chatty", source)
    *lines, last = run("simulate", path, "--rounds", 200, "--prints", 3).stderr.splitlines()
    assert len(lines) == 3
    assert all(line.startswith(f"[{path}] ") and len(line) < len(path) + 210 for line in lines)
    assert "\x1b" not in "".join(lines)
    assert "--prints" in last


def test_two_share_a_groups_letter_just_when_their_intervals_overlap():
    dice = random.Random(1)
    for _ in range(200):
        intervals = [(low := dice.randrange(40), low + dice.randrange(9)) for _ in range(12)]
        marked = list(zip(intervals, groups_of(intervals), strict=True))
        for (one, letters), (other, others) in itertools.combinations(marked, 2):
            assert bool(set(letters) & set(others)) == (one[0] <= other[1] and other[0] <= one[1])
    assert groups_of([(8, 9), (5, 7), (4, 6), (4, 5), (1, 2), (0, 1)]) == ["", *"aaabb"]
