"""Builds the public view, by adding what is public rather than removing what is secret."""

from upcard_protocol.chips import TENTHS_PER_CHIP, Chips, to_chips
from upcard_protocol.strategy import NO_HAND
from upcard_protocol.view import SeatView, Status, TableSummary, TableView
from upcard_protocol.words import reason_for, rules_line
from upcard_server.game.round import Box, Entry, Round
from upcard_server.game.settlement import insurance_net
from upcard_server.table.seating import Player
from upcard_server.table.state import TableState

_NOT_DEALT_IN = Box(Entry(0, ""))
_NOT_DEALT_IN.hands.clear()


def table_view(table: TableState) -> TableView:
    dealer, shown, phase = table.dealer, table.dealer.round, table.phase
    rules, board, queue = dealer.rules, table.scoreboard(), table.seating.queue
    # Here and below, the fields go in order: keywords are slow, and this is every frame.
    return TableView(
        table.name,
        rules,
        phase,
        dealer.rounds_played + (phase not in ("result", "podium")),
        shown.dealer if shown else NO_HAND,
        _seat_views(table),
        dealer.game.view(),
        shown.hole_card_down if shown else False,
        tuple([table.names[player.person] for player in queue]) if queue else (),
        _watching(table),
        table.wait_for and table.seats_awaited,
        table.practice,
        table.paused,
        board.match,
        rules_line(rules),
        board.standings,
        board.ranked,
        board.copies,
        board.tournament,
    )


def table_summary(table: TableState) -> TableSummary:
    robots = sum(player.robot for player in table.seating.seated)
    return TableSummary(
        name=table.name,
        rules=table.rules,
        players=len(table.seating.seated) - robots,
        robots=robots,
        watching=_watching(table),
        practice=table.practice,
        summary=rules_line(table.rules),
    )


def _watching(table: TableState) -> int:
    return len(table.present - table.seating.seated_ids)


def _seat_views(table: TableState) -> tuple[SeatView, ...]:
    dealer, questions, accounts = table.dealer, table.questions, table.bank.accounts
    betting, playing, shown = dealer.rules.betting, table.phase == "playing", dealer.round
    boxes = shown.boxes if shown else {}
    names, sealed, views = table.names, table.format.seals_bets, []
    asked, ahead, chosen = questions.open, questions.ahead, questions.chosen
    for player in table.seating.seated:
        person, seat, bet = player.person, player.seat, 0 if sealed else player.bet or 0
        account, question, box = accounts[person], asked.get(person), boxes.get(seat)
        if box is None or box.entry.person != person:
            box = _NOT_DEALT_IN
        staked = box.staked if playing else bet * TENTHS_PER_CHIP
        view = SeatView(
            seat,
            names[person],
            to_chips(account.chips - staked) if betting else 0,
            bet,
            tuple(box.hands),
            to_chips(box.insurance) if box.insurance else 0,
            question,
            questions.deadline(player) if question else None,
            to_chips(account.net) if betting else account.lead,
            account.rebuys,
            _status(player),
            player.robot,
            _reasons(box, shown) if box.has_outcome and shown else (),
            player.sat_out_by,
            _insurance_net(box, shown) if box.insurance and shown else 0,
            ahead.get(person),
            person in chosen or (sealed and bool(player.bet)),
        )
        views.append(view)
    return tuple(views)


def _reasons(box: Box, shown: Round) -> tuple[str, ...]:
    return tuple([reason_for(hand, shown.dealer, shown.rules) for hand in box.hands])


def _insurance_net(box: Box, shown: Round) -> Chips:
    # The dealer peeks as soon as insurance is taken, so a card that is still down is no natural.
    if shown.hole_card_down or len(shown.dealer.cards) > 1:
        return to_chips(insurance_net(box, shown.dealer))
    return 0


def _status(player: Player) -> Status:
    if player.leaving:
        return "leaving"
    if player.dropped_at is not None:
        return "away"
    return "sitting_out" if player.sitting_out else "here"
