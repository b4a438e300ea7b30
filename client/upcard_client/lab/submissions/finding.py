"""Finds the strategies in what a teacher names: files, folders, and course sites' exports.

No code is run here.
"""

import contextlib
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from upcard_client.bots.built_in import BUILT_IN
from upcard_client.bots.loading import StrategyError, existing_file
from upcard_client.lab.submissions.archives import ArchiveError, Unpacker, is_clutter
from upcard_client.lab.submissions.course_sites import (
    Attempt,
    attempt_of,
    composed,
    is_covering_note,
)
from upcard_client.lab.submissions.strategy_files import (
    files_under,
    pick_strategies,
    strategies_among,
)
from upcard_client.storage.folders import typed_path


@dataclass(frozen=True)
class Submission:
    """One strategy that has been entered."""

    strategy: str
    """A built-in's name or a path, as it was typed; in an export, the student's name."""
    path: str | None = None
    """Where its file is, if `strategy` does not say."""
    student: str | None = None
    file: str | None = None
    """The file's name among the student's."""
    problem: str | None = None
    """Why the student has nothing to play."""
    attempt: Attempt | None = None

    @property
    def name(self) -> str:
        """What to show."""
        return self.student or self.strategy

    @property
    def source(self) -> str:
        """What to load."""
        return self.path or self.strategy

    @property
    def label(self) -> str:
        """What a message calls its file."""
        return f"{self.student}: {self.file}" if self.student else self.strategy

    @property
    def fault(self) -> str | None:
        """The `problem`, with whose it is."""
        return self.problem and f"{self.name}: {self.problem}"


@contextlib.contextmanager
def submissions_in(
    names: Iterable[str], skip: Callable[[str], object] = lambda _: None
) -> Iterator[list[Submission]]:
    """All that these names stand for, once each. Zips stay unpacked until the block ends.

    `skip` is told of what a folder holds besides. Raises `StrategyError`.
    """
    with tempfile.TemporaryDirectory(prefix="upcard-", ignore_cleanup_errors=True) as scratch:
        finder = _Finder(Path(scratch), skip)
        found = [each for name in dict.fromkeys(names) for each in finder.named(name)]
        yield _told_apart(list(dict.fromkeys(found)))


class _Finder:
    """A parcel is a folder or a zip that holds one student's work."""

    def __init__(self, scratch: Path, skip: Callable[[str], object]) -> None:
        self._scratch = scratch
        self._unpacker = Unpacker(scratch)
        self._skip = skip

    def named(self, name: str) -> list[Submission]:
        if name.lower() in BUILT_IN:
            return [Submission(name.lower())]
        if name and (folder := typed_path(name)).is_dir():
            found = self._in_folder(folder)
        elif _is_zip(path := existing_file(name)):
            found = self._in_zip(path)
        else:
            return [_loose(name, path)]
        if not found:
            raise StrategyError(f"{name} has no strategies. Put some .py files in it.")
        return found

    def _shown(self, path: Path) -> str:
        """What was unpacked is known by its path inside the zip."""
        if self._scratch not in path.parents:
            return str(path)
        return str(Path(*path.relative_to(self._scratch).parts[1:]))

    def _in_zip(self, path: Path) -> list[Submission]:
        try:
            found = self._in_folder(self._unpacker.unpack(path))
        except ArchiveError as error:
            raise StrategyError(f"{path.name} {error}") from None
        return [
            replace(each, strategy=each.student or self._shown(Path(each.source)), path=each.source)
            for each in found
        ]

    def _in_folder(self, folder: Path) -> list[Submission]:
        if attempt := attempt_of(folder):
            return self._in_parcel(folder, attempt)
        entries = [path for path in sorted(folder.glob("[!_]*")) if not is_clutter(path.name)]
        renamed = _renamed_among(entries)
        entries = [path for path in entries if not any(path in own for own in renamed.values())]
        parcels = [path for path in entries if path.is_dir() or _is_zip(path)]
        loose, helpers = strategies_among([path for path in entries if path not in parcels])
        if not renamed and not any(map(attempt_of, parcels)):
            if len(parcels) == 1 and not loose and _holds_a_class(only := parcels[0]):
                return self._in_zip(only) if _is_zip(only) else self._in_folder(only)
            # Folders that are outnumbered by the files beside them hold data, or old versions.
            if loose and sum(map(_has_work, parcels)) <= len(loose):
                parcels = []
        for path in entries:
            if path not in (*parcels, *loose, *helpers):
                self._skip(self._shown(path))
        found = [_loose(str(path), path) for path in loose]
        for parcel in parcels:
            if not is_covering_note(parcel):
                found += self._in_parcel(parcel, attempt_of(parcel) or _by_own_name(parcel))
        for attempt, files in renamed.items():
            found += self._among_renamed(files, attempt)
        return found

    def _among_renamed(self, files: dict[Path, str], attempt: Attempt) -> list[Submission]:
        """Copy one student's files to a folder under their own names, so they find each other."""
        parcel = Path(tempfile.mkdtemp(dir=self._scratch))
        originals: dict[str, str] = {}
        for path, own_name in files.items():
            if own_name:
                copy = parcel / (path.name if (parcel / own_name).exists() else own_name)
                try:
                    shutil.copyfile(path, copy)
                except OSError as error:
                    return [_nothing(parcel, attempt, f"{own_name}: {error.strerror}.")]
                originals[str(copy)] = str(path)
        found = self._in_parcel(parcel, attempt)
        return [replace(each, strategy=originals.get(each.source, each.strategy)) for each in found]

    def _in_parcel(self, parcel: Path, attempt: Attempt) -> list[Submission]:
        folder, files = parcel, [parcel] if _is_zip(parcel) else files_under(parcel)
        chosen = pick_strategies(folder) if folder.is_dir() else []
        for packed in filter(_is_zip, files):
            if not chosen:
                try:
                    folder = self._unpacker.unpack(packed)
                except ArchiveError as error:
                    return [_nothing(parcel, attempt, f"{packed.name} {error}")]
                chosen, files = pick_strategies(folder), files_under(folder)
        if not chosen:
            return [_nothing(parcel, attempt, _what_came_instead(files))]
        student = attempt.student
        return [
            Submission(
                student, str(path), student, path.relative_to(folder).as_posix(), None, attempt
            )
            for path in chosen
        ]


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _has_work(parcel: Path) -> bool:
    return _is_zip(parcel) or bool(pick_strategies(parcel))


