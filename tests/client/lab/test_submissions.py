"""Finding a class's strategies in folders and zips. None of them is run."""

import contextlib
import io
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.client.bots.scripts import script
from tests.client.lab.exports import BOT, CHART, PACKINGS, packed_as, write, zipped
from upcard_client.bots.loading import StrategyError
from upcard_client.lab.submissions import archives, finding
from upcard_client.lab.submissions.finding import find_class


@pytest.fixture(params=PACKINGS)
def export(request, tmp_path):
    return lambda files: packed_as(request.param, tmp_path, files)


def found(*names, **options):
    """Each name, with its file or its problem."""
    with find_class(map(str, names), **options) as roster:
        assert all(each.problem or Path(each.source).is_file() for each in roster.submissions)
        return {Path(each.name).name: each.fault or each.file for each in roster.submissions}


def skipped_in(path):
    with find_class([str(path)]) as roster:
        return {why: [Path(name).name for name in names] for why, names in roster.skipped.items()}


def test_a_folder_stands_for_its_strategies_in_order(tmp_path):
    paths = {name: script(tmp_path, name, "1 / 0") for name in ("b", "a", "_shared", ".a")}
    with find_class(["Basic", str(tmp_path), paths["a"], "basic"]) as roster:
        assert [each.strategy for each in roster.submissions] == ["basic", paths["a"], paths["b"]]


def test_what_other_files_use_is_listed_and_does_not_enter(export):
    files = {
        "ada.py": f"import helpers, tools.cards\nopen('table.csv'), open('data/q.pkl')\n{BOT}",
        "helpers.py": "",
        "tools/cards.py": "",
        "train.py": "from ada import Memory",
        "table.csv": CHART,
        "data/q.pkl": "",
        "bo.toml": "chart = 'rows.csv'",
        "rows.csv": CHART,
        "notes.txt": "Mark these by Friday",
        "rules.toml": "base = 'casino'\ndecks = 2",
        "_old/ada.py": BOT,
    }
    path = export(files)
    assert list(found(path)) == ["ada.py", "bo.toml"]
    helpers = ["data", "helpers.py", "rows.csv", "table.csv", "tools", "train.py"]
    assert skipped_in(path) == {
        "their names start with _": ["_old"],
        "helpers or data of other files": helpers,
        "not strategies": ["notes.txt", "rules.toml"],
    }


def test_files_folders_and_zips_side_by_side_are_all_students(export):
    files = {
        "ada.py": f"import bo\nopen('learned.csv')  # unlike ed.csv\nPARTNER = 'di'\n{BOT}",
        "bo.py": BOT,
        "cy.py.txt": BOT,
        "di/bot.py": BOT,
        "ed.csv": CHART,
        "ed.zip": zipped({"bot.py": BOT}),
        "flo/": "",
        "gus/.DS_Store": "",
        ". Hal/bot.py": BOT,
    }
    assert found(export(files)) == dict.fromkeys(["ada.py", "bo.py", "cy.py.txt", "ed.csv"]) | {
        "di": "bot.py",
        "ed": "bot.py",
        "flo": "flo: nothing was handed in.",
        "gus": "gus: nothing was handed in.",
        ". Hal": "bot.py",
    }


def test_a_workbook_is_a_students_chart(export):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for line in CHART.splitlines():
        book.active.append(line.split(","))
    book.save(saved)
    names = ["ada.xlsx", "~$ada.xlsx", "bo/chart.xlsx", "cy_7_12_chart-1.xlsx"]
    results = found(export(dict.fromkeys(names, saved.getvalue())))
    assert results == {"ada.xlsx": None, "bo": "chart.xlsx", "cy": "chart.xlsx"}


def test_one_students_folder_may_have_folders_of_its_own(tmp_path):
    write(tmp_path / "ada", {"bot.py": BOT, "old/bot.py": BOT, "docs/notes.md": ""})
    assert found(tmp_path / "ada", one_student=True) == {"ada": "bot.py"}


def test_zips_with_files_of_one_name_are_told_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, dict.fromkeys(["a.zip", "b.zip"], zipped({"bot.py": BOT}))))
    assert list(found("a.zip", "b.zip")) == ["bot.py (a.zip)", "bot.py (b.zip)"]


def test_an_empty_folder_or_zip_and_an_unknown_name_say_what_to_do(tmp_path):
    with pytest.raises(StrategyError, match="Put some"):
        found(tmp_path)
    with pytest.raises(StrategyError, match=r"a\.zip has no strategies"):
        found(write(tmp_path, {"a.zip": zipped({"notes.pdf": ""})}) / "a.zip")
    for name in ("bassic", ""):
        with pytest.raises(
            StrategyError, match="Choose basic, counter, hi-lo, dealer, random, tourn"
        ):
            found(name)


