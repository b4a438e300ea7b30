"""Draws the upper part of the screen: the title bar, the dealer, and the felt's two corners."""

from upcard_client.terminal.screen.canvas import Area, Canvas, Span, first_that_fits, width_of
from upcard_client.terminal.screen.cards import FACE_DOWN, draw_cards
from upcard_client.terminal.screen.drawing import invitation
from upcard_client.terminal.screen.drawing.race import draw_race
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.drawing.standings import draw_standings
from upcard_client.terminal.screen.keys import key_label
from upcard_protocol.cards import DECK, Card
from upcard_protocol.view import TableView

_SHOE_BAR = 10
_WIDEST_CORNER = 36


def draw_title_bar(canvas: Canvas, area: Area, scene: Scene) -> None:
    """The table, the round, the match, as many of the rules as fit, and the shoe."""
    view = scene.view
    canvas.fill(area, "bar")
    area = area.inset()
    shoe: list[Span] = []
    if view.shoe:
        full = round(min(view.shoe.left / (len(DECK) * view.rules.decks), 1) * _SHOE_BAR)
        bar = "█" * full + "░" * (_SHOE_BAR - full) + " " if area.width >= 60 else ""
        shoe = [("quiet", "shoe "), ("plain", bar), ("quiet", str(view.shoe.left))]
    title: list[Span] = [("strong", view.name), ("plain", f" · round {view.round}")]
    if (race := scene.race) and not race.is_over:
        title[1] = ("key", f" · {race.headline}")
        shoe = shoe if width_of(title + shoe) < area.width else []
    elif match := view.match:
        title.append(("key", f" · Match: {match.played} of {match.rounds} played"))
    room = area.width - width_of(shoe) - 1
    for phrase in view.summary.split(", "):
        if width_of(longer := [*title, ("quiet", f" · {phrase}")]) <= room:
            title = longer
    canvas.write_spans(area.columns(0, room), title)
    canvas.write_spans(area, shoe, "right")


def dealer_cards(view: TableView) -> list[Card]:
    return [*view.dealer.cards, FACE_DOWN] if view.hole_card else list(view.dealer.cards)


def dealer_label(scene: Scene) -> str:
    """`Dealer shows 10`, `Dealer 24 BUST`, `Last round: dealer 19`."""
    view, hand = scene.view, scene.view.dealer
    if not hand.cards:
        return "Dealer"
    total = scene.total_words(hand)
    if view.rules.known and hand.total > 21:
        total += " BUST"
    if scene.between_rounds:
        return f"Last round: dealer {total}"
    if view.rules.game == "blackjack" and len(hand.cards) == 1:
        return f"Dealer shows {'an ace' if hand.soft else hand.total}"
    return f"Dealer {total}"


def draw_dealer(canvas: Canvas, area: Area, scene: Scene) -> None:
    """The dealer's hand or, before the first deal, the rules as they are printed on a felt."""
    view, area = scene.view, area.inset(_corner_width(area) + 2)
    canvas.write(area, dealer_label(scene), "strong", "centre")
    draw_cards(canvas, area.rows(1), dealer_cards(view), scene.four_colour, centre=True)
    if not view.dealer.cards:
        lines = _felt_print(view)
        top = max((area.height - len(lines) + 1) // 2, 1)
        canvas.write_lines(area.rows(top), lines, "quiet", "centre")
    elif scene.between_rounds:
        canvas.fade(area.rows(1))


def draw_motto(canvas: Canvas, area: Area, view: TableView) -> None:
    """The rules in one line across the felt, when the dealer's cards have taken their place."""
    if view.dealer.cards:
        area, phrases = area.inset(_corner_width(area) + 2), _felt_print(view)
        wordings = ["  ·  ".join(phrases[:count]) for count in range(len(phrases), -1, -1)]
        canvas.write(area, first_that_fits(area.width, *wordings), "quiet", "centre")


def draw_corners(canvas: Canvas, area: Area, scene: Scene) -> None:
    width = _corner_width(area)
    left, right = area.columns(1, width), area.columns(area.width - width - 1, width)
    if scene.race:
        draw_race(canvas, left, scene.race, scene)
    elif len(standings := scene.standings) > 1:
        title = "Match" if scene.view.match else "Standings"
        canvas.write(left, title, "key")
        if scene.ranked > min(len(standings), left.height - 1):
            more = key_label("i", "all")
            fits = len(title) + width_of(more) < width
            canvas.write_spans(left, more if fits else [("key", "[i]")], "right")
        draw_standings(canvas, left.rows(1), standings, scene.me)
    lines = _small_print(scene, width)
    if scene.invitation and (used := invitation.draw_in_corner(canvas, right, scene.invitation)):
        right = right._replace(x=right.x - used - 2)
    canvas.write_rows(right, [[line] for line in lines], "right")


def _corner_width(area: Area) -> int:
    return min(area.width // 4 + 2, _WIDEST_CORNER) if area.width > 70 else area.width // 4


def _felt_print(view: TableView) -> list[str]:
    rules, phrases = view.rules, view.summary.split(", ")
    if rules.known and rules.betting:
        limits = f"bets {rules.min_bet} to {rules.max_bet}" if rules.max_bet else "no table limit"
        phrases = [*phrases[1:3], limits, *phrases[3:]]
    return [phrase.upper() for phrase in phrases]


def _small_print(scene: Scene, width: int) -> list[Span]:
    view, verdict = scene.view, scene.verdict
    lines: list[Span] = []
    if view.practice:
        lines.append(("notice", "practice table"))
    elif verdict and verdict.result == "mismatch":
        lines.append(("alarm", first_that_fits(width, "SHUFFLE MISMATCH", "MISMATCH")))
    elif verdict:
        words = f"shoe {verdict.result}"
        lines.append(("quiet", first_that_fits(width, f"last {words}", words, verdict.result)))
    elif view.shoe:
        lines.append(("quiet", first_that_fits(width, "shoe not checked yet", "")))
    if view.copies > 1:
        lines.append(("quiet", f"{view.copies} tables"))
    if view.watching:
        lines.append(("quiet", f"{view.watching} watching"))
    if view.queue:
        lines.append(("quiet", f"{len(view.queue)} in the queue"))
    return lines
