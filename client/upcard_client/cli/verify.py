"""`verify`: an audit of the ledger, the rounds and the shuffles in the data folder."""

from pathlib import Path

import msgspec

from upcard_client.cli.base import Failure, command, json_option, print_json, say
from upcard_client.cli.page import Page
from upcard_client.cli.past import stores
from upcard_client.folders import JOURNAL_FILE, data_folder
from upcard_client.journal import JournalError, journalled_rounds
from upcard_protocol.text import counted


class _Finding(msgspec.Struct):
    """What was checked in one file. `table` and `round` place the problem, where they are known."""

    file: str
    rounds: int = 0
    shoes: int = 0
    movements: int = 0
    problem: str | None = None
    table: str | None = None
    round: int | None = None


@command("verify", "verify --data club-night --json")
@json_option
def verify(as_json: bool) -> None:
    """Audit the ledger and the shuffles.

    Every stored round is dealt again from its shoe's secret, and every balance worked out again
    from the ledger. If anything differs, this names the first bad round and exits with 1.
    """
    findings = [_audited(path) for path in stores()]
    if (journal := data_folder() / JOURNAL_FILE).exists():
        findings.append(_read_through(journal))
    bad = next((finding for finding in findings if finding.problem), None)
    if not findings:
        say(f"Nothing to verify yet in {data_folder()}. Play first: blackjack play", err=as_json)
    if as_json:
        print_json({"ok": bad is None, "files": findings})
    elif findings:
        page = Page()
        page.show(*(_line(page, finding) for finding in findings))
    if bad:
        raise Failure(_complaint(bad))


def _audited(path: Path) -> _Finding:
    from upcard_server.store.audit import audit
    from upcard_server.store.database import StoreError

    try:
        found = audit(path)
    except StoreError as error:
        return _Finding(path.name, problem=str(error))
    fault = msgspec.structs.asdict(found.fault) if found.fault else {}
    return _Finding(path.name, found.rounds, found.shoes, found.movements, **fault)


def _read_through(path: Path) -> _Finding:
    try:
        return _Finding(path.name, rounds=sum(1 for _ in journalled_rounds(path)))
    except JournalError as error:
        return _Finding(path.name, problem=str(error))


def _line(page: Page, finding: _Finding) -> str:
    rounds = counted(finding.rounds, "round")
    if finding.problem:
        verdict, detail = page.paint("FAILED  ", "bad"), _place(finding) or "cannot be read"
    elif finding.file == JOURNAL_FILE:
        verdict, detail = "readable", f"{rounds} as a guest, which only their hosts can audit"
    else:
        shoes, moved = counted(finding.shoes, "shoe"), counted(finding.movements, "chip movement")
        verdict, detail = page.paint("verified", "good"), f"{rounds}, {shoes}, {moved}"
    return f"{finding.file:11}{verdict}  {page.paint(detail)}"


def _place(finding: _Finding) -> str:
    if finding.table is None:
        return ""
    return f"table {finding.table}" + ("" if finding.round is None else f", round {finding.round}")


def _complaint(finding: _Finding) -> str:
    if finding.table is None:
        return str(finding.problem)
    return (
        f"{finding.file}, {_place(finding)}: {finding.problem}.\n"
        "The file was altered or damaged. Restore it from a backup, or move it away."
    )
