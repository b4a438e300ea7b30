"""The counter's figures, ramps and indices. `reference.py` has the long versions."""

import itertools
import math

import pytest
from msgspec.structs import replace

from tests.client.lab import reference
from tests.client.lab.reference import CASES, CASINO
from upcard_client.cli.indices import play_in_words
from upcard_client.lab.counting.analysis import (
    RoundTotals,
    Worth,
    bets_in_chips,
    play_plan,
)
from upcard_client.lab.counting.analysis_report import Analysis
from upcard_client.lab.counting.comparison import comparison
from upcard_client.lab.counting.index_plays import IndexStudy
from upcard_client.lab.counting.ramps import RiskLimit, fit_ramp
from upcard_client.lab.kernel.batches import KernelRun
from upcard_client.output.report import Report
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.counts import SYSTEMS
from upcard_client.study.plans.plan import FLAT, Plan, Steps, play_name
from upcard_protocol.rules import PRESETS

pytestmark = pytest.mark.usefixtures("charts")


def tallies(shares_and_edges):
    """A million rounds for each unit of share, with a mean square of 1.3."""
    return {
        count: RoundTotals(share * 10**6, share * 10**6 * edge, share * 10**6 * 1.3)
        for count, (share, edge) in shares_and_edges.items()
    }


SHOE = tallies({-1: (45, -0.012), 0: (27, -0.001), 1: (12, 0.004), 2: (7, 0.009), 3: (9, 0.021)})


def score(bets):
    return Worth.of(SHOE, bets).win / Worth.of(SHOE, bets).sd


def test_the_figures_of_a_biased_coin():
    worth = Worth.of({0: RoundTotals(100, -50, 100), 1: RoundTotals(100, 20, 100)}, {0: 0, 1: 10})
    assert (worth.rounds, worth.win, worth.sd, worth.mean_bet, worth.edge) == (200, 1, 7, 5, 0.2)
    assert (worth.n0, worth.score) == (49, 10**6 / 49)
    assert worth.win_stderr == 7 / math.sqrt(200)
    assert worth.risk_of_ruin(49) == math.exp(-2)
    assert worth.risk_of_ruin(worth.bankroll_for(0.05)) == pytest.approx(0.05)


def test_the_report_gives_the_coins_figures_for_an_hour():
    counts = {0: RoundTotals(10_000, -5000, 10_000), 1: RoundTotals(10_000, 2000, 10_000)}
    plan = Plan(bets=Steps.of({0: 0, 1: 10}))
    text = " ".join(" ".join(Analysis(CASINO, plan, counts, 4, 49).lines(Report())).split())
    assert "wins 4.00 chips an hour" in text and "after 12 hours" in text
    assert "+4.00 an hour of 4 rounds (standard error 0.20)" in text
    assert "Standard deviation 14 an hour, 7.00 a round" in text
    assert "Edge +20.000% of a mean bet of 5.00" in text and "13.5% with 49" in text


@pytest.mark.parametrize(("bankroll", "warns"), [(2350, True), (2450, False)])
def test_a_ramp_is_too_big_when_the_bankroll_is_less_than_kellys(bankroll, warns):
    # A mean of 1 and a variance of 2,400.
    counts = {0: RoundTotals(10**6, 10**6 / 49, 10**6)}
    analysis = Analysis(replace(CASINO, min_bet=49), Plan(), counts, 100, bankroll)
    text = " ".join(" ".join(analysis.lines(Report())).split())
    assert ("For 5%, bring 3,600, or find a table with a minimum of 32, or try" in text) == warns
    assert ("Warning" in text) == warns


def test_no_bankroll_is_enough_for_a_loser():
    worth = Worth.of({0: RoundTotals(100, -2, 100)}, {0: 5})
    assert (worth.risk_of_ruin(10**9), worth.bankroll_for(0.05)) == (1, None)


@pytest.mark.parametrize("name", ["hi-lo", "basic, shuffled every round"])
def test_a_short_run_agrees_with_the_reference(name):
    assert reference.agrees(CASES[name], reference.measured(CASES[name], KernelRun(10**7, 1)))


def test_the_result_depends_on_the_seed_and_not_on_the_threads(monkeypatch):
    monkeypatch.setattr("upcard_client.lab.kernel.batches.BATCH_ROUNDS", 1000)
    one, three, other = (
        list(play_plan(CASINO, HI_LO, KernelRun(10_500, seed, jobs)))
        for seed, jobs in ((1, 1), (1, 3), (2, 1))
    )
    assert one == three != other
    assert sum(tally.rounds for tally in one[-1].values()) == 10_500
    assert one[1] != {count: tally + tally for count, tally in one[0].items()}


@pytest.mark.parametrize("spread", [4, 8])
def test_no_ramp_has_a_better_score_than_the_fitted_one(spread):
    fitted = bets_in_chips(CASINO, fit_ramp(CASINO, Plan(), SHOE, spread), SHOE)
    ramps = itertools.product(range(1, spread + 1), repeat=len(SHOE))
    assert fitted == max((dict(zip(SHOE, ramp, strict=True)) for ramp in ramps), key=score)


