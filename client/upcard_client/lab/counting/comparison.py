"""What `analyse` prints for several plans, side by side."""

import math
from collections.abc import Sequence

from upcard_client.lab.counting.analysis_report import (
    ACCEPTED_RISK,
    Analysis,
    hours_words,
    range_words,
    risk_words,
    rounded_up,
)
from upcard_client.lab.counting.trips import COVERED
from upcard_client.output.report import Report
from upcard_protocol.text import either


def comparison(page: Report, analyses: Sequence[tuple[str, Analysis]]) -> list[str]:
    """Several named plans, a row for each. Only one that wins has a SCORE and a bankroll."""
    first, rows, warnings = analyses[0][1], [], []
    for name, analysis in analyses:
        worth, hour = analysis.worth, analysis.per_hour
        needed = worth.bankroll_for(ACCEPTED_RISK)
        rows.append(
            [
                page.paint(name),
                page.gain(f"{worth.win * hour:+,.2f}", worth.win),
                f"{worth.win_stderr * hour:,.2f}",
                f"{worth.sd * hour**0.5:,.0f}",
                f"{worth.edge:+.3%}",
                f"{worth.score:,.1f}" if needed else "-",
                f"{rounded_up(needed):,}" if needed else "-",
                *([] if analysis.risk is None else [risk_words(analysis.risk)]),
            ]
        )
        warnings += [f"{name}: {warning}" for warning in analysis.warnings()]
    headings = ["Strategy", "Win", "Error", "SD", "Edge", "SCORE", "Bankroll"]
    legend = (
        f"The win, its standard error and the standard deviation are in chips, for an hour of "
        f"{first.per_hour} rounds. The bankroll is for a {ACCEPTED_RISK:.0%} risk of ruin."
    )
    if first.bankroll is not None:
        headings.append("Risk")
        legend += f" The risk is that of losing {first.bankroll:,.0f}."
    return [
        *page.table(headings, rows),
        "",
        *page.paragraph(legend, "quiet"),
        *_trips(page, analyses),
        "",
        *page.paragraph(_best(analyses)),
        *page.paragraphs(warnings, "bad"),
    ]


def _trips(page: Report, analyses: Sequence[tuple[str, Analysis]]) -> list[str]:
    rows = [
        (page.paint(name), risk_words(trip.risk), range_words(trip))
        for name, analysis in analyses
        if (trip := analysis.trip)
    ]
    if not rows:
        return []
    headings = ("Strategy", f"Risk in {hours_words(analyses[0][1])}", f"{COVERED:.0%} of trips end")
    return ["", *page.table(headings, rows, left=(0, 2))]


def _best(analyses: Sequence[tuple[str, Analysis]]) -> str:
    """Which plan wins most within the risk or, with no limit, has the highest SCORE."""
    limit, ranked = analyses[0][1].limit, []
    for name, analysis in analyses:
        worth = analysis.worth
        if worth.win > 0 and worth.sd and analysis.within_risk is not False:
            unit = 1 if limit else worth.sd  # SCORE goes with the win over the standard deviation
            ranked.append((worth.win / unit, worth.win_stderr / unit, name))
    if not ranked:
        return f"None of these wins{' within that risk' if limit else ''}."
    (lead, lead_error, best), *rest = sorted(ranked, key=lambda row: -row[0])
    close = [
        name for value, error, name in rest if lead - value < 2 * math.hypot(lead_error, error)
    ]
    verdict = f"{best} {'wins most within that risk' if limit else 'has the best SCORE'}"
    if close:
        return f"{verdict}, but it takes more --rounds to tell it from {either(close)}."
    return f"{verdict}."
