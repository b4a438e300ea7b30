"""Draws the upper part of the screen: the title bar, the dealer, and a match's podium."""

from upcard_client.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.screen.cards import FACE_DOWN, draw_cards
from upcard_client.screen.scene import Scene
from upcard_client.wording import standing_line, total_of
from upcard_protocol.cards import DECK, Card
from upcard_protocol.chips import signed
from upcard_protocol.text import counted
from upcard_protocol.view import Standing, TableView

_SHOE_BAR = 10
_CORNER = 22
_PODIUM_STEP = 20
_PODIUM_ROWS = 15


def draw_title_bar(canvas: Canvas, area: Area, scene: Scene) -> None:
    """The table, the round, as many of the rules as fit, and the shoe."""
    view = scene.view
    canvas.fill(area, "bar")
    area = area.inset()
    shoe: list[Span] = []
    if view.shoe:
        share = min(max(view.shoe.left, 0) / (len(DECK) * view.rules.decks), 1)
        full = round(share * _SHOE_BAR)
        bar = "█" * full + "░" * (_SHOE_BAR - full) + " " if area.width >= 60 else ""
        shoe = [("quiet", "shoe "), ("plain", bar), ("quiet", str(view.shoe.left))]
    title: list[Span] = [("strong", view.name), ("plain", f" · round {view.round}")]
    room = area.width - width_of(shoe) - 1
    for phrase in view.rules.summary():
        if width_of(longer := [*title, ("quiet", f" · {phrase}")]) <= room:
            title = longer
    canvas.write_spans(area.columns(0, room), title)
    canvas.write_spans(area, shoe, "right")


def dealer_cards(view: TableView) -> list[Card]:
    """The dealer's cards, the one face down included."""
    return [*view.dealer.cards, *[FACE_DOWN] * view.hole_card]


def dealer_label(view: TableView) -> str:
    """`Dealer shows 10`, `Dealer soft 17`, `Dealer 24 BUST`."""
    if not view.dealer.cards:
        return "Dealer"
    if view.rules.game == "blackjack" and len(view.dealer.cards) == 1:
        return f"Dealer shows {'an ace' if view.dealer.soft else view.dealer.total}"
    return f"Dealer {total_of(view.dealer)}{' BUST' * (view.dealer.total > 21)}"


def draw_dealer(canvas: Canvas, area: Area, scene: Scene) -> None:
    """The dealer's hand, between two corners of small print."""
    view = scene.view
    middle = area.inset(_CORNER + 1)
    canvas.write(middle, dealer_label(view), "strong", "centre")
    draw_cards(canvas, middle.rows(1), dealer_cards(view), scene.four_colour, centre=True)
    if not view.dealer.cards:
        for index, line in enumerate(_felt_print(view)):
            canvas.write(middle.row(2 + index), line, "quiet", "centre")
    left, right = area.columns(1, _CORNER), area.columns(area.width - _CORNER - 1, _CORNER)
    for index, span in enumerate(_match_corner(scene)[: area.height]):
        canvas.write_spans(left.row(index), [span])
    for index, span in enumerate(_table_corner(scene)):
        canvas.write_spans(right.row(index), [span], "right")


def shows_podium(view: TableView) -> bool:
    """Whether a match has just ended."""
    return view.match is not None and view.match.finished and view.phase in ("podium", "waiting")


def draw_podium(canvas: Canvas, area: Area, scene: Scene) -> None:
    """The first three on their steps, and the rest in a line below."""
    assert scene.view.match is not None
    match = scene.view.match
    area = area.rows(max(area.height - _PODIUM_ROWS, 0) // 2, min(area.height, _PODIUM_ROWS))
    title = f"★ Final standings after {counted(match.rounds, 'round')} ★"
    canvas.write(area, title, "key", "centre")
    steps = area.rows(1, area.height - 3).centred(3 * _PODIUM_STEP)
    for column, standing in zip((1, 0, 2), match.standings, strict=False):
        step = steps.columns(column * _PODIUM_STEP, _PODIUM_STEP)
        step = step.rows(2 * min(max(standing.place, 1), 3) - 1).inset()
        canvas.write(step, standing.name, "key" if standing.place == 1 else "strong", "centre")
        canvas.fill(step.rows(1), "card")
        canvas.write(step.row(1), f"┌{'─' * (step.width - 2)}┐")
        for index in range(2, step.height):
            label = {2: f"#{standing.place}", 3: signed(standing.score)}.get(index, "")
            canvas.write(step.row(index), f"│{label.center(step.width - 2)}│", "strong")
    others = "   ".join(map(standing_line, match.standings[3:]))
    canvas.write(area.row(steps.height + 1).inset(), others, "plain", "centre")


def standings_of(view: TableView) -> tuple[Standing, ...]:
    """The match's standings or, in free play, those of the seats."""
    if view.match:
        return view.match.standings
    seats = sorted(view.seats, key=lambda seat: -seat.score)
    scores = [seat.score for seat in seats]
    return tuple(Standing(scores.index(s.score) + 1, s.name, s.score, s.rebuys) for s in seats)


def _felt_print(view: TableView) -> list[str]:
    rules = view.rules
    limits = f"bets {rules.min_bet} to {rules.max_bet}" if rules.max_bet else "no table limit"
    return [line.upper() for line in (*rules.summary()[1:], *[limits] * rules.betting)][:4]


def _match_corner(scene: Scene) -> list[Span]:
    match = scene.view.match
    if match is None:
        return []
    heading: Span = ("key", f"Match: {match.played} of {match.rounds} played")
    return [heading] + [
        ("strong" if standing.name == scene.me else "quiet", _short_standing(standing))
        for standing in match.standings
    ]


def _short_standing(standing: Standing) -> str:
    return f"{standing.place}. {signed(standing.score):>6} {standing.name}"


def _table_corner(scene: Scene) -> list[Span]:
    view, verdict = scene.view, scene.verdict
    lines: list[Span] = []
    if view.practice:
        lines.append(("notice", "practice table"))
    elif verdict and verdict.result == "mismatch":
        lines.append(("alarm", "SHUFFLE MISMATCH"))
    elif verdict:
        lines.append(("quiet", f"last shoe {verdict.result}"))
    elif view.shoe:
        lines.append(("quiet", "shoe not checked yet"))
    if view.watching:
        lines.append(("quiet", f"{view.watching} watching"))
    if view.queue:
        lines.append(("quiet", f"{len(view.queue)} in the queue"))
    return lines
