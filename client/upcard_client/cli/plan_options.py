"""The options that name what a learner is learning: `--against` and `--plan`."""

from typing import TYPE_CHECKING

import click

from upcard_client.output.errors import WrongUsage

if TYPE_CHECKING:
    from upcard_client.study.plans.plan import Plan
    from upcard_client.study.review.standards import Standard


def _plan(context: click.Context, option: click.Parameter, name: str | None) -> "Plan | None":
    if name is None:
        return None
    from upcard_client.study.plans.built_in import PLANS
    from upcard_client.study.plans.loading import SUFFIXES, plan_named

    if name.lower() not in PLANS and not name.lower().endswith(SUFFIXES):
        choices = option.make_metavar(context).replace("|", ", ")
        raise WrongUsage(f"{option.opts[0]} cannot be {name[:40]!r}. Choose from: {choices}.")
    return plan_named(name)


def _standard(
    context: click.Context, option: click.Parameter, name: str | None
) -> "Standard | None":
    if name is None:
        return None
    from upcard_client.study.review.standards import CHART, EXACT, Standard

    if fixed := {"chart": CHART, "exact": EXACT}.get(name.lower()):
        return fixed
    plan = _plan(context, option, name)
    return Standard("your plan", plan) if plan else None


against_option = click.option(
    "--against",
    metavar="chart|exact|hi-lo|FILE.toml",
    callback=_standard,
    help="What counts as a mistake: the chart (the default), the exact odds, or a plan.",
)
plan_option = click.option(
    "--plan",
    metavar="hi-lo|FILE.toml|FILE.csv",
    callback=_plan,
    help="The plan or chart that you are learning.",
)
