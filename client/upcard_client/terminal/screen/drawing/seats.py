"""Draws the seats: in columns on the felt or, where there is no room for that, as a list."""

from collections.abc import Sequence

from upcard_client.output.glyphs import cells_in, shortened
from upcard_client.session.race import percent
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, first_that_fits, width_of
from upcard_client.terminal.screen.cards import SMALL, card_line, draw_cards, size_for
from upcard_client.terminal.screen.drawing import felt
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.keys import shown_reaction
from upcard_client.terminal.screen.theme import gain_style
from upcard_protocol.chips import Chips, signed, to_chips, to_tenths
from upcard_protocol.hands import Hand
from upcard_protocol.tally import result_of
from upcard_protocol.view import SeatView

ROWS_BESIDES_CARDS = 4
"""A seat's name, its total, what it is doing, and its chips."""
SEAT_WIDTH = SMALL.fan_width + 1
"""The narrowest seat that shows three cards, with the gap to the next seat."""

_SQUEEZED_WIDTH = 9
_QUESTION_WORDS = {
    "bet": "betting…",
    "insurance": "insure?",
    "surrender": "give up?",
    "rematch": "again?",
    "continue": "",
    "move": "",
}
_ACTIVITY_WIDTH = 12
_NET_WIDTH = 8
_MIN_WIDTH_WITH_NETS = 56
_EVIDENT = ("push", "bust", "surrender", "blackjack")
_OUTCOME_WORDS = {"blackjack": "WIN", "surrender": "GAVE UP"}


