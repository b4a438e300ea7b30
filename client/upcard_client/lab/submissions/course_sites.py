"""Whose work a file or a folder is, from the name that a course site has given it."""

import functools
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from upcard_client.bots.loading import StrategyError
from upcard_client.storage.text_files import FileError, read_text

# Ada Lovelace_101_assignsubmission_file_bot.py
_MOODLE = re.compile(r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
# 101-7 - Ada Lovelace - Oct 3, 2024 1159 PM - bot.py
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<student>.+?) ?- (?P<time>((?! - ).)*\d{4}.*?)( - (?P<file>.+))?"
)
# Week 3_al7_attempt_2024-10-03-23-59-00_bot.py, and a receipt that ends in .txt after the time
_BLACKBOARD = re.compile(
    r"(?P<receipt>.+?_(?P<id>[^_]+)_attempt_(?P<time>[\d-]{19}))(_(?P<file>.+)|\.txt)"
)
# lovelaceada_LATE_1001_2001_bot.py, anon_Xk3Fq_2001_bot.py or lovelaceada_1001_text.html.
# A date, as in ada_2024_10_03.py, is not a pair of ids.
_CANVAS = re.compile(
    r"(?!.+_\d{4}_\d\d_\d\d\.)((LATE_)?(?P<anonymous>anon_[^_]{5})|(?P<student>.+?)(_LATE|_late)?"
    r"_(?P<id>\d+))_(\d+_|(?=(text|link)\.html$))(?P<file>.+)"
)
# What Canvas adds to a name that the student has used before: bot-1.py, and in time a UUID.
_CANVAS_REPEAT = re.compile(r"(?<=.)-(\d\d?|[\da-f]{8}(-[\da-f]{4}){4}[\da-f]{8})(?=(\.\w+)*$)")
# submission_101, with the names in a file beside it
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)")

_MAX_LIST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class HandIn:
    """What one student handed in at one time. All its files and folders give equal ones."""

    student: str
    id: str = ""
    """The site's number, which tells namesakes apart."""
    time: str = ""
    """Only from the sites that export every attempt."""
    file: str = field(default="", compare=False)
    """This file's name without what the site put before it. A receipt has none."""


def named_by_site(path: Path) -> HandIn | None:
    """The hand-in that this file or folder is part of, if a course site named it."""
    name = _composed(path.name)
    if found := _MOODLE.fullmatch(name) or _BRIGHTSPACE.fullmatch(name):
        return HandIn(**found.groupdict(""))
    if found := _BLACKBOARD.fullmatch(name):
        student = _blackboard_student(path.with_name(f"{found['receipt']}.txt"))
        return HandIn(student or found["id"], found["id"], found["time"], found["file"] or "")
    if (found := _CANVAS.fullmatch(name)) and not path.is_dir():  # Canvas makes no folders
        return HandIn(found["anonymous"] or found["student"], found["id"] or "", file=found["file"])
    if found := _GRADESCOPE.fullmatch(name):
        listing = path.absolute().with_name("submission_metadata.yml")
        student = _gradescope_students(listing).get(name) if listing.exists() else None
        return HandIn(student, found["id"]) if student else None
    return None


def by_own_name(path: Path) -> HandIn:
    """The hand-in of a student whose name is that of this folder or zip."""
    return HandIn(_composed(path.absolute().name if path.is_dir() else path.stem))


def unnumbered(path: Path, own_name: str) -> str:
    """A file's own name without the number that Canvas may have added to it."""
    return _CANVAS_REPEAT.sub("", own_name) if _CANVAS.fullmatch(path.name) else own_name


def _composed(name: str) -> str:
    """A file's name as it is typed. A Mac keeps accents apart from their letters."""
    return unicodedata.normalize("NFC", name.strip())


def _blackboard_student(receipt: Path) -> str | None:
    try:
        found = re.match(r"Name: (.+) \(", read_text(receipt, _MAX_LIST_BYTES))
    except FileError:
        return None
    return found[1] if found else None


@functools.lru_cache(maxsize=1)
def _gradescope_students(listing: Path) -> dict[str, str]:
    """Who handed in each folder."""
    # A base loader takes every value as text, and builds none of Ruby's tagged objects.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return {
            folder: " and ".join(each[":name"] for each in entry[":submitters"])
            for folder, entry in yaml.load(read_text(listing, _MAX_LIST_BYTES), loader).items()
        }
    except (FileError, yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise StrategyError(
            f"{listing.name} is damaged, so the students' names cannot be read. "
            "Download it again, or delete it to go by the folders' names."
        ) from None
