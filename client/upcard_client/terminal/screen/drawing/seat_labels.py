"""What is written at a seat, cut to fit. The felt and the list both use it."""

from upcard_client.output.glyphs import cells_in, shortened
from upcard_client.terminal.screen.canvas import Span, first_that_fits, width_of
from upcard_client.terminal.screen.cards import card_line
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.theme import gain_style
from upcard_protocol.chips import Chips, signed, to_chips, to_tenths
from upcard_protocol.hands import Hand
from upcard_protocol.tally import result_of
from upcard_protocol.view import SeatView

_QUESTION_WORDS = {
    "bet": "betting…",
    "insurance": "insure?",
    "surrender": "give up?",
    "rematch": "again?",
    "continue": "",
    "move": "",
}
_EVIDENT = ("push", "bust", "surrender", "blackjack")
_OUTCOME_WORDS = {"blackjack": "WIN", "surrender": "GAVE UP"}


def reasons_for(seat: SeatView) -> list[str]:
    """Why its hands ended as they did, where the word for the outcome does not say so already."""
    pairs = zip(seat.hands, seat.reasons, strict=False)
    return list(dict.fromkeys(why for hand, why in pairs if why and hand.outcome not in _EVIDENT))


def seat_net(seat: SeatView) -> Chips:
    """What a seat has won, over all its hands and its insurance."""
    return to_chips(sum(to_tenths(hand.net) for hand in seat.hands) + to_tenths(seat.insurance_net))


def name_tag(seat: SeatView, scene: Scene, width: int) -> Span:
    """`2 bo`, marked while it is their turn, or once they have decided."""
    name = "you" if seat.name == scene.me else shortened(seat.name, width - 2)
    if seat is scene.to_move:
        return ("active", f"{seat.number}▶{name}")
    mark = "✓" if seat.decided else " "
    return ("key" if seat.name == scene.me else "strong", f"{seat.number}{mark}{name}")


def hand_line(seat: SeatView, index: int, width: int, scene: Scene) -> list[Span]:
    """A hand in a line. Its total and result always show, and its cards if all can be read."""
    mark: Span = ("active", "▶") if is_to_play(seat, index, scene) else ("plain", " ")
    label = hand_label(seat.hands[index], width - 1, scene)
    for gap in (" ", ""):
        cards = card_line(seat.hands[index].cards, scene.four_colour, gap)
        if width_of(line := [mark, *cards, ("plain", " "), *label]) <= width:
            return line
    return [mark, *label] if mark[1] == "▶" or width_of(label) < width else label


def hand_label(hand: Hand, width: int, scene: Scene) -> list[Span]:
    """`soft 17`, or `19 WIN` once it is settled."""
    total = scene.total_words(hand)
    if hand.outcome:
        style, word = _outcome_word(hand)
        total = first_that_fits(width - cells_in(word) - 1, total, str(hand.total))
        return [("strong", f"{total} "), (style, word)]
    return [("strong", first_that_fits(width, f"{total} ×2", total) if hand.doubled else total)]


def activity(seat: SeatView, scene: Scene, width: int) -> Span:
    """A seat's status line: its result, its absence, its bet, or what it is being asked."""
    seconds, view = scene.seconds_left(seat), scene.view
    clock = "" if seconds is None else f" {seconds}s"
    if is_settled(seat) and not scene.between_rounds:
        return _seat_outcome(seat, width)
    if seat.status != "here":
        words = "sits out" if seat.status == "sitting_out" else seat.status.replace("_", " ")
        return ("notice", first_that_fits(width, words + clock, words))
    if seat.bet:
        return ("strong", first_that_fits(width, f"bets {seat.bet}", str(seat.bet)))
    if seat.decided:
        ready = "sealed" if scene.race and scene.race.sealed and scene.between_rounds else "ready"
        stake = "" if scene.between_rounds else _stake(seat, width)
        return ("good", first_that_fits(width, f"{stake}, {ready}".removeprefix(", "), ready))
    if seat.question:
        asked = _QUESTION_WORDS.get(seat.question.kind, f"{seat.question.kind}?")
        if clock:
            timed = f"{asked}{clock}" if asked else f"{_stake(seat, width)}, {seconds}s left"
            timed = timed.removeprefix(", ")
            return ("notice", first_that_fits(width, timed, f"{seconds}s left"))
        if asked:
            return ("quiet", asked)
    if view.phase == "playing" and not seat.hands:
        return ("quiet", first_that_fits(width, "next round", "next"))
    return ("plain", "" if scene.between_rounds else _stake(seat, width))


def last_outcome(seat: SeatView, scene: Scene, width: int) -> Span:
    """`last: WIN +25`, for a seat whose cards are left over from the last round."""
    _, outcome = _seat_outcome(seat, width - len("last: "))
    return ("quiet", first_that_fits(width, f"last: {outcome}", f"last {outcome}", f"({outcome})"))


def is_settled(seat: SeatView) -> bool:
    return bool(seat.hands) and all(hand.outcome for hand in seat.hands)


def is_to_play(seat: SeatView, index: int, scene: Scene) -> bool:
    return seat is scene.to_move and seat.question is not None and seat.question.hand == index


def _stake(seat: SeatView, width: int) -> str:
    if not seat.staked:
        return ""
    bet = f"bet {seat.staked}"
    insured = [f"{bet}, insured", f"{bet}+ins", f"{seat.staked}+ins"] if seat.insurance else []
    return first_that_fits(width, *insured, bet, str(seat.staked))


def _outcome_word(hand: Hand) -> Span:
    """`WIN`, `BUST` or the server's own word, in its colour; nothing while the hand is open."""
    outcome = hand.outcome or ""
    return (
        gain_style(result_of(hand)),
        _OUTCOME_WORDS.get(outcome, outcome.replace("_", " ").upper()),
    )


def _seat_outcome(seat: SeatView, width: int) -> Span:
    """`WIN +25` for a settled seat."""
    net = seat_net(seat)
    if len(seat.hands) == 1 and not seat.insurance:
        style, word = _outcome_word(seat.hands[0])
    else:
        style, word = gain_style(net), "WIN" if net > 0 else "LOSE" if net < 0 else "EVEN"
    if net:
        return (style, first_that_fits(width, f"{word} {signed(net)}", signed(net)))
    return (style, first_that_fits(width, f"{word}, insured", word) if seat.insurance else word)
