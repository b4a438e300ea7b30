"""`analyse`: what a chart or a plan wins, and what it risks."""

from pathlib import Path

import click

from upcard_client.cli import counting
from upcard_client.cli.base import command
from upcard_client.cli.lab_options import amount, seed_option, strategy_options
from upcard_client.cli.options import number
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json
from upcard_client.output.report import Report
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.plans.loading import plan_named
from upcard_protocol.rules import MAX_SEATS
from upcard_protocol.text import counted


@command(
    "analyse --strategy hi-lo --bankroll 10000",
    "analyse basic counter hi-lo",
    "analyse --rules mine.toml --strategy plan.toml --others 2 --rounds 1e9",
    "analyse --strategy hi-lo --fit --spread 12 --bankroll 10000 --save plan.toml",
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
@click.option("--fit", is_flag=True, help="Find the ramp with the best SCORE.")
@counting.result_options("The fitted ramp's top bet, in table minimums.")
def analyse(
    *,
    flagged: tuple[str, ...],
    bare: tuple[str, ...],
    rules: NamedRules,
    decks: int | None,
    rounds: int,
    jobs: int,
    seed: int,
    others: int,
    bankroll: int | None,
    per_hour: int,
    fit: bool,
    spread: int | None,
    save: Path | None,
    as_json: bool,
) -> None:
    """Find what a chart or a counter's plan wins, and risks.

    It deals a hundred million rounds in seconds. Ctrl-C gives the results so far.
    """
    names, played = flagged + bare or ("basic",), rules.with_decks(decks)
    if save and len(names) > 1:
        raise WrongUsage("--save writes one plan, so name one strategy.")
    if not fit and (spread or save):
        raise WrongUsage("--spread and --save go with --fit. Add it.")
    if fit and not played.betting:
        raise WrongUsage(f"{rules.name} has no bets to fit. Try --rules casino.")
    if others >= played.seats:
        seats = counted(played.seats, "seat")
        raise WrongUsage(f"The table has {seats}, so --others is at most {played.seats - 1}.")
    plans = list(map(plan_named, names))
    counting.prepare(played)

    from upcard_client.lab.counting.analysis import fit_ramp, play_plan, rounds_in
    from upcard_client.lab.counting.analysis_report import Analysis, comparison
    from upcard_client.lab.kernel.batches import KernelRun

    run = KernelRun(rounds, seed, jobs)
    plans = [plan.under(played) for plan in plans]
    # The plans take a batch each in turn, so that Ctrl-C leaves them all with the same rounds.
    in_step = zip(*(play_plan(played, plan, run, others) for plan in plans), strict=True)
    results = counting.last_result(in_step, rounds, lambda each: rounds_in(each[0]))
    dealt = rounds_in(results[0])
    analyses = []
    for name, plan, counts in zip(names, plans, results, strict=True):
        if fit:
            plan = fit_ramp(played, plan, counts, spread or counting.DEFAULT_SPREAD)
        analyses.append((name, Analysis(played, plan, counts, per_hour, bankroll)))

    setting = f"{rules.name}: {', '.join(played.summary())}"
    if as_json:
        for name, analysis in analyses:
            heading = {"rules": rules.name, "strategy": name, "seed": seed}
            print_json(heading | {"interrupted": dealt < rounds} | analysis.facts())
    else:
        page, alone = Report(), len(analyses) == 1
        company = f"with {counted(others, 'other')}" if others else "heads-up"
        shuffle = counting.shuffle_in_words(played)
        about = [f"{dealt:,} rounds {company}, {shuffle}; seed {seed}"]
        for name, analysis in analyses if fit else ():
            about.append(f"Best ramp{'' if alone else f' for {name}'}, {analysis.ramp_in_words()}")
        page.show(
            *page.paragraph(f"{', '.join(names)} at {setting}", "strong"),
            *(line for text in about for line in page.paragraph(text)),
            "",
            *(analyses[0][1].lines(page) if alone else comparison(page, analyses)),
        )
    fitted, comment = analyses[0][1].plan, f"The ramp was fitted for {setting}."
    counting.finish(dealt == rounds, save, fitted, comment)
