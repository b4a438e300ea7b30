"""Draws the seats: in a row of columns, or as a list where the terminal is small."""

from upcard_client.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.screen.cards import REGULAR, card_rows, draw_cards, write_cards
from upcard_client.screen.scene import Scene
from upcard_client.wording import total_of
from upcard_protocol.chips import signed
from upcard_protocol.hands import Hand
from upcard_protocol.tally import RESULT_OF
from upcard_protocol.view import SeatView

WIDEST_SEAT = 30

_TONES = {1: "good", 0: "strong", -1: "bad"}
_STATUS_WORDS = {"away": "away", "sitting_out": "sits out", "leaving": "leaving"}
_QUESTION_WORDS = {
    "bet": "betting…",
    "insurance": "insure?",
    "rebuy": "rebuy?",
    "rematch": "again?",
}


def draw_seat_columns(canvas: Canvas, area: Area, scene: Scene) -> None:
    """A column for each seat, in the order of play."""
    count = scene.view.rules.seats
    width = min(area.width // count, WIDEST_SEAT)
    area = area.centred(width * count)
    taken = {seat.number: seat for seat in scene.view.seats}
    for number in range(1, count + 1):
        column = area.columns((number - 1) * width, width - 1)
        if seat := taken.get(number):
            _draw_column(canvas, column, seat, scene)
        else:
            canvas.write(column, f"{number} ·", "quiet")


def seat_lines(seat: SeatView, width: int, scene: Scene) -> list[list[Span]]:
    """A line for each of a seat's hands, for the compact list."""
    style, name = _name(seat, scene)
    label = 12 if width >= 60 else 10 if width >= 44 else 8
    lines = []
    for index, hand in enumerate(seat.hands or [None]):
        shown = "" if index else name[:label]
        line: list[Span] = [(style if shown else "plain", shown)]
        line.append(("plain", " " * (label + 1 - width_of(line))))
        if hand:
            line += hand_line(seat, index, width - label - 1 - 11, scene)
        if not index:
            line += [("plain", " "), _activity(seat, scene, results=False)]
        lines.append(line)
    return lines


def hand_line(seat: SeatView, index: int, width: int, scene: Scene) -> list[Span]:
    """A hand in one line: whether it is the one to play, its cards, its total and its result."""
    hand = seat.hands[index]
    active = is_active(seat, index) and len(seat.hands) > 1
    head: list[Span] = [("active", "▶")] if active else []
    total = f"{'s' * hand.soft}{hand.total}" if width < 20 else total_of(hand)
    tail: list[Span] = [("strong", f" {total}")]
    if hand.outcome:
        tone, words = outcome_label(hand)
        tail.append((tone, f" {words}" if width >= 24 else _SHORT_OUTCOMES[hand.outcome]))
    room = width - width_of(head + tail)
    cards = card_rows(hand.cards, room, 1, scene.four_colour)[0]
    if width_of(cards) > room:
        cards = [("quiet", f"({len(hand.cards)})")]
    return head + cards + tail


_SHORT_OUTCOMES = {
    "blackjack": " W",
    "win": " W",
    "push": " P",
    "lose": " L",
    "bust": " B",
    "surrender": " L",
}


def is_active(seat: SeatView, index: int) -> bool:
    """Whether this is the hand that is to move."""
    question = seat.question
    return question is not None and question.kind == "move" and question.hand == index


def outcome_label(hand: Hand) -> Span:
    """`WIN +25`, in its colour."""
    assert hand.outcome is not None
    word = {"blackjack": "WIN", "surrender": "GAVE UP"}.get(hand.outcome, hand.outcome.upper())
    amount = f" {signed(hand.net)}" if hand.net else ""
    return (_TONES[RESULT_OF[hand.outcome]], word + amount)


def _draw_column(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    canvas.write_spans(area, [_name(seat, scene)])
    body = area.rows(1, area.height - 2)
    if len(seat.hands) > 1:
        for index in range(min(len(seat.hands), body.height)):
            canvas.write_spans(body.row(index), hand_line(seat, index, body.width, scene))
    elif seat.hands and seat.hands[0].cards:
        hand, cards = seat.hands[0], body.rows(0, body.height - 2)
        draw = draw_cards if cards.height >= REGULAR.height else write_cards
        draw(canvas, cards, hand.cards, scene.four_colour)
        canvas.write(body.row(-2), total_of(hand) + " ×2" * hand.doubled, "strong")
    if len(seat.hands) < body.height:
        canvas.write_spans(body.row(-1), [_activity(seat, scene, results=True)])
    if scene.view.rules.betting:
        chips = f"{seat.chips} chips"
        canvas.write(area.row(-1), chips if len(chips) <= area.width else str(seat.chips), "quiet")
    else:
        canvas.write(area.row(-1), f"score {signed(seat.score)}", "quiet")


def _name(seat: SeatView, scene: Scene) -> Span:
    name = scene.name_of(seat.name)
    if seat is scene.to_move:
        return ("active", f"{seat.number}▶{name}")
    return ("key" if seat.name == scene.me else "strong", f"{seat.number} {name}")


def _activity(seat: SeatView, scene: Scene, results: bool) -> Span:
    """The one thing most worth saying about a seat."""
    seconds = scene.seconds_left(seat)
    if seat.status in _STATUS_WORDS:
        return ("notice", _STATUS_WORDS[seat.status] + ("" if seconds is None else f" {seconds}s"))
    if seconds is not None:
        return ("notice", f"{seconds}s left")
    if seat.bet:
        return ("plain", f"bets {seat.bet}")
    if results and len(seat.hands) == 1 and seat.hands[0].outcome:
        tone, words = outcome_label(seat.hands[0])
        return (tone, words.replace("GAVE UP", "SURR."))
    if seat.question and seat.question.kind in _QUESTION_WORDS:
        return ("quiet", _QUESTION_WORDS[seat.question.kind])
    if scene.view.phase != "playing":
        return ("plain", "")
    if not seat.hands:
        return ("quiet", "next round")
    return ("plain", f"bet {seat.staked}{'+ins' * bool(seat.insurance)}" if seat.staked else "")