def test_each_student_is_named_and_their_strategy_picked_out(export):
    files = {
        "Ada Lovelace_101_assignsubmission_file_/bot.py": BOT,
        "Ada Lovelace_101_assignsubmission_file_/bot_old.py": BOT,
        "Ada Lovelace_101_assignsubmission_onlinetext_/onlinetext.html": "",
        "Jose\u0301 O'Neil_102_assignsubmission_file/week3/mine.py": BOT,
        "Jose\u0301 O'Neil_102_assignsubmission_file/week3/test_mine.py": "from mine import move",
        "Jose\u0301 O'Neil_102_assignsubmission_file/week3/venv/lib/x.py": BOT,
        "104-7 - Mary-Jo Smith - Oct 3, 2024 1159 PM/work.zip": zipped({"a/Bot.PY": BOT}),
        "李雷/chart.csv": CHART,
        "plan/plan.toml": "chart = 'chart.csv'",
        "plan/chart.csv": CHART,
        "renamed/bot.py.txt": BOT,
        "two/first.py": BOT,
        "two/second.py": BOT,
        "zipper.zip": zipped({"bot.py": BOT}),
        "__MACOSX/x/._bot.py": BOT,
        ".DS_Store": "",
    }
    assert found(export(files)) == {
        "Ada Lovelace": "bot.py",
        "José O'Neil": "week3/mine.py",
        "Mary-Jo Smith": "a/Bot.PY",
        "李雷": "chart.csv",
        "plan": "plan.toml",
        "renamed": "bot.py.txt",
        "two (first.py)": "first.py",
        "two (second.py)": "second.py",
        "zipper": "bot.py",
    }


def test_nobody_is_left_out_in_silence(export):
    files = {
        "Kim_1_assignsubmission_file_/bot.py": BOT,
        "Kim_2_assignsubmission_file_/a.py": BOT,
        "Kim_2_assignsubmission_file_/b.py": BOT,
        "Kim_3_assignsubmission_file_/bot.ipynb": "{}",
        "Lee_4_assignsubmission_file_/bot.zip": "not a zip",
        "Max_5_assignsubmission_file_/essay.docx": "",
        "Max_6_assignsubmission_file_/bot.rar": "",
    }
    results = found(export(files))
    assert list(results) == [
        "Kim (1)",
        "Kim (2) (a.py)",
        "Kim (2) (b.py)",
        "Kim (3)",
        "Lee",
        "Max (5)",
        "Max (6)",
    ]
    assert "Download the notebook as a .py file" in results["Kim (3)"]
    assert results["Lee"].startswith("Lee: bot.zip is damaged")
    assert results["Max (6)"].startswith("Max (6): no strategy in bot.rar. Only a zip")


def test_files_that_a_site_has_renamed_get_their_own_names_back(export):
    files = {
        "lovelace-kingada_LATE_1001_2001_bot-1.py": BOT,
        "lovelace-kingada_LATE_1001_2002_helpers.py": "17",
        "Week 3_bo7_attempt_2024-10-03-23-59-00_bot.py": BOT,
        "Week 3_bo7_attempt_2024-10-03-23-59-00.txt": "Name: Bo Li (bo7)\r\nAssignment: Week 3",
        "Week 3_di9_attempt_2024-10-03-23-59-00.txt": "",
        "Participant_7_assignsubmission_file_bot-2.py": BOT,
        "Participant_8_assignsubmission_file_bot.zip": zipped({"bot.py": BOT}),
        "104-7 - Mary-Jo Smith- 2024-10-03 2359 - week 3 - bot.py": BOT,
        "index.html": "",
    }
    packed = export(files)
    assert found(packed) == {
        "lovelace-kingada": "bot.py",
        "Bo Li": "bot.py",
        "di9": "di9: nothing was handed in.",
        "Participant (7)": "bot-2.py",
        "Participant (8)": "bot.py",
        "Mary-Jo Smith": "week 3 - bot.py",
    }
    with find_class([str(packed)]) as roster:
        (ada,) = (
            Path(each.source) for each in roster.submissions if each.name == "lovelace-kingada"
        )
        assert ada.with_name("helpers.py").read_text() == "17"
    assert not ada.exists()


