"""What a player is shown on leaving."""

from upcard_client.narration import verdict_remark
from upcard_client.sitting import Sitting
from upcard_protocol.chips import signed


async def farewell(sitting: Sitting, in_line_mode: bool) -> list[str]:
    """The coach's review and the final statistics, of the rounds that were finished."""
    tally, verdict = sitting.tally, sitting.connection.verdict
    notes = await sitting.review.finish() if sitting.review else []
    if sitting.had_chips:
        notes.insert(0, f"Net for this sitting: {signed(tally.net)} chips.")
    if verdict and verdict.result == "mismatch":
        notes.append(verdict_remark(verdict).text)
    lines = [*(":info:> " * in_line_mode + note for note in notes), "Final Statistics"]
    counts = {"WIN ": tally.wins, "LOSE": tally.losses, "PUSH": tally.pushes}
    for (label, count), percent in zip(counts.items(), tally.percentages(), strict=True):
        lines += [f":{label}:> Overall: {count}", f"          Percent: {percent} %"]
    return lines
