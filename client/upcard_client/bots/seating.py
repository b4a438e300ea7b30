"""Plays a strategy at a live table, over the same socket as a person."""

import asyncio
from collections.abc import Callable

from upcard_client.bots.playbook import FALLBACK, Playbook
from upcard_client.connection import Connection
from upcard_client.link import LinkChanged
from upcard_client.narration import verdict_remark
from upcard_protocol.messages import State
from upcard_protocol.rules import Rules


async def play_by(
    playbook: Playbook,
    table: Connection,
    warn: Callable[[str], None],
    on_state: Callable[[State], None] = lambda _state: None,
) -> None:
    """Answer the table's questions until the connection's rounds are over."""
    prepared_for: Rules | None = None
    sitting_out = False
    async for update in table.updates():
        if isinstance(update, LinkChanged):
            warn(f"{table.name}: {'reconnected' if update.up else 'connection lost; retrying'}")
            sitting_out = False
        if not isinstance(update, State):
            continue
        on_state(update)
        for verdict in table.verdicts:
            if verdict.result == "mismatch":
                warn(f"{table.name}: {verdict_remark(verdict).text}")
        if update.view.rules != prepared_for:
            prepared_for = update.view.rules
            await asyncio.to_thread(playbook.prepare, prepared_for)
        was_sitting_out, seat = sitting_out, table.seat
        sitting_out = seat is not None and seat.status == "sitting_out"
        if sitting_out and not was_sitting_out:
            await table.sit_out(False)
        if question := table.question:
            try:
                choice = playbook.decide(question.kind, table.me)
            except (Exception, SystemExit) as error:
                choice = FALLBACK.decide(question.kind, table.me)
                fault = playbook.describe_fault(question.kind, error)
                warn(f"{table.name}: {fault} (answered {choice} instead)")
            await table.answer(choice)
