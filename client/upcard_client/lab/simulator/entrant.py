"""A strategy that is being simulated or graded, and how it has fared."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from upcard_client.lab.simulator.referee import Notes
from upcard_client.lab.simulator.totals import Totals
from upcard_client.lab.submissions.submission import Submission
from upcard_protocol.text import counted

INCOMPLETE = (
    "An incomplete chart leaves some rows to basic strategy, so its figures are not all its own. "
    "It ranks below every complete strategy."
)
_MAX_PLACES = 3


@dataclass(eq=False)
class Entrant:
    """A strategy, and how it has fared so far."""

    submission: Submission
    totals: Totals = field(default_factory=Totals)
    notes: Notes = field(default_factory=Notes)
    fault: str | None = None
    fault_batch: float = math.inf
    """The first batch that is known to have a fault."""
    batches_begun: int = 0

    def __post_init__(self) -> None:
        self.fault = self.submission.fault

    def troubles(self) -> Iterator[str]:
        """What its author should mend: notices, the commonest faults forgiven, then a fatal one."""
        notes = self.notes
        yield from sorted(notes.notices)
        places = sorted(notes.forgiven, key=lambda place: (-notes.forgiven[place], place))
        for place in places[:_MAX_PLACES]:
            yield f"{notes.examples[place]} (forgiven {counted(notes.forgiven[place], 'time')})"
        if self.fault:
            yield self.fault

    def names(self) -> dict[str, object]:
        """The JSON fields that say whose result this is, and whether it is wholly theirs."""
        entry = self.submission
        whose = {"student": entry.student, "file": entry.file} if entry.student else {}
        incomplete = {"incomplete": True} if self.notes.incomplete else {}
        return {"strategy": entry.strategy, **whose, **incomplete}