def _holds_a_class(parcel: Path) -> bool:
    """Whether a folder's only parcel is the whole class's, and not one student's."""
    if _is_zip(parcel):
        return True
    inside = [path for path in parcel.iterdir() if not is_clutter(path.name)]
    several = sum(map(_has_work, inside)) > 1 or len(pick_strategies(parcel)) > 1
    return several or any(map(attempt_of, inside))


def _renamed_among(entries: Sequence[Path]) -> dict[Attempt, dict[Path, str]]:
    """Each attempt's files, with their own names, where a site has put them all together."""
    renamed: dict[Attempt, dict[Path, str]] = defaultdict(dict)
    for path in filter(Path.is_file, entries):
        if attempt := attempt_of(path):
            renamed[attempt][path] = attempt.file
    # In any other folder, a name such as table_500_2024_best.pkl has the form by chance.
    return renamed if 2 * sum(map(len, renamed.values())) > len(entries) else {}


def _by_own_name(parcel: Path) -> Attempt:
    return Attempt(composed(parcel.stem if _is_zip(parcel) else parcel.name))


def _loose(name: str, path: Path) -> Submission:
    if attempt := attempt_of(path) or attempt_of(path.parent):
        return Submission(name, student=attempt.student, file=path.name, attempt=attempt)
    return Submission(name)


def _nothing(parcel: Path, attempt: Attempt, problem: str) -> Submission:
    student = attempt.student
    return Submission(student, str(parcel), student, problem=problem, attempt=attempt)


def _what_came_instead(files: Sequence[Path]) -> str:
    if not files:
        return "nothing was handed in."
    names = ", ".join(path.name for path in files[:3]) + (", ..." if len(files) > 3 else "")
    if any(path.suffix.lower() == ".ipynb" for path in files):
        return f"no strategy in {names}. Download the notebook as a .py file, and hand that in."
    if any(path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers") for path in files):
        return f"no strategy in {names}. Save the chart as CSV, and hand that in."
    if any(path.suffix.lower() in (".rar", ".7z", ".tar", ".gz", ".tgz") for path in files):
        return f"no strategy in {names}. Only a zip is unpacked: hand in that, or the .py file."
    return f"no strategy in {names}. Hand in a .py file that defines move(view)."


def _told_apart(found: list[Submission]) -> list[Submission]:
    """Where a student's name comes twice, add what differs."""
    namesakes = defaultdict(list)
    for each in found:
        namesakes[each.student].append(each)
    marked = {}
    for student, group in namesakes.items():
        if student and len(group) > 1:
            for each, mark in zip(group, _marks(group), strict=True):
                name = f"{student} ({mark})"
                strategy = name if each.strategy == student else each.strategy
                marked[each] = replace(each, strategy=strategy, student=name)
    return [marked.get(each, each) for each in found]


def _marks(group: Sequence[Submission]) -> Sequence[object]:
    """The site's numbers for them, their times or their files' names; failing those, 1, 2, 3."""
    attempts = [each.attempt for each in group if each.attempt]
    ids, times = [each.id for each in attempts], [each.time for each in attempts]
    for marks in (ids, times, [each.file for each in group]):
        if all(marks) and len(set(marks)) == len(group):
            return marks
    return range(1, len(group) + 1)
