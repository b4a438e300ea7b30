"""What a person is shown on leaving: the final standings, how they did, and the review."""

from upcard_client.output.report import Report
from upcard_client.output.standings import (
    bots_unplaced,
    ending_boards,
    place_words,
    standing_line,
)
from upcard_client.session.narration import verdict_remark
from upcard_client.session.player_session import PlayerSession
from upcard_client.terminal.lines.console import Console
from upcard_protocol.chips import signed
from upcard_protocol.text import counted
from upcard_protocol.view import Ending, standing_of


def shared_ending(session: PlayerSession, ending: Ending | None) -> Ending | None:
    """The ending, unless the host played alone, when there is nobody to compare with."""
    if ending is None or not ending.standings:
        return None
    guests = [s for s in ending.standings if not s.robot and s.name != session.client.name]
    return ending if guests or not session.hosting else None


def leave_full_screen(session: PlayerSession, ending: Ending | None, review: list[str]) -> None:
    """Print the review and how the player did, so that they stay in the terminal."""
    lines = [*review, leaving_words(session, ending)] if session.came_to_play else []
    Report().show_paragraphs(*lines, *_mismatch_lines(session))


def leave_line_mode(
    session: PlayerSession, console: Console, ending: Ending | None, review: list[str]
) -> None:
    """Print the final standings, how the player did, and the statistics in their fixed format."""
    notes, tally = [], session.tally
    if shared := shared_ending(session, ending):
        for title, standings in ending_boards(shared):
            notes += [f"{title}:", *map(standing_line, standings)]
        notes += [f"{each.title}: {each.name}, {each.text}" for each in shared.highlights]
    if session.came_to_play:
        if console.interactive:
            notes.append(leaving_words(session, ending))
        elif session.had_chips:
            notes.append(f"Net for this sitting: {signed(tally.net)} chips.")
        notes += review
    console.say(*(f":info:> {note}" for note in notes + _mismatch_lines(session)))
    if session.came_to_play:
        console.say("Final Statistics")
        counts = {"WIN ": tally.wins, "LOSE": tally.losses, "PUSH": tally.pushes}
        for (label, count), percent in zip(counts.items(), tally.percentages(), strict=True):
            console.say(f":{label}:> Overall: {count}", f"          Percent: {percent} %")


def leaving_words(session: PlayerSession, ending: Ending | None) -> str:
    """`You finish 2nd of 5, 120 chips up. Thanks for playing!`"""
    view, me = session.client.view, session.client.name
    standings = bots_unplaced((ending or view).standings)
    mine = standing_of(me, standings)
    if mine is None:
        return "Thanks for playing!" if session.tally.rounds else "Thanks for coming!"
    unit = "chip" if (ending.unit == "chips" if ending else view.rules.betting) else "hand"
    lead = f"{counted(abs(mine.score), unit)} {'up' if mine.score > 0 else 'down'}"
    place = place_words(standings, me, 0 if ending else view.ranked)
    result = ", ".join(filter(None, (place, lead if mine.score else "even")))
    wish = "Better luck next time!" if mine.score < 0 else "Thanks for playing!"
    return f"You {'finish' if ending else 'leave'} {result}. {wish}"


def _mismatch_lines(session: PlayerSession) -> list[str]:
    """A shuffle that did not match is worth saying once more."""
    verdict = session.client.moment.verdict
    return [verdict_remark(verdict).text] if verdict and verdict.result == "mismatch" else []
