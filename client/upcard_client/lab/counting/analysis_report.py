"""What `analyse` prints for one plan."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from upcard_client.lab.counting.analysis import ByCount, RoundTotals, Worth, bets_in_chips
from upcard_client.lab.counting.ramps import RiskLimit
from upcard_client.lab.counting.trips import COVERED, Trip
from upcard_client.output.report import Report
from upcard_client.study.plans.counts import signed_count
from upcard_client.study.plans.plan import Plan
from upcard_protocol.rules import Rules

ACCEPTED_RISK = 0.05
KELLY_RISK = math.exp(-2)
"""The risk of ruin of bets that are sized to grow a bankroll fastest. Bigger ones are too big."""

_MAX_ROWS = 16
_TAIL = 0.01
_BAR_WIDTH = 16


@dataclass(frozen=True)
class Analysis:
    """A plan's results, to be reported for a player with this pace and bankroll."""

    rules: Rules
    plan: Plan
    counts: ByCount
    per_hour: int
    bankroll: float | None
    hours: float | None = None
    limit: RiskLimit | None = None
    """The limit that the plan's ramp was fitted to."""

    @cached_property
    def worth(self) -> Worth:
        return Worth.of(self.counts, bets_in_chips(self.rules, self.plan, self.counts))

    @property
    def risk(self) -> float | None:
        return None if self.bankroll is None else self.worth.risk_of_ruin(self.bankroll)

    @property
    def within_risk(self) -> bool | None:
        return self.limit.allows(self.worth) if self.limit else None

    @property
    def trip(self) -> Trip | None:
        if self.bankroll and self.hours:
            return Trip(self.worth, self.bankroll, self.hours * self.per_hour)
        return None

    def facts(self) -> dict[str, Any]:
        """For `--json`."""
        worth = self.worth
        names = ("rounds", "win", "win_stderr", "sd", "mean_bet", "edge", "n0", "score")
        return {name: getattr(worth, name) for name in names} | {
            "per_hour": worth.win * self.per_hour,
            "per_hour_stderr": worth.win_stderr * self.per_hour,
            "risk_of_ruin": self.risk,
            "within_risk": self.within_risk,
            "trip_risk": self.trip.risk if self.trip else None,
            "trip_range": self.trip.range if self.trip else None,
            "bankroll_needed": worth.bankroll_for(ACCEPTED_RISK),
            "bets": dict(self.plan.bets.items()),
            "by_count": [
                {"count": count, "share": tally.rounds / worth.rounds, "edge": tally.edge}
                for count, tally in self.counts.items()
            ],
        }

    def lines(self, page: Report) -> list[str]:
        return [
            *page.paragraph(self._verdict()),
            *page.paragraphs(self.warnings(), "bad"),
            "",
            *(f"{name:20}{figure}" for name, figure in self._figures()),
            "",
            *self._chart(page),
        ]

    def fit_in_words(self) -> str:
        """`Best ramp, in chips: 5, then 10 from +2, 20 from +3`."""
        chips = bets_in_chips(self.rules, self.plan, self.plan.bets.counts)
        (_, lowest), *steps = (
            (count, f"{bet:,}" if bet else "out") for count, bet in chips.items()
        )
        rises = ", ".join(f"{bet} from {signed_count(count)}" for count, bet in steps)
        ramp = f"{lowest}, then {rises}" if steps else f"{lowest} at every count"
        if not self.limit:
            return f"Best ramp, in chips: {ramp}"
        goal = f"a {100 * self.limit.risk:g}% risk of ruin"
        if self.within_risk:
            return f"Best ramp within {goal}, in chips: {ramp}"
        return f"No ramp is within {goal}. The safest, in chips: {ramp}"

    def _verdict(self) -> str:
        worth = self.worth
        hourly = f"{abs(worth.win) * self.per_hour:,.2f} chips an hour"
        if not worth.mean_bet:
            return "This plan sat out every round, so it neither wins nor loses."
        if abs(worth.win) <= 2 * worth.win_stderr:
            return (
                "These rounds cannot tell whether this plan wins or loses. Give it more --rounds."
            )
        if worth.win < 0:
            return f"This plan loses {hourly}, and in the end it will lose any bankroll."
        hours = (worth.n0 or 0) / self.per_hour
        return (
            f"This plan wins {hourly}, but luck rules for a long time: "
            f"after {hours:,.0f} hours there is still one chance in six of being behind."
        )

    def warnings(self) -> Iterator[str]:
        """Where the ramp is too big for the bankroll, or for the table."""
        rules, limit = self.rules, self.limit
        accepted = limit.risk if limit and not self.within_risk else ACCEPTED_RISK
        too_big = self.within_risk is False or (self.risk or 0) > KELLY_RISK
        if too_big and self.bankroll and (needed := self.worth.bankroll_for(accepted)):
            cures = [f"bring {rounded_up(needed):,}"]
            if rules.betting and (minimum := int(rules.min_bet * self.bankroll / needed)):
                cures.append(f"find a table with a minimum of {minimum:,}")
            if rules.betting and not limit:
                cures.append("try --fit --risk 5%")
            yield (
                f"Warning: this ramp is too big for a bankroll of {self.bankroll:,.0f}, which it "
                f"loses {risk_words(self.risk or 0)} of the time. "
                f"For {100 * accepted:g}%, {', or '.join(cures)}."
            )
        if rules.betting and 0 < rules.max_bet < max(self.plan.bets.values) * rules.min_bet:
            yield f"The table's limit holds the top bets down to {rules.max_bet:,}."

    def _figures(self) -> Iterator[tuple[str, str]]:
        worth, hour = self.worth, self.per_hour
        error = f"standard error {worth.win_stderr * hour:,.2f}"
        yield "Win", f"{worth.win * hour:+,.2f} an hour of {hour} rounds ({error})"
        yield "Standard deviation", f"{worth.sd * hour**0.5:,.0f} an hour, {worth.sd:,.2f} a round"
        yield "Edge", f"{worth.edge:+.3%} of a mean bet of {worth.mean_bet:,.2f}"
        if needed := worth.bankroll_for(ACCEPTED_RISK):
            yield "N0", f"{worth.n0:,.0f} rounds"
            yield "SCORE", f"{worth.score:,.1f}"
            yield (
                "Bankroll needed",
                f"{rounded_up(needed):,} for a {ACCEPTED_RISK:.0%} risk of ruin",
            )
        if self.risk is not None:
            yield "Risk of ruin", f"{risk_words(self.risk)} with {self.bankroll:,.0f}"
        if trip := self.trip:
            yield "Trip risk", f"{risk_words(trip.risk)} of losing it in {hours_words(self)}"
            yield f"{COVERED:.0%} of trips end", range_words(trip)

    def _chart(self, page: Report) -> list[str]:
        rounds, bets = self.worth.rounds, bets_in_chips(self.rules, self.plan, self.counts)
        bands = _bands(self.counts, rounds)
        tallies = [sum((self.counts[count] for count in band), RoundTotals()) for band in bands]
        max_rounds = max(tally.rounds for tally in tallies)
        most_edge = max(abs(tally.edge) for tally in tallies) or 1
        rows = []
        for band, tally in zip(bands, tallies, strict=True):
            low, high = min(bets[count] for count in band), max(bets[count] for count in band)
            edge_bar = _bar("+" if tally.edge > 0 else "-", abs(tally.edge) / most_edge)
            rows.append(
                (
                    _band_name(band, bands),
                    f"{low:,}-{high:,}" if low < high else f"{low:,}" if low else "out",
                    f"{tally.rounds / rounds:.1%}",
                    page.paint(_bar("█", tally.rounds / max_rounds), "quiet"),
                    page.gain(f"{tally.edge:+.2%}", tally.edge),
                    page.gain(edge_bar, tally.edge),
                )
            )
        kind = "True count" if self.plan.count.balanced else "Running count"
        return page.table((kind, "Bet", "Rounds", "", "Edge", ""), rows, left=(3, 5))


