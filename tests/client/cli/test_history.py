"""`history`, as text and as CSV."""

import codecs
import csv
import io

import pytest
from msgspec.structs import replace

from tests.client.cli.invoking import in_process, keep, made_up, run
from tests.processes import records
from tests.terminal import terminal
from upcard_client.output.csv_output import spreadsheet_text
from upcard_client.output.report import width_of
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord, SeatRecord

HANDS = (
    HandRecord(("8S", "3H", "TD"), 21, 20, "win", 20, splits=1),
    HandRecord(("8C", "9H"), 17, 10, "lose", -10),
)
SPLIT = RoundRecord(
    "casino",
    12,
    True,
    DealerRecord(("AS", "7D"), 18),
    (SeatRecord(3, "ada", ("split", "double", "stand"), 5, 5, 1007.5, HANDS),),
)


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(run("history", "--csv", *arguments).stdout)))


def test_a_round_shows_each_hand_the_insurance_and_the_balance(data):
    keep(data, SPLIT)
    title, *lines = run("history").stdout.splitlines()
    assert title.startswith("casino, round 12  19") and title.endswith("  shuffled")
    assert lines == [
        "  Dealer       A♠ 7♦                18",
        "  ada          8♠ 3♥ 10♦            21  win       bet 20      +20",
        "               8♣ 9♥                17  lose      bet 10      -10",
        "                                        insurance bet 5        -5  1007.5 chips",
    ]


def test_every_game_fits_80_columns_and_falls_back_to_ascii(evening):
    fancy, plain = run("history").stdout, run("history", charset="ascii").stdout_bytes
    assert fancy.count(", round ") == 48
    assert max(map(len, fancy.splitlines())) < 80
    assert plain.isascii() and b"?" not in plain
    assert "bet" not in run("history", "--table", "classic").stdout


def test_wide_and_long_names_line_up_and_none_steers_the_terminal(data):
    names = ("ada", "李小龍", "Zoe\u0308", "龍" * 24, "\x1b[2J\u202eeve\n")
    keep(data, *(made_up(number, name, table="\x07") for number, name in enumerate(names)))
    shown = run("history").stdout
    assert {width_of(line) for line in shown.splitlines() if "win" in line} == {79}
    for output in (shown, *(run(*line.split()).stdout for line in ("stats", "history --csv"))):
        assert "?[2J?eve?" in output and output.count("龍") >= 24
        assert all(line.isprintable() for line in output.split("\n"))


def test_a_time_that_no_calendar_holds_does_not_hide_the_round(data):
    keep(data, made_up(1), time=1e300)
    assert "round 1  1970-01-01" in run("history").stdout


def test_json_is_what_play_printed():
    played = in_process("play", "--rounds", 2, "--json", typed="ssss").stdout
    assert len(records(played)) == 2
    assert run("history", "--json").stdout == played


def test_csv_has_a_row_for_each_seat_with_numbers_left_as_numbers(data):
    (other,) = made_up(12, "=1+1", net=-10).seats
    keep(data, replace(SPLIT, table="@home", seats=(other, *SPLIT.seats)))
    first, second = rows()
    assert (first["name"], first["table"], first["net"]) == ("'=1+1", "'@home", "-10")
    assert [*second.values()][2:] == [
        *("12", "3", "ada", "8S 3H TD | 8C 9H", "21 | 17", "win | lose", "split double stand"),
        *("30", "5", "5", "1007.5", "AS 7D", "18"),
    ]
    assert rows("--name", "ada") == [second]


@pytest.mark.parametrize("name", ["=A1", "+1", "-x", "@a", " =1", "＝1", "007", "TRUE", "Mar 1"])  # noqa: RUF001
def test_a_name_that_a_spreadsheet_would_interpret_is_marked_as_text(name):
    assert spreadsheet_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["ada", "Maya", "bot-1", "李小龍", 'a,"b"'])
def test_an_ordinary_name_comes_back_from_csv_unchanged(name, data):
    keep(data, made_up(1, name))
    assert rows()[0]["name"] == name


def test_two_formats_at_once_are_refused():
    assert "Choose one" in run("history", "--json", "--csv", status=2).stderr


@pytest.mark.parametrize("name", ["x;=1+1;", "x; +1", 'x;"@A1', "a;b"])
@pytest.mark.parametrize("separator", ",;")
def test_a_name_stays_text_whatever_separates_the_cells(name, separator, data):
    keep(data, made_up(1, name))
    printed = run("history", "--csv").stdout
    _, cells = csv.reader(io.StringIO(printed), delimiter=separator)
    assert not [cell for cell in cells if cell.strip(' "').startswith(("=", "+", "@"))]
    assert rows()[0]["name"].replace("'", "") == name
    assert f',"{name[0]};' in printed


def test_only_excel_gets_a_byte_order_mark(data):
    keep(data, made_up(1, "李"))
    plain = run("history", "--csv").stdout_bytes
    assert plain.startswith(b"time,")
    for flags in (["--excel"], ["--csv", "--excel"]):
        assert run("history", *flags).stdout_bytes == codecs.BOM_UTF8 + plain


def test_in_a_narrow_window_each_hand_keeps_to_one_row(data):
    keep(data, SPLIT)
    with terminal("history", width=60) as screen:
        assert screen.exit_status() == 0
    assert "  ada          8♠ 3♥ 10♦      21  win       bet 20      +20\n" in screen.text
    assert "insurance bet 5        -5\n" in screen.text
