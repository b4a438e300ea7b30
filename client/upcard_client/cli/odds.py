"""`odds`: the exact value of each move in a position."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import click
import msgspec

from upcard_client.cli import options
from upcard_client.cli.base import command, json_option
from upcard_client.output.errors import WrongUsage
from upcard_client.output.printing import print_json
from upcard_client.output.report import Report
from upcard_client.output.wording import ranks_of, total_of
from upcard_client.storage.rule_files import NamedRules
from upcard_client.study.coach.shoe import up_value
from upcard_protocol.cards import CardsError
from upcard_protocol.hands import Move
from upcard_protocol.strategy import View
from upcard_protocol.text import counted

if TYPE_CHECKING:
    from upcard_client.study.coach.odds import Odds

_LONGEST_BAR = 24


@command('odds --hand "T 6" --dealer T', 'odds --decks 1 --hand "8 8" --dealer A --seen "5 5 K"')
@click.option("--hand", required=True, metavar='"T 6"', help="Your cards: A, 2 to 10, T, J, Q, K.")
@click.option("--dealer", required=True, metavar="CARD", help="The dealer's up card.")
@click.option("--seen", multiple=True, metavar='"5 5 K"', help="Other cards gone from the shoe.")
@options.house_options
@json_option
def odds(hand: str, dealer: str, seen: tuple[str, ...], house: NamedRules, as_json: bool) -> None:
    """Work out the exact value of each move.

    A value is what the move wins on average for each unit of the first bet.
    """
    from upcard_client.study.coach.odds import answer_values, evaluate, insurance_value
    from upcard_client.study.coach.positions import asked_first, position
    from upcard_client.study.coach.shoe import OddsError

    try:
        view = position(house.rules, hand, dealer, " ".join(seen))
        answer = evaluate(view)
    except (OddsError, CardsError) as error:
        raise WrongUsage(str(error)) from None
    kinds = asked_first(view)
    insurance = insurance_value(view) if "insurance" in kinds else None
    early = answer_values("surrender", view) if "surrender" in kinds else None
    if as_json:
        questions = {"insurance": insurance, "early_surrender": early}
        asked = {key: value for key, value in questions.items() if value is not None}
        print_json({"best": answer.best, **msgspec.structs.asdict(answer), **asked})
        return
    page = Report()
    title = f"{ranks_of(view.cards)} ({total_of(view.hand)}) against {ranks_of(view.dealer.cards)}"
    setting = f"{house.description}; {counted(view.unseen, 'card')} unseen"
    page.show(
        *page.paragraph(title, "strong"),
        *page.paragraph(setting, "quiet"),
        "",
        *_bars(page, answer.ev, answer.best),
        "",
        *page.paragraphs(_notes(view, answer, insurance, early)),
    )


def _bars(page: Report, values: Mapping[Move, float], best: Move) -> list[str]:
    """A line for each move, the best first: losses reach left of the axis, and gains right."""
    longest = min(_LONGEST_BAR, max((page.width - 25) // 2, 0))
    scale = longest / max(1.0, *map(abs, values.values()))
    left = round(scale * max(0.0, -min(values.values())))
    lines = []
    for move in sorted(values, key=lambda move: (move != best, -values[move])):
        value = values[move]
        bar = "█" * round(scale * abs(value))
        loss, gain = (bar, "") if value < 0 else ("", bar)
        figures = f"{move:10}{value:+.4f}"
        label = page.paint(f"▶ {figures}", "strong") if move == best else f"  {figures}"
        lines.append(f"{label}  {page.gain(f'{loss:>{left}}', value)}│{page.gain(gain, value)}")
    return lines


def _notes(
    view: View, answer: "Odds", insurance: float | None, early: Mapping[str, float] | None
) -> list[str]:
    value = answer.ev[answer.best]
    outcome = f"{'wins' if value >= 0 else 'loses'} {abs(value):.1%} of the bet on average"
    notes = [f"Best: {answer.best}, which {outcome}."]
    if "hit" in answer.ev:
        risk = f"busts {answer.bust:.1%} of the time" if answer.bust else "cannot bust"
        notes.append(f"A hit {risk}.")
    if view.rules.hole_card and up_value(view) in (1, 10):
        notes.append("These figures are for after the dealer has peeked and found no blackjack.")
    if early:
        advice = "surrender early" if early["yes"] > early["no"] else "do not surrender early"
        notes.append(f"Before any peek, playing on is worth {early['no']:+.4f}: {advice}.")
    if insurance is not None:
        notes.append(
            f"Insurance is worth {insurance:+.4f}: {'take' if insurance > 0 else 'decline'} it."
        )
    if answer.may_run_out:
        notes.append("The shoe could run out during this hand, so these values are estimates.")
    return notes
