"""Builds the public view, by adding what is public rather than removing what is secret."""

from msgspec.structs import replace

from upcard_protocol.chips import TENTHS_PER_CHIP, Chips, to_chips
from upcard_protocol.strategy import NO_HAND
from upcard_protocol.view import SeatView, Status, TableSummary, TableView
from upcard_protocol.words import rules_line
from upcard_server.game.round import Box, Round
from upcard_server.game.settlement import insurance_net
from upcard_server.table.seating import Player
from upcard_server.table.state import TableState


def table_view(table: TableState) -> TableView:
    dealer, rules, shown = table.dealer, table.rules, table.dealer.round
    board = table.format.scoreboard()
    return TableView(
        name=table.name,
        rules=rules,
        phase=table.phase,
        round=dealer.rounds_played + (table.phase not in ("result", "podium")),
        dealer=shown.dealer if shown else NO_HAND,
        seats=_seat_views(table),
        shoe=dealer.game.view(),
        hole_card=shown.hole_card_down if shown else False,
        queue=tuple([table.names[player.person] for player in table.seating.queue]),
        watching=_watching(table),
        wait_for=table.seats_awaited,
        practice=table.practice,
        paused=table.paused,
        match=board.match,
        summary=rules_line(rules),
        standings=board.standings,
        ranked=board.ranked,
        copies=board.copies,
        tournament=board.tournament,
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
    return len(table.present.difference([player.person for player in table.seating.seated]))


def _seat_views(table: TableState) -> tuple[SeatView, ...]:
    # Every frame makes these, so what the seats have in common is looked up once.
    dealer, questions, accounts = table.dealer, table.questions, table.bank.accounts
    rules, reasons, playing = dealer.rules, dealer.reasons(), table.phase == "playing"
    boxes = dealer.round.boxes if dealer.round else {}
    names, betting, views = table.names, rules.betting, []
    sealed, ahead, chosen = table.format.seals_bets, questions.ahead, questions.chosen
    for player in table.seating.seated:
        person, seat, bet = player.person, player.seat, 0 if sealed else player.bet or 0
        account, question, box = accounts[person], questions.open.get(person), boxes.get(seat)
        if box and box.entry.person != person:
            box = None
        staked = box.staked if box and playing else bet * TENTHS_PER_CHIP
        view = SeatView(
            seat,
            names[person],
            chips=to_chips(account.chips - staked) if betting else 0,
            bet=bet,
            hands=tuple(box.hands) if box else (),
            question=question,
            deadline=questions.deadline(player, rules) if question else None,
            score=to_chips(account.net) if betting else account.lead,
            rebuys=account.rebuys,
            status=_status(player),
            robot=player.robot,
            reasons=reasons.get(seat, ()) if box else (),
            sat_out_by=player.sat_out_by,
            ahead=ahead.get(person),
            decided=person in chosen or (sealed and bool(player.bet)),
        )
        if box and box.insurance:
            net = _insurance_net(box, dealer.round)
            view = replace(view, insurance=to_chips(box.insurance), insurance_net=net)
        views.append(view)
    return tuple(views)


def _insurance_net(box: Box, shown: Round | None) -> Chips:
    # The dealer peeks as soon as insurance is taken, so a card that is still down is no natural.
    if shown and (shown.hole_card_down or len(shown.dealer.cards) > 1):
        return to_chips(insurance_net(box, shown.dealer))
    return 0


def _status(player: Player) -> Status:
    if player.leaving:
        return "leaving"
    if player.dropped_at is not None:
        return "away"
    return "sitting_out" if player.sitting_out else "here"