def draw_seats(canvas: Canvas, area: Area, scene: Scene) -> None:
    """A column for each taken seat. One that has split takes room from the others."""
    seats = scene.view.seats
    tallest = size_for(area.width, area.height - ROWS_BESIDES_CARDS)
    widths = _widths(seats, area.width + 1, widest=max(3 * tallest.width + 4, 26))
    # Narrow seats have smaller cards, and then need fewer rows.
    size = size_for(min(widths, default=area.width) - 1, tallest.height)
    rows = size.height + ROWS_BESIDES_CARDS
    area = area.rows((area.height - rows + 1) // 2, rows)
    x = (area.width + 1 - sum(widths)) // 2
    for seat, width in zip(seats, widths, strict=True):
        _draw_seat(canvas, area.columns(x, width - 1), seat, scene)
        x += width


def draw_seat_list(canvas: Canvas, area: Area, scene: Scene) -> int:
    """The dealer and as many seats as fit, a hand to a line. Returns the rows used."""
    view = scene.view
    cards = card_line(felt.dealer_cards(view), scene.four_colour, " ")
    canvas.write_spans(area, [("strong", felt.dealer_label(scene) + "  "), *cards])
    if area.width >= _MIN_WIDTH_WITH_NETS and (scene.standings or scene.race):
        canvas.write(area, "chips" if scene.race else "net", "quiet", "right")
    seats, row = list(view.seats), 1
    # Where not every seat fits, ours and the one to move are the last to go.
    for seat in reversed(view.seats):
        is_too_tall = sum(_rows_of(other, scene) for other in seats) >= area.height
        if is_too_tall and seat not in (scene.seat, scene.to_move):
            seats.remove(seat)
    for seat in seats:
        rows = min(_rows_of(seat, scene), area.height - row)
        _draw_listed_seat(canvas, area.rows(row, rows), seat, scene)
        row += rows
    if scene.between_rounds:
        canvas.fade(area.row(0))
    return row


def reasons_for(seat: SeatView) -> list[str]:
    """Why its hands ended as they did, where the word for the outcome does not say so already."""
    pairs = zip(seat.hands, seat.reasons, strict=False)
    return list(dict.fromkeys(why for hand, why in pairs if why and hand.outcome not in _EVIDENT))


def seat_net(seat: SeatView) -> Chips:
    """What a seat has won, over all its hands and its insurance."""
    return to_chips(sum(to_tenths(hand.net) for hand in seat.hands) + to_tenths(seat.insurance_net))


def _name_tag(seat: SeatView, scene: Scene, width: int) -> Span:
    """`2 bo`, marked while it is their turn, or once they have decided."""
    name = "you" if seat.name == scene.me else shortened(seat.name, width - 2)
    if seat is scene.to_move:
        return ("active", f"{seat.number}▶{name}")
    mark = "✓" if seat.decided else " "
    return ("key" if seat.name == scene.me else "strong", f"{seat.number}{mark}{name}")


def _hand_line(seat: SeatView, index: int, width: int, scene: Scene) -> list[Span]:
    """A hand in a line. Its total and result always show, and its cards if all can be read."""
    mark: Span = ("active", "▶") if _is_to_play(seat, index, scene) else ("plain", " ")
    label = _hand_label(seat.hands[index], width - 1, scene)
    for gap in (" ", ""):
        cards = card_line(seat.hands[index].cards, scene.four_colour, gap)
        if width_of(line := [mark, *cards, ("plain", " "), *label]) <= width:
            return line
    return [mark, *label] if mark[1] == "▶" or width_of(label) < width else label


def _activity(seat: SeatView, scene: Scene, width: int) -> Span:
    """A seat's status line: its result, its absence, its bet, or what it is being asked."""
    seconds, view = scene.seconds_left(seat), scene.view
    clock = "" if seconds is None else f" {seconds}s"
    if _is_settled(seat) and not scene.between_rounds:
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


def _last_outcome(seat: SeatView, scene: Scene, width: int) -> Span:
    """`last: WIN +25`, for a seat whose cards are left over from the last round."""
    _, outcome = _seat_outcome(seat, width - len("last: "))
    return ("quiet", first_that_fits(width, f"last: {outcome}", f"last {outcome}", f"({outcome})"))


def _widths(seats: Sequence[SeatView], room: int, widest: int) -> list[int]:
    """An equal share for each hand, but never so little for a seat that it cannot be read."""
    if not seats:
        return []
    splits = [max(len(seat.hands) - 1, 0) for seat in seats]
    least = min(_SQUEEZED_WIDTH, room // len(seats))
    each = min(max(room // (len(seats) + sum(splits)), least), widest)
    for_a_split = min((room - each * len(seats)) // max(sum(splits), 1), widest)
    return [each + for_a_split * count for count in splits]


def _draw_seat(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    if seat is scene.to_move and len(scene.view.seats) > 1:
        canvas.fill(area, "spotlight")
    _draw_name(canvas, area, seat, scene)
    hands = area.rows(1, area.height - 3)
    if scene.view.phase == "betting" and (seat.bet or not seat.hands):
        _draw_betting_circle(canvas, hands.rows(0, hands.height - 1), seat.bet)
    elif scene.race and seat.hands and not seat.hands[0].cards:  # the sealed bets turn over
        _draw_betting_circle(canvas, hands.rows(0, hands.height - 1), seat.staked)
    elif len(seat.hands) > 1:
        _draw_split(canvas, hands, seat, scene)
    elif seat.hands:
        _draw_hand(canvas, hands, seat.hands[0], scene)
        canvas.write(hands.row(-1), _total_or_reason(seat, hands.width, scene), "strong", "centre")
    if scene.between_rounds and _is_settled(seat):
        if not seat.bet:
            canvas.fade(hands)
        canvas.fill(hands.row(-1), "felt")
        canvas.write_spans(hands.row(-1), [_last_outcome(seat, scene, area.width)], "centre")
    canvas.write_spans(area.row(-2), [_activity(seat, scene, area.width)], "centre")
    if scene.view.rules.betting:
        mark = _race_mark(seat, scene)
        chips = first_that_fits(area.width, f"{mark}{seat.chips} chips", f"{mark}{seat.chips}")
    else:
        standing = scene.view.standing_of(seat.name)
        chips = f"score {signed(standing.score if standing else 0)}"
    canvas.write(area.row(-1), chips, "quiet", "centre")


def _race_mark(seat: SeatView, scene: Scene) -> str:
    """What goes before a seat's chips in a tournament: its chance, or the button."""
    if seat.name in scene.chances:
        return f"{percent(scene.chances[seat.name])} · "
    race = scene.race
    return "(B) " if race and race.button == seat.number and not race.is_over else ""


def _draw_name(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    tag = _name_tag(seat, scene, area.width)
    reaction = shown_reaction(scene.reactions.get(seat.name, ""), canvas.ascii_only)
    if not reaction:
        canvas.write_spans(area, [tag], "centre")
        return
    both = area.centred(width_of([tag]) + 1 + cells_in(reaction))
    canvas.write_spans(both.columns(0, both.width - cells_in(reaction) - 1), [tag])
    canvas.write(both, reaction, "key", "right")


def _draw_betting_circle(canvas: Canvas, area: Area, bet: int) -> None:
    inner = min(max(len(str(bet)) + 2, 5), area.width - 2)
    style = "key" if bet else "quiet"
    ring = [f"╭{'─' * inner}╮", f"│{bet or '':^{inner}}│", f"╰{'─' * inner}╯"]
    canvas.write_lines(area.rows((area.height - 2) // 2), ring, style, "centre")


def _draw_hand(canvas: Canvas, area: Area, hand: Hand, scene: Scene) -> None:
    """The cards, resting on the area's last row, which is left for their total."""
    size = size_for(area.width, area.height - 1)
    cards = area.rows(max(area.height - 1 - size.height, 0), min(size.height, area.height - 1))
    draw_cards(canvas, cards, hand.cards, scene.four_colour, centre=True)


def _draw_split(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    count = len(seat.hands)
    width = (area.width + 1) // count
    if width >= SEAT_WIDTH:
        for index, hand in enumerate(seat.hands):
            column = area.columns(index * width, width - 1)
            _draw_hand(canvas, column, hand, scene)
            label = _marked_label(seat, index, column.width, scene)
            canvas.write_spans(column.row(-1), label, "centre")
        return
    rows = [_hand_line(seat, index, area.width, scene) for index in range(count)]
    if 2 * count < area.height and area.width < 2 * SEAT_WIDTH:
        rows = []
        for index, hand in enumerate(seat.hands):
            cards = card_line(hand.cards, scene.four_colour, "")
            fits = width_of(cards) <= area.width
            rows.append(cards if fits else [("quiet", f"{len(hand.cards)} cards")])
            rows.append(_marked_label(seat, index, area.width, scene))
    canvas.write_rows(area.centred(max(map(width_of, rows))), rows)


def _is_to_play(seat: SeatView, index: int, scene: Scene) -> bool:
    return seat is scene.to_move and seat.question is not None and seat.question.hand == index


def _marked_label(seat: SeatView, index: int, width: int, scene: Scene) -> list[Span]:
    if not _is_to_play(seat, index, scene):
        return _hand_label(seat.hands[index], width, scene)
    total = scene.total_words(seat.hands[index])
    return [("active", first_that_fits(width, f"▶ {total} ", f"▶{total}"))]


def _hand_label(hand: Hand, width: int, scene: Scene) -> list[Span]:
    """`soft 17`, or `19 WIN` once it is settled."""
    total = scene.total_words(hand)
    if hand.outcome:
        style, word = _outcome_word(hand)
        total = first_that_fits(width - cells_in(word) - 1, total, str(hand.total))
        return [("strong", f"{total} "), (style, word)]
    return [("strong", first_that_fits(width, f"{total} ×2", total) if hand.doubled else total)]


def _total_or_reason(seat: SeatView, width: int, scene: Scene) -> str:
    hand = seat.hands[0]
    total = scene.total_words(hand) if hand.cards or hand.total else ""
    wordings = [f"{total} ×2", total] if hand.doubled else [total]
    # Ours is in the footer, which always has room for it.
    if seat.name != scene.me and (reason := next(iter(reasons_for(seat)), "")):
        wordings[:0] = [reason, reason.removeprefix(f"{len(hand.cards)}-card ")]
    return first_that_fits(width, *wordings, str(hand.total))


def _stake(seat: SeatView, width: int) -> str:
    if not seat.staked:
        return ""
    bet = f"bet {seat.staked}"
    insured = [f"{bet}, insured", f"{bet}+ins", f"{seat.staked}+ins"] if seat.insurance else []
    return first_that_fits(width, *insured, bet, str(seat.staked))


def _rows_of(seat: SeatView, scene: Scene) -> int:
    return 1 if scene.between_rounds else max(len(seat.hands), 1)


def _draw_listed_seat(canvas: Canvas, area: Area, seat: SeatView, scene: Scene) -> None:
    if area.height <= 0:
        return
    if area.width >= _MIN_WIDTH_WITH_NETS:
        if scene.race:
            chance = scene.chances.get(seat.name)
            canvas.write(
                area, str(seat.chips) if chance is None else percent(chance), align="right"
            )
        for standing in () if scene.race else scene.standings:
            if standing.name == seat.name:
                canvas.write(area, signed(standing.score), gain_style(standing.score), "right")
        area = area.columns(0, area.width - _NET_WIDTH)
    name, hands = area.columns(0, area.width // 4), area.columns(area.width // 4 + 1)
    reaction = shown_reaction(scene.reactions.get(seat.name, ""), canvas.ascii_only)
    room = name.width - cells_in(reaction)
    canvas.write_spans(name.columns(0, room), [_name_tag(seat, scene, room)])
    canvas.write(name, reaction, "key", "right")
    doing = _activity(seat, scene, _ACTIVITY_WIDTH)
    canvas.write_spans(hands, [doing], "right")
    first = hands.columns(0, hands.width - width_of([doing]) - 1)
    if scene.between_rounds:
        if _is_settled(seat):
            canvas.write_spans(first, [_last_outcome(seat, scene, first.width)])
    elif len(seat.hands) == 1:
        cards = card_line(seat.hands[0].cards, scene.four_colour, " ")
        total: Span = ("strong", f" {scene.total_words(seat.hands[0])}")
        if width_of([*cards, total]) > first.width:
            cards = card_line(seat.hands[0].cards, scene.four_colour, "")
        room = first.width - width_of([total])
        canvas.write_spans(first.columns(0, room), cards)
        canvas.write_spans(first.columns(max(min(width_of(cards), room), 0)), [total])
    else:
        for index in range(min(len(seat.hands), area.height)):
            line = hands.row(index) if index else first
            canvas.write_spans(line, _hand_line(seat, index, line.width, scene))


def _outcome_word(hand: Hand) -> Span:
    """`WIN`, `BUST` or the server's own word, in its colour; nothing while the hand is open."""
    outcome = hand.outcome or ""
    return (
        gain_style(result_of(hand)),
        _OUTCOME_WORDS.get(outcome, outcome.replace("_", " ").upper()),
    )


def _is_settled(seat: SeatView) -> bool:
    return bool(seat.hands) and all(hand.outcome for hand in seat.hands)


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
