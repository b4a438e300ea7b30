"""The few words that fit beside a hand: its total, and how it or its seat came out."""

from upcard_client.output.wording import total_of
from upcard_client.terminal.screen.canvas import Span, first_that_fits
from upcard_protocol.chips import Chips, signed, to_chips, to_tenths
from upcard_protocol.hands import Hand
from upcard_protocol.tally import result_of
from upcard_protocol.view import SeatView, TableView

_WORDS = {"blackjack": "WIN", "surrender": "GAVE UP"}


def gain_style(gain: Chips) -> str:
    """The style of a gain, a loss, or neither."""
    return "good" if gain > 0 else "bad" if gain < 0 else "strong"


def total_words(hand: Hand, view: TableView) -> str:
    """`soft 17`; in a game that we do not know, only the server's number."""
    return total_of(hand) if view.rules.known else str(hand.total)


def outcome_word(hand: Hand) -> Span:
    """`WIN`, `BUST` or the server's own word, in its colour; nothing while the hand is open."""
    outcome = hand.outcome or ""
    return (gain_style(result_of(hand)), _WORDS.get(outcome, outcome.replace("_", " ").upper()))


def is_settled(seat: SeatView) -> bool:
    """Whether each of the seat's hands has its outcome."""
    return bool(seat.hands) and all(hand.outcome for hand in seat.hands)


def seat_outcome(seat: SeatView, width: int) -> Span:
    """`WIN +25` for a settled seat, over all its hands and its insurance."""
    net = to_chips(sum(to_tenths(hand.net) for hand in seat.hands) + to_tenths(seat.insurance_net))
    if len(seat.hands) == 1 and not seat.insurance:
        style, word = outcome_word(seat.hands[0])
    else:
        style, word = gain_style(net), "WIN" if net > 0 else "LOSE" if net < 0 else "EVEN"
    if net:
        return (style, first_that_fits(width, f"{word} {signed(net)}", signed(net)))
    return (style, first_that_fits(width, f"{word}, insured", word) if seat.insurance else word)
