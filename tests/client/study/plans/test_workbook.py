"""Charts that were saved as Excel workbooks."""

import datetime
import zipfile

import openpyxl
import pytest

from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.chart_file import parse_chart
from upcard_client.study.plans.loading import MAX_WORKBOOK_BYTES, load_plan, save_plan

HEADER = [None, *range(2, 11), "A"]
HARD, SOFT, PAIR = "SSSSSHHHHH", "HHDDDHHHHH", "PPPPPSPPSS"
ONE_SHEET = [HEADER, [16, *HARD], ["A,5", *SOFT], ["9,9", *PAIR]]
MEANT = parse_chart(
    {"": f"2 3 4 5 6 7 8 9 T A\n16 {' '.join(HARD)}\nA5 {' '.join(SOFT)}\n99 {' '.join(PAIR)}"}
)


@pytest.fixture
def saved(tmp_path):
    def saved(**sheets):
        book = openpyxl.Workbook()  # its first sheet stays empty
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "chart.xlsx")
        return tmp_path / "chart.xlsx"

    return saved


def test_a_chart_on_one_sheet_beside_notes_and_a_hidden_draft(saved):
    indented = [["My\nchart"], [], *([None, None, *row] for row in ONE_SHEET)]
    path = saved(notes=[["6 decks"]], mine=indented, hidden=[HEADER, [16, *SOFT]])
    assert load_plan(path).chart == MEANT


def test_a_sheets_name_says_what_its_bare_numbers_are(saved):
    path = saved(
        hard=[HEADER, [16, *HARD]], Soft_Totals=[HEADER, [16.0, *SOFT]], pairs=[HEADER, [9, *PAIR]]
    )
    assert load_plan(path).chart == MEANT


def test_a_plan_may_name_a_workbook(saved, tmp_path):
    save_plan(load_plan(saved(mine=ONE_SHEET)), tmp_path / "plan.toml")
    assert load_plan(tmp_path / "plan.toml").chart == MEANT


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({}, "the file is empty"),
        ({"a": [HEADER, [16, *HARD[:9]]]}, "sheet 'a', line 2, column 11 .* is empty or merged"),
        ({"a": [HEADER, [datetime.date(2026, 8, 8), *PAIR]]}, "turned it into a date"),
        ({"a": ONE_SHEET, "b": [HEADER, [16, *SOFT]]}, "sheet 'b', line 2: .* like a soft hand"),
        ({"a": ONE_SHEET, "hard": [HEADER, [16, *SOFT]]}, "sheet 'hard', .* on sheet 'a', line 2"),
    ],
)
def test_a_fault_is_refused_with_its_sheet(saved, sheets, message):
    with pytest.raises(PlanError, match=f"chart.xlsx: .*{message}"):
        load_plan(saved(**sheets))


def test_a_file_that_is_cut_short_or_unpacks_too_large_is_refused(saved):
    path = saved(mine=ONE_SHEET)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("more", bytes(MAX_WORKBOOK_BYTES))
    with pytest.raises(PlanError, match="unpacks to more than 8 MiB"):
        load_plan(path)
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(PlanError, match="cannot be read as a workbook"):
        load_plan(path)
