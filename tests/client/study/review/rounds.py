"""Rounds that the table's own game code has played, with the questions that it asked."""

from collections.abc import Callable, Iterator

from upcard_client.study.review.replay import PastChoice
from upcard_protocol.cards import parse_cards
from upcard_protocol.chips import to_chips
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.strategy import View
from upcard_server.game.blackjack import Blackjack
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.game.round import Entry, SavedShoe

CASINO, CLASSIC = PRESETS["casino"], PRESETS["classic"]

Choose = Callable[[str, View], str]


def stacked(rules: Rules, top: tuple[str, ...]) -> Blackjack:
    return Blackjack(rules, SavedShoe(bytes(32)), Chance(bytes, top=top), [])


def play(
    game: Blackjack, rules: Rules, entries: list[Entry], choose: Choose
) -> tuple[RoundRecord, dict[str, list[PastChoice]]]:
    """A round's record, and each player's choices. An answer that ends in ! is the clock's."""
    asked: dict[str, list[PastChoice]] = {entry.name: [] for entry in entries}
    for entry in entries if rules.betting else ():
        before = View(rules, to_chips(entry.chips), game.view().seen)
        asked[entry.name].append(PastChoice("bet", before, str(entry.bet)))
    dealt = game.deal(entries)
    while dealt.run():
        seat, ask = next(iter(dealt.asks.items()))
        box = dealt.boxes[seat]
        hand, chips, seen = box.hands[ask.hand], to_chips(box.spare), game.view().seen
        view = View(rules, chips, seen, hand, dealt.dealer, ask.options, len(box.hands))
        choice = choose(ask.kind, view)
        asked[box.entry.name].append(PastChoice(ask.kind, view, choice))
        dealt.answer(seat, choice.rstrip("!"), forced=choice.endswith("!"))
    return dealt.record("table", 7, False), asked


def alone(rules: Rules, cards: str, *answers: str) -> RoundRecord:
    entry = Entry(1, "ada", 10_000, 10) if rules.betting else Entry(1, "ada")
    replies = iter(answers)
    game = stacked(rules, parse_cards(cards, rules.decks))
    return play(game, rules, [entry], lambda *_: next(replies))[0]


def shoes_played(rules: Rules, choose: Choose, rounds: int) -> Iterator[RoundRecord]:
    """Ada's rounds, through one shoe after another."""
    chance, game = Chance(seeded_secrets(5)), None
    for _ in range(rounds):
        if game is None or game.shuffle_due(1):
            game = Blackjack(rules, SavedShoe(chance.next_secret()), chance, [])
        bet = int(choose("bet", View(rules, 10_000, game.view().seen)))
        yield play(game, rules, [Entry(1, "ada", 100_000, bet)], choose)[0]
