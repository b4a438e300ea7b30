"""Sees a person off: the evening's ending, how they did, and the coach's review."""

from upcard_client.output.report import Report
from upcard_client.session.player_session import PlayerSession
from upcard_client.session.updates import TableError
from upcard_client.storage.preferences import Preferences
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.player import summary
from upcard_protocol.view import Ending


def shared_ending(session: PlayerSession, goodbye: TableError | None) -> Ending | None:
    """The ending, unless it is of a host's evening alone, which needs no ceremony."""
    ending = goodbye.ending if goodbye else None
    if ending is None or not ending.standings:
        return None
    guests = [s for s in ending.standings if not s.robot and s.name != session.client.name]
    return ending if guests or not session.hosting else None


async def show_ending(
    session: PlayerSession, preferences: Preferences, goodbye: TableError
) -> None:
    """Keep the final standings on the full screen until they are dismissed."""
    from upcard_client.terminal.screen import ending as screen

    if ending := shared_ending(session, goodbye):
        words = "You have closed the table." if session.hosting else str(goodbye)
        await screen.show_ending(preferences, ending, words, session.client.name)


def leave_full_screen(
    session: PlayerSession, goodbye: TableError | None, review: list[str]
) -> None:
    """A few friendly words, which stay in the terminal."""
    words = summary.leaving_words(session, goodbye.ending if goodbye else None)
    lines = [*review, words] if session.came_to_play else []
    Report().show_paragraphs(*lines, *summary.mismatch_lines(session))


def leave_line_mode(
    session: PlayerSession, console: Console, goodbye: TableError | None, review: list[str]
) -> None:
    """The same facts, and then the statistics in their fixed format."""
    notes = summary.ending_lines(ending) if (ending := shared_ending(session, goodbye)) else []
    if session.came_to_play:
        if console.interactive:
            notes.append(summary.leaving_words(session, goodbye.ending if goodbye else None))
        else:
            notes += summary.net_lines(session)
        notes += review
    console.say(*(f":info:> {note}" for note in notes + summary.mismatch_lines(session)))
    if session.came_to_play:
        console.say(*summary.statistics_lines(session))