def hours_words(analysis: Analysis) -> str:
    return f"{analysis.hours:,g} hour{'' if analysis.hours == 1 else 's'}"


def range_words(trip: Trip) -> str:
    low, high = ("ruin" if end <= -trip.bankroll else f"{end:+z,.0f}" for end in trip.range)
    return "in ruin" if high == "ruin" else f"between {low} and {high}"


def _bands(counts: ByCount, rounds: int) -> list[list[int]]:
    """The counts in a few rows. Those at either end share one."""
    so_far = dict(zip(counts, itertools.accumulate(t.rounds for t in counts.values()), strict=True))
    low = next(count for count in counts if so_far[count] >= _TAIL * rounds)
    high = next(count for count in counts if so_far[count] >= (1 - _TAIL) * rounds)
    width = math.ceil((high - low + 1) / _MAX_ROWS)
    grouped = itertools.groupby(counts, lambda count: min(max(count, low), high) // width)
    return [list(band) for _, band in grouped]


def _band_name(band: list[int], bands: list[list[int]]) -> str:
    if len(band) == 1:
        return signed_count(band[0])
    if band is bands[0]:
        return f"{signed_count(band[-1])} or less"
    if band is bands[-1]:
        return f"{signed_count(band[0])} or more"
    return f"{signed_count(band[0])} to {signed_count(band[-1])}"


def _bar(glyph: str, share: float) -> str:
    return glyph * round(share * _BAR_WIDTH)


def risk_words(risk: float) -> str:
    return "under 0.1%" if 0 < risk < 0.001 else f"{risk:.1%}"


def rounded_up(chips: float) -> int:
    """Round up to three significant figures, which is as exact as the estimate."""
    step = 10 ** max(len(str(int(chips))) - 3, 0)
    return int(math.ceil(chips / step) * step)
