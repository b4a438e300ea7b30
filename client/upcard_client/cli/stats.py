"""`stats`: each player's results, the winners of matches, and a chart of chips over time."""

from typing import Any

from upcard_client.cli.base import command, json_option
from upcard_client.cli.options import gather, selection_options
from upcard_client.output.printing import print_json, say
from upcard_client.output.report import Report


@command("stats", "stats --today", "stats --name ada --table casino")
@selection_options
@json_option
def stats(as_json: bool, **given: Any) -> None:
    """Show results, match winners, and chips over time.

    Wins, losses and pushes count hands. The chart is of net winnings, so a rebuy does not lift
    it. It shows you and those who played most, unless --name says whom.
    """
    from upcard_client.host.history.selection import Selection
    from upcard_client.host.history.statistics import gather_statistics
    from upcard_client.host.history.statistics_report import statistics_facts, statistics_lines

    selection = gather(Selection, given)
    found = gather_statistics(selection)
    if not found.players:
        say(selection.why_none(), err=as_json)
    if as_json:
        print_json(statistics_facts(found))
    elif found.players:
        page = Report()
        page.show(*statistics_lines(page, found))
    selection.sources.tell_what_was_left_out()
