"""A learner's answers, one line of JSON each. The file only grows, so a kill loses no old line."""

import contextlib
import os
from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec

from upcard_client.storage.folders import ATTEMPTS_FILE, data_folder, private_path

_LAST_SECOND = 2**33
"""In the year 2242. Any calendar holds a time up to here."""


class PracticeAttempt(msgspec.Struct, frozen=True):
    """One answer, in a drill or at a table."""

    time: Annotated[float, msgspec.Meta(ge=0, le=_LAST_SECOND)]
    drill: str
    item: str
    """What was being practised, such as `hard 16 v T = hit`."""
    answer: str
    right: bool
    seconds: Annotated[float, msgspec.Meta(ge=0, le=_LAST_SECOND)] | None
    """How long the answer took. None at a table, where it is not timed."""
    version: Literal[1] = 1


class AttemptLog:
    """The answers so far, oldest first. A disk that cannot be written never stops a drill."""

    def __init__(self) -> None:
        self.path = data_folder() / ATTEMPTS_FILE
        self.attempts: list[PracticeAttempt] = []
        self.unreadable = 0
        """Lines that are damaged, or from a later version. They are left as they are."""
        self.problem: str | None = None
        """Why some answer could not be kept."""
        decoder = msgspec.json.Decoder(PracticeAttempt)
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for line in filter(bytes.strip, self.path.read_bytes().splitlines()):
                try:
                    self.attempts.append(decoder.decode(line))
                except (ValueError, RecursionError, msgspec.DecodeError):
                    self.unreadable += 1
        self.attempts.sort(key=lambda attempt: attempt.time)

    def add(self, attempts: Iterable[PracticeAttempt]) -> None:
        new = list(attempts)
        if not new:
            return
        self.attempts += new
        try:
            private_path(ATTEMPTS_FILE).touch(0o600)
            with self.path.open("a+b") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
                cut_short = file.read(1) not in (b"", b"\n")
                lines = msgspec.json.Encoder().encode_lines(new)
                file.write(b"\n" + lines if cut_short else lines)
        except OSError as error:
            self.problem = f"Some answers were not saved in {self.path}: {error.strerror}."