def test_every_form_of_canvass_names_is_read(export):
    files = {
        "anon_Xk3Fq_880011_bot.py": BOT,
        "LATE_anon_12345_880012_bot.py": BOT,
        "ada_7_12_bot.py": BOT,
        "bo_4103_text.html": "",
        "cy_LATE_4104_link.html": "",
        "di_4105_880013_bot-0b9c1e52-6a7d-4f7e-9d3a-5c2e8f1a4b60.py": BOT,
        "team_red_4106_880014_bot-3.py": BOT,
    }
    results = found(export(files))
    assert "no strategy in text.html" in results.pop("bo")
    assert "no strategy in link.html" in results.pop("cy")
    assert results == dict.fromkeys(["anon_Xk3Fq", "anon_12345", "ada", "di", "team_red"], "bot.py")


def test_a_number_in_a_name_may_be_canvass_or_the_students(tmp_path):
    names = ["bot-1.py", "bot-2.py", "helpers-3.py", "table-2024.json", "decks-6.json"]
    files = {f"ada_7_{n}_{name}": BOT if "bot" in name else name for n, name in enumerate(names)}
    with find_class([str(write(tmp_path, files))]) as roster:
        assert [each.name for each in roster.submissions] == ["ada (bot-1.py)", "ada (bot-2.py)"]
        bot = Path(roster.submissions[0].source)
        opened = [bot.with_name(name).read_text() for name in ("helpers.py", *names[3:])]
    assert opened == names[2:]
    assert {path.name for path in tmp_path.iterdir()} == set(files)


@pytest.mark.parametrize("name", ["cs101_2024_2025_week3", "2024-25 - CS101 - Week 3"])
def test_a_teachers_own_folder_is_not_taken_for_a_student(tmp_path, name):
    write(tmp_path / name, {"ada/bot.py": BOT, "bo/bot.py": BOT})
    assert list(found(tmp_path / name)) == ["ada", "bo"]


def test_a_data_file_or_a_date_is_not_taken_for_canvass_name(export):
    files = {
        "ada.py": f"open('table_500_2024_best.pkl')\n{BOT}",
        "bo_2024_10_03.py": BOT,
        "table_500_2024_best.pkl": "",
    }
    assert list(found(export(files))) == ["ada.py", "bo_2024_10_03.py"]


@pytest.mark.parametrize("before_file", [" - ", "/"])
def test_each_attempt_enters_under_its_time(export, before_file):
    times = ["Oct 10, 2024 901 AM", "Oct 3, 2024 1159 PM"]
    files = {f"104-7 - Ada - {time}{before_file}bot.py": BOT for time in times}
    assert list(found(export(files))) == [f"Ada ({time})" for time in times]


def test_gradescopes_folders_are_named_from_its_list(export):
    students = """\
---
submission_11:
  :submitters:
  - :name: Zoë O'Neil
    :sid: '1'
  :results:
    tests:
    - name: It stands
  :history:
  - :submitters:
    - :name: A Former Partner
submission_12:
  :created_at: 2024-10-03 23:59:00
  :submitters:
  - :sid: '2'
    :name: 'Bo: O''Hara'
  - :name: Cy
submission_14:
  :submitters:
  - :name: "\\xC9mile
      Zola"
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2024-10-03 23:59:00.000000000 Z
    time: *1
"""
    files = {f"submission_{number}/bot.py": BOT for number in (11, 12, 13, 14)}
    names = found(export(files | {"submission_metadata.yml": students}))
    assert list(names) == ["Zoë O'Neil", "Bo: O'Hara and Cy", "submission_13", "Émile Zola"]


@pytest.mark.parametrize("text", ["submission_1: [", "", "submission_1: 5"])
def test_a_damaged_list_of_gradescopes_is_named(tmp_path, text):
    write(tmp_path, {"submission_1/bot.py": BOT, "submission_metadata.yml": text})
    with pytest.raises(StrategyError, match=r"submission_metadata\.yml is damaged"):
        found(tmp_path)


def test_sakais_folders_go_by_their_own_names(export):
    files = {
        "Lovelace, Ada(al7)/Submission attachment(s)/bot.py": BOT,
        "Lovelace, Ada(al7)/timestamp.txt": "20241003",
        "Li, Bo(bl2)/comments.txt": "",
        "Ng, Cy(cn5)/Submission attachment(s)/bot.py": BOT,
        "grades.csv": "ID,grade",
    }
    bo, ada, _ = found(export(files)).items()
    assert ada == ("Lovelace, Ada(al7)", "Submission attachment(s)/bot.py")
    assert "no strategy in comments.txt" in bo[1]


def test_a_students_folder_or_file_named_by_the_shell_keeps_its_name(tmp_path):
    write(tmp_path, {"Ada_1_assignsubmission_file_/bot.py": BOT})
    (folder,) = tmp_path.glob("Ada*")
    assert found(folder) == found(folder / "bot.py") == {"Ada": "bot.py"}


