"""What a host may change at a table while it runs."""

from typing import assert_never

from msgspec.structs import asdict, replace

from upcard_protocol.commands import (
    Pause,
    PlayerControl,
    SetBots,
    SetClocks,
    SetMatch,
    SetRules,
    SitOutPlayer,
    Skip,
    TableControl,
)
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rules import Rules
from upcard_protocol.text import counted
from upcard_server.table import attendance
from upcard_server.table.state import TableState


def check_control(table: TableState, control: TableControl | PlayerControl) -> None:
    """Refuse new rules that would put somebody out of their seat."""
    if isinstance(control, SetRules):
        people = sum(not (player.robot or player.leaving) for player in table.seating.seated)
        if people > control.rules.seats:
            seats = counted(control.rules.seats, "seat")
            problem = f"Those rules have {seats}, and {people} people sit at {table.name}."
            raise Refusal(Code.LIMIT, f"{problem} Raise `seats`, or remove somebody first.")


def apply_control(table: TableState, control: TableControl | PlayerControl, now: float) -> str:
    """Carry out a control. Returns what to tell the table."""
    check_control(table, control)
    match control:
        case Pause(paused):
            table.paused = paused
            return "The host paused the table." if paused else "The host resumed play."
        case SetClocks():
            return _set_clocks(table, control)
        case SetBots(count):
            table.setup = replace(table.setup, robots=min(count, table.setup.rules.seats))
            table.arrange()
            return f"The table now keeps {counted(table.setup.robots, 'bot')}."
        case SetMatch(rounds):
            return _set_match(table, rounds)
        case SetRules(rules):
            return _set_rules(table, rules)
        case Skip(name):
            attendance.skip(table, name, now)
            return f"The host skipped {name}, who sits out until they are back."
        case SitOutPlayer(name):
            attendance.sit_out(table, name, True, now, "host")
            return f"The host sat {name} out."
        case _:
            assert_never(control)


def _set_clocks(table: TableState, clocks: SetClocks) -> str:
    changes = {key: seconds for key, seconds in asdict(clocks).items() if seconds is not None}
    table.setup = replace(table.setup, rules=replace(table.setup.rules, **changes))
    table.dealer.rules = rules = replace(table.rules, **changes)
    turn, bet = (f"{s} s" if s else "no limit" for s in (rules.turn_seconds, rules.bet_seconds))
    return f"The clocks are now: {turn} to move, {bet} to bet."


def _set_match(table: TableState, rounds: int) -> str:
    table.setup = replace(table.setup, match_rounds=rounds)
    table.matches_declined = False
    if table.match and table.dealer.live_round:
        table.match.dismissed = True
    else:
        table.end_match()
    if table.phase in ("betting", "podium"):
        table.start_over()
    if rounds:
        return f"A match of {counted(rounds, 'round')} starts with the next deal."
    return "The table is back to free play."


def _set_rules(table: TableState, rules: Rules) -> str:
    before = asdict(table.setup.rules)
    changes = [
        f"{key.replace('_', ' ')} {_spoken(value)} (was {_spoken(before[key])})"
        for key, value in asdict(rules).items()
        if value != before[key]
    ]
    if not changes:
        return "The rules stay as they are."
    table.setup = replace(table.setup, rules=rules)
    return f"New rules from the next round, with a new shoe: {', '.join(changes)}."


def _spoken(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
