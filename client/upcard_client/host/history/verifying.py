"""An audit of the ledger, the rounds and the shuffles in the data folder."""

from pathlib import Path

import msgspec

from upcard_client.host.history.journal_reader import JournalReader
from upcard_client.host.history.sources import history_files
from upcard_client.output.progress import progress, tracked
from upcard_client.output.report import Report
from upcard_client.storage.folders import JOURNAL_FILE
from upcard_client.storage.journal import JournalError
from upcard_protocol.text import counted
from upcard_server.store.archive import Archive
from upcard_server.store.audit import audit
from upcard_server.store.database import StoreError


class Finding(msgspec.Struct):
    """What was checked in one file. `table` and `round` place the problem, where they are known."""

    file: str
    rounds: int = 0
    shoes: int = 0
    movements: int = 0
    problem: str | None = None
    table: str | None = None
    round: int | None = None


def verify_folder() -> list[Finding]:
    """Check each file, whatever is wrong with another."""
    return [_verify(path) for path in history_files()]


def _verify(path: Path) -> Finding:
    try:
        if path.name == JOURNAL_FILE:
            rounds = tracked(JournalReader(path).rounds(), f"Reading {path.name}")
            return Finding(path.name, rounds=sum(1 for _ in rounds))
        with progress(f"Verifying {path.name}", Archive(path).round_count) as bar:
            found = audit(path, on_round=bar.advance)
    except (StoreError, JournalError) as error:
        return Finding(path.name, problem=str(error))
    fault = msgspec.structs.asdict(found.fault) if found.fault else {}
    return Finding(path.name, found.rounds, found.shoes, found.movements, **fault)


def verdict_line(page: Report, finding: Finding) -> str:
    rounds = counted(finding.rounds, "round")
    if finding.problem:
        verdict, detail = page.paint("FAILED  ", "bad"), _place(finding) or "cannot be read"
    elif finding.file == JOURNAL_FILE:
        verdict, detail = "readable", f"{rounds} as a guest, which only their hosts can audit"
    else:
        shoes, moved = counted(finding.shoes, "shoe"), counted(finding.movements, "chip movement")
        verdict, detail = page.paint("verified", "good"), f"{rounds}, {shoes}, {moved}"
    return f"{finding.file:11}{verdict}  {page.paint(detail)}"


def _place(finding: Finding) -> str:
    if finding.table is None:
        return ""
    return f"table {finding.table}" + ("" if finding.round is None else f", round {finding.round}")


def complaint(finding: Finding) -> str:
    """What is wrong with a file that failed, and what to do."""
    if finding.table is None:
        return str(finding.problem)
    return (
        f"{finding.file}, {_place(finding)}: {finding.problem}.\n"
        "The file was altered or damaged. Restore it from a backup, or move it away."
    )
