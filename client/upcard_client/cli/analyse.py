"""`analyse`: what a chart or a plan wins, and what it risks."""

import re
from pathlib import Path

import click

from upcard_client.cli import counting
from upcard_client.cli.base import command
from upcard_client.cli.lab_options import amount, seed_option, strategy_options
from upcard_client.cli.options import number
from upcard_client.output.errors import Failure, WrongUsage
from upcard_client.output.printing import print_json
from upcard_client.output.report import Report
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.plans.loading import plan_named
from upcard_protocol.rules import MAX_SEATS
from upcard_protocol.text import counted

_DECIMAL = r"(\d{1,6}(?:\.\d{1,9})?|\.\d{1,9})"


def _risk(typed: str) -> float:
    """A chance: `5%`, or `0.05` as in the JSON. A bare 5 can only be a percentage."""
    found = re.fullmatch(rf"{_DECIMAL} ?(%?)", typed.strip())
    risk = float(found[1]) if found else 0
    if found and (found[2] or risk >= 1):
        risk /= 100
    if not 0 < risk < 1:
        advice = "Write a chance above 0% and below 100%, like 5% or 2.5%."
        raise click.BadParameter(f"{typed[:40]!r} cannot be used. {advice}")
    return risk


def _hours(typed: str) -> float:
    if not re.fullmatch(_DECIMAL, typed.strip()) or not float(typed):
        advice = "Write a number above 0 and below a million, like 16 or 2.5."
        raise click.BadParameter(f"{typed[:40]!r} cannot be used. {advice}")
    return float(typed)


@command(
    "analyse hi-lo --bankroll 2000 --hours 16",
    "analyse basic counter hi-lo",
    "analyse --rules mine.toml --strategy plan.toml --others 2 --rounds 1e9",
    "analyse hi-lo --fit --spread 5-60 --bankroll 8000 --risk 5% --save plan.toml",
)
@strategy_options(
    "NAME|FILE",
    "basic (the default), counter, hi-lo, or a chart or plan file. Repeat it to compare them.",
)
@counting.run_options
@seed_option
@number("--others", 0, MAX_SEATS - 1, "Seats before yours, playing basic strategy.", default=0)
@click.option("--bankroll", type=amount, metavar="N", help="Your chips, for the risk of ruin.")
@number("--per-hour", 1, 100_000, "Rounds dealt in an hour. [default: 100]", default=100)
@click.option("--hours", type=_hours, metavar="N", help="A trip's length, for its risk and range.")
@click.option("--fit", is_flag=True, help="Find the ramp with the best SCORE.")
@click.option(
    "--risk", type=_risk, metavar="N%", help="Fit the ramp that wins most within this risk of ruin."
)
@counting.result_options("The fitted ramp's top bet")
def analyse(
    *,
    flagged: tuple[str, ...],
    bare: tuple[str, ...],
    house: NamedRules,
    rounds: int,
    jobs: int,
    seed: int,
    others: int,
    bankroll: int | None,
    per_hour: int,
    hours: float | None,
    fit: bool,
    risk: float | None,
    spread: str | None,
    save: Path | None,
    as_json: bool,
) -> None:
    """Find what a chart or a counter's plan wins, and risks.

    It deals a hundred million rounds in seconds. Ctrl-C gives the results so far.
    """
    names, rules = flagged + bare or ("basic",), house.rules
    if save and len(names) > 1:
        raise WrongUsage("--save writes one plan, so name one strategy.")
    if not fit and (spread or risk or save):
        raise WrongUsage("--spread, --risk and --save go with --fit. Add it.")
    if not bankroll and (risk or hours):
        raise WrongUsage("--risk and --hours need the chips that you could lose. Add --bankroll.")
    if fit and not rules.betting:
        raise WrongUsage(f"{house.name} has no bets to fit. Try --rules casino.")
    if others >= rules.seats:
        seats = counted(rules.seats, "seat")
        raise WrongUsage(f"The table has {seats}, so --others is at most {rules.seats - 1}.")
    top_bet = counting.top_bet(spread, rules)
    plans = list(map(plan_named, names))
    counting.prepare(rules)

    from upcard_client.lab.counting.analysis import play_plan, rounds_in
    from upcard_client.lab.counting.analysis_report import Analysis
    from upcard_client.lab.counting.comparison import comparison
    from upcard_client.lab.counting.ramps import RiskLimit, fit_ramp
    from upcard_client.lab.kernel.batches import KernelRun

    run = KernelRun(rounds, seed, jobs)
    plans = [plan.under(rules) for plan in plans]
    # The plans take a batch each in turn, so that Ctrl-C leaves them all with the same rounds.
    in_step = zip(*(play_plan(rules, plan, run, others) for plan in plans), strict=True)
    results = counting.last_result(in_step, rounds, lambda each: rounds_in(each[0]))
    dealt = rounds_in(results[0])
    limit = RiskLimit(bankroll, risk) if bankroll and risk else None
    analyses = []
    for name, plan, counts in zip(names, plans, results, strict=True):
        if fit:
            plan = fit_ramp(rules, plan, counts, top_bet, limit)
        analyses.append((name, Analysis(rules, plan, counts, per_hour, bankroll, hours, limit)))

    if as_json:
        for name, analysis in analyses:
            heading = {"rules": house.name, "strategy": name, "seed": seed}
            print_json(heading | {"interrupted": dealt < rounds} | analysis.facts())
    else:
        page, alone = Report(), len(analyses) == 1
        company = f"with {counted(others, 'other')}" if others else "heads-up"
        shuffle = counting.shuffle_in_words(rules)
        about = [f"{dealt:,} rounds {company}, {shuffle}; seed {seed}"]
        for name, analysis in analyses if fit else ():
            about.append(f"{'' if alone else f'{name}: '}{analysis.fit_in_words()}")
        page.show(
            *page.paragraph(f"{', '.join(names)} at {house.description}", "strong"),
            *page.paragraphs(about),
            "",
            *(analyses[0][1].lines(page) if alone else comparison(page, analyses)),
        )
    if dealt == rounds and all(analysis.within_risk is False for _, analysis in analyses):
        unsaved = f", so {save} was not written" if save else ""
        raise Failure(f"No ramp is within that risk of ruin{unsaved}.")
    fitted, comment = analyses[0][1].plan, f"The ramp was fitted for {house.description}."
    counting.finish(dealt == rounds, save, fitted, comment)
