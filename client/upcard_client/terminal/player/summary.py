"""What a player is told on leaving, and when the evening ends."""

from upcard_client.output.wording import ordinal, standing_line
from upcard_client.session.narration import verdict_remark
from upcard_client.session.player_session import PlayerSession
from upcard_protocol.chips import signed
from upcard_protocol.text import counted
from upcard_protocol.view import Ending


def leaving_words(session: PlayerSession, ending: Ending | None) -> str:
    """`You finish 2nd of 5, 120 chips up. Thanks for playing!`"""
    view, me = session.client.view, session.client.name
    people = [s for s in (ending or view).standings if not s.robot]
    mine = next((standing for standing in people if standing.name == me), None)
    if mine is None:
        return "Thanks for coming!"
    unit = "chip" if view.rules.betting else "hand"
    lead = f"{counted(abs(mine.score), unit)} {'up' if mine.score > 0 else 'down'}"
    place = f"{ordinal(mine.place)} of {len(people)}, " if len(people) > 1 else ""
    wish = "Better luck next time!" if mine.score < 0 else "Thanks for playing!"
    return f"You {'finish' if ending else 'leave'} {place}{lead if mine.score else 'even'}. {wish}"


def ending_lines(ending: Ending) -> list[str]:
    """The final standings and the highlights."""
    highlights = [f"{each.title}: {each.name}, {each.text}" for each in ending.highlights]
    return ["Final standings:", *map(standing_line, ending.standings), *highlights]


def mismatch_lines(session: PlayerSession) -> list[str]:
    """A shuffle that did not match is worth saying once more."""
    verdict = session.client.moment.verdict
    return [verdict_remark(verdict).text] if verdict and verdict.result == "mismatch" else []


def net_lines(session: PlayerSession) -> list[str]:
    """What this run alone won, which is what a script has always been told."""
    return (
        [f"Net for this sitting: {signed(session.tally.net)} chips."] if session.had_chips else []
    )


def statistics_lines(session: PlayerSession) -> list[str]:
    """Line mode's last block, of the rounds that were finished."""
    tally, lines = session.tally, ["Final Statistics"]
    counts = {"WIN ": tally.wins, "LOSE": tally.losses, "PUSH": tally.pushes}
    for (label, count), percent in zip(counts.items(), tally.percentages(), strict=True):
        lines += [f":{label}:> Overall: {count}", f"          Percent: {percent} %"]
    return lines
