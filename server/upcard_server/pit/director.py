"""Runs a tournament between its hands: the start, each stage's draw, the picks and the end."""

import math

from msgspec.structs import replace

from upcard_protocol.events import Announced
from upcard_protocol.refusals import Code, Refusal
from upcard_server.game.round import PersonId
from upcard_server.pit import copies
from upcard_server.pit.commentary import draw_news
from upcard_server.pit.formats import FreePlay
from upcard_server.pit.heat import Heat
from upcard_server.pit.state import PitState
from upcard_server.pit.tournament import Tournament
from upcard_server.table.names import is_robot
from upcard_server.table.seating import Player
from upcard_server.table.table import Table

MIN_ENTRANTS = 2


def is_draw_due(pit: PitState, now: float) -> bool:
    """Whether the first stage or the next can begin, now that everybody has seen the last hands."""
    if pit.is_gathering:
        tables, wanted = pit.open_tables, pit.setup.entrants
        if not wanted or pit.awaits_merge or not any(table.present for table in tables):
            return False
        is_ready = all(_is_quiet(table, now) for table in tables)
        return is_ready and len(pit.entrants()) >= max(wanted, MIN_ENTRANTS)
    tournament = pit.running_tournament
    return tournament is not None and all(
        race.is_over and _is_quiet(pit.tables[race.table], now) for race in tournament.races
    )


def draw(pit: PitState, now: float) -> None:
    """Begin a stage: take everybody to their seats, and give each table its race."""
    if tournament := pit.running_tournament:
        before = [pit.tables[race.table] for race in tournament.races]
        field = tournament.survivors
    else:
        before, tournament = pit.open_tables, _begin(pit)
        # By name, so that a seed gives the same draw in whatever order people came.
        field = sorted((player.person for player in pit.entrants()), key=pit.names.__getitem__)
    count = math.ceil(len(field) / pit.setup.rules.seats)
    tables = before[:count] + [copies.open_copy(pit) for _ in range(len(before), count)]
    next_rounds = {table.name: table.dealer.rounds_played + 1 for table in tables}
    pit.tournament = tournament = tournament.with_stage(field, next_rounds, pit.setup.rules)
    players: dict[PersonId, tuple[Table, Player]] = {}
    for table in dict.fromkeys(before + tables):
        players |= {p: (table, table.seating.take_out(p)) for p in list(table.players)}
        _release(pit, table)
    for table, race in zip(tables, tournament.races, strict=True):
        if table.has_new_rules:
            table.adopt_rules()
        elif table.dealer.game.save().rounds:
            table.dealer.shuffle("stage")
        for runner in race.runners:
            source, player = players[runner.person]
            table.seating.add(player, runner.seat)
            copies.move(pit, runner.person, source, table)
        table.format = Heat(pit, table, race)
        table.events.append(Announced(draw_news(tournament)))
        table.pause_after("draw", now)
    for table in before[count:]:
        for person in list(table.present):
            copies.move(pit, person, table, tables[0])
    pit.wake_all()


def pick(pit: PitState, backer: PersonId, choice: PersonId) -> None:
    """Note whom somebody expects to be the champion. A later pick replaces it."""
    tournament = pit.running_tournament
    if tournament is None or not pit.takes_picks:
        raise Refusal(Code.NOT_ON_OFFER, "Picks are open from the draw until the final's deal.")
    if backer in tournament.survivors:
        raise Refusal(Code.FORBIDDEN, "You are still in it. Pick a champion if you go out.")
    if choice not in tournament.survivors:
        raise Refusal(Code.NOT_FOUND, "Pick somebody who is still in the tournament.")
    picks = dict(tournament.picks) | {backer: choice}
    pit.tournament = replace(tournament, picks=tuple(picks.items()))


def dismiss(pit: PitState) -> None:
    """Call a tournament off, or take its result down. Entrants who are watching get seats again."""
    pit.setup = replace(pit.setup, tournament_hands=0, entrants=0)
    pit.wake_all()
    if (tournament := pit.shown_tournament) is None:
        return
    pit.tournament = replace(tournament, dismissed=True) if tournament.champion else None
    for race in tournament.races:
        _release(pit, pit.tables[race.table])
    entrants = tournament.entrants
    for table in pit.open_tables:
        table.arrange()
        for person in sorted(entrants & table.present - table.players.keys()):
            target = table if table.free_seats else copies.table_for_newcomer(pit)
            player = Player(person, waits=True, any_table=True, lingers=pit.environment.private)
            copies.seat(pit, player, table, target)


def _is_quiet(table: Table, now: float) -> bool:
    is_busy = table.phase in ("playing", "result") or table.events or table.paused
    return not is_busy and now >= table.resume_at


def _begin(pit: PitState) -> Tournament:
    setup = pit.setup
    for player in pit.entrants():
        player.sitting_out, player.sat_out_at, player.sat_out_by = False, None, None
        player.timeouts = 0
        if not is_robot(player.person):  # a seat needs an account, and a queue does not
            pit.bank.buy_in(player.person, setup.rules)
    pit.setup = replace(setup, tournament_hands=0, entrants=0)
    pit.bookings.clear()
    secret = pit.environment.chance(setup.rules).next_secret()
    return Tournament(setup.tournament_hands, secret, pit.evening.number)


def _release(pit: PitState, table: Table) -> None:
    """Give a table back to free play. A hand that is still out was for the tournament's chips."""
    if table.dealer.live_round:
        table.dealer.void()
    table.bank, table.format, table.dealer.round = pit.bank, FreePlay(pit, table), None
    table.resume_at = table.wait_for = 0
    table.start_over()
    table.arrange()