@pytest.mark.parametrize(
    "name", ["../out.py", "ada/../../out.py", "..\\out.py", "/out.py", "C:/out.py", "a/" * 30 + "b"]
)
def test_a_path_that_leaves_the_zip_is_refused_before_anything_is_written(tmp_path, name):
    packed = write(tmp_path, {"a.zip": zipped({"ada/bot.py": BOT, name: BOT})}) / "a.zip"
    (scratch := tmp_path / "deep" / "scratch").mkdir(parents=True)
    with pytest.raises(StrategyError, match="leads outside"):
        archives.Unpacker(scratch, 1, 10).unpack(packed)
    assert not list(tmp_path.rglob("*.py"))


@pytest.mark.parametrize(
    "bulk",
    [
        lambda: {f"data/{number}": "" for number in range(9993)},
        lambda: {"weights": bytes(2**20)},
    ],
    ids=["files", "bytes"],
)
def test_a_zip_that_is_too_big_stops_only_its_student(tmp_path, monkeypatch, bulk):
    monkeypatch.setattr(archives, "MAX_MIB", 1)
    small = zipped({"bot.py": BOT, "weights": bytes(2**19)})
    students = {"a.zip": zipped({"bot.py": BOT} | bulk()), "b.zip": small, "c.zip": small}
    path = packed_as("zip", tmp_path, students)
    results = found(path)
    assert "a.zip is too big" in results.pop("a")
    assert results == {"b": "bot.py", "c": "bot.py"}
    monkeypatch.setattr(finding, "MAX_FILES", 2)
    with pytest.raises(StrategyError, match="too big"):
        found(path)


@pytest.mark.parametrize("packing", PACKINGS[1:])
@pytest.mark.parametrize(
    "bulk",
    [{f"ada/data/{number}": "" for number in range(30)}, {"ada/weights": bytes(3 * 2**20)}],
    ids=["files", "bytes"],
)
def test_a_folder_that_is_too_big_for_the_classs_zip_stops_only_its_student(
    tmp_path, monkeypatch, packing, bulk
):
    monkeypatch.setattr(archives, "MAX_MIB", 1)
    monkeypatch.setattr(archives, "MAX_FILES", 10)
    path = packed_as(packing, tmp_path, {"ada/bot.py": BOT, "bo/bot.py": BOT, "cy.py": BOT} | bulk)
    assert found(path) == {"ada": "bot.py", "bo": "bot.py", "cy.py": None}
    monkeypatch.setattr(finding, "MAX_MIB", 2)
    monkeypatch.setattr(finding, "MAX_FILES", 20)
    results = found(path)
    assert results.pop("ada").startswith("ada: their work is too big: at most 1 MiB and 10 files")
    assert results == {"bo": "bot.py", "cy.py": None}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_are_read_from_a_zip_that_does_not_say_how_they_are_written(tmp_path, encoding):
    name = "Zoë".encode(encoding)
    stand_in = "Q" * len(name)
    packed = zipped({f"{stand_in}\\bot.py": BOT}).replace(stand_in.encode(), name)
    assert found(write(tmp_path, {"a.zip": packed}) / "a.zip") == {"Zoë": "bot.py"}


def test_a_zip_that_is_cut_short_or_oddly_packed_says_so(tmp_path):
    files = {"ada/bot.py": BOT}
    write(tmp_path, {"cut.zip": zipped(files)[:-30], "odd.zip": zipped(files, zipfile.ZIP_BZIP2)})
    with pytest.raises(StrategyError, match=r"cut\.zip is damaged"):
        found(tmp_path / "cut.zip")
    with pytest.raises(StrategyError, match="not an ordinary zip"):
        found(tmp_path / "odd.zip")


def test_zips_within_zips_go_only_so_deep(tmp_path):
    packed = zipped({"ada/bot.py": BOT})
    for _ in range(2):
        packed = zipped({"inner.zip": packed})
    assert found(write(tmp_path, {"a.zip": packed}) / "a.zip") == {"ada": "bot.py"}
    with pytest.raises(StrategyError, match="inside too many"):
        found(write(tmp_path, {"a.zip": zipped({"inner.zip": packed})}) / "a.zip")


WHOLE = zipped({"Zoë/bot.py": BOT, "bo/a.zip": zipped({"bot.py": BOT}, zipfile.ZIP_STORED)})


@given(st.dictionaries(st.integers(0, len(WHOLE) - 1), st.integers(0, 255), max_size=6))
def test_any_damage_to_a_zip_is_read_or_refused_in_words(changes):
    damaged = bytes(changes.get(index, byte) for index, byte in enumerate(WHOLE))
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(StrategyError):
        assert found(write(Path(folder), {"a.zip": damaged}) / "a.zip")
