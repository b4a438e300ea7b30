"""The options that `simulate`, `grade`, `analyse`, `indices` and `bot` share."""

import os
import random
import re
import sys
from decimal import Decimal

import click

from upcard_client.cli.base import Decorator, stacked
from upcard_client.cli.options import expand_wildcards, number
from upcard_protocol.commands import MAX_ROUNDS

_MAX_JOBS = 60 if sys.platform == "win32" else 256
"""Windows waits on only so many pipes at once."""
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "million": 10**6, "billion": 10**9}


def amount(typed: str) -> int:
    """A large whole number, as people type one: `20000`, `20,000`, `20k`, `1e9`."""
    text = re.sub(r"[,_ ](?=\d{3}(?!\d))", "", typed.strip().lower())
    # Three decimals could be a thousand: 1.000.
    found = re.fullmatch(r"(\d{1,15}(?:\.\d\d?)?(?:e\+?\d\d?)?) ?([a-z]*)", text)
    value = Decimal(found[1]) * _MULTIPLES.get(found[2], 0) if found else Decimal(0)
    if not 1 <= value <= MAX_ROUNDS or value % 1:
        advice = "Write a whole number from 1 to 1e12, like 20000, 20k, 500M or 1e9."
        raise click.BadParameter(f"{typed[:40]!r} cannot be used. {advice}")
    return int(value)


def cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), _MAX_JOBS)
    return min(os.cpu_count() or 1, _MAX_JOBS)


def jobs_option(help_text: str) -> Decorator:
    return number("--jobs", 1, _MAX_JOBS, help_text, default=cores)


def rounds_option(default: str, help_text: str) -> Decorator:
    return click.option(
        "--rounds", type=amount, metavar="N", default=default, show_default=True, help=help_text
    )


def strategy_options(metavar: str, help_text: str) -> Decorator:
    """The strategies, which come as `flagged` after `--strategy`, and otherwise as `bare`."""
    return stacked(
        click.argument("bare", nargs=-1, metavar="[STRATEGY]...", callback=expand_wildcards),
        click.option(
            "--strategy",
            "flagged",
            multiple=True,
            callback=expand_wildcards,
            metavar=metavar,
            help=help_text,
        ),
    )


seed_option = click.option(
    "--seed",
    type=int,
    default=lambda: random.randrange(10**6),
    metavar="N",
    help="Repeatable shoes; by default, any.",
)


def isolation_options(file: str) -> Decorator:
    """For strategies that run in processes of their own."""
    return stacked(
        click.option(
            "--timeout",
            type=click.IntRange(1, 86_400),
            default=10,
            show_default=True,
            metavar="SECONDS",
            help=f"How long {file} may take to load, or to play.",
        ),
        click.option(
            "--prints",
            type=click.IntRange(0),
            default=10,
            show_default=True,
            metavar="N",
            help=f"How many lines to show of what {file} prints.",
        ),
    )
