"""Whose work a file or a folder is, from the name that a course site has given it."""

import functools
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from upcard_client.storage.text_files import FileError, read_text

# Ada Lovelace_101_assignsubmission_file_bot.py
_MOODLE = re.compile(r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
# 101-7 - Ada Lovelace - Oct 3, 2024 1159 PM - bot.py
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<student>.+?) ?- (?P<time>((?! - ).)*\d{4}.*?)( - (?P<file>.+))?"
)
# lovelaceada_LATE_1001_2001_bot.py
_CANVAS = re.compile(r"(?P<student>[^_]+)(_LATE|_late)?_(?P<id>\d{3,})_\d{3,}_(?P<file>.+)")
# Week 3_al7_attempt_2024-10-03-23-59-00_bot.py, and a receipt that ends in .txt after the time
_BLACKBOARD = re.compile(
    r"(?P<attempt>.+?_(?P<student>[^_]+)_attempt_(?P<time>[\d-]{19}))(_(?P<file>.+)|\.txt)"
)
# submission_101, with the names in a file beside it
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)")

_MAX_LIST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Attempt:
    """What one student handed in at one time. The files of one attempt give equal ones."""

    student: str
    id: str = ""
    """The site's number, which tells namesakes apart."""
    time: str = ""
    """Only from the sites that export every attempt."""
    file: str = field(default="", compare=False)
    """What the student called this file, if the site has renamed it."""


def attempt_of(path: Path) -> Attempt | None:
    """The attempt that this file or folder belongs to, if a course site named it."""
    name = composed(path.name)
    if found := _MOODLE.fullmatch(name):
        return Attempt(found["student"], found["id"], file=found["file"] or "")
    if found := _BRIGHTSPACE.fullmatch(name):
        return Attempt(found["student"], found["id"], found["time"], found["file"] or "")
    if found := _BLACKBOARD.fullmatch(name):
        receipt = re.match(r"Name: (.+) \(", _text_of(path.with_name(f"{found['attempt']}.txt")))
        student = receipt[1] if receipt else found["student"]
        return Attempt(student, found["student"], found["time"], found["file"] or "")
    if (found := _CANVAS.fullmatch(name)) and not path.is_dir():
        # Canvas makes no folders. It numbers a file that was handed in again: bot-1.py.
        file = re.sub(r"(?<=.)-\d+(?=\.\w+$)", "", found["file"])
        return Attempt(found["student"], found["id"], file=file)
    if found := _GRADESCOPE.fullmatch(name):
        student = _gradescope_students(path.absolute().parent).get(name)
        return Attempt(student, found["id"]) if student else None
    return None


def is_covering_note(folder: Path) -> bool:
    """Moodle gives the text that a student typed a folder of its own, beside that of the files."""
    files = folder.name.replace("_assignsubmission_onlinetext", "_assignsubmission_file")
    return files != folder.name and folder.with_name(files).exists()


def composed(name: str) -> str:
    """A file's name as it is typed. A Mac keeps accents apart from their letters."""
    return unicodedata.normalize("NFC", name.strip())


@functools.lru_cache(maxsize=1)
def _gradescope_students(export: Path) -> dict[str, str]:
    """Who handed in each folder. The list is YAML, but always laid out in the same way."""
    students = {}
    for entry in re.split(r"^(?=\w)", _text_of(export / "submission_metadata.yml"), flags=re.M):
        if submitters := re.search(r"^  :submitters:\n((  [- ] .*\n?)+)", entry, re.M):
            names = re.findall(r":name: (['\"]?)(.+)\1$", submitters[1], re.M)
            together = " and ".join(name for _quote, name in names)
            students[entry.partition(":")[0]] = together.replace("''", "'")
    return students


def _text_of(file: Path) -> str:
    try:
        return read_text(file, _MAX_LIST_BYTES)
    except FileError:
        return ""
