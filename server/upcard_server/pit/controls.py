"""What a host may change during play. Rules, clocks and matches are the whole pit's."""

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
from upcard_protocol.events import Announced
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rules import Rules
from upcard_protocol.text import counted
from upcard_server.game.round import PersonId
from upcard_server.pit.state import PitState
from upcard_server.table import attendance
from upcard_server.table.table import Table

PitControl = SetClocks | SetMatch | SetRules


def check_control(pit: PitState, control: TableControl | PlayerControl) -> None:
    """Refuse new rules that would put somebody out of their seat."""
    if isinstance(control, SetRules):
        for table in pit.tables.values():
            people = sum(not (player.robot or player.leaving) for player in table.seating.seated)
            if people > control.rules.seats:
                seats = counted(control.rules.seats, "seat")
                problem = f"Those rules have {seats}, and {people} people sit at {table.name}."
                raise Refusal(Code.LIMIT, f"{problem} Raise `seats`, or remove somebody first.")


def apply_control(
    pit: PitState, table: Table, control: TableControl | PlayerControl, now: float
) -> str:
    """Carry out a control that names this table. Returns what the players are told."""
    check_control(pit, control)
    news = _carry_out(pit, table, control, now)
    for reached in pit.tables.values() if isinstance(control, PitControl) else [table]:
        reached.events.append(Announced(news))
        if isinstance(control, Pause | SetClocks):
            reached.restart_clocks(now)
        pit.woken[reached.name] = reached
    return news


def _carry_out(
    pit: PitState, table: Table, control: TableControl | PlayerControl, now: float
) -> str:
    match control:
        case Pause(paused):
            table.paused = paused
            return "The host paused the table." if paused else "The host resumed play."
        case SetClocks():
            return _set_clocks(pit, control)
        case SetBots(count):
            table.robots = min(count, pit.setup.rules.seats)
            table.arrange()
            return f"The table now keeps {counted(table.robots, 'bot')}."
        case SetMatch(rounds):
            return _set_match(pit, rounds)
        case SetRules(rules):
            return _set_rules(pit, rules)
        case Skip(name):
            attendance.skip(table, _player_called(table, name), now)
            return f"The host skipped {name}, who sits out until they are back."
        case SitOutPlayer(name):
            attendance.sit_out(table, _player_called(table, name), True, now, "host")
            return f"The host sat {name} out."
        case _:
            assert_never(control)


def _player_called(table: Table, name: str) -> PersonId:
    for person in table.players:
        if table.names[person] == name:
            return person
    raise Refusal(Code.NOT_FOUND, f"{name} has no seat just now.")


def _set_clocks(pit: PitState, clocks: SetClocks) -> str:
    changes = {key: seconds for key, seconds in asdict(clocks).items() if seconds is not None}
    rules = replace(pit.setup.rules, **changes)
    pit.setup = replace(pit.setup, rules=rules)
    for table in pit.tables.values():
        table.next_rules, table.dealer.rules = rules, replace(table.rules, **changes)
    turn, bet = (f"{s} s" if s else "no limit" for s in (rules.turn_seconds, rules.bet_seconds))
    return f"The clocks are now: {turn} to move, {bet} to bet."


def _set_match(pit: PitState, rounds: int) -> str:
    pit.setup, pit.matches_declined = replace(pit.setup, match_rounds=rounds), False
    pit.call_off_match()
    if rounds:
        return f"A match of {counted(rounds, 'round')} starts with the next deal."
    return "The table is back to free play."


def _set_rules(pit: PitState, rules: Rules) -> str:
    before = asdict(pit.setup.rules)
    changes = [
        f"{key.replace('_', ' ')} {_spoken(value)} (was {_spoken(before[key])})"
        for key, value in asdict(rules).items()
        if value != before[key]
    ]
    if not changes:
        return "The rules stay as they are."
    if rules.betting != before["betting"]:
        pit.call_off_match()  # chips won and hands won cannot be added up, so it starts again
    pit.setup = replace(pit.setup, rules=rules)
    for table in pit.tables.values():
        table.next_rules = rules
    return f"New rules from the next round, with a new shoe: {', '.join(changes)}."


def _spoken(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
