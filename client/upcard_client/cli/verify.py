"""`verify`: an audit of the ledger, the rounds and the shuffles in the data folder."""

from upcard_client.cli.base import command, json_option
from upcard_client.output.errors import Failure
from upcard_client.output.printing import print_json, say
from upcard_client.output.report import Report
from upcard_client.storage.folders import data_folder


@command("verify", "verify --data club-night --json")
@json_option
def verify(as_json: bool) -> None:
    """Audit the ledger and the shuffles.

    Every stored round is dealt again from its shoe's secret, and every balance worked out again
    from the ledger. If anything differs, this names the first bad round and exits with 1.
    """
    from upcard_client.host.history.verifying import complaint, verdict_line, verify_folder

    findings = verify_folder()
    bad = next((finding for finding in findings if finding.problem), None)
    if not findings:
        say(f"Nothing to verify yet in {data_folder()}. Play first: blackjack play", err=as_json)
    if as_json:
        print_json({"ok": bad is None, "files": findings})
    elif findings:
        page = Report()
        page.show(*(verdict_line(page, finding) for finding in findings))
    if bad:
        raise Failure(complaint(bad))
