"""`review`: how well somebody has played, and how much of their result was luck."""

import sys
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from upcard_client.cli.base import command, json_option, print_json, say
from upcard_client.cli.page import Page
from upcard_client.cli.past import Selection, main_player, selection_options
from upcard_protocol.text import counted, name_key

if TYPE_CHECKING:
    from upcard_client.coach.review import Review

_ROUNDS_WORTH_A_PROGRESS_BAR = 200


@command("review", "review --name ada --table casino --last 50")
@selection_options
@json_option
def review(as_json: bool, **given: Any) -> None:
    """Show your mistakes, and how much was luck.

    Each decision is judged against the exact odds for the cards that had been seen by then.
    """
    from upcard_client.coach.review import Review

    selection, found = Selection.of(given), Review()
    name, rounds = _subject(selection)
    if not rounds:
        say(selection.why_none(), err=as_json)
    without_bets = _judge(found, replace(selection, name=name), rounds) if rounds else 0
    if as_json:
        print_json({"name": name, **_facts(found)})
    elif name and rounds:
        page = Page()
        page.show(*_report(page, name, found), *_footnotes(page, found, without_bets))


def _subject(selection: Selection) -> tuple[str | None, int]:
    """Whose rounds to review, and how many they have."""
    played: Counter[str] = Counter()
    names: dict[str, str] = {}
    for past in replace(selection, last=None).rounds():
        for seat in selection.seats(past.record):
            played[key := name_key(seat.name)] += 1
            names[key] = seat.name
    if not played:
        return selection.name, 0
    key = main_player(played)
    return names[key], min(played[key], selection.last or played[key])


def _judge(found: "Review", selection: Selection, rounds: int) -> int:
    """Add the rounds to the review. Returns how many of those that count had no betting."""
    without_bets = 0
    hidden = rounds < _ROUNDS_WORTH_A_PROGRESS_BAR or not sys.stderr.isatty()
    with click.progressbar(
        selection.rounds(), rounds, "Reviewing", hidden=hidden, file=sys.stderr
    ) as bar:
        for past in bar:
            if found.add(past.record, past.rules, selection.seats(past.record)[0].name):
                without_bets += not past.rules.betting
    return without_bets


def _facts(found: "Review") -> dict[str, object]:
    skill = ("rounds", "left_out", "decisions", "best_moves", "best_share")
    amounts = ("units", "net", "expected", "cost", "luck", "worst")
    return {name: getattr(found, name) for name in (*skill, *amounts)}


def _report(page: Page, name: str, found: "Review") -> list[str]:
    from upcard_client.coach.report import mistake_parts

    lines = page.paragraph(f"Review of {name}: {counted(found.rounds, 'round')}", "strong")
    if not found.rounds:
        return lines
    if found.decisions:
        lines.append(
            f"Best moves: {found.best_moves} of {found.decisions} ({found.best_share:.1%})"
        )
    lines.append("")
    for label, amount, meaning in (
        ("House edge", found.expected, "what the best play returns on average"),
        ("Mistakes", -found.cost or 0.0, "what other choices gave away on average"),
        ("Luck", found.luck, "how the cards fell"),
        ("Result", found.net, found.units),
    ):
        if label == "Result":
            lines.append(f"  {'─' * 24}")
        figure = page.gain(f"{amount:+13.2f}", amount)
        lines.append(f"  {label:11}{figure}  {page.paint(meaning, 'quiet')}")
    if found.worst:
        lines += ["", page.paint(f"The costliest mistakes, in {found.units}", "strong")]
    for mistake in found.worst:
        where, hand, better = mistake_parts(mistake)
        cost = page.paint(f"{-mistake.cost:8.2f}", "bad")
        lines += [f"{cost}  {hand}: {better}", f"{'':10}{page.paint(where, 'quiet')}"]
    return lines


def _footnotes(page: Page, found: "Review", without_bets: int) -> list[str]:
    notes = []
    if without_bets and found.units == "chips":
        notes.append(
            f"In {counted(without_bets, 'round')} without betting, a hand stakes one chip."
        )
    if found.left_out:
        notes.append(
            f"Left out: {counted(found.left_out, 'round')} with no odds "
            "(a duel, a shoe that ran dry, or a damaged record)."
        )
    return [""] * bool(notes) + [line for note in notes for line in page.paragraph(note, "quiet")]
