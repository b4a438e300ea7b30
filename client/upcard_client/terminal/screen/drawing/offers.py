"""The keys that the bottom row offers."""

from upcard_client.session.questions import choices, takes_number
from upcard_client.session.race import all_in_words, is_decided, is_gathering
from upcard_client.terminal.screen.canvas import Span, width_of
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.keys import ALL_IN_KEY, Key, key_row


def keys_on_offer(scene: Scene, width: int) -> tuple[list[Span], list[Span]]:
    """The keys that answer the question and, as far as there is room, the others."""
    keys = _answer_keys(scene)
    answers = key_row(keys)
    if width_of(answers) > width:
        answers = [span for key, _ in keys for span in [("key", f"[{key}]"), ("plain", " ")]]
    question, rules = scene.question, scene.view.rules
    least_needed_first = {
        ("l", "tables"): scene.view.copies > 1 and not (scene.race and scene.seat),
        ("i", "standings"): scene.ranked > 1 or scene.view.tournament,
        ("t", "talk"): not scene.is_private,
        ("v", "invite"): scene.invitation and not scene.shows_invitation,
        ("a", "admin"): scene.hosting,
        ("c", "coach"): question and question.is_turn and rules.coach and rules.known,
        ("Esc", "table"): scene.shows_invitation,
        ("?", "help"): True,
        ("q", "quit"): True,
    }
    others = [key for key, offered in least_needed_first.items() if offered]
    while others and width_of(answers + key_row(others)) + 2 > width:
        del others[0]
    return answers, key_row(others)


def _answer_keys(scene: Scene) -> list[Key]:
    question, seat = scene.question, scene.seat
    if scene.link_trouble:
        return []
    if question and question.kind == "continue":
        return [("Enter", "deal")]
    if question:
        keys = [(choice.key, choice.label.lower()) for choice in choices(question) if choice.key]
        if takes_number(question):
            enter = "bet" if question.kind == "bet" else "answer"
            keys += [("Enter", enter), ("0-9", "type"), ("↑↓", "change")]
            if scene.race and seat:
                keys.append((ALL_IN_KEY, all_in_words(question, seat)))
        return [*keys, ("u", "undo")] if seat and seat.decided else keys
    if scene.hosting and is_gathering(scene.view):
        return [("s", "start now")]
    if scene.is_private and is_decided(scene.view):
        return [("y", "play again")]
    if seat is None:
        return [] if scene.me in scene.view.queue else _spectators_keys(scene)
    if seat.status == "sitting_out":
        return [("o", "come back")]
    return [("u", "take the bet back")] if seat.decided or (seat.bet and not scene.race) else []


def _spectators_keys(scene: Scene) -> list[Key]:
    tournament = scene.view.tournament
    offers = {
        ("p", "pick a champion"): tournament and tournament.may_pick,
        ("w", "play freely" if scene.race else "sit down"): not (scene.race and scene.is_private),
        ("f", "stay here" if scene.follows else "follow"): scene.view.copies > 1,
    }
    return [key for key, offered in offers.items() if offered]
