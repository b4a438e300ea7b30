"""Blackjack, from the deal to the settlement."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from upcard_protocol.cards import VALUE, Card
from upcard_protocol.chips import TENTHS_PER_CHIP
from upcard_protocol.events import DEALER, Dealt, Event, HoleShown, Peeked
from upcard_protocol.hands import Move, hand_of, moves_on_offer
from upcard_protocol.rules import Rules
from upcard_protocol.shuffle import commitment_to
from upcard_protocol.view import YES_OR_NO, ShoeView
from upcard_server.game.chance import Chance
from upcard_server.game.round import Ask, Beat, Box, Entry, Game, Round, SavedShoe
from upcard_server.game.settlement import close_hand, settle
from upcard_server.game.shoe import Shoe


class Blackjack(Game):
    """Rounds of blackjack from one shoe."""

    def __init__(self, rules: Rules, saved: SavedShoe, chance: Chance, events: list[Event]) -> None:
        self.shoe = Shoe(rules, saved, events, chance.top)
        self._commitment = None if chance.practice else commitment_to(saved.secret)
        self._rules = rules
        self._events = events

    def deal(self, entries: Sequence[Entry]) -> Round:
        """Begin a round for these seats, in this order."""
        shoe = self.shoe
        shoe.rounds += 1
        shoe.begin_round()
        started = BlackjackRound(self._rules, entries, self._events, shoe)
        started.commitment = self._commitment
        return started

    def save(self) -> SavedShoe:
        """The shoe's secret and position."""
        return SavedShoe(self.shoe.secret, len(self.shoe.drawn), self.shoe.rounds)

    def shuffle_due(self, seats_in_play: int) -> str | None:
        """The reason for shuffling before a round of this many seats, if there is one."""
        return self.shoe.shuffle_due(seats_in_play)

    def view(self) -> ShoeView:
        """How many cards are left, and which have been shown."""
        return ShoeView(len(self.shoe.pile), tuple(self.shoe.seen), self._commitment)


class BlackjackRound(Round):
    """One round of blackjack. `_play` follows the manual's steps in order."""

    def __init__(
        self, rules: Rules, entries: Sequence[Entry], events: list[Event], shoe: Shoe
    ) -> None:
        Round.__init__(self, rules, entries, events)
        self._shoe = shoe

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

        if upcard == 1 and rules.insurance and rules.betting:
            yield from self._offer_insurance()
        if not (hole_card and upcard in (1, 10) and self._peek(hole_card)):
            for box in boxes:
                yield from self._take_turn(box)

        yield from self._play_dealer(hole_card)
        for box in boxes:
            if not box.withdrawn:
                settle(box, self.dealer, rules)
        self.reshuffled = shoe.ran_dry
        self.seen_after_deal = None if shoe.ran_dry else seen_after_deal

    def _offer_insurance(self) -> Iterator[Beat]:
        offered = [box for box in self.boxes.values() if box.spare >= box.staked // 2]
        for box in offered:
            self.asks[box.seat] = Ask("insurance", YES_OR_NO)
        if offered:
            yield "ask"
        for box in offered:
            if box.choice == "yes":
                box.insurance = box.staked // 2
                box.staked += box.insurance

    def _peek(self, hole_card: Card) -> bool:
        natural = self.dealer.plus(hole_card).total == 21
        if not natural:
            self._events.append(Peeked())
        return natural

    def _take_turn(self, box: Box) -> Iterator[Beat]:
        hands, entry = box.hands, box.entry
        # The most that may be at stake already, if there is still to be a second bet.
        affordable = entry.chips - entry.bet * TENTHS_PER_CHIP
        index = 0
        while index < len(hands) and not box.withdrawn:
            if box.split_hands and len(hands[index].cards) == 1:
                self._deal_to(box, index)
                yield "card"
            moves = moves_on_offer(self.rules, hands[index], len(hands), box.staked <= affordable)
            if moves:
                self.asks[box.seat] = Ask("move", moves, index)
                yield "ask"
                if box.withdrawn:
                    return
                move = moves[moves.index(box.choice)]
                box.moves += (move,)
                if move != "stand":
                    self._make(move, box, index)
                if move == "hit" or move == "split":
                    continue
            if hands[index].total > 21:
                close_hand(box, index, "bust", self.rules)
            index += 1
            yield "hand"

    def _make(self, move: Move, box: Box, index: int) -> None:
        hand = box.hands[index]
        if move == "hit":
            self._deal_to(box, index)
        elif move == "double":
            box.staked += hand.bet * TENTHS_PER_CHIP
            box.hands[index] = replace(hand, bet=2 * hand.bet, doubled=True)
            self._deal_to(box, index)
        elif move == "split":
            box.staked += hand.bet * TENTHS_PER_CHIP
            box.split_hands += (index,)
            halves = [hand_of([card], bet=hand.bet, from_split=True) for card in hand.cards]
            box.hands[index : index + 1] = halves
        elif move == "surrender":
            close_hand(box, index, "surrender", self.rules)

    def _play_dealer(self, hole_card: Card | None) -> Iterator[Beat]:
        if hole_card is None:
            self._deal_to_dealer()
        else:
            self._shoe.show(hole_card)
            self.dealer, self.hole_card_down = self.dealer.plus(hole_card), False
            self._events.append(HoleShown(hole_card, self.dealer.total))
        yield "dealer"
        if self.dealer.total <= 17 and self._someone_is_waiting():
            while (total := self.dealer.total) < 17 or (
                total == 17 and self.dealer.soft and self.rules.dealer_hits_soft_17
            ):
                self._deal_to_dealer()
                yield "dealer"

    def _someone_is_waiting(self) -> bool:
        for box in self.boxes.values():
            for hand in box.hands:
                if hand.outcome is None and not hand.natural and not box.withdrawn:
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