def fitted_within(limit, spread=8):
    return Worth.of(
        SHOE, bets_in_chips(CASINO, fit_ramp(CASINO, Plan(), SHOE, spread, limit), SHOE)
    )


def every_rising_ramp():
    ramps = itertools.combinations_with_replacement(range(1, 9), len(SHOE))
    return [Worth.of(SHOE, dict(zip(SHOE, ramp, strict=True))) for ramp in ramps]


@pytest.mark.parametrize("bankroll", [*range(1300, 1800, 100), 10**6])
def test_no_ramp_wins_more_within_the_risk_than_the_fitted_one(bankroll):
    within = [ramp for ramp in every_rising_ramp() if ramp.risk_of_ruin(bankroll) <= 0.05]
    assert fitted_within(RiskLimit(bankroll, 0.05)) == max(within, key=lambda ramp: ramp.win)


def test_if_no_ramp_is_within_the_risk_the_safest_is_fitted():
    safest = min(every_rising_ramp(), key=lambda ramp: ramp.risk_of_ruin(500))
    assert fitted_within(RiskLimit(500, 0.05)) == safest and safest.risk_of_ruin(500) > 0.05


@pytest.mark.parametrize(
    ("rounds", "limit", "verdict"),
    [
        (10**8, None, "steady has the best SCORE."),
        (
            10**4,
            None,
            "steady has the best SCORE, but it takes more --rounds to tell it from bold.",
        ),
        (10**8, RiskLimit(10**4, 0.05), "bold wins most within that risk."),
        (10**8, RiskLimit(100, 0.05), "steady wins most within that risk."),
        (10**8, RiskLimit(10, 0.05), "None of these wins within that risk."),
    ],
)
def test_a_comparison_names_the_best_plan(rounds, limit, verdict):
    def analysis(bet, edge):
        counts, plan = (
            {0: RoundTotals(rounds, rounds * edge, rounds)},
            Plan(bets=Steps.of({0: bet})),
        )
        return Analysis(CASINO, plan, counts, 100, limit and limit.bankroll, limit=limit)

    plans = {"bold": analysis(10, 0.02), "steady": analysis(1, 0.03), "poor": analysis(1, -0.05)}
    assert verdict in " ".join(" ".join(comparison(Report(), [*plans.items()])).split())


def test_a_fitted_ramp_keeps_to_the_limit_and_sits_out_where_the_plan_did():
    rules, plan = replace(CASINO, min_bet=100, max_bet=350), Plan(bets=Steps.of({-1: 0, 0: 1}))
    fitted = fit_ramp(rules, plan, SHOE, 12).bets
    assert (fitted.at(-5), fitted.at(0), fitted.at(9)) == (0, 1, 3)


def test_a_fitted_ramp_does_not_chase_luck_at_rare_counts():
    lucky = {
        -9: RoundTotals(10, 9, 10),
        **SHOE,
        4: RoundTotals(10**6, -1000, 10**6),
        9: RoundTotals(3, 3, 3),
    }
    bets = fit_ramp(CASINO, Plan(), lucky, 50).bets
    assert bets.at(-9) == 1 and bets.at(3) == bets.at(4) == bets.at(9) > 10


def test_if_no_ramp_wins_the_best_is_flat():
    assert fit_ramp(CASINO, Plan(), tallies({0: (9, -0.02), 1: (1, -0.01)}), 12).bets == FLAT


def test_a_short_study_finds_the_commonest_indices():
    found = reference.hi_lo_indices(CASINO, KernelRun(10**7, 1))
    rows = {name: (ours, index) for name, ours, index in reference.beside_published(CASINO, found)}
    for name in ("insure", "16 v T S", "15 v T R", "14 v T R", "12 v 3 S", "T,T v 6 P", "9 v 2 D"):
        assert abs(rows[name][0] - rows[name][1]) <= 1, name
    assert play_name(found.plays[0].spot) == "16 v T"
    assert [play.gain for play in found.plays] == sorted(play.gain for play in found.plays)[::-1]


def test_a_study_offers_only_what_the_rules_do_even_when_the_shoe_runs_dry():
    study = IndexStudy(replace(PRESETS["chips"], penetration=1.0), SYSTEMS["ko"])
    assert list(study.play(KernelRun(500_000, 1))) == [500_000]
    found = study.indices(spread=4, top=5)
    assert found.insure is None
    assert [set(play.steps.values) for play in found.plays] == [{"H", "S"}] * 5


def test_gains_are_in_table_minimums_whatever_the_stakes():
    def gains(minimum):
        study = IndexStudy(replace(PRESETS["chips"], min_bet=minimum, max_bet=0), SYSTEMS["hi-lo"])
        list(study.play(KernelRun(200_000, 1)))
        return [play.gain for play in study.indices(spread=4).plays]

    small = gains(1)
    assert small and small == pytest.approx(gains(25))


def test_a_fallbacks_index_stands_beside_the_move_that_it_replaces():
    steps = Steps.of({-5: "H", -4: "Rh", 3: "Rs", 8: "S"})
    assert play_in_words(steps) == (
        "hit; surrender from -4 (if you cannot, stand from +3); stand from +8"
    )
