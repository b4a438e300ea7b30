"""Reads the text files that people bring: rules, plans, charts and class lists."""

import math
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

# What word processors put in place of plain quotes, dashes and minus signs.
_PLAIN_PUNCTUATION = str.maketrans("\u201c\u201d\u2018\u2019\u2013\u2212", "\"\"''--")


class FileError(ValueError):
    """A file cannot be used. The message gives the cause, and the caller adds the file's name."""


def decode(data: bytes, code_pages: Sequence[str] = ("cp1252", "cp1256")) -> str:
    """The text in these bytes, which are Unicode or else in one of the code pages.

    The last code page must accept any bytes. cp1256 does, and has Windows' usual punctuation.
    """
    import charset_normalizer  # here, so that the first screen does not wait for it

    # Our files are too short and too full of punctuation for its statistics, which then take
    # even good UTF-8 for something else. With a sample of one byte, it goes by what decodes.
    matches = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", *code_pages],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    return str(matches[0])


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """A file's contents. Raises `FileError` if it is larger than this, or cannot be read."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except (FileNotFoundError, ValueError):  # no path has a NUL in it
        raise FileError("there is no such file. Check the name.") from None
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise FileError(f"the file may be at most {max_bytes // 1024} KiB.")
    return data


def read_text(path: Path, max_bytes: int) -> str:
    """A file's text, with `\\n` for every kind of line end. Raises `FileError`."""
    text = decode(read_bytes(path, max_bytes))
    if "\0" in text:
        raise FileError(
            "this is not plain text. It may be a workbook or a document, or UTF-16 with no "
            "byte-order mark. Save it as UTF-8 text."
        )
    return re.sub(r"\r+\n?", "\n", text)


def plain_punctuation(text: str) -> str:
    """The text with plain quotes, dashes and spaces, and without full-width forms."""
    return unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION)
