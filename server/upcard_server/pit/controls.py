"""What a host may change during play. Rules, clocks and contests are the whole pit's."""

from typing import assert_never

from msgspec.structs import asdict, replace

from upcard_protocol.commands import (
    MovePlayer,
    Pause,
    PlayerControl,
    SetBots,
    SetClocks,
    SetMatch,
    SetRules,
    SetTournament,
    SitOutPlayer,
    Skip,
    Start,
    TableControl,
)
from upcard_protocol.events import Announced
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.text import counted
from upcard_protocol.words import rules_line
from upcard_server.game.round import PersonId
from upcard_server.pit import copies, director
from upcard_server.pit.formats import is_in_last_round
from upcard_server.pit.saved import Setup
from upcard_server.pit.state import PitState
from upcard_server.table import attendance
from upcard_server.table.table import Table

PitControl = SetClocks | SetMatch | SetRules | SetTournament | Start
MAX_CHANGES_LISTED = 3


def check_control(pit: PitState, control: TableControl | PlayerControl) -> None:
    """Refuse a control that does not fit the pit as it stands."""
    if pit.running_tournament and isinstance(control, SetRules | SetMatch | SetBots | MovePlayer):
        raise Refusal(Code.FORBIDDEN, "Not while a tournament is running. Call it off first.")
    match control:
        case SetRules(rules):
            if pit.is_gathering:
                _check_tournament_rules(rules)
            for table in pit.tables.values():
                _check_seats(table, rules)
        case SetTournament(hands) if hands:
            if pit.running_tournament:
                raise Refusal(Code.FORBIDDEN, "A tournament is running. Call it off first.")
            _check_tournament_rules(pit.setup.rules)
            _check_entrants(pit)
        case Start() if pit.is_gathering:
            _check_entrants(pit)


def _check_seats(table: Table, rules: Rules) -> None:
    if (people := table.seating.people_seated) > rules.seats:
        seats = counted(rules.seats, "seat")
        problem = f"Those rules have {seats}, and {people} people sit at {table.name}."
        raise Refusal(Code.LIMIT, f"{problem} Raise `seats`, or remove somebody first.")


def _check_tournament_rules(rules: Rules) -> None:
    if not rules.suits_tournament:
        problem = "A tournament needs rules with betting and two seats or more, such as casino."
        raise Refusal(Code.NOT_ON_OFFER, problem)


def _check_entrants(pit: PitState) -> None:
    # Those who are watching the last one's result, and the bots, will be seated again.
    last, tables = pit.shown_tournament, pit.open_tables
    watching = {p for table in tables for p in table.present} & (last.entrants if last else set())
    people = watching | {player.person for player in pit.entrants() if not player.robot}
    if len(people) + sum(table.robots for table in tables) < director.MIN_ENTRANTS:
        raise Refusal(Code.NOT_ON_OFFER, "A tournament needs two players. Wait, or add a bot.")


def apply_control(
    pit: PitState, table: Table, control: TableControl | PlayerControl, now: float
) -> str:
    """Carry out a control that names this table, and has passed `check_control`.

    Returns what the players are told.
    """
    news = _carry_out(pit, table, control, now)
    for reached in pit.open_tables if isinstance(control, PitControl) else [table]:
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
        case MovePlayer(name, target):
            return _move(pit, _player_called(table, name), table, pit.tables[target])
        case SetTournament(hands):
            return _set_tournament(pit, hands)
        case Start():
            return _start(pit)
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


def _move(pit: PitState, person: PersonId, source: Table, target: Table) -> str:
    name = pit.names[person]
    if target is source:
        raise Refusal(Code.UNEXPECTED, f"{name} is at {target.name} already.")
    if not copies.has_room(pit, target, person):
        raise Refusal(Code.SEAT_TAKEN, f"{target.name} is full. Move somebody from it first.")
    pit.bookings[person] = source, target
    copies.honour_bookings(pit)
    when = " after this round" if person in pit.bookings else ""
    return f"The host moves {name} to {target.name}{when}."


def _start(pit: PitState) -> str:
    for table in pit.tables.values():
        table.wait_for = 0
    if pit.is_gathering:
        pit.setup = replace(pit.setup, entrants=director.MIN_ENTRANTS)
        return "The host starts the tournament."
    if pit.shown_tournament and not pit.running_tournament:
        director.dismiss(pit)
        return "The tables are back to free play."
    return "The host says to deal."


def _set_tournament(pit: PitState, hands: int) -> str:
    is_on = pit.running_tournament or pit.is_gathering
    director.dismiss(pit)
    if not hands:
        return "The tournament is called off." if is_on else "There is no tournament to call off."
    pit.call_off_match()
    pit.setup = Setup(pit.setup.rules, pit.setup.robots, 0, hands, director.MIN_ENTRANTS)
    return f"A tournament of {counted(hands, 'hand')} a stage starts after the rounds in play."


def _set_match(pit: PitState, rounds: int) -> str:
    director.dismiss(pit)
    pit.setup, pit.matches_declined = replace(pit.setup, match_rounds=rounds), False
    match, when = pit.match, "with the next deal"
    if match and (match.finished or is_in_last_round(pit, match)):
        match.needs_vote = False  # it still gets its podium
        for table in pit.tables.values():
            if table.phase == "podium":
                table.questions.open.clear()
        if not match.finished:
            when = "once this one is over"
    else:
        pit.call_off_match()
    if rounds:
        return f"A match of {counted(rounds, 'round')} starts {when}."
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
    if pit.shown_tournament:
        director.dismiss(pit)
    if pit.running_match and rules.betting != before["betting"]:
        pit.call_off_match()  # chips won and hands won cannot be added up, so it starts again
    pit.setup = replace(pit.setup, rules=rules)
    for table in pit.tables.values():
        table.next_rules = rules
        if table.phase == "result":
            table.questions.withdraw_offers()
    pit.wake_all()
    gist = ", ".join(changes) if len(changes) <= MAX_CHANGES_LISTED else _gist(rules)
    return f"New rules from the next round, with a new shoe: {gist}."


def _gist(rules: Rules) -> str:
    """What a player needs to know of rules that differ in many ways."""
    limits = f"{rules.min_bet} to {rules.max_bet}" if rules.max_bet else f"from {rules.min_bet}"
    line = f"{rules_line(rules)}, bets {limits}" if rules.betting else rules_line(rules)
    name = next((name for name, preset in PRESETS.items() if preset == rules), None)
    return f"{name} ({line})" if name else line


def _spoken(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
