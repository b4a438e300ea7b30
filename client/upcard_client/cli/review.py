"""`review`: how well somebody has played, and how much of their result was luck."""

import contextlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from upcard_client.cli.base import command, json_option, suggested
from upcard_client.cli.options import against_option, gather, selection_options
from upcard_client.output.printing import print_json, say
from upcard_client.output.progress import progress, tracked
from upcard_client.output.report import Report

if TYPE_CHECKING:
    from upcard_client.study.review.standards import Standard


@command("review", "review --name ada --table casino --last 50", "review --against exact")
@selection_options
@against_option
@json_option
def review(against: "Standard | None", as_json: bool, **given: Any) -> None:
    """Show your habits, and how much was luck.

    Each decision is judged against what you are learning, so following it scores 100%.
    """
    from upcard_client.host.history.learner import find_learner
    from upcard_client.host.history.selection import Selection
    from upcard_client.study.review.report import review_facts, review_page
    from upcard_client.study.review.solver_cache import caching_solver, solve
    from upcard_client.study.review.standards import CHART, EXACT
    from upcard_client.study.review.summary import Review

    selection, asked = gather(Selection, given), against or CHART
    with progress("Reading") as bar:
        name, rounds = find_learner(selection, bar)
    if not rounds:
        say(selection.why_none(), err=as_json)
    selection = replace(selection, name=name)
    with caching_solver() if rounds else contextlib.nullcontext(solve) as solver:
        standards = (EXACT, CHART, asked) if as_json else (asked,)
        reviews = {one.name: Review(replace(one, solver=solver)) for one in standards}
        for past in tracked(selection.rounds() if rounds else (), "Reviewing", rounds):
            for found in reviews.values():
                found.add(past.record, past.rules, selection.seats(past.record)[0].name)
    if as_json:
        print_json({"name": name, **review_facts(*(reviews[one.name] for one in standards))})
    elif name and rounds:
        page, drill = Report(), suggested("blackjack drill", "--name", "--data")
        if asked not in (CHART, EXACT):
            drill += suggested("", "--against").replace("--against", "--plan", 1)
        page.show(*review_page(page, name, reviews[asked.name], drill))
    selection.sources.tell_what_was_left_out()
