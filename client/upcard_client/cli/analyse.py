"""`analyse`: what a chart or a plan wins, and what it risks."""

import random
from pathlib import Path

import click

from upcard_client.cli import counting_options, counting_run
from upcard_client.cli.base import command, json_option
from upcard_client.cli.counting_options import DEFAULT_SPREAD
from upcard_client.cli.number_options import Amount
from upcard_client.cli.options import expand_wildcards
from upcard_client.lab.cores import cores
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
@click.argument("bare_strategies", nargs=-1, metavar="[STRATEGY]...", callback=expand_wildcards)
@click.option(
    "--strategy",
    "flagged_strategies",
    multiple=True,
    callback=expand_wildcards,
    metavar="NAME|FILE",
    help="basic (the default), counter, hi-lo, or a chart or plan file. Repeat it to compare them.",
)
@counting_options.run_options("100M")
@click.option("--seed", type=int, metavar="N", help="Repeatable shoes; by default, any.")
@click.option(
    "--others",
    type=click.IntRange(0, MAX_SEATS - 1),
    default=0,
    metavar="N",
    help="Seats before yours, playing basic strategy.",
)
@click.option("--bankroll", type=Amount(), help="Your chips, for the risk of ruin.")
@click.option(
    "--per-hour",
    type=click.IntRange(1, 100_000),
    default=100,
    metavar="N",
    help="Rounds dealt in an hour. [default: 100]",
)
@click.option("--fit", is_flag=True, help="Find the ramp with the best SCORE.")
@counting_options.spread_option("The fitted ramp's top bet, in table minimums.")
@counting_options.save_option
@json_option
def analyse(
    *,
    flagged_strategies: tuple[str, ...],
    bare_strategies: tuple[str, ...],
    rules: NamedRules,
    decks: int | None,
    rounds: int,
    jobs: int | None,
    seed: int | None,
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
    names, played = flagged_strategies + bare_strategies or ("basic",), rules.with_decks(decks)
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
    counting_run.prepare(played)

    from upcard_client.lab.counting.analysis import play_plan, rounds_in
    from upcard_client.lab.counting.analysis_report import Analysis, comparison
    from upcard_client.lab.counting.ramp_fitting import fit_ramp
    from upcard_client.lab.kernel.batches import KernelRun

    seed = random.randrange(10**6) if seed is None else seed
    run = KernelRun(rounds, seed, jobs or cores())
    plans = [plan.under(played) for plan in plans]
    # The plans take a batch each in turn, so that Ctrl-C leaves them all with the same rounds.
    in_step = zip(*(play_plan(played, plan, run, others) for plan in plans), strict=True)
    results = counting_run.last_result(in_step, rounds, lambda each: rounds_in(each[0]))
    dealt = rounds_in(results[0])
    analyses = []
    for name, plan, counts in zip(names, plans, results, strict=True):
        if fit:
            plan = fit_ramp(played, plan, counts, spread or DEFAULT_SPREAD)
        analyses.append((name, Analysis(played, plan, counts, per_hour, bankroll)))

    setting = f"{rules.name}: {', '.join(played.summary())}"
    if as_json:
        for name, analysis in analyses:
            heading = {"rules": rules.name, "strategy": name, "seed": seed}
            print_json(heading | {"interrupted": dealt < rounds} | analysis.facts())
    else:
        page, alone = Report(), len(analyses) == 1
        company = f"with {counted(others, 'other')}" if others else "heads-up"
        shuffle = counting_run.shuffle_in_words(played)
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
    counting_run.finish(dealt == rounds, save, fitted, comment)
