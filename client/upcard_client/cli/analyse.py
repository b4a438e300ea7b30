"""`analyse`: what a chart or a plan wins, and what it risks."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from upcard_client.cli import counting_options, counting_run
from upcard_client.cli.base import command, json_option
from upcard_client.cli.counting_options import DEFAULT_SPREAD
from upcard_client.cli.number_options import Amount
from upcard_client.cli.options import expand_wildcards, gather
from upcard_client.lab.cores import cores
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json
from upcard_client.output.report import Report
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.plans.loading import plan_named
from upcard_protocol.rules import MAX_SEATS
from upcard_protocol.text import counted


@dataclass(frozen=True)
class _Options:
    flagged_strategies: tuple[str, ...]
    bare_strategies: tuple[str, ...]
    rules: NamedRules
    decks: int | None
    rounds: int
    jobs: int | None
    seed: int | None
    others: int
    bankroll: int | None
    per_hour: int
    fit: bool
    spread: int | None
    save: Path | None
    as_json: bool

    @property
    def strategies(self) -> tuple[str, ...]:
        return self.flagged_strategies + self.bare_strategies or ("basic",)

    def check(self) -> None:
        rules = self.rules.rules
        if self.save and len(self.strategies) > 1:
            raise WrongUsage("--save writes one plan, so name one strategy.")
        if not self.fit and (self.spread or self.save):
            raise WrongUsage("--spread and --save go with --fit. Add it.")
        if self.fit and not rules.betting:
            raise WrongUsage(f"{self.rules.name} has no bets to fit. Try --rules casino.")
        if self.others >= rules.seats:
            seats = counted(rules.seats, "seat")
            raise WrongUsage(f"The table has {seats}, so --others is at most {rules.seats - 1}.")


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
def analyse(**given: Any) -> None:
    """Find what a chart or a counter's plan wins, and risks.

    It deals a hundred million rounds in seconds. Ctrl-C gives the results so far.
    """
    asked = gather(_Options, given)
    asked.check()
    rules, plans = asked.rules.with_decks(asked.decks), list(map(plan_named, asked.strategies))
    counting_run.get_ready(rules)

    from upcard_client.lab.counting.analysis import play_plan, rounds_in
    from upcard_client.lab.counting.analysis_report import Analysis, comparison
    from upcard_client.lab.counting.ramp_fitting import fit_ramp
    from upcard_client.lab.kernel.batches import KernelRun

    seed = random.randrange(10**6) if asked.seed is None else asked.seed
    run = KernelRun(asked.rounds, seed, asked.jobs or cores())
    plans = [plan.under(rules) for plan in plans]
    # The plans take a batch each in turn, so that Ctrl-C leaves them all with the same rounds.
    in_step = zip(*(play_plan(rules, plan, run, asked.others) for plan in plans), strict=True)
    results = counting_run.last_result(in_step, run.rounds, lambda each: rounds_in(each[0]))
    dealt = rounds_in(results[0])
    analyses = []
    for name, plan, counts in zip(asked.strategies, plans, results, strict=True):
        if asked.fit:
            plan = fit_ramp(rules, plan, counts, asked.spread or DEFAULT_SPREAD)
        analyses.append((name, Analysis(rules, plan, counts, asked.per_hour, asked.bankroll)))

    setting = f"{asked.rules.name}: {', '.join(rules.summary())}"
    if asked.as_json:
        for name, analysis in analyses:
            heading = {"rules": asked.rules.name, "strategy": name, "seed": seed}
            print_json(heading | {"interrupted": dealt < run.rounds} | analysis.facts())
    else:
        page, alone = Report(), len(analyses) == 1
        company = f"with {counted(asked.others, 'other')}" if asked.others else "heads-up"
        about = [f"{dealt:,} rounds {company}, {counting_run.shuffle_in_words(rules)}; seed {seed}"]
        for name, analysis in analyses if asked.fit else ():
            about.append(f"Best ramp{'' if alone else f' for {name}'}, {analysis.ramp_in_words()}")
        page.show(
            *page.paragraph(f"{', '.join(asked.strategies)} at {setting}", "strong"),
            *(line for text in about for line in page.paragraph(text)),
            "",
            *(analyses[0][1].lines(page) if alone else comparison(page, analyses)),
        )
    fitted, comment = analyses[0][1].plan, f"The ramp was fitted for {setting}."
    counting_run.end(dealt == run.rounds, asked.save, fitted, comment)
