"""Blackjack, from the deal to the settlement."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from msgspec.structs import replace

from upcard_protocol.cards import VALUE, Card
from upcard_protocol.chips import TENTHS_PER_CHIP
from upcard_protocol.decisions import decision_word
from upcard_protocol.events import DEALER, Dealt, Event, HoleShown, Peeked
from upcard_protocol.hands import Move, dealer_hits, hand_of, is_charlie, moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import commitment_to
from upcard_protocol.view import YES_OR_NO, QuestionKind, ShoeView
from upcard_protocol.words import insurance_prompt
from upcard_server.game.chance import Chance
from upcard_server.game.round import Ask, Beat, Box, Entry, Game, Round, SavedShoe
from upcard_server.game.settlement import close_hand, settle
from upcard_server.game.shoe import Shoe


class Blackjack(Game):
    """Rounds of blackjack from one shoe."""

    def __init__(self, rules: Rules, saved: SavedShoe, chance: Chance, events: list[Event]) -> None:
        self.shoe = chance.shoe(rules, saved, events, chance.top)
        self._commitment = None if chance.practice else commitment_to(saved.secret)
        self._rules = rules
        self._events = events

    def deal(self, entries: Sequence[Entry]) -> Round:
        shoe = self.shoe
        shoe.rounds += 1
        shoe.begin_round()
        started = BlackjackRound(self._rules, entries, self._events, shoe)
        started.commitment = self._commitment
        return started

    def save(self) -> SavedShoe:
        return SavedShoe(self.shoe.secret, len(self.shoe.drawn), self.shoe.rounds)

    def shuffle_due(self, seats_in_play: int) -> str | None:
        return self.shoe.shuffle_due(seats_in_play)

    def view(self) -> ShoeView:
        return ShoeView(len(self.shoe.pile), tuple(self.shoe.seen), self._commitment)


class BlackjackRound(Round):
    """One round of blackjack. `_play` follows the manual's steps in order."""

    def __init__(
        self, rules: Rules, entries: Sequence[Entry], events: list[Event], shoe: Shoe
    ) -> None:
        Round.__init__(self, rules, entries, events)
        self._shoe = shoe
        self._made: list[tuple[int, str, str, bool, int]] = []
        """Each decision's seat, kind and choice, whether it was forced, and the shoe's position."""
        self._dealer_starts_at = 0

    def _play(self) -> Iterator[Beat]:
        rules, shoe, boxes = self.rules, self._shoe, self.boxes.values()
        for box in boxes:
            self._deal_to(box, 0)
            yield "card"
        upcard = VALUE[self._deal_to_dealer()]
        yield "card"
        for box in boxes:
            self._deal_to(box, 0)
            yield "card"
        hole_card = None
        if rules.hole_card:
            hole_card, self.hole_card_down = shoe.draw(), True
            self._events.append(Dealt(DEALER, None, self.dealer.total))
            yield "card"
        seen_after_deal = tuple(shoe.seen)

        if upcard in (1, 10) and rules.surrenders_early(upcard):
            yield from self._offer_surrender()
        if upcard == 1 and rules.offers_insurance:
            yield from self._offer_insurance()
        if not (hole_card and upcard in (1, 10) and self._peek(upcard, hole_card)):
            self.yet_to_play = list(boxes)
            while self.yet_to_play:
                yield from self._take_turn(self.yet_to_play.pop(0), upcard)

        self._dealer_starts_at = len(shoe.drawn)
        yield from self._play_dealer(hole_card)
        for box in boxes:
            if not box.withdrawn:
                settle(box, self.dealer, rules)
        self.reshuffled = shoe.ran_dry
        self.seen_after_deal = None if shoe.ran_dry else seen_after_deal

    def _offer_surrender(self) -> Iterator[Beat]:
        offered = [box for box in self.boxes.values() if not box.hands[0].natural]
        yield from self._ask_together(offered, "surrender")
        for box in offered:
            if box.choice == "yes":
                box.moves += ("surrender",)
                close_hand(box, 0, "surrender", self.rules)

    def _offer_insurance(self) -> Iterator[Beat]:
        still_in = (box for box in self.boxes.values() if not box.hands[0].outcome)
        offered = [box for box in still_in if box.spare >= box.staked // 2]
        yield from self._ask_together(offered, "insurance")
        for box in offered:
            if box.choice == "yes":
                box.insurance = box.staked // 2
                box.staked += box.insurance

    def _ask_together(self, boxes: list[Box], kind: QuestionKind) -> Iterator[Beat]:
        for box in boxes:
            prompt = insurance_prompt(box.hands[0], self.rules) if kind == "insurance" else ""
            self.asks[box.seat] = Ask(kind, YES_OR_NO, prompt=prompt)
        if boxes:
            yield "ask"
        for box in boxes:
            self._made.append((box.seat, kind, box.choice, box.forced, len(self._shoe.drawn)))

    def _decisions(self) -> str:
        words, end = [], self._dealer_starts_at
        for seat, kind, choice, forced, start in reversed(self._made):
            cards, end = "".join(self._shoe.drawn[start:end]), start
            words.append(decision_word(seat, kind, choice, forced) + cards)
        return " ".join(reversed(words))

    def _peek(self, upcard: int, hole_card: Card) -> bool:
        natural = upcard + VALUE[hole_card] == 11  # an ace's value is 1
        if not natural:
            self._events.append(Peeked())
        return natural

    def _take_turn(self, box: Box, upcard: int) -> Iterator[Beat]:
        hands, index = box.hands, 0
        while index < len(hands) and not (box.withdrawn or hands[index].outcome):
            if box.split_hands and len(hands[index].cards) == 1:
                self._deal_to(box, index)
                yield "card"
            if moves := self._moves(box, index, upcard):
                self.asks[box.seat] = Ask("move", moves, index)
                yield "ask"
                if box.withdrawn:
                    return
                move = moves[moves.index(box.choice)]
                box.moves += (move,)
                self._made.append((box.seat, "move", move, box.forced, len(self._shoe.drawn)))
                self._make(move, box, index)
                if move == "hit" or move == "split":
                    continue
            if hands[index].total > 21:
                close_hand(box, index, "bust", self.rules)
            index += 1
            if box.moves:  # a natural has been on show since the deal
                yield "stand" if moves and box.choice == "stand" else "hand"

    def first_ask(self, box: Box) -> Ask | None:
        if box.withdrawn or box.hands[0].outcome:
            return None
        moves = self._moves(box, 0, VALUE[self.dealer.cards[0]])
        return Ask("move", moves) if moves else None

    def _moves(self, box: Box, index: int, upcard: int) -> tuple[Move, ...]:
        entry = box.entry
        can_pay = box.staked + entry.bet * TENTHS_PER_CHIP <= entry.chips
        return moves_on_offer(self.rules, box.hands[index], len(box.hands), can_pay, upcard)

    def _make(self, move: Move, box: Box, index: int) -> None:
        hand = box.hands[index]
        match move:
            case "stand":
                box.hands[index] = replace(hand, stood=True)
            case "hit":
                self._deal_to(box, index)
            case "double":
                box.staked += hand.bet * TENTHS_PER_CHIP
                box.hands[index] = replace(hand, bet=2 * hand.bet, doubled=True)
                self._deal_to(box, index)
            case "split":
                box.staked += hand.bet * TENTHS_PER_CHIP
                box.split_hands += (index,)
                halves = [hand_of([card], bet=hand.bet, from_split=True) for card in hand.cards]
                box.hands[index : index + 1] = halves
            case "surrender":
                close_hand(box, index, "surrender", self.rules)
            case _:
                assert_never(move)

    def _play_dealer(self, hole_card: Card | None) -> Iterator[Beat]:
        if hole_card is None:
            self._deal_to_dealer()
        else:
            self._shoe.show(hole_card)
            self.dealer, self.hole_card_down = self.dealer.plus(hole_card), False
            self._events.append(HoleShown(hole_card, self.dealer.total))
        yield "dealer"
        if self._someone_is_waiting():
            while dealer_hits(self.dealer.total, self.dealer.soft, self.rules.dealer_hits_soft_17):
                self._deal_to_dealer()
                yield "dealer"

    def _someone_is_waiting(self) -> bool:
        rules = self.rules
        for box in self.boxes.values():
            for hand in box.hands:
                charlie = rules.charlie and is_charlie(rules, len(hand.cards), hand.total)
                if not (hand.outcome or hand.natural or charlie or box.withdrawn):
                    return True
        return False

    def _deal_to(self, box: Box, index: int) -> None:
        card = self._shoe.draw_face_up()
        box.hands[index] = hand = box.hands[index].plus(card)
        self._events.append(Dealt(box.seat, card, hand.total))

    def _deal_to_dealer(self) -> Card:
        card = self._shoe.draw_face_up()
        self.dealer = hand = self.dealer.plus(card)
        self._events.append(Dealt(DEALER, card, hand.total))
        return card
