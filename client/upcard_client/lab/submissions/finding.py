"""Finds the students in what a teacher names. No code is run here.

The rule, which docs/bots.md states for teachers: everything directly inside a class's folder is
one student's work, or is listed as skipped.
"""

import contextlib
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from upcard_client.bots.built_in import BUILT_IN
from upcard_client.bots.loading import StrategyError, existing_file
from upcard_client.lab.submissions.archives import MAX_NESTING, Unpacker, is_work, is_zip
from upcard_client.lab.submissions.course_sites import HandIn, by_own_name, named_by_site
from upcard_client.lab.submissions.student_work import (
    advice_for,
    entries_of,
    files_under,
    helpers_among,
    is_code,
    is_strategy,
    no_strategy_in,
)
from upcard_client.lab.submissions.submission import Submission
from upcard_client.storage.folders import typed_path

MAX_MIB, MAX_FILES = 500, 10_000
"""For a class's zip."""
_NO_CHART = "spreadsheets with no chart (which needs a row of the dealer's cards, 2 to A)"

_Owners = dict[Path, HandIn | str | None]
"""For each thing in a class's folder: whose it is, why it is skipped, or None for a file that
enters by itself."""


@dataclass
class Roster:
    """Everything in the folders, zips and files that were named."""

    submissions: list[Submission] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Each reason for not entering, with the files and folders that it holds for."""

    def skipped_lines(self) -> list[str]:
        return [f"Skipped, as {why}: {', '.join(names)}" for why, names in self.skipped.items()]


@contextlib.contextmanager
def find_class(names: Iterable[str], one_student: bool = False) -> Iterator[Roster]:
    """All that these names stand for, once each. Zips stay unpacked until the block ends.

    A folder or a zip is a class's, unless a course site named it after a student or `one_student`
    is true. Raises `StrategyError` for a name that stands for nothing.
    """
    with tempfile.TemporaryDirectory(prefix="upcard-", ignore_cleanup_errors=True) as scratch:
        roster = Roster()
        for name in dict.fromkeys(names):
            if not (found := list(_named(name, one_student, Path(scratch), roster.skipped))):
                complaint = f"{name} has no strategies. Put some .py files in it."
                raise StrategyError(" ".join([complaint, *roster.skipped_lines()]))
            roster.submissions += found
        roster.submissions = _told_apart(list(dict.fromkeys(roster.submissions)))
        yield roster


def _named(
    name: str, one_student: bool, scratch: Path, skipped: dict[str, list[str]]
) -> Iterator[Submission]:
    if name.lower() in BUILT_IN:
        yield Submission(name.lower(), name.lower())
        return
    path = typed_path(name) if name and typed_path(name).is_dir() else existing_file(name)
    site = named_by_site(path)
    if not (path.is_dir() or is_zip(path)):
        entry = Submission(name, name)
        if site := site or named_by_site(path.parent):
            entry = replace(entry, student=site.student, file=path.name, marks=(site.id, site.time))
        yield entry
        return
    unpacker = Unpacker(scratch, MAX_MIB, MAX_FILES)
    if site or one_student:
        owners: _Owners = {path: site or by_own_name(path)}
    else:
        owners = _class_in(path, unpacker)
    hand_ins = defaultdict(list)
    for each, owner in owners.items():
        # What was unpacked is known by its path inside the zip.
        shown = str(Path(*each.relative_to(scratch).parts[1:]) if scratch in each.parents else each)
        if isinstance(owner, HandIn):
            hand_ins[owner].append(each)
        elif owner:
            skipped[owner].append(shown)
        else:
            problem = advice_for(each) and no_strategy_in([each])
            yield Submission(shown, str(each), problem=problem, marks=(name, ""))
    for whose, paths in hand_ins.items():
        entries, others = entries_of(whose, paths, unpacker)
        yield from entries
        for other in others:
            skipped["another of the student's files comes first"].append(other)


def _owners_in(folder: Path) -> _Owners:
    sites = {path: named_by_site(path) for path in sorted(folder.glob("*")) if is_work(path.name)}
    helpers = helpers_among([path for path in sites if not sites[path] and path.is_file()], sites)

    def owner(path: Path, site: HandIn | None) -> HandIn | str | None:
        if path.name.startswith("_") and not site:
            return "their names start with _"
        if path in helpers and not any(map(is_strategy, files_under(path))):
            return "helpers or data of other files"
        if site or path.is_dir() or is_zip(path):
            return site or by_own_name(path)
        if is_code(path) or is_strategy(path) or advice_for(path):
            return None
        return _NO_CHART if path.suffix.lower() in (".csv", ".tsv", ".xlsx") else "not strategies"

    return {path: owner(path, site) for path, site in sites.items()}


def _class_in(path: Path, unpacker: Unpacker, zips: int = 0) -> _Owners:
    """A class's files, looking through a lone folder or zip that is only wrapped around them."""
    zips += is_zip(path)
    if zips > MAX_NESTING:
        raise StrategyError(f"{path.name} is inside too many other zips.")
    owners = _owners_in(unpacker.unpack(path, is_class=True) if is_zip(path) else path)
    match _entering(owners):
        case [only] if owners[only] and not named_by_site(only):
            inner = _class_in(only, unpacker, zips)
            students = [inner[each] for each in _entering(inner)]
            if len(students) > 1 or any(students):  # a single file is one student's work
                del owners[only]
                owners |= inner
    return owners


def _entering(owners: _Owners) -> list[Path]:
    return [path for path, owner in owners.items() if not isinstance(owner, str)]


def _told_apart(found: list[Submission]) -> list[Submission]:
    """Make the names unique, by adding the site's id, the time, the file or else a number."""
    for level in range(4):
        namesakes = defaultdict(list)
        for index, each in enumerate(found):
            namesakes[each.name].append(index)
        for name, group in namesakes.items():
            marks = [(*found[at].marks, found[at].file, n)[level] for n, at in enumerate(group, 1)]
            for index, mark in zip(group, marks, strict=True):
                if mark and len(set(marks)) > 1:
                    found[index] = found[index].renamed(f"{name} ({mark})")
    return found
