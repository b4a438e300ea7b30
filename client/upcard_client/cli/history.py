"""`history`: past rounds, to read, or as JSON or CSV."""

import contextlib
import itertools
from typing import Any

from upcard_client.cli.base import command, format_options
from upcard_client.cli.options import gather, selection_options
from upcard_client.output.csv_output import print_csv
from upcard_client.output.printing import print_json, say
from upcard_client.output.progress import output_is_a_file, progress


@command(
    "history --last 10",
    "history --today --table casino --name ada",
    "history --since 2026-12-24 --excel > rounds.csv",
)
@selection_options
@format_options("Print CSV: a row for each seat in a round.")
def history(as_json: bool, as_csv: bool, excel: bool, **given: Any) -> None:
    """Show past rounds, oldest first."""
    from upcard_client.host.history.listing import COLUMNS, csv_row, show_rounds
    from upcard_client.host.history.selection import Selection

    selection = gather(Selection, given)
    with contextlib.ExitStack() as reading:
        found = selection.rounds(reading.enter_context(progress("Reading")))
        first = list(itertools.islice(found, 1))
        if not (first and output_is_a_file()):
            reading.close()  # the rounds are about to use the screen, here or through a pager
        rounds = itertools.chain(first, found)
        if not first:
            say(selection.why_none(), err=as_json or as_csv)
        if as_json:
            for past in rounds:
                print_json(past.record)
        elif as_csv:
            rows = (csv_row(past, seat) for past in rounds for seat in selection.seats(past.record))
            print_csv(COLUMNS, rows, excel)
        else:
            show_rounds(rounds, selection)
    selection.sources.tell_what_was_left_out()
