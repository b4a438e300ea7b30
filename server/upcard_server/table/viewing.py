"""Builds the public view, by adding what is public rather than removing what is secret."""

from typing import Literal

from upcard_protocol.chips import TENTHS_PER_CHIP, to_chips
from upcard_protocol.strategy import NO_HAND
from upcard_protocol.view import SeatView, TableView
from upcard_server.table.flow import Flow
from upcard_server.table.seating import Player


def table_view(name: str, flow: Flow, watching: int, practice: bool, paused: bool) -> TableView:
    """The table as everyone may see it."""
    dealer, shown = flow.dealer, flow.dealer.round
    return TableView(
        name,
        dealer.rules,
        flow.phase,
        dealer.rounds_played + (flow.phase not in ("result", "podium")),
        shown.dealer if shown else NO_HAND,
        tuple([_seat_view(player, flow) for player in flow.seating.seated]),
        dealer.game.view(),
        shown.hole_card_down if shown else False,
        tuple([player.name for player in flow.seating.queue()]),
        watching,
        flow.seats_awaited,
        practice,
        paused,
        flow.match.view(dealer.rules) if flow.match else None,
    )


def _seat_view(player: Player, flow: Flow) -> SeatView:
    rules, shown = flow.dealer.rules, flow.dealer.round
    account = flow.bank.accounts[player.name]
    box = shown.boxes.get(player.seat) if shown else None
    if box and box.entry.name != player.name:
        box = None
    bet = player.bet or 0
    staked = box.staked if box and flow.phase == "playing" else bet * TENTHS_PER_CHIP
    question = flow.questions.open.get(player.name)
    return SeatView(
        player.seat,
        player.name,
        to_chips(account.chips - staked) if rules.betting else 0,
        bet,
        tuple(box.hands) if box else (),
        to_chips(box.insurance) if box and box.insurance else 0,
        question,
        flow.questions.deadline(player, rules) if question else None,
        account.shown(rules),
        account.rebuys,
        _status(player),
        player.robot,
    )


def _status(player: Player) -> Literal["here", "away", "sitting_out", "leaving"]:
    if player.leaving:
        return "leaving"
    if player.dropped_at is not None:
        return "away"
    return "sitting_out" if player.sitting_out else "here"
