"""What a host may change at a table while it runs."""

from msgspec.structs import replace

from upcard_protocol.commands import Pause, SetBots, SetClocks, SetMatch, TableControl
from upcard_protocol.events import Announced
from upcard_protocol.text import counted
from upcard_server.table.flow import Flow
from upcard_server.table.table import Table


def apply_control(table: Table, control: TableControl, now: float) -> str:
    """Carry out a control and tell the table. Returns what it was told."""
    flow = table.flow
    match control:
        case Pause(paused):
            table.paused = paused
            news = "The host paused the table." if paused else "The host resumed play."
        case SetClocks():
            news = _set_clocks(flow, control)
        case SetBots(count):
            flow.setup = replace(flow.setup, robots=min(count, table.rules.seats))
            flow.arrange()
            news = f"The table now keeps {counted(flow.setup.robots, 'bot')}."
        case SetMatch(rounds):
            news = _set_match(flow, rounds)
    flow.events.append(Announced(news))
    if isinstance(control, Pause | SetClocks):
        table.renew(now)
    else:
        table.tick(now)
    return news


def _set_clocks(flow: Flow, clocks: SetClocks) -> str:
    given = {"turn_seconds": clocks.turn_seconds, "bet_seconds": clocks.bet_seconds}
    changes = {key: seconds for key, seconds in given.items() if seconds is not None}
    flow.setup = replace(flow.setup, rules=replace(flow.setup.rules, **changes))
    flow.dealer.rules = rules = replace(flow.dealer.rules, **changes)
    turn, bet = (f"{s} s" if s else "no limit" for s in (rules.turn_seconds, rules.bet_seconds))
    return f"The clocks are now: {turn} to move, {bet} to bet."


def _set_match(flow: Flow, rounds: int) -> str:
    flow.setup = replace(flow.setup, match_rounds=rounds)
    if flow.match and flow.dealer.live_round:
        flow.match.dismissed = True
    else:
        flow.end_match()
    if flow.phase in ("betting", "podium"):
        flow.start_over()
    if rounds:
        return f"A match of {counted(rounds, 'round')} starts with the next deal."
    return "The table is back to free play."
