"""Unpacks zip files, which anybody may have made, within limits."""

import itertools
import posixpath
import re
import tempfile
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from upcard_client.bots.loading import StrategyError
from upcard_client.storage.text_files import decode

MAX_NESTING = 3
MAX_MIB, MAX_FILES = 100, 2_000
"""For one student's work. Each student has their own limits, so none can use up another's."""
_MAX_PATH_PARTS = 20
_IS_UTF_8 = 0x800
_IS_ENCRYPTED = 0x1
# Some sites put a dot and a space before the name of a student who has only one.
_CLUTTER = r"(\.[^ ]|~\$).*|__MACOSX|__pycache__|node_modules|venv|site-packages|Thumbs\.db"

_Entries = list[zipfile.ZipInfo]


def is_work(name: str) -> bool:
    """False for a file or folder that some tool leaves behind."""
    return not re.fullmatch(_CLUTTER, name)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


@dataclass
class Unpacker:
    """Unpacks zips into a scratch folder. Its limits are for all of them together."""

    scratch: Path
    max_mib: int
    max_files: int
    left_out: list[Path] = field(default_factory=list)
    """Students' work that was too big for a class's zip. Each is an empty folder."""
    _unpacked: _Entries = field(default_factory=list)

    def unpack(self, path: Path, is_class: bool = False) -> Path:
        """A new folder that holds this zip's files. Raises `StrategyError`."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            with zipfile.ZipFile(path) as archive:
                named = {each.filename: each for each in map(_tidied, archive.infolist())}
                # Dropbox lists the zip's own top, as "/".
                entries = [entry for name, entry in named.items() if name.strip("/")]
                if is_class and _exceeds(entries, self.max_mib, self.max_files):
                    entries = self._without_oversized(entries, folder)
                if not (problem := self._objection(entries)):
                    archive.extractall(folder, entries)
                    return folder
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            problem = "is damaged, or is not a zip. Download it again."
        except OSError as error:
            problem = f"cannot be unpacked: {error.strerror or error}."
        raise StrategyError(f"{path.name} {problem}")

    def _without_oversized(self, entries: _Entries, folder: Path) -> _Entries:
        """Empty each student's folder that is too big, so that the rest of the class may fit."""
        wrapper = posixpath.commonpath([posixpath.dirname(f"./{e.filename}") for e in entries])
        depth = len(Path(wrapper).parts) + 1
        students = defaultdict(list)
        for entry in entries:
            students["/".join(entry.filename.split("/")[:depth])].append(entry)
        for name, work in students.items():
            if _exceeds(work, MAX_MIB, MAX_FILES):
                students[name] = [zipfile.ZipInfo(f"{name}/")]
                self.left_out.append(folder / name)
        return list(itertools.chain(*students.values()))

    def _objection(self, entries: _Entries) -> str | None:
        for name in (entry.filename for entry in entries):
            if re.search(r"^(\w:)?/|(^|/)\.\.(/|$)", name) or name.count("/") > _MAX_PATH_PARTS:
                return f"is refused: the path {name[:80]!r} leads outside it, or too deep."
        files = [entry for entry in entries if not entry.is_dir()]
        if any(entry.flag_bits & _IS_ENCRYPTED for entry in files):
            return "has a password. Unpack it yourself, and name the folder."
        # The other methods are expanded in memory with no bound.
        if {entry.compress_type for entry in files} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            return "is not an ordinary zip. Unpack it, and name the folder."
        self._unpacked += entries
        if _exceeds(self._unpacked, self.max_mib, self.max_files):
            return too_big(self.max_mib, self.max_files)
        return None


def too_big(max_mib: int, max_files: int) -> str:
    return (
        f"is too big: at most {max_mib} MiB and {max_files:,} files are "
        "unpacked. If you trust it, unpack it yourself, and name the folder."
    )


def _exceeds(entries: _Entries, max_mib: int, max_files: int) -> bool:
    sizes = [entry.file_size for entry in entries if not entry.is_dir()]
    return sum(sizes) > max_mib * 2**20 or max(len(sizes), len(entries) - len(sizes)) > max_files


def _tidied(entry: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """Mend an entry's name. Clutter is replaced by its folder, so that no student goes missing."""
    name = entry.filename
    # A Mac writes UTF-8 without saying so, and `zipfile` then reads it as cp437.
    if not (name.isascii() or entry.flag_bits & _IS_UTF_8) and name == entry.orig_filename:
        name = decode(name.encode("cp437"), ["cp437"])
    parts = re.split(r"[/\\]", name)
    kept = list(itertools.takewhile(lambda part: part == ".." or is_work(part), parts))
    entry.filename = "/".join(kept) + ("" if kept == parts else "/")
    return entry
