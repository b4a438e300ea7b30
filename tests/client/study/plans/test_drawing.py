"""A chart's grid. `chart`'s tests look at whole pages."""

from tests.client.study.plans.views import CASINO
from upcard_client.output.report import Report
from upcard_client.study.plans.chart_file import ChartFile
from upcard_client.study.plans.drawing import chart_lines


def test_rows_that_are_all_alike_are_drawn_as_one():
    lines = chart_lines(Report(), dict.fromkeys(ChartFile().completed(CASINO), "S"))
    assert [lines[1][:8], lines[4][:8]] == ["   5+  S", " A,2+  S"]
