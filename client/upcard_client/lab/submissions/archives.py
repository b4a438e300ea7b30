"""Unpacks zip files, which anybody may have made, within limits."""

import itertools
import re
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from upcard_client.bots.loading import StrategyError
from upcard_client.storage.text_files import decode

MAX_NESTING = 3
_MAX_PATH_PARTS = 20
_IS_UTF_8 = 0x800
_IS_ENCRYPTED = 0x1
# Some sites put a dot and a space before the name of a student who has only one.
_CLUTTER = r"(\.[^ ]|~\$).*|__MACOSX|__pycache__|node_modules|venv|site-packages|Thumbs\.db"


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
    _bytes: int = 0
    _files: int = 0

    def unpack(self, path: Path) -> Path:
        """A new folder that holds this zip's files. Raises `StrategyError`."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            with zipfile.ZipFile(path) as archive:
                named = {each.filename: each for each in map(_tidied, archive.infolist())}
                # Dropbox lists the zip's own top, as "/".
                entries = [entry for name, entry in named.items() if name.strip("/")]
                if not (problem := self._objection(entries)):
                    archive.extractall(folder, entries)
                    return folder
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            problem = "is damaged, or is not a zip. Download it again."
        except OSError as error:
            problem = f"cannot be unpacked: {error.strerror or error}."
        raise StrategyError(f"{path.name} {problem}")

    def _objection(self, entries: list[zipfile.ZipInfo]) -> str | None:
        for name in (entry.filename for entry in entries):
            if re.search(r"^(\w:)?/|(^|/)\.\.(/|$)", name) or name.count("/") > _MAX_PATH_PARTS:
                return f"is refused: the path {name[:80]!r} leads outside it, or too deep."
        files = [entry for entry in entries if not entry.is_dir()]
        if any(entry.flag_bits & _IS_ENCRYPTED for entry in files):
            return "has a password. Unpack it yourself, and name the folder."
        # The other methods are expanded in memory with no bound.
        if {entry.compress_type for entry in files} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            return "is not an ordinary zip. Unpack it, and name the folder."
        self._bytes += sum(entry.file_size for entry in files)
        self._files += max(len(files), len(entries) - len(files))
        if self._bytes > self.max_mib * 2**20 or self._files > self.max_files:
            return (
                f"is too big: at most {self.max_mib} MiB and {self.max_files:,} files are "
                "unpacked. If you trust it, unpack it yourself, and name the folder."
            )
        return None


def _tidied(entry: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """Clutter becomes the folder that it is in, which may be a student's with nothing else."""
    name = entry.filename
    # A Mac writes UTF-8 without saying so, and `zipfile` then reads it as cp437.
    if not (name.isascii() or entry.flag_bits & _IS_UTF_8) and name == entry.orig_filename:
        name = decode(name.encode("cp437"), ["cp437"])
    parts = re.split(r"[/\\]", name)
    kept = list(itertools.takewhile(lambda part: part == ".." or is_work(part), parts))
    entry.filename = "/".join(kept) + ("" if kept == parts else "/")
    return entry
