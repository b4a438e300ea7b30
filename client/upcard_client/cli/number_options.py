"""Numbers on the command line, as people type them."""

import re
from decimal import Decimal
from typing import Any

import click

from upcard_client.study.plans.plan_file import MAX_UNITS
from upcard_protocol.commands import MAX_ROUNDS

_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "million": 10**6, "billion": 10**9}


class Amount(click.ParamType):  # type: ignore[type-arg]
    """A large whole number, as people type one: `20000`, `20,000`, `20k`, `1e9`."""

    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        """Read the number."""
        text = re.sub(r"[,_ ](?=\d{3}(?!\d))", "", str(value).strip().lower())
        # Three decimals could be a thousand: 1.000.
        found = re.fullmatch(r"(\d{1,15}(?:\.\d\d?)?(?:e\+?\d\d?)?) ?([a-z]*)", text)
        amount = Decimal(found[1]) * _MULTIPLES.get(found[2], 0) if found else Decimal(0)
        if not 1 <= amount <= MAX_ROUNDS or amount % 1:
            advice = "Write a whole number from 1 to 1e12, like 20000, 20k, 500M or 1e9."
            self.fail(f"{str(value)[:40]!r} cannot be used. {advice}", param, ctx)
        return int(amount)


class Spread(click.ParamType):  # type: ignore[type-arg]
    """A top bet in table minimums: `12` or, as counters say it, `1-12`."""

    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        """Read the number."""
        found = re.fullmatch(r"(?:1 ?(?:-|:|to) ?)?(\d{1,9})", str(value).strip())
        if not found or not 1 <= int(found[1]) <= MAX_UNITS:
            advice = f"Write the top bet in table minimums, from 1 to {MAX_UNITS}, like 12."
            self.fail(f"{str(value)[:40]!r} cannot be used. {advice}", param, ctx)
        return int(found[1])
