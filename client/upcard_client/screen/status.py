"""The bottom rows: how we are doing, what the table is waiting for, and the keys on offer."""

from upcard_client.screen.canvas import Span, width_of
from upcard_client.screen.scene import Scene
from upcard_client.wording import MOVE_KEYS, total_of
from upcard_protocol.chips import half_of, signed
from upcard_protocol.rules import ABSENT_SECONDS
from upcard_protocol.view import Question, SeatView

_CLOCK_BAR = 10


def key_label(key: str, word: str) -> list[Span]:
    """`[h]it`, `s[p]lit`, or `[?] help`."""
    before, found, after = word.partition(key)
    if not found or (before and " " in word):
        before, after = "", f" {word}"
    return [("plain", before), ("key", f"[{key}]"), ("plain", after)]


def key_row(keys: list[tuple[str, str]]) -> list[Span]:
    """Several keys in a row."""
    return [span for key in keys for span in [("plain", "  "), *key_label(*key)]][1:]


def statistics(scene: Scene) -> list[Span]:
    """This sitting's percentages."""
    won, lost, pushed = scene.tally.percentages()
    net = f"  net {signed(scene.tally.net)}" if scene.view.rules.betting else ""
    return [("quiet", f"won {won}%  lost {lost}%  pushed {pushed}%{net}")]


def situation(scene: Scene) -> list[Span]:
    """What is being asked of us, or else what the table is waiting for."""
    view, seat = scene.view, scene.seat
    if not scene.link_is_up:
        return [("alarm", " Connection lost. Reconnecting… ")]
    if view.paused:
        return [("notice", "Paused by the host.")]
    if seat and scene.question:
        return _asked(scene.question, seat, scene) + _countdown(seat, scene)
    spans: list[Span] = [("notice", own)] if (own := _own_place(scene)) else []
    asked = [other for other in view.seats if other.question and other.name != scene.me]
    if view.wait_for:
        spans.append(("plain", f"Waiting for players: {len(view.seats)} of {view.wait_for}."))
    elif mover := scene.to_move:
        turn = "" if mover is seat else f"{mover.name}'s turn."
        spans += [("plain", turn), *_countdown(mover, scene)]
    elif asked:
        spans.append(("plain", f"Waiting for {', '.join(other.name for other in asked)}."))
        spans += _countdown(asked[0], scene)
    elif not view.seats:
        spans.append(("plain", "Nobody is playing."))
    elif view.phase == "playing":
        drawing = len(view.dealer.cards) > 1 or view.rules.game == "duel"
        spans.append(("quiet", "The dealer plays." if drawing else "Dealing…"))
    return spans


def keys_on_offer(scene: Scene, width: int) -> tuple[list[Span], list[Span]]:
    """The keys that answer the question and, as far as there is room, the others."""
    question, seat = scene.question, scene.seat
    keys: list[tuple[str, str]] = []
    if question is None:
        if seat is None and scene.me not in scene.view.queue:
            keys = [("w", "sit down")]
        elif seat and seat.status == "sitting_out":
            keys = [("o", "come back")]
    elif question.kind == "bet":
        keys = [("Enter", "bet"), ("0-9", "type"), ("↑↓", "change")]
    elif question.kind == "continue":
        keys = [("Enter", "deal")]
    else:
        keys = [(MOVE_KEYS.get(option, option[:1]), option) for option in question.options]
    answers = key_row(keys)
    if width_of(answers) > width:
        answers = [span for key, _ in keys for span in [("key", f"[{key}]"), ("plain", " ")]]
    others = [("?", "help"), ("q", "quit")]
    if scene.is_host:
        others.insert(0, ("a", "admin"))
    if not scene.is_private:
        others.insert(0, ("t", "talk"))
    if question and question.is_turn and scene.view.rules.coach:
        others.insert(-2, ("c", "coach"))
    while others and width_of(answers + key_row(others)) + 2 > width:
        del others[0]
    return answers, key_row(others)


def _asked(question: Question, seat: SeatView, scene: Scene) -> list[Span]:
    rules = scene.view.rules
    match question.kind:
        case "bet":
            most = rules.most_bet(seat.chips)
            return [
                ("strong", "Your bet: "),
                ("active", f" {scene.typed_bet or scene.usual_bet} "),
                ("quiet", f"  {rules.min_bet} to {most}; you have {seat.chips}"),
            ]
        case "move" if question.hand < len(seat.hands):
            hand = seat.hands[question.hand]
            return [("active", " Your turn "), ("strong", f" You have {total_of(hand)}.")]
        case "insurance" if seat.hands:
            cost = half_of(seat.hands[0].bet)
            text = f"Insurance for {cost}? It pays 2:1 if the dealer has blackjack."
        case "rebuy":
            text = f"You are out of chips. Rebuy for {rules.starting_chips}?"
        case "rematch":
            text = "Play a rematch?"
        case _:
            text = "Press any key to go on."
    return [("key", text)]


def _own_place(scene: Scene) -> str:
    seat, view = scene.seat, scene.view
    if scene.me in view.queue:
        return f"You are number {view.queue.index(scene.me) + 1} in the queue. "
    if seat is None:
        return "Watching. "
    if seat.status == "sitting_out":
        return "You are sitting out. "
    return "You play from the next round. " if view.phase == "playing" and not seat.hands else ""


def _countdown(seat: SeatView, scene: Scene) -> list[Span]:
    seconds = scene.seconds_left(seat)
    if seconds is None or seat.question is None:
        return []
    whole = seat.question.seconds_under(scene.view.rules) or ABSENT_SECONDS
    full = min(-(-seconds * _CLOCK_BAR // whole), _CLOCK_BAR)
    bar = "▰" * full + "▱" * (_CLOCK_BAR - full)
    return [("bad" if seconds <= 5 else "notice", f"  {seconds}s {bar}")]
