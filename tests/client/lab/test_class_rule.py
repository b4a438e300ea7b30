"""In any class, every student is a result or a failure, and every file is used or skipped."""

import re
import tempfile
from pathlib import Path

from hypothesis import example, given
from hypothesis import strategies as st

from tests.client.lab.exports import BOT, CHART, PACKINGS, packed_as, zipped
from upcard_client.lab.submissions.finding import find_class

# Each is part of another, or of a name that every bot mentions.
NAMES = ("ed", "ned", "red", "ada", "adam", "bo", "bob", "zoë", "李雷")
MENTIONS = "# ed.csv, ned.py and bo\nopen('learned.csv'), 'bored.py', 'see ada.zip'\n"
NOISY_BOT = MENTIONS + BOT

# What a student hands in, which of those files should enter, and which should be listed as skipped.
WORKS = {
    "bot": ({"mine.py": NOISY_BOT}, ["mine.py"], []),
    "chart": ({"mine.csv": CHART}, ["mine.csv"], []),
    "faulty chart": ({"mine.csv": CHART.replace("S", "?")}, ["mine.csv"], []),
    "faulty plan": ({"mine.toml": "count = 'hi-low-ish'\n"}, ["mine.toml"], []),
    "no move": ({"mine.py": "def play(view): pass\n"}, ["mine.py"], []),
    "notebook": ({"mine.ipynb": "{}"}, [], []),
    "helpers": (
        {"a.py": f"import b\nopen('c-24.csv')\n{NOISY_BOT}", "b.py": "", "c-24.csv": CHART},
        ["a.py"],
        [],
    ),
    "versions": ({"bot.py": NOISY_BOT, "old.py": BOT}, ["bot.py"], ["old.py"]),
    "two bots": ({"bot-1.py": BOT, "bot-2.py": BOT}, ["bot-1.py", "bot-2.py"], []),
    "essay": ({"essay.docx": ""}, [], []),
    "damaged zip": ({"work.zip": "not a zip"}, [], []),
}
LOOSE_WORKS = ("bot", "chart", "faulty chart", "faulty plan", "no move", "notebook")
PREFIXES = {
    "folder": "{name}/",
    "zip": "",
    "Moodle": "{name}_{id}_assignsubmission_file_/",
    "flat Moodle": "{name}_{id}_assignsubmission_file_",
    "Brightspace": "{id}-7 - {name} - Oct 3, 2024 1159 PM - ",
    "Blackboard": "Week 3_{name}_attempt_2024-10-03-23-59-00_",
    "Canvas": "{name}_LATE_{id}_88{id}_",
}
STRAYS = {"notes.txt": "Mark these", "grades.csv": "id,grade", "index.html": "", "_draft.py": BOT}
CLUTTER = {".DS_Store": "", "__MACOSX/ed/._bot.py": BOT}

hand_ins = st.one_of(
    st.tuples(st.just("loose"), st.sampled_from(LOOSE_WORKS)),
    st.tuples(st.sampled_from(list(PREFIXES)), st.sampled_from(list(WORKS))),
    st.tuples(st.sampled_from(["folder", "zip"]), st.sampled_from(list(WORKS))),
)


def signed(files, student):
    """No two students' files are alike, so that one cannot pass for another."""
    return {name: f"{text}\n# {student}: {name}\n" for name, text in files.items()}


def laid_out(student, number, layout, files):
    if layout == "loose":
        return {name.replace("mine", student): text for name, text in files.items()}
    if layout == "zip":
        return {f"{student}.zip": zipped(files)}
    prefix = PREFIXES[layout].format(name=student, id=number)
    return {prefix + name: text for name, text in files.items()}


def student_of(shown):
    return re.sub(r"\.\w+$| \(.*", "", Path(shown).name)


@given(
    students=st.dictionaries(st.sampled_from(NAMES), hand_ins, min_size=2),
    strays=st.sets(st.sampled_from(list(STRAYS))),
    packing=st.sampled_from(PACKINGS),
)
@example(
    students={"ed": ("loose", "chart"), "ned": ("Canvas", "helpers")}, strays=set(), packing="zip"
)
def test_every_student_and_every_file_is_accounted_for(students, strays, packing):
    files = CLUTTER | {name: STRAYS[name] for name in sorted(strays)}
    for number, (student, (layout, work)) in enumerate(students.items(), 1):
        files |= laid_out(student, number, layout, signed(WORKS[work][0], student))
    with (
        tempfile.TemporaryDirectory() as folder,
        find_class([str(packed_as(packing, Path(folder), files))]) as roster,
    ):
        assert {student_of(each.name) for each in roster.submissions} == set(students)
        assert len({each.name for each in roster.submissions}) == len(roster.submissions)
        expected_skips = list(strays)
        for student, (_, work) in students.items():
            handed_in, entering, skipped = WORKS[work]
            own = signed(handed_in, student)
            entries = [each for each in roster.submissions if student_of(each.name) == student]
            if not entering:
                (failure,) = entries
                assert all(Path(name).suffix in failure.problem for name in own)
                continue
            played = [Path(each.source) for each in entries]
            assert [path.read_text("utf-8") for path in played] == [own[name] for name in entering]
            for name in own.keys() - entering - set(skipped):
                assert played[0].with_name(name).read_text("utf-8") == own[name]
            expected_skips += [f"{student}: {name}" for name in skipped]
        skips = [Path(name).name for names in roster.skipped.values() for name in names]
        assert sorted(skips) == sorted(expected_skips)
