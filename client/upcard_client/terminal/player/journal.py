"""Opens the journal in which a guest or a bot keeps its own rounds."""

import contextlib
from collections.abc import Iterator

from upcard_client.output.printing import say
from upcard_client.storage.journal import Journal


@contextlib.contextmanager
def guest_journal() -> Iterator[Journal]:
    """The journal of our rounds. Any trouble with it is told at the end, not during play."""
    with contextlib.closing(Journal()) as journal:
        try:
            yield journal
        finally:
            if journal.problem:
                say(journal.problem, err=True)
