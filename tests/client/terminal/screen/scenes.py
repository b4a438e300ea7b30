"""Tables to draw."""

from msgspec.structs import replace

from upcard_client.terminal.screen.canvas import Canvas
from upcard_client.terminal.screen.drawing.layout import draw_table
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_protocol.cards import NO_CARDS
from upcard_protocol.hands import hand_of
from upcard_protocol.rules import Rules
from upcard_protocol.view import Question, SeatView, ShoeView, Standing, TableView
from upcard_protocol.words import rules_line

NAMES = (
    "ada",
    "日本語の名前です",
    "Zoe\u0308",
    "a<3 &amp;",
    "Maximiliana Featherstone",
    "bo",
    "lin",
)
STANDINGS = tuple(
    Standing(place, name, 400 - 100 * place) for place, name in enumerate(NAMES[::-1], start=1)
)
SIZES = [(60, 20), (80, 24), (120, 40), (200, 55)]


def hand(cards, outcome=None, net=0, bet=10):
    return replace(hand_of(cards.split(), bet=bet), outcome=outcome, net=net)


def to_move(*hands, to_play=0):
    """Ada's seat, with the turn."""
    question = Question(1, "move", ("hit", "stand", "double"), to_play)
    held = tuple(replace(hand(cards), from_split=len(hands) > 1) for cards in hands)
    return SeatView(1, "ada", 990, hands=held, question=question, deadline=12)


def settled(*hands, **more):
    """Ada's seat, after the round."""
    return SeatView(1, "ada", 990, hands=hands, **more)


def view_of(first, players=7, **changes):
    others = [
        SeatView(number, name, 1000, hands=(hand(f"TH {number}C", bet=5),))
        for number, name in enumerate(NAMES[1:players], start=2)
    ]
    view = TableView(
        name="casino",
        rules=Rules(),
        phase="playing",
        round=3,
        dealer=hand("KS"),
        seats=(first, *others),
        shoe=ShoeView(200, NO_CARDS, "0" * 64),
        hole_card=True,
        summary=rules_line(Rules()),
        standings=tuple(each for each in STANDINGS if each.name in NAMES[:players]),
    )
    return replace(view, **changes)


def scene_of(view, me="ada", **more):
    seat = view.seat_of(me)
    return Scene(view=view, me=me, question=seat and seat.question, **more)


def canvas_of(scene, width=80, height=24, ascii_only=False):
    canvas = Canvas(width, height, ascii_only)
    draw_table(canvas, scene)
    return canvas


def drawn(*arguments, **options):
    return "\n".join(canvas_of(*arguments, **options).lines())
