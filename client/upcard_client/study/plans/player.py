"""Playing a plan: the one definition of what it does, for tables, drills and the lab's kernel."""

from collections.abc import Mapping

from msgspec.structs import replace

from upcard_client.study.coach.chart import (
    Cells,
    Chart,
    Row,
    Spot,
    first_on_offer,
    pair_row,
    total_row,
)
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.shoe import up_value
from upcard_client.study.plans.chart_file import spelt_out
from upcard_client.study.plans.plan import Plan, Steps
from upcard_protocol.hands import moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.strategy import View


class PlanPlayer:
    """Answers as a plan says, under the view's rules, and at its count unless another is given."""

    plays: Mapping[Spot, Steps[str]]
    """The plan's plays under the rules that were last prepared."""
    _basic: Chart
    _written: Cells
    _whole_chart: Cells

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._rules: Rules | None = None

    def prepare(self, rules: Rules) -> None:
        """Get the rules' chart, which may take seconds. Raises `OddsError` for the duel."""
        if rules is not self._rules and rules != self._rules:
            self._basic = chart_for(rules)
            self.plays = self.plan.under(rules).plays
            self._written = self.plan.chart.under(rules)
            self._whole_chart = self.plan.chart.completed(rules)
        self._rules = rules

    def bet(self, view: View, count: int | None = None) -> int:
        """The bet in chips, as far as the table's limit and the player's chips go; 0 sits out."""
        rules, units = view.rules, self.plan.bets.at(self._count(view, count))
        return min(round(units * rules.min_bet), rules.most_bet(view.chips))

    def insure(self, view: View) -> bool:
        index = self.plan.under(view.rules).insure
        return index is not None and self.plan.count.count(view) >= index

    def surrender_early(self, view: View, count: int | None = None) -> bool:
        """Yes where basic strategy says so, and where the plan would surrender after the peek."""
        self.prepare(view.rules)
        turn = replace(view, moves=(*moves_on_offer(view.rules, view.hand), "surrender"))
        return self._basic.surrender_early(view) or self._own_move(turn, count) == "surrender"

    def move(self, view: View, count: int | None = None) -> str:
        self.prepare(view.rules)
        return self._own_move(view, count) or self._basic.move(view)

    def play_for(self, view: View) -> Spot | None:
        """Which of the plan's plays decides this hand, if any does."""
        self.prepare(view.rules)
        up = up_value(view)
        rows = _total_rows(view)
        if (
            self._basic.by_cards
            and len({self._whole_chart.get((row, up)) for row in rows} - {None}) > 1
        ):
            rows.pop()  # the chart's cell for this many cards outranks a play for the total
        for row in (*rows, pair_row(view.hand)):
            if row and (row, up) in self.plays:
                return row, up
        return None

    def _count(self, view: View, given: int | None) -> int:
        return self.plan.count.count(view) if given is None else given

    def _own_move(self, view: View, count: int | None) -> str | None:
        cell = self._cell(view, count)
        return cell and first_on_offer(cell, view.moves)

    def _cell(self, view: View, count: int | None) -> str | None:
        if self.plays and (spot := self.play_for(view)):
            row, up = spot
            cell = self.plays[spot].at(self._count(view, count))
            return spelt_out(cell, self._whole_chart[row.by_total, up], view.rules)
        up = up_value(view)
        for written in (pair_row(view.hand), *_total_rows(view)):
            if written and (written, up) in self._written:
                return self._written[written, up]
        return None


def _total_rows(view: View) -> list[Row]:
    """The hand's hard or soft rows, the one for its size first; none if it may be split."""
    if "split" in view.moves:
        return []
    return [total_row(view.hand, len(view.hand.cards)), total_row(view.hand)]
