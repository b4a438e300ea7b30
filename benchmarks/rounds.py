"""How long a round lasts at normal pace, for people who take three seconds over each answer.

The table is the server's own, on a clock that jumps to whatever is due next, so the figures are
exact and the same on any machine.
"""

import itertools
import statistics

from benchmarks import report
from benchmarks.crowds import basic_strategy
from upcard_protocol.commands import Answer, Join
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import PRESETS
from upcard_protocol.strategy import view_for
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.pit.pit import Pit
from upcard_server.pit.saved import Setup
from upcard_server.table.names import Names
from upcard_server.table.settings import Environment, Pacing

ROUNDS = 2000
THINK_SECONDS = 3


def play(people: int, chooses_ahead: bool) -> tuple[list[float], list[RoundRecord]]:
    """Each round's length, from one settlement to the next, and its record."""
    names = Names({number: f"player-{number}" for number in range(1, people + 1)})
    chance, decide = Chance(seeded_secrets(1)), basic_strategy()
    environment = Environment(names, Pacing("normal", people), lambda _: chance, lambda _: decide)
    pit, now = Pit("casino", Setup(PRESETS["casino"]), environment, 0), 0.0
    table, ends, records, ready_at = pit.table("casino"), [now], [], {}
    for person in names:
        pit.join(table, person, Join(), now)
    while len(records) < ROUNDS:
        view, thinking = table.view(), []
        for seat in view.seats:
            if question := seat.question or (chooses_ahead and not seat.decided and seat.ahead):
                at = ready_at.setdefault(question.id, now + THINK_SECONDS)
                thinking.append((at, seat.number, question, seat))
        due = table.deadline()
        if thinking and (due is None or min(thinking)[0] <= due):
            now, person, question, seat = min(thinking)
            table.answer(
                person, Answer(question.id, decide(question.kind, view_for(view, seat))), now
            )
        else:
            table.tick(now := due)
        table.take_events()
        for played in table.take_rounds():
            records.append(played.record)
            ends.append(now)
    return [end - start for start, end in itertools.pairwise(ends)], records


def main() -> None:
    report.heading("A round")
    alone, _ = play(1, chooses_ahead=False)
    in_turn, records = play(7, chooses_ahead=False)
    ahead, records_ahead = play(7, chooses_ahead=True)
    if records != records_ahead:
        raise RuntimeError("choosing ahead changed the records")
    for what, seconds in (("alone", alone), ("seven, in turn", in_turn), ("seven, ahead", ahead)):
        mean, slow = statistics.mean(seconds), report.percentile(seconds, 90)
        report.row(f"{what}: mean and 90th percentile", f"{mean:.1f} and {slow:.1f} s")
    report.row("saved by choosing ahead", f"{1 - sum(ahead) / sum(in_turn):.0%}")


if __name__ == "__main__":
    main()
