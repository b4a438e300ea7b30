"""The bottom rows: notes, how we are doing, what the table waits for, and the keys on offer."""

from upcard_client.output.glyphs import cells_in, wrap
from upcard_client.output.standings import place_words
from upcard_client.output.wording import sentence
from upcard_client.session.narration import sitting_out_words
from upcard_client.session.questions import takes_number
from upcard_client.session.race import button_words, contender, is_decided
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, first_that_fits, width_of
from upcard_client.terminal.screen.drawing.offers import keys_on_offer
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.drawing.seat_labels import reasons_for, seat_net
from upcard_client.terminal.screen.theme import gain_style
from upcard_protocol.chips import signed
from upcard_protocol.rules import ABSENT_SECONDS
from upcard_protocol.tally import Tally, result_of
from upcard_protocol.text import counted
from upcard_protocol.view import Question, SeatView, standing_of

USUAL_ROWS = 3
"""One row each for our net, the question or what is awaited, and the keys."""

_CLOCK_BAR = 10
_KNOWN_PHASES = ("waiting", "betting", "playing", "result", "podium")


def footer_lines(scene: Scene, screen: Area) -> list[list[Span]]:
    """Every line above the keys. Notes are wrapped, and may take up to a third of the screen."""
    width, notes = screen.width - 2, list(scene.notes)
    if (seat := scene.seat) and (why := _why_we_won_or_lost(seat)):
        text = f"Last round: {why}." if scene.between_rounds else f"{sentence(why)}."
        notes.insert(0, (gain_style(seat_net(seat) or sum(map(result_of, seat.hands))), text))
    most, lines = max(screen.height // 3 - 2, 1), list[list[Span]]()
    for style, note in reversed(notes):
        wrapped = [[(style, line)] for part in note.split("\n") for line in wrap(part, width)]
        if lines and len(lines) + len(wrapped) > most:
            break
        lines[:0] = wrapped[:most]
    is_tight = screen.height < 14 or scene.shows_invitation
    figures = [] if is_tight and lines else [_figures(scene, width)]
    return [*lines, *figures, *_situation(scene, width)]


def draw_footer(canvas: Canvas, area: Area, lines: list[list[Span]], scene: Scene) -> None:
    canvas.fill(area, "footer")
    canvas.fill(area.row(-1), "bar")
    area = area.inset()
    canvas.write_rows(area, lines)
    answers, others = keys_on_offer(scene, area.width)
    canvas.write_spans(area.row(-1), answers)
    canvas.write_spans(area.row(-1), others, "right")


def _why_we_won_or_lost(seat: SeatView) -> str:
    """`19 beats 18; insurance -5`. The outcome itself, and what it paid, are at our seat."""
    insurance = [f"insurance {signed(seat.insurance_net)}"] if seat.insurance_net else []
    return "; ".join(reasons_for(seat) + insurance)


def _figures(scene: Scene, width: int) -> list[Span]:
    """Our place and net from the standings, and the percentages of the hands that we saw."""
    view, spans = scene.view, list[Span]()
    if race := scene.race:
        mine = contender(race, scene.me)
        spans = [("strong", f"{sentence(mine.standing)}. ")] if mine else []
        return [*spans, ("plain", button_words(view, race, scene.me))]
    if place := place_words(scene.standings, scene.me, scene.ranked):
        spans.append(("strong", f"{place}  "))
    standing = standing_of(scene.me, scene.standings)
    if scene.seat or standing:
        net = standing.score if standing else 0
        label = "match" if view.match else "net" if view.rules.betting else "score"
        spans += [("quiet", f"{label} "), (gain_style(net), signed(net)), ("plain", "  ")]
    spans.append(("quiet", _percentages(scene.tally)))
    if scene.invitation and not scene.shows_invitation:
        address, room = scene.invitation.chosen, width - width_of(spans)
        guests = f"Guests type: {address.command}"
        wordings = [f"{address.url}   {guests}", address.url] if address.url else [guests]
        spans.append(("plain", first_that_fits(room - 2, *wordings, "").rjust(room)))
    return spans


def _percentages(tally: Tally) -> str:
    """Our hands won, lost and pushed, with their count: the net may cover other rounds."""
    counts = {"won": tally.wins, "lost": tally.losses, "pushed": tally.pushes}
    if not (hands := sum(counts.values())):
        return ""
    shares = ", ".join(f"{word} {count / hands:.0%}" for word, count in counts.items())
    return f"{counted(hands, 'hand')}: {shares}"


def _situation(scene: Scene, width: int) -> list[list[Span]]:
    """What is being asked of us, or else what the table is waiting for."""
    seat, question = scene.seat, scene.question
    if scene.link_trouble:
        return [[("alarm", f" {line} ")] for line in wrap(scene.link_trouble, width - 2, "")]
    if scene.view.paused:
        return [[("notice", "Paused by the host.")]]
    if not (seat and question):
        return [_waiting(scene)]
    if scene.is_ahead:
        asked, turn = _asked_ahead(question, seat, scene), _whose_turn(scene)
        while turn and width_of(asked + turn) > width:
            turn.pop()
        return [asked + turn]
    asked, clock = _asked(question, seat, scene), _countdown(seat, scene)
    if len(asked) > 1:
        return [asked + (clock if width_of(asked + clock) <= width else clock[:1])]
    style, prompt = asked[0]
    *lines, last = [[(style, line)] for line in wrap(prompt, width - width_of(clock[:1]), "")]
    return [*lines, last + (clock if width_of(last + clock) <= width else clock[:1])]


def _asked(question: Question, seat: SeatView, scene: Scene) -> list[Span]:
    if takes_number(question):
        words = "Your bet" if question.kind == "bet" else question.prompt.rstrip(".:?")
        limits = "" if question.most is None else f"{question.least or 0} to {question.most}; "
        return [
            ("strong", f"{words}: "),
            ("active", f" {scene.amount} "),
            ("quiet", f"  {limits}you have {seat.chips}"),
        ]
    if question.kind == "continue":
        return [("key", "Press any key to go on.")]
    if question.kind == "move" and scene.view.rules.known:
        total = scene.total_words(seat.hands[question.hand])
        which = f" Hand {question.hand + 1} of {len(seat.hands)}:" if seat.hands[1:] else ""
        return [("active", " Your turn "), ("strong", f"{which} You have {total}.")]
    return [("key", question.prompt)]


def _asked_ahead(question: Question, seat: SeatView, scene: Scene) -> list[Span]:
    """A question whose turn has not come. It avoids the `active` style, which means our turn."""
    if takes_number(question):
        words = "Next bet" if scene.view.phase == "result" else "Your bet, ahead"
        words = "Last hand, sealed bet" if scene.race and scene.race.sealed else words
        is_placed = seat.decided and scene.amount == str(scene.chosen)
        state = "✓ placed for you.  " if is_placed else f"{question.least} to {question.most}.  "
        return [
            ("later", f" {words}: {scene.amount} "),
            ("good" if is_placed else "quiet", f" {state}"),
        ]
    total = scene.total_words(seat.hands[question.hand]) if seat.hands else ""
    if seat.decided:
        plan = f"You will {scene.chosen}" if scene.chosen else "You have chosen"
        return [("later", f" ✓ {plan} "), ("plain", f" You have {total}.  ")]
    return [("later", " Choose ahead "), ("strong", f" You have {total}.  ")]


def _whose_turn(scene: Scene) -> list[Span]:
    """Whom the table is waiting for, and their clock."""
    asked = [other for other in scene.view.seats if other.question and other.name != scene.me]
    if not asked:
        return []
    names = ", ".join(other.name for other in asked)
    names = names if cells_in(names) <= 30 or not asked[1:] else f"{len(asked)} players"
    words = f"{mover.name}'s turn." if (mover := scene.to_move) else f"Waiting for {names}."
    return [("plain", words), *_countdown(mover or asked[0], scene)]


def _waiting(scene: Scene) -> list[Span]:
    view, tournament = scene.view, scene.view.tournament
    spans: list[Span] = [("notice", own)] if (own := _own_place(scene)) else []
    if view.wait_for:
        spans.append(("plain", f"Waiting for players: {len(view.seats)} of {view.wait_for}."))
    elif turn := _whose_turn(scene):
        spans += turn
    elif is_decided(view):
        spans.append(("plain", "To move on, press a and then s." if scene.invitation else ""))
    elif tournament and (view.phase == "waiting" or (scene.race and scene.race.is_over)):
        is_drawn = scene.race and not scene.race.is_over
        spans.append(("plain", "Cards are coming." if is_drawn else tournament.headline))
    elif not view.seats:
        spans.append(("plain", "Nobody is playing."))
    elif view.phase not in _KNOWN_PHASES:
        spans.append(("quiet", f"{view.phase.replace('_', ' ').capitalize()}…"))
    elif view.phase == "playing" and view.rules.known:
        drawing = len(view.dealer.cards) > 1 or view.rules.game == "duel"
        is_dealing = not all(seat.hands[0].cards[1:] for seat in view.seats if seat.hands)
        spans.append(
            ("quiet", "The dealer plays." if drawing else "Dealing…" if is_dealing else "")
        )
    return spans


def _own_place(scene: Scene) -> str:
    seat, view = scene.seat, scene.view
    if scene.me in view.queue:
        return f"You are number {view.queue.index(scene.me) + 1} in the queue. "
    if seat is None:
        return "Following the play. " if scene.follows else "Watching. "
    if seat.status == "sitting_out":
        return f"{sitting_out_words(seat, view)} "
    if seat.decided and scene.chosen:
        return f"Your sealed bet is {scene.chosen}. "
    if seat.bet:
        return f"You bet {seat.bet}. "
    return "You play from the next round. " if view.phase == "playing" and not seat.hands else ""


def _countdown(seat: SeatView, scene: Scene) -> list[Span]:
    """The seconds left, and then the same as a bar."""
    seconds = scene.seconds_left(seat)
    if seconds is None or seat.question is None:
        return []
    whole = seat.question.seconds_under(scene.view.rules) or ABSENT_SECONDS
    full = min(-(-seconds * _CLOCK_BAR // whole), _CLOCK_BAR)
    style = "bad" if seconds <= 5 else "notice"
    return [(style, f"  {seconds}s"), (style, " " + "▰" * full + "▱" * (_CLOCK_BAR - full))]
