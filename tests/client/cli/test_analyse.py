"""`analyse` and `indices`. Their figures are checked in the lab's tests."""

import json
import math
import re
import signal
import subprocess
import sys

import pexpect
import pytest
from msgspec.structs import replace

from tests.client.cli.invoking import facts, run
from tests.processes import BLACKJACK, records
from upcard_client.cli.counting import top_bet
from upcard_client.lab.counting.analysis import Worth
from upcard_client.lab.counting.trips import Trip
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.loading import load_plan
from upcard_client.study.plans.plan import play_name
from upcard_protocol.rules import PRESETS

pytestmark = pytest.mark.usefixtures("charts")

SHORT = ("--rounds", "2M", "--seed", 1)


def words(result):
    return " ".join(result.stdout.split())


@pytest.fixture
def generous(tmp_path):
    """A game that two million rounds show to be a winner."""
    path = tmp_path / "generous.toml"
    path.write_text('base = "chips"\nblackjack_pays = "2:1"\nmin_bet = 10\nmax_bet = 100')
    return ("--rules", path, "--strategy", "counter", *SHORT)


def test_json_has_the_figures_in_chips_for_each_round():
    found = facts("analyse", "--strategy", "hi-lo", *SHORT, "--per-hour", 80, "--bankroll", "5,000")
    win, sd = found["win"], found["sd"]
    assert (found["rounds"], found["interrupted"]) == (2_000_000, False)
    assert (found["mean_bet"], sd) == pytest.approx((5 * 1.505, 5 * 2.54), rel=0.02)
    assert [found[name] for name in ("win_stderr", "edge", "per_hour", "n0", "score")] == (
        pytest.approx(
            [
                sd / 2e6**0.5,
                win / found["mean_bet"],
                80 * win,
                (sd / win) ** 2,
                1e6 * (win / sd) ** 2,
            ]
        )
    )
    assert found["risk_of_ruin"] == pytest.approx(math.exp(-2 * win * 5000 / sd**2))
    shares = {row["count"]: row["share"] for row in found["by_count"]}
    assert sum(shares.values()) == pytest.approx(1)
    assert [shares[count] for count in (-1, 0, 1)] == pytest.approx(
        [0.189, 0.267, 0.118], abs=0.005
    )


def test_several_strategies_each_get_the_figures_that_they_would_alone():
    alone = [facts("analyse", name, *SHORT) for name in ("counter", "basic")]
    for named in (("counter", "basic"), ("--strategy", "counter", "--strategy", "basic")):
        assert records(run("analyse", *named, *SHORT, "--json").stdout) == alone
    shown = words(run("analyse", "counter", "basic", *SHORT, "--bankroll", 100))
    for one in alone:
        assert f"{one['strategy']} {one['per_hour']:+.2f} {one['per_hour_stderr']:.2f}" in shown
    assert "- - 100.0%" in shown and "counter: Warning: this ramp is too big" in shown


def test_a_built_in_plan_is_saved_with_the_indices_for_its_rules(tmp_path):
    path = tmp_path / "european.toml"
    run("analyse", "hi-lo", "--rules", "european", *SHORT, "--fit", "--save", path)
    assert {"9 v 7", "11 v A"} & set(map(play_name, load_plan(path).plays)) == {"9 v 7"}


def test_rounds_that_are_sat_out_count_as_dealt(tmp_path):
    path = tmp_path / "wong.toml"
    path.write_text("[bets]\n0 = 0\n1 = 1")
    found = facts("analyse", "--strategy", path, *SHORT, "--others", 2)
    played = sum(row["share"] for row in found["by_count"] if row["count"] >= 1)
    assert found["mean_bet"] == pytest.approx(5 * played) and found["risk_of_ruin"] is None
    assert found != facts("analyse", "--strategy", path, *SHORT)
    path.write_text("bets = 0")
    assert "sat out every round" in run("analyse", "--strategy", path, "--rounds", 1).stdout


