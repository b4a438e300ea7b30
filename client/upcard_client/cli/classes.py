"""A class for `bot`: whether a folder is one, loading its students, and what went wrong."""

import asyncio
import contextlib
from collections.abc import Iterator
from pathlib import Path

from upcard_client.bots.student import Student, StudentOut
from upcard_client.cli.event_loop import run
from upcard_client.cli.lab_options import cores
from upcard_client.lab.submissions.finding import Roster, find_class
from upcard_client.lab.submissions.student_work import is_strategy
from upcard_client.lab.submissions.submission import Submission
from upcard_client.net.tasks import all_of
from upcard_client.output.errors import Failure
from upcard_client.output.printing import say
from upcard_client.output.progress import progress
from upcard_protocol.text import MAX_NAME_LENGTH, checked_name, clipped, counted, printable
from upcard_server.net.binding import raise_file_limit

_FILES_FOR_EACH_STUDENT = 5


@contextlib.contextmanager
def class_in(strategy: str) -> Iterator[Roster | None]:
    """The class, if this names one. A folder whose only strategy is `bot.py` is one student's."""
    with find_class([strategy]) as roster:
        entries = roster.submissions
        names = [_name_for(each) for each in entries if is_strategy(Path(each.source))]
        yield None if len(entries) == 1 or names in (["bot"], ["strategy"]) else roster


@contextlib.contextmanager
def loaded_class(roster: Roster, timeout: int, max_prints: int) -> Iterator[list[Student]]:
    """The students who can play. If any cannot, or drops out, the block ends in a `Failure`."""
    entered = [each for each in roster.submissions if not each.problem]
    students = [Student(_name_for(e), e.source, e.label, timeout, max_prints) for e in entered]
    say(*roster.skipped_lines(), *(e.fault for e in roster.submissions if e.fault), err=True)
    raise_file_limit(_FILES_FOR_EACH_STUDENT * len(students) + 100)
    with contextlib.ExitStack() as stack:
        for student in students:
            stack.callback(student.stop)
        say(*run(_load(students)), err=True)
        if ready := [student for student in students if not student.is_out]:
            yield ready
        else:
            raise Failure("None of the class's strategies could be loaded.")
        failed = [each.name for each in roster.submissions if each.problem]
        failed += [student.name for student in students if student.is_out]
    for student in students:
        if student.faults:
            say(f"{student.name}: {counted(student.faults, 'fault')} forgiven.", err=True)
    if failed:
        raise Failure(
            f"{counted(len(failed), 'strategy', 'strategies')} failed: {', '.join(failed)}."
        )


async def _load(students: list[Student]) -> list[str]:
    """Load one on each core at a time, so that nobody times out for want of a core."""
    troubles: dict[Student, tuple[str, ...]] = dict.fromkeys(students, ())
    free_cores = asyncio.Semaphore(cores())

    async def load(student: Student) -> None:
        async with free_cores:
            try:
                troubles[student] = await student.load()
            except StudentOut as out:
                troubles[student] = (str(out),)
        bar.advance()

    with progress("Loading the class", len(students)) as bar:
        await all_of(map(load, students))
    return [line for lines in troubles.values() for line in lines]


def _name_for(entry: Submission) -> str:
    """The student's name, or their file's, made fit for a table."""
    name = printable(entry.student or Path(entry.source).stem).strip()
    try:
        return checked_name(clipped(name, MAX_NAME_LENGTH))
    except ValueError:
        return "student"
