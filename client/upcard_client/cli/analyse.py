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
from upcard_client.cli.options import gather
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
    flagged_strategy: str | None
    bare_strategy: str | None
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
    def strategy(self) -> str:
        named = (self.flagged_strategy, self.bare_strategy, "basic")
        return next(name for name in named if name is not None)

    def check(self) -> None:
        rules = self.rules.rules
        if self.flagged_strategy and self.bare_strategy:
            raise WrongUsage("Analyse one strategy at a time.")
        if not self.fit and (self.spread or self.save):
            raise WrongUsage("--spread and --save go with --fit. Add it.")
        if self.fit and not rules.betting:
            raise WrongUsage(f"{self.rules.name} has no bets to fit. Try --rules casino.")
        if self.others >= rules.seats:
            seats = counted(rules.seats, "seat")
            raise WrongUsage(f"The table has {seats}, so --others is at most {rules.seats - 1}.")


@command(
    "analyse --strategy hi-lo --bankroll 10000",
    "analyse --rules mine.toml --strategy plan.toml --others 2 --rounds 1e9",
    "analyse --strategy hi-lo --fit --spread 12 --bankroll 10000 --save plan.toml",
)
@click.argument("bare_strategy", required=False, metavar="[STRATEGY]")
@click.option(
    "--strategy",
    "flagged_strategy",
    metavar="NAME|FILE",
    help="basic (the default), counter, hi-lo, or a chart or plan file.",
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
    rules, plan = asked.rules.with_decks(asked.decks), plan_named(asked.strategy)
    counting_run.get_ready(rules)

    from upcard_client.lab.counting.analysis import play_plan, rounds_in
    from upcard_client.lab.counting.analysis_report import Analysis, ramp_in_words
    from upcard_client.lab.counting.ramp_fitting import fit_ramp
    from upcard_client.lab.kernel.batches import Run

    seed = random.randrange(10**6) if asked.seed is None else asked.seed
    run = Run(asked.rounds, seed, asked.jobs or cores())
    counts = counting_run.last_result(
        play_plan(rules, plan, run, asked.others), run.rounds, rounds_in
    )
    finished = rounds_in(counts) == run.rounds
    if asked.fit:
        plan = fit_ramp(rules, plan, counts, asked.spread or DEFAULT_SPREAD)
    analysis = Analysis(rules, plan, counts, asked.per_hour, asked.bankroll)

    setting = f"{asked.rules.name}: {', '.join(rules.summary())}"
    if asked.as_json:
        heading = {"rules": asked.rules.name, "strategy": asked.strategy, "seed": seed}
        print_json(heading | {"interrupted": not finished} | analysis.facts())
    else:
        page = Report()
        company = f"with {counted(asked.others, 'other')}" if asked.others else "heads-up"
        shuffle = counting_run.shuffle_in_words(rules)
        about = [f"{rounds_in(counts):,} rounds {company}, {shuffle}; seed {seed}"]
        if asked.fit:
            about.append(f"Best ramp, in minimums of {rules.min_bet}: {ramp_in_words(plan.bets)}")
        page.show(
            *page.paragraph(f"{asked.strategy} at {setting}", "strong"),
            *(line for text in about for line in page.paragraph(text)),
            "",
            *analysis.lines(page),
        )
    counting_run.end(finished, asked.save, plan, f"The ramp was fitted for {setting}.")
