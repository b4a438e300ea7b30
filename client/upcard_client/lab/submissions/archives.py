"""Unpacks zip files, which anybody may have made, within limits."""

import re
import shutil
import zipfile
import zlib
from pathlib import Path

MAX_BYTES = 500 * 2**20
MAX_FILES = 10_000
_MAX_DEPTH = 20
_MAX_NESTING = 3

CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "venv", "site-packages", "Thumbs.db"}
"""What gets zipped up with a student's work, and is no part of it."""

_IS_UTF_8 = 0x800
_IS_ENCRYPTED = 0x1
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f]')


class ArchiveError(Exception):
    """A zip cannot be unpacked. The message follows its name."""


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is left by a tool."""
    return name in CLUTTER or name.startswith(".")


class Unpacker:
    """Unpacks zips into a scratch folder. The limits are for all of them together."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._depths: dict[Path, int] = {}
        """Each folder that has been made, and how many zips deep it is."""
        self._bytes_left, self._files_left = MAX_BYTES, MAX_FILES

    def unpack(self, path: Path) -> Path:
        """The folder that now holds this zip's files."""
        depth = 1 + max((d for each, d in self._depths.items() if each in path.parents), default=0)
        if depth > _MAX_NESTING:
            raise ArchiveError("is inside too many other zips.")
        folder = self._scratch / str(len(self._depths))
        self._depths[folder] = depth
        try:
            folder.mkdir()
            with zipfile.ZipFile(path) as archive:
                for entry, parts in self._admit(archive.infolist()):
                    target = folder.joinpath(*parts)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    # A link is written as a plain file, and no entry outgrows its stated size.
                    with archive.open(entry) as packed, target.open("wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            raise ArchiveError("is damaged, or is not a zip. Download it again.") from None
        except OSError as error:
            raise ArchiveError(f"cannot be unpacked: {error.strerror or error}.") from None
        return folder

    def _admit(self, entries: list[zipfile.ZipInfo]) -> list[tuple[zipfile.ZipInfo, list[str]]]:
        """The files worth unpacking, each with its path, once all have been checked."""
        named = [(entry, _path_of(entry)) for entry in entries]
        files = [
            (entry, parts) for entry, parts in named if parts and not any(map(is_clutter, parts))
        ]
        for entry, _ in files:
            if entry.flag_bits & _IS_ENCRYPTED:
                raise ArchiveError("has a password. Unpack it yourself, and name the folder.")
            # The other methods are expanded in memory with no bound.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ArchiveError("is not an ordinary zip. Unpack it, and name the folder.")
        size = sum(entry.file_size for entry, _ in files)
        if size > self._bytes_left or len(files) > self._files_left:
            raise ArchiveError(
                f"is too big: at most {MAX_BYTES // 2**20} MiB and {MAX_FILES:,} files are "
                "unpacked. If you trust it, unpack it yourself, and name the folder."
            )
        self._bytes_left -= size
        self._files_left -= len(files)
        return files


def _path_of(entry: zipfile.ZipInfo) -> list[str]:
    name = entry.filename
    if not entry.flag_bits & _IS_UTF_8:  # a Mac writes UTF-8 without saying so
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = entry.filename
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    if re.match(r"[/\\]|[A-Za-z]:[/\\]", name) or ".." in parts or len(parts) > _MAX_DEPTH:
        raise ArchiveError(f"is refused: the path {name[:80]!r} leads outside it, or too deep.")
    if name.endswith(("/", "\\")):  # a folder
        return []
    return [_NOT_IN_A_NAME.sub("_", part) for part in parts]