def test_the_report_says_what_it_means_and_warns_of_a_small_bankroll(generous):
    small, large = (run("analyse", *generous, "--bankroll", chips) for chips in (500, "50k"))
    assert "This plan wins" in words(large) and "Warning" not in words(large)
    assert "too big for a bankroll of 500" in words(small)
    assert "holds the top bets down to 100" in words(small)
    for label in ("standard error", "Standard deviation", "N0", "SCORE", "Bankroll needed"):
        assert label in words(small)
    assert max(map(len, small.stdout.splitlines())) < 80


def test_a_loser_and_a_toss_up_are_called_so():
    loser = words(run("analyse", "--rules", "classic", *SHORT))
    assert "This plan loses" in loser and "SCORE" not in loser
    assert "cannot tell" in run("analyse", "--rounds", 100, "--seed", 1).stdout


def test_a_fitted_plan_is_saved_with_its_plays_and_gives_the_same_figures(tmp_path):
    path = tmp_path / "fitted.toml"
    fitted = facts(
        "analyse", "--strategy", "hi-lo", *SHORT, "--fit", "--spread", "1-8", "--save", path
    )
    saved = load_plan(path)
    assert (saved.plays, saved.bets.at(-9), saved.bets.at(9)) == (HI_LO.plays, 1, 8)
    assert facts("analyse", path, *SHORT)["win"] == fitted["win"]


@pytest.mark.parametrize(
    ("typed", "chips"),
    [("12", 180), ("1:12", 180), ("15-200", 200), ("$15 \u2013 $1,000", 1000), ("15 to 15", 15)],
)
def test_a_spread_is_in_chips_if_it_starts_at_the_minimum(typed, chips):
    assert round(15 * top_bet(typed, replace(PRESETS["casino"], min_bet=15))) == chips


def test_a_ramp_is_fitted_within_a_risk_and_saved(tmp_path):
    path = tmp_path / "safe.toml"
    asked = ("analyse", "hi-lo", *SHORT, "--fit", "--spread", "5-62", "--bankroll", 7000)
    bold = facts(*asked, "--risk", 0.5)
    assert max(bold["bets"].values()) == 12.4
    safe = facts(*asked, "--risk", "2.5%", "--save", path)
    assert safe["within_risk"] and safe["win"] < bold["win"]
    assert 0.02 < safe["risk_of_ruin"] <= 0.025
    assert facts("analyse", path, *SHORT)["win"] == safe["win"]
    shown = words(run(*asked, "--risk", 50))
    assert "within a 50% risk of ruin, in chips: 5, then" in shown and " 62 from +" in shown


def test_if_no_ramp_is_within_the_risk_that_is_said_and_nothing_is_saved(tmp_path):
    path = tmp_path / "unsaved.toml"
    asked = ("analyse", *SHORT, "--fit", "--risk", "1%", "--bankroll")
    refused = run(*asked, 500, "hi-lo", "--save", path, status=1)
    assert "No ramp is within a 1% risk of ruin" in words(refused)
    assert "was not written" in refused.stderr and not path.exists()
    enough = re.search(r"For 1%, bring ([\d,]+\d)", words(refused))[1]
    compared = records(run(*asked, enough, "hi-lo", "basic", "--json").stdout)
    assert [one["within_risk"] for one in compared] == [True, False]


def test_a_trip_lasts_its_hours_at_the_tables_pace():
    asked = ("analyse", "hi-lo", *SHORT, "--bankroll", 300, "--hours", 12.5, "--per-hour", 80)
    found = facts(*asked)
    trip = Trip(Worth(1, found["win"], found["sd"], 1), 300, 1000)
    assert (found["trip_risk"], found["trip_range"]) == (trip.risk, [*trip.range])
    risk, ends = f"{trip.risk:.1%}", f"between ruin and {trip.range[1]:+,.0f}"
    assert f"{risk} of losing it in 12.5 hours 95% of trips end {ends}" in words(run(*asked))
    assert f"hi-lo {risk} {ends} basic" in words(run(*asked, "basic"))


