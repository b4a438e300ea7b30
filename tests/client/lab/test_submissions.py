"""Finding a class's strategies in folders and zips. None of them is run."""

import contextlib
import io
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.client.bots.scripts import script
from upcard_client.bots.loading import StrategyError
from upcard_client.lab.submissions import archives
from upcard_client.lab.submissions.finding import submissions_in

BOT = "1 / 0\ndef move(view): return 'stand'\n"
CHART = ",2,3,4,5,6,7,8,9,10,A\n16,S,S,S,S,S,H,H,H,H,H\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def export(request, tmp_path):
    def make(files):
        if request.param == "folder":
            return write(tmp_path / "class", files)
        top = "" if request.param == "zip" else "Week 3/"
        return write(tmp_path, {"a.zip": zipped({top + k: v for k, v in files.items()})}) / "a.zip"

    return make


def found(*names):
    """Each name, with its file or its problem."""
    with submissions_in(map(str, names)) as submissions:
        assert all(each.problem or Path(each.source).is_file() for each in submissions)
        return {each.name: each.fault or each.file for each in submissions}


def test_a_folder_stands_for_its_strategies_in_order(tmp_path):
    paths = {name: script(tmp_path, name, "1 / 0") for name in ("b", "a", "_shared", ".a", "in/c")}
    with submissions_in(["Basic", str(tmp_path), paths["a"], "basic"]) as submissions:
        assert [each.strategy for each in submissions] == ["basic", paths["a"], paths["b"]]


def test_helpers_data_and_old_versions_beside_the_files_do_not_enter(tmp_path):
    files = {
        "ada.py": f"import helpers\nopen('table.csv')\n{BOT}",
        "helpers.py": "",
        "train.py": "from ada import Memory",
        "table.csv": CHART,
        "bo.csv": CHART,
        "cy.csv": CHART.replace("S", "?"),
        "notes.txt": "Mark these by Friday",
        "old/ada.py": BOT,
    }
    skipped = []
    with submissions_in([str(write(tmp_path, files))], skipped.append) as submissions:
        assert [Path(each.strategy).name for each in submissions] == ["ada.py", "bo.csv", "cy.csv"]
    assert [Path(path).name for path in skipped] == ["notes.txt", "old"]


def test_an_empty_folder_or_zip_and_an_unknown_name_say_what_to_do(tmp_path):
    with pytest.raises(StrategyError, match="Put some"):
        found(tmp_path)
    with pytest.raises(StrategyError, match=r"a\.zip has no strategies"):
        found(write(tmp_path, {"a.zip": zipped({"notes.pdf": ""})}) / "a.zip")
    for name in ("bassic", ""):
        with pytest.raises(StrategyError, match="Choose basic, counter, hi-lo, dealer, random, or"):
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
        "Kim_2_assignsubmission_file_/bot.py": BOT,
        "Kim_3_assignsubmission_file_/bot.ipynb": "{}",
        "Lee_4_assignsubmission_file_/bot.zip": "not a zip",
        "Max_5_assignsubmission_file_/essay.docx": "",
        "Max_6_assignsubmission_file_/bot.rar": "",
    }
    results = found(export(files))
    assert list(results) == ["Kim (1)", "Kim (2)", "Kim (3)", "Lee", "Max (5)", "Max (6)"]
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
    with submissions_in([str(packed)]) as entered:
        (ada,) = (Path(each.source) for each in entered if each.name == "lovelace-kingada")
        assert ada.with_name("helpers.py").read_text() == "17"
    assert not ada.exists()


def test_a_renamed_file_in_a_folder_is_left_there_and_keeps_its_path_for_scripts(tmp_path):
    write(tmp_path, {"ada_1001_2001_bot.py": BOT})
    with submissions_in([str(tmp_path)]) as (ada,):
        assert [Path(ada.strategy)] == list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["cs101_2024_2025_week3", "2024-25 - CS101 - Week 3"])
def test_a_teachers_own_folder_is_not_taken_for_a_student(tmp_path, name):
    write(tmp_path / name, {"ada/bot.py": BOT, "bo/bot.py": BOT})
    assert list(found(tmp_path / name)) == ["ada", "bo"]


def test_a_data_file_is_not_taken_for_a_student(export):
    files = {"ada.py": BOT, "bo.py": BOT, "table_500_2024_best.pkl": ""}
    assert [Path(name).name for name in found(export(files))] == ["ada.py", "bo.py"]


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
"""
    files = {f"submission_{number}/bot.py": BOT for number in (11, 12, 13)}
    names = found(export(files | {"submission_metadata.yml": students}))
    assert list(names) == ["Zoë O'Neil", "Bo: O'Hara and Cy", "submission_13"]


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
    with pytest.raises(archives.ArchiveError, match="leads outside"):
        archives.Unpacker(scratch).unpack(packed)
    assert not list(tmp_path.rglob("*.py"))


def test_the_limits_hold_for_zips_within_zips_and_stop_only_that_student(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 10_000)
    half = zipped({"bot.py": BOT + " " * 6000})
    packed = write(tmp_path, {"a.zip": zipped({"a.zip": half, "b.zip": half, "c/bot.py": BOT})})
    results = found(packed / "a.zip")
    assert (results["a"], results["c"]) == ("bot.py", "bot.py")
    assert "too big" in results["b"]
    monkeypatch.setattr(archives, "MAX_FILES", 2)
    with pytest.raises(StrategyError, match="too big"):
        found(packed / "a.zip")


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
