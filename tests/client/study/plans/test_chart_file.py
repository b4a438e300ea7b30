"""Chart files in the forms that people keep them."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.client.study.plans.views import CASINO
from upcard_client.study.coach.chart import Row
from upcard_client.study.plans.cells import PlanError, parse_cell, parse_rows
from upcard_client.study.plans.chart_file import ChartFile, chart_rows, describe_rows, parse_chart

HEADER = "Hand,2,3,4,5,6,7,8,9,10,A"
CLEAN = f"""\
{HEADER}
hard 11,D,D,D,D,D,D,D,D,D,H
hard 16,S,S,S,S,S,H,H,R,R,R
soft 18,S,D,D,D,D,S,S,H,H,H
pair 9,P,P,P,P,P,S,P,P,S,S
"""
LINES = CLEAN.splitlines()


def read(text):
    return parse_chart({"": text})


def each_line(change):
    return "\n".join(change(number, line) for number, line in enumerate(LINES))


def relabelled(*labels):
    text = CLEAN
    for old, new in zip(("hard 11", "hard 16", "soft 18", "pair 9"), labels, strict=True):
        text = text.replace(old, new)
    return text


def row_of(label, cell):
    return ",".join([label, *[cell] * 10])


def test_a_clean_chart_is_read_cell_by_cell():
    cells = read(CLEAN).cells
    assert len(cells) == 40
    assert cells[Row("hard", 11), 10] == "Dh"
    assert cells[Row("hard", 11), 1] == "H"
    assert cells[Row("hard", 16), 9] == "Rh"
    assert cells[Row("soft", 18), 3] == "Ds"
    assert cells[Row("pair", 9), 7] == "S"


FORMS = {
    "semicolons": "sep=;\n" + relabelled("11", "16", "A,7", "9,9").replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and no corner": CLEAN.replace("Hand", "").replace(",", " "),
    "spaces and a long corner": CLEAN.replace("Hand", "Your hand").replace(",", " "),
    "commas and no corner": CLEAN.replace("Hand,", ""),
    "padding": CLEAN.replace(",", " , "),
    "markdown": each_line(lambda n, line: f"|{line}|".replace(",", "|") + ("" if n else "\n|-|-|")),
    "titles": f"6 decks, S17\nSoft 17 stands,,,\n,Dealer shows\n{CLEAN}",
    "a title with spaces": "6 decks with surrender\n" + CLEAN.replace(",", " "),
    "a note below": CLEAN.replace(",", " ") + "A dealer stands on 17",
    "a legend": f"{CLEAN}\nH,hit\nS = stand, D = double\n",
    "blank rows": CLEAN.replace("\n", "\n,,,,,,,,,,\n\n"),
    "repeated headers": "".join(f"{HEADER}\n{line}\n" for line in LINES[1:]),
    "a # header": f"# mine\n#{CLEAN}",
    "a # for a corner": CLEAN.replace("Hand,", "# "),
    "a column of notes": each_line(lambda n, line: line + (",learn this" if n else ",Notes")),
    "a column of numbers": each_line(lambda n, line: f"{n + 3 if n else ''},{line}"),
    "rows reversed": "\n".join(reversed(LINES)),
    "columns reversed": each_line(lambda _, line: ",".join(reversed(line.split(",")))),
    "upper case": CLEAN.upper(),
    "full-width letters": CLEAN.replace("D", "\N{FULLWIDTH LATIN CAPITAL LETTER D}"),
    "T and 11": CLEAN.replace("10,A", "T,11"),
    "four tens": each_line(
        lambda n, line: line + (f",{line.split(',')[9]}" * 3 if n else ",J,Q,K")
    ),
    "words": CLEAN.replace(HEADER, ",Two,Three,Four,Five,Six,Seven,Eight,Nine,Ten,Ace"),
    "unquoted commas": relabelled("11", "16", "A,7", "9,9"),
    "quoted commas": relabelled("11.0", "16", '"A,7"', '"9,9"'),
    "bars in labels": relabelled("11H", "16H", "A|7", "9|9"),
    "bars in labels and between cells": relabelled("11", "16", "A|7", r"9\|9").replace(",", "|"),
    "rows that cannot occur": CLEAN
    + "\n".join(row_of(*row) for row in ("2H", "3-", ("soft 11", "D"), ("hard 22", ""))),
    "sections": relabelled("Hard totals\n11", "16", f"Soft{HEADER[4:]}\n18", "PAIRS,,,\n9"),
    "a total after named rows": "\n".join([HEADER, "Soft", *LINES[3:], LINES[1][5:], LINES[2]]),
    "a column of kinds": "Kind," + relabelled("hard,11", "hard,16", "soft,18", "pair,9"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_chart(form):
    assert read(FORMS[form]) == read(CLEAN)


@pytest.mark.parametrize("separator", ["\t", " ", ";", ","])
def test_a_cell_is_never_taken_for_the_end_of_its_label(separator):
    text = "\n".join([HEADER, row_of("T-T", "S"), row_of("8", "S")]).replace(",", separator)
    assert {row for row, _ in read(text).cells} == {Row("pair", 10), Row("hard", 8)}


@pytest.mark.parametrize(
    ("labels", "kind", "numbers"),
    [
        ("16|hard 16|Hard16|h16|hard_16", "hard", [16]),
        ("11", "hard", [11]),
        ("17+|17-21|17 or more|>=17", "hard", [17, 18, 19, 20, 21]),
        ("5-8|hard 5 to 8", "hard", [5, 6, 7, 8]),
        ("6 or less|<=6|4-6", "hard", [4, 5, 6]),
        ("A7|A,7|A-7|A:7|A+7|Ace-7|7,A|soft 18|s18", "soft", [18]),
        ("A,8+|A8-A10|A,8-10|soft 19-21", "soft", [19, 20, 21]),
        ("88|8,8|8-8|8:8|8+8|pair 8|p8|split8|pair of 8s", "pair", [8]),
        ("TT|1010|10,10|T-T|pair 10|KK", "pair", [10]),
        ("AA|A,A|splitA|pair 11|PairA", "pair", [1]),
        ("22", "pair", [2]),
        ("18S|18 soft|A/7", "soft", [18]),
        ("16H|16 hard", "hard", [16]),
        ("1111|11,11|11-11", "pair", [1]),
        ("9-11", "hard", [9, 10, 11]),
        ("3|hard 3|3 or less", "hard", [3]),
        ("hard 22|hard 22+", "hard", [22]),
        ("23|A,9-11|8-3|8s|10s|10,6|hard A7|pair 12|", "hard", []),
    ],
)
def test_the_names_of_hands(labels, kind, numbers):
    for label in labels.split("|"):
        assert parse_rows(label) == tuple(Row(kind, number) for number in numbers), label


@pytest.mark.parametrize(
    ("texts", "row", "cell"),
    [
        ("D|Dh|double|D/H|double or hit|Double down", Row("soft", 17), "Dh"),
        ("D|DS|double, else stand", Row("soft", 18), "Ds"),
        ("D", Row("hard", 18), "Dh"),
        ("R|Rh|Sr|SUR|Uh|surrender", Row("hard", 16), "Rh"),
        ("R|Us|Rs", Row("hard", 17), "Rs"),
        ("R|Rp|Usp|surrender/split", Row("pair", 8), "Rp"),
        ("R", Row("pair", 7), "Rh"),
        ("P|SP|Sp|Y|split|yes", Row("pair", 7), "P"),
        ("Y/N|Yn", Row("pair", 4), "Y/N"),
        ("S|stand|Stay", Row("hard", 4), "S"),
        ("P|Y|N|Rp|HS|X|hits|", Row("hard", 16), None),
    ],
)
def test_the_names_of_moves(texts, row, cell):
    for text in texts.split("|"):
        assert parse_cell(text, row) == cell, text


def test_yes_and_no_leave_the_rest_to_the_row_of_the_total():
    rows = ["8,H", "split4,Y/N", "10,D", "split5,N", "16,S", "surrender16,Y", "surrender15,N"]
    chart = read("\n".join([HEADER, *(row_of(*row.split(",")) for row in rows)]))
    cells = chart.under(CASINO)
    assert cells[Row("pair", 4), 5] == "Ph"
    for no_double_after in ({"double_after_split": False}, {"double": "never"}):
        quick_to_solve = replace(CASINO, decks=1, split_hands=1, **no_double_after)
        assert chart.under(quick_to_solve)[Row("pair", 4), 5] == "H"
    assert cells[Row("pair", 5), 1] == "Dh"
    assert cells[Row("hard", 16), 10] == "Rs"
    assert cells[Row("hard", 15), 10] == "H"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("S,H,H,R", "S,X,H,R"), r"line 3, column 7 \(against 7\): 'X' is not a move"),
        (CLEAN.replace("D,H\n", "D\n"), "line 2, column 11 .* is empty"),
        (CLEAN.replace("D,H\n", "D,D,H\n"), "line 2, column 12: 'H' is under no up card"),
        (CLEAN + row_of("15-16", "S"), "line 6, column 7 .* 'S' here, but 'H' on line 3, column 7"),
        (CLEAN + row_of("surrender16", "N"), "line 6, column 9 .* but 'R' on line 3"),
        (CLEAN + row_of("surrender15", "Y/N"), "line 6, column 2 .* holds Y or N"),
        (f"{HEADER},K\n{row_of('16', 'H')},S", "line 2, column 12 .* 'H' on line 2, column 10"),
        (CLEAN.replace("hard 16", "hrad 16"), "line 3, column 1: 'hrad 16' is not a hand"),
        (CLEAN.replace("pair 9", "9-Sep"), "turned it into a date"),
        (CLEAN + row_of("what", "?"), "line 6, column 1: 'what' is not a hand"),
        (CLEAN.replace(",10,A", ",10"), "line 1 has no column for the dealer's A"),
        (f",{HEADER}\n,{row_of('**16**', 'S')}", r"line 2, column 2: '\*\*16\*\*' is not a hand"),
        (",4,5,6,7,8,9,10,11,12\n2,H,H,H,H,H,H,D,D,H", "The dealer's cards go along the top"),
        ("", "the file is empty"),
        (" \n\t\n", "the file is empty"),
        ("# to do", "no line names the dealer's cards"),
        (f"{HEADER}\n{row_of('3', 'H')}", "no row for any hand"),
        (f"{HEADER}\nSoft\n{row_of('7+', 'S')}", "line 3: there is no soft 7"),
        (HEADER, "no row for any hand"),
        ("\n".join(LINES[1:]), "no line names the dealer's cards"),
    ],
)
def test_a_fault_is_refused_with_its_place(text, message):
    with pytest.raises(PlanError, match=message):
        read(text)


@pytest.mark.parametrize("rules", [CASINO, replace(CASINO, decks=1, charlie=5, split_hands=1)])
def test_a_written_chart_loads_back(rules):
    cells = ChartFile().completed(rules)
    loaded = read("\n".join([HEADER, *map(",".join, chart_rows(cells))]))
    assert loaded.under(rules) == cells
    assert not list(loaded.notices())


@pytest.mark.parametrize("cells", ["H,H,H,D,D,H,H,H,H,H", "H,H,H,H,H,H,H,H,H,H"])
def test_bare_totals_that_are_played_like_soft_hands_need_a_heading(cells):
    rows = [f"{total},{cells}" for total in range(13, 18)] + [row_of("18-21", "S")]
    with pytest.raises(PlanError, match="is played like a soft hand, but nothing says"):
        read("\n".join([HEADER, *rows]))
    for above, kind in (("Soft", "soft"), ("Hard", "hard"), (row_of("8", "H"), "hard")):
        assert {row.kind for row, _ in read("\n".join([HEADER, above, *rows])).cells} == {kind}


def test_a_chart_says_which_rows_it_leaves_to_basic_strategy():
    totals = "hard 5 to hard 10; hard 12 to hard 15; hard 17 to hard 20; soft 13 to soft 17; "
    totals += "soft 19 to soft 20"
    assert describe_rows(read(CLEAN).missing_rows()) == f"{totals}; A,A to 8,8; T,T"
    assert describe_rows(read(CLEAN).missing_rows(replace(CASINO, split_hands=1))) == totals
    assert len(read(f"{HEADER}\n{row_of('surrender16', 'Y')}").missing_rows()) == 34
    assert ChartFile().missing_rows() == []


@given(st.integers(0, len(CLEAN)), st.integers(0, 9), st.text(',;"\n\0 #-+AT18sp\t', max_size=9))
def test_a_damaged_chart_is_read_or_refused(at, length, noise):
    with contextlib.suppress(PlanError):
        assert all(
            cell[-1] in "HShs"
            for cell in read(CLEAN[:at] + noise + CLEAN[at + length :]).under(CASINO).values()
        )