def test_saving_over_a_plan_keeps_each_earlier_one(tmp_path):
    path, first, second = (tmp_path / f"plan.toml{end}" for end in ("", ".1.bak", ".2.bak"))
    own = b'# Learnt by heart.\r\ncount = "zen"\r\n'
    path.write_bytes(own)

    def fit(spread):
        return run("analyse", "hi-lo", *SHORT, "--fit", "--spread", spread, "--save", path).stderr

    assert f"The one that was there is now {first}." in fit(4)
    assert "was there" not in fit(4)
    narrow = path.read_bytes()
    assert str(second) in fit(8)
    assert (first.read_bytes(), second.read_bytes()) == (own, narrow)
    assert load_plan(path).bets.at(9) == 8
    assert sorted(tmp_path.glob("plan.*")) == [path, first, second]


def test_indices_are_printed_and_saved_in_a_plans_form(tmp_path):
    path = tmp_path / "zen.toml"
    found = facts("indices", "--count", "Zen", "--rounds", "500k", "--top", 3, "--save", path)
    saved = load_plan(path)
    assert (saved.count.name, saved.insure, len(saved.plays)) == ("zen", found["insure"], 3)
    assert list(found["plays"].items()) == [
        (play_name(spot), {str(count): cell for count, cell in steps.items()})
        for spot, steps in saved.plays.items()
    ]
    shown = words(run("indices", "--rounds", "1M", "--top", 3, "--spread", "5-40"))
    assert "with a spread of 8." in shown
    assert "16 v T hit; surrender from -" in shown and "only rough indices" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("analyse --rules duel", "Choose blackjack rules"),
        ("analyse --strategy bot.py", "use `simulate`"),
        ("analyse hi-lo basic --fit --save plan.toml", "name one strategy"),
        ("analyse --fit --spread 10-120", "minimum, which is 5. To start at 10, put min_bet = 10"),
        *((f"indices --spread {bad}", "top bet in table minimums") for bad in ("0", "5-4", "wide")),
        ("analyse --risk 5% --bankroll 100", "go with --fit"),
        ("analyse --fit --risk 5%", "Add --bankroll"),
        ("analyse --hours 5", "Add --bankroll"),
        *((f"analyse --risk {bad}", "like 5%") for bad in ("0", "100%", "nan")),
        *((f"analyse --hours {bad}", "like 16") for bad in ("0", "-1", "inf", "1,000")),
        ("analyse --spread 8", "go with --fit"),
        ("analyse --fit --rules classic", "no bets to fit"),
        ("analyse --rules small.toml --others 2", "--others is at most 1"),
        ("analyse --fit --save small.toml", "exists, and is no plan"),
        ("analyse --fit --save nowhere/plan.toml", "no folder"),
        ("indices --save plan.csv", "ends in .toml"),
        ("indices --count hi-low", "Did you mean hi-lo?"),
        *((f"analyse --rounds {bad}", "cannot be used") for bad in ("0", "1.000", "1,5", "9e99")),
    ],
)
def test_a_wrong_command_is_refused_before_any_work(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.toml").write_text("seats = 2")
    assert message in run(*arguments.split(), status=2).stderr


def test_without_the_extra_the_commands_name_it_and_plans_still_play():
    without = (
        "import sys; sys.modules['numba'] = None; import upcard_client.cli.main as m; m.main()"
    )

    def ran(*arguments):
        command = [sys.executable, "-c", without, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    for name in ("analyse", "indices"):
        refused = ran(name)
        assert refused.returncode == 1 and 'install ".[lab]"' in refused.stderr
    assert ran("chart", "--rules", "classic", "--strategy", "hi-lo").returncode == 0


def test_a_terminal_shows_progress_and_ctrl_c_gives_the_results_so_far(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    path = tmp_path / "unsaved.toml"
    asked = ["--rules", "chips", "--rounds", "1e12", "--jobs", "1", "--fit", "--save", str(path)]
    program, *rest = [*BLACKJACK, "analyze", *asked, "--json"]
    with pexpect.spawn(program, rest, encoding="utf-8", timeout=100) as child:
        child.expect("Dealing")
        child.kill(signal.SIGINT)
        child.expect(r"(\{.*\})\s+Interrupted. These are the results so far.")
        found = json.loads(child.match[1])
        child.read()
    assert child.exitstatus == 130 and not path.exists()
    assert found["interrupted"] and 0 < found["rounds"] < 10**12
